//! From text to a formula.
//!
//! The `lexer` and the `parser` serve both languages, from the operator table; `js` and `lua` hold
//! what differs, and build one `syntax`. `lower` then runs that program on unknown inputs, and what
//! it records is the graph. `script` does so for a whole script that draws a tunnel.

mod builtins;
mod choices;
mod expressions;
mod js;
mod lexer;
mod lower;
mod lua;
mod parser;
mod script;
mod state;
mod strings;
mod syntax;
mod tables;

use std::fmt::Display;
use std::ops::Range;

use lower::Lowering;
pub use script::{Script, Setting};

use crate::graph::{Formula, Graph};
use crate::operator::Language;

const MAX_NESTING: usize = 256;
const MAX_SOURCE: usize = 4 << 20;
const MAX_OPERATIONS: usize = 4096;
/// Reading recurses, on a stack that is large enough for [`MAX_NESTING`] in any build.
const STACK: usize = 64 << 20;
/// How much of a long line is shown on each side of the caret.
const CONTEXT: usize = 50;

type Span = Range<usize>;
type Result<T> = std::result::Result<T, Refusal>;

/// Why a text is not a formula.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub message: String,
    /// In bytes.
    pub span: Span,
}

fn refuse<T>(message: impl Display, span: &Span) -> Result<T> {
    Err(Refusal { message: message.to_string(), span: span.clone() })
}

impl Refusal {
    /// From 1.
    pub fn line(&self, source: &str) -> usize {
        source[..source.floor_char_boundary(self.span.start)].matches('\n').count() + 1
    }

    /// The message, the line, and a caret under the place.
    pub fn show(&self, source: &str) -> String {
        let (before, after) = source.split_at(source.floor_char_boundary(self.span.start));
        let plain = |c: char| if c.is_control() { ' ' } else { c };
        let before: Vec<char> = before.chars().rev().take_while(|&c| c != '\n').take(CONTEXT).map(plain).collect();
        let after: String = after.chars().take_while(|&c| c != '\n').take(CONTEXT).map(plain).collect();
        let width = after.char_indices().take_while(|(index, _)| *index < self.span.len()).count().max(1);
        let line: String = before.iter().rev().copied().chain(after.chars()).collect();
        format!("{}\n    {}\n    {}{}", self.message, line.trim_end(), " ".repeat(before.len()), "^".repeat(width))
    }
}

pub fn read(language: Language, source: &str) -> Result<Formula> {
    on_a_deep_stack(source, || read_here(language, source))
}

pub fn read_script(source: &str, knobs: script::Knobs) -> Result<Script> {
    on_a_deep_stack(source, || {
        let program = parser::Parser::new(Language::Lua, source)?.lua_program()?;
        let script =
            Lowering::new(Language::Lua, Some(script::Reading::new(knobs))).script(program, &(0..source.len()))?;
        within_limit(&script.graph).map(|()| script)
    })
}

fn on_a_deep_stack<T: Send>(source: &str, read: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if source.len() > MAX_SOURCE {
        return refuse(format!("a formula is limited to {} MiB", MAX_SOURCE >> 20), &(0..0));
    }
    let reader = std::thread::Builder::new().stack_size(STACK);
    let outcome = std::thread::scope(|scope| reader.spawn_scoped(scope, read).ok()?.join().ok());
    outcome.unwrap_or_else(|| refuse("there is no memory to read this", &(0..0)))
}

fn read_here(language: Language, source: &str) -> Result<Formula> {
    let mut parser = parser::Parser::new(language, source)?;
    let program = if language == Language::Lua { parser.lua_program()? } else { parser.js_program()? };
    let formula = Lowering::new(language, None).formula(program, &(0..source.len()))?;
    within_limit(&formula.graph).map(|()| formula)
}

fn within_limit(graph: &Graph) -> Result<()> {
    if graph.nodes().len() > MAX_OPERATIONS {
        return refuse(format!("a formula is limited to {MAX_OPERATIONS} operations"), &(0..0));
    }
    Ok(())
}
