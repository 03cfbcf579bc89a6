//! From text to a formula.
//!
//! The `lexer` and the `parser` serve both languages, from the operator table; `js` and `lua` hold
//! what differs, and build one `syntax`. `lower` then runs that program on unknown inputs, and what
//! it records is the graph. A call of one of the small `words` is expanded like that of any other function.
//! `nested` lists and `slices` of strings become choices and look-ups.

mod builtins;
mod expressions;
mod js;
mod lexer;
mod lower;
mod lua;
mod nested;
mod parser;
mod slices;
mod state;
mod strings;
mod syntax;
mod tables;
mod words;

use crate::error::{Result, refuse};
use crate::graph::Formula;
use crate::operator::Language;
use crate::stack::with_stack_size;
pub(crate) use builtins::library_constants;
pub use lexer::{Kind as TokenKind, Token, tokens};
use lower::Lowering;
pub use words::WORDS_SOURCE;

const MAX_SOURCE: usize = 4 << 20;
const MAX_OPERATIONS: usize = 4096;
/// Reading recurses, on a stack that is large enough for [`parser::MAX_NESTING`] in any build.
const STACK: usize = 64 << 20;

pub fn read(language: Language, source: &str) -> Result<Formula> {
    if source.len() > MAX_SOURCE {
        return refuse(format!("a formula is limited to {} MiB", MAX_SOURCE >> 20), &(0..0));
    }
    match with_stack_size(STACK, || read_here(language, source)) {
        Ok(Ok(result)) => result,
        _ => refuse("there is no memory to read this", &(0..0)),
    }
}

fn read_here(language: Language, source: &str) -> Result<Formula> {
    let mut parser = parser::Parser::new(language, source)?;
    let program = if language == Language::Lua { parser.lua_program()? } else { parser.js_program()? };
    let formula = Lowering::new(language).formula(program, &(0..source.len()))?;
    if formula.graph.nodes().len() > MAX_OPERATIONS {
        return refuse(format!("a formula is limited to {MAX_OPERATIONS} operations"), &(0..0));
    }
    Ok(formula)
}
