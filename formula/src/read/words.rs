//! The small words, which a Lua formula may call. Each call is expanded from `words.lua`.

use super::lower::Lowering;
use super::parser::Parser;
use super::state::{Closure, Lowered, Scope, State};
use crate::error::{Error, Result, Span, refuse};
use crate::graph::{Id, Node};
use crate::operator::Language;

/// A chunk that returns a table of the words. `noise` is there once for each number of arguments.
pub const WORDS_SOURCE: &str = include_str!("words.lua");

/// A word's name, its number of arguments, and its function in the source.
const WORDS: [(&str, usize, &str); 9] = [
    ("mix", 3, "mix"),
    ("clamp", 3, "clamp"),
    ("step", 2, "step"),
    ("smoothstep", 3, "smoothstep"),
    ("fract", 1, "fract"),
    ("sign", 1, "sign"),
    ("noise", 1, "noise1"),
    ("noise", 2, "noise2"),
    ("noise", 3, "noise3"),
];

impl Lowering {
    /// The word that a global of no value names. It is asked only at a call, so `step` can still be a variable.
    pub fn word(&self, callee: Id) -> Option<&'static str> {
        let Node::Input(index) = self.graph[callee] else { return None };
        let variable = &self.variables[index];
        let is_lua_global = self.language == Language::Lua && variable.position.is_none();
        WORDS.iter().map(|word| word.0).find(|&name| is_lua_global && name == variable.name)
    }

    pub fn call_word(&mut self, name: &str, arguments: Vec<Lowered>, span: &Span) -> Result<Lowered> {
        let Some((.., function)) = WORDS.iter().find(|word| word.0 == name && word.1 == arguments.len()) else {
            return refuse(format!("in a formula, {name} cannot take {} arguments", arguments.len()), span);
        };
        if !arguments.iter().all(|argument| matches!(argument, Lowered::Scalar(_))) {
            return refuse(format!("in a formula or an entry, {name} takes only numbers"), span);
        }
        // A word sees none of the formula's globals. If it raises an error, that is in its result.
        let state = std::mem::replace(&mut self.state, State::new(&mut self.graph));
        let result = self.expand(function, arguments, span);
        self.state = state;
        result.map(|result| self.first(result)).map_err(|error| Error { span: span.clone(), ..error })
    }

    fn expand(&mut self, name: &str, arguments: Vec<Lowered>, span: &Span) -> Result<Lowered> {
        let function = match self.words.clone() {
            Some(function) => function,
            None => self.words.insert(Parser::new(Language::Lua, WORDS_SOURCE)?.lua_program()?).clone(),
        };
        let results = self.call(&Closure { function, scope: Scope::default() }, Vec::new(), span)?;
        let table = self.first(results);
        match self.member(table, name, span)? {
            Lowered::Closure(word) => self.call(&word, arguments, span),
            _ => refuse(format!("{name} is not a function"), span),
        }
    }
}
