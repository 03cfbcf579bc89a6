//! From text to a formula.
//!
//! The `lexer` and the `parser` serve both languages, from the operator table; `js` and `lua` hold
//! what differs, and build one `syntax`. `lower` then runs that program on unknown inputs, and what
//! it records is the graph. `script` does so for a whole script that draws a tunnel, and gives its
//! `settings`. A call of one of the small `words` is expanded like that of any other function. `nested`
//! lists and `slices` of strings become choices and look-ups.

mod builtins;
mod choices;
mod expressions;
mod js;
mod lexer;
mod lower;
mod lua;
mod nested;
mod parser;
mod script;
mod settings;
mod slices;
mod state;
mod strings;
mod syntax;
mod tables;
mod words;

use crate::error::{Result, refuse};
use crate::graph::{Formula, Graph};
use crate::operator::Language;
use crate::stack::with_stack_size;
pub(crate) use builtins::library_constants;
pub use lexer::{Kind as TokenKind, Token, tokens};
use lower::Lowering;
use settings::{Knobs, Reading};
pub use settings::{Script, Setting};
pub use words::WORDS_SOURCE;

const MAX_SOURCE: usize = 4 << 20;
const MAX_OPERATIONS: usize = 4096;
/// Reading recurses, on a stack that is large enough for [`parser::MAX_NESTING`] in any build.
const STACK: usize = 64 << 20;

pub fn read(language: Language, source: &str) -> Result<Formula> {
    run_reader(source, || read_here(language, source))
}

pub fn read_script(source: &str, knobs: Knobs) -> Result<Script> {
    run_reader(source, || {
        let program = parser::Parser::new(Language::Lua, source)?.lua_program()?;
        let script = Lowering::new(Language::Lua, Some(Reading::new(knobs))).script(program, &(0..source.len()))?;
        within_limit(&script.graph).map(|()| script)
    })
}

fn run_reader<T: Send>(source: &str, read: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if source.len() > MAX_SOURCE {
        return refuse(format!("a formula is limited to {} MiB", MAX_SOURCE >> 20), &(0..0));
    }
    match with_stack_size(STACK, read) {
        Ok(Ok(result)) => result,
        _ => refuse("there is no memory to read this", &(0..0)),
    }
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
