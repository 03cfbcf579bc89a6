//! Compiles a Lua function of a pixel, anew for each frame, so that all else that it reads is a constant.
//!
//! `trace` has `execute` run the `bytecode` on an unknown x and y, down both sides of each branch and round each
//! loop. Its `things` are known values or `numbers`; `tables` and `calls` ask the script's [`World`]. It records
//! `steps`, each under the mask of the pixels that reach it. `tune` cheapens those, `schedule` makes them a
//! [`Program`], and a [`Machine`] runs that on columns of pixels, with our own `maths`.
//!
//! Where a step cannot be sure of Lua's answer, as with an error, it leaves that pixel to Lua.

mod bytecode;
mod calls;
mod execute;
mod machine;
mod maths;
mod numbers;
mod schedule;
mod steps;
mod tables;
mod things;
mod trace;
mod tune;

use std::ops::Range;
use std::sync::Arc;

use adit_formula::internal::Value;

pub use bytecode::is_bytecode;
pub use machine::{Column, LANES, Machine, Pictures};
pub use schedule::Program;

/// A string, table, function or canvas of the script's. Equal ones have one number.
pub type Object = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Known {
    Value(Value),
    Object(Object),
}

#[derive(Clone, Copy)]
pub enum Intrinsic {
    /// A function of `math`.
    Maths(&'static str),
    Type,
    /// Three channels as `0xRRGGBB`, with a constant added.
    Pack,
    /// A canvas and a place, to four bytes.
    Sample,
    /// One of those, by a constant shift, from 0 to 1.
    Channel,
    Error,
}

pub enum Callee {
    /// A Lua function, which may stand in for the one that was asked about.
    Lua(Object),
    Intrinsic(Intrinsic),
    /// It was pure and its arguments were known, so it has been called.
    Returned(Vec<Known>),
    Failed,
    /// It is pure, but cannot be called with these arguments, for this reason.
    Doubtful(String),
}

/// The script, as it is while `shade` is called. An error ends the sentence "it runs slowly, since it…".
pub trait World {
    fn text(&mut self, bytes: &[u8]) -> Result<Object, String>;
    fn type_name(&self, object: Object) -> &'static str;
    /// Whether it has no metamethods of the script's.
    fn is_plain(&self, object: Object) -> bool;
    fn get(&mut self, object: Object, key: Known) -> Result<Known, String>;
    fn length(&mut self, object: Object) -> Result<Known, String>;
    /// All that a table has under whole numbers.
    fn entries(&mut self, table: Object) -> Result<Vec<(i64, Known)>, String>;
    fn callee(&mut self, function: Object, arguments: Option<&[Known]>) -> Result<Callee, String>;
    /// What `lua_dump` writes, and the upvalues.
    fn dump(&mut self, function: Object) -> Result<(Vec<u8>, Vec<Known>), String>;
    /// A canvas's number among the [`Pictures`].
    fn picture(&mut self, canvas: Object) -> Result<usize, String>;
}

/// Why a function, or some of its pixels, must be left to Lua.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub why: String,
    /// Each call's chunk and line, innermost first.
    pub stack: Vec<(Arc<str>, usize)>,
    /// What these pixels go on to do has not been traced. If there are any, no pixel's result can be trusted.
    pub is_blind: bool,
}

/// `wrapper(function, x, y)` must give an integer. The program holds for these columns and rows only.
pub fn compile(
    world: &mut dyn World,
    [wrapper, function]: [Object; 2],
    area: [Range<usize>; 2],
) -> Result<Program, Obstacle> {
    let (steps, output) = trace::Tracer::new(world).pixel(wrapper, function, &area)?;
    Ok(schedule::schedule(steps, output, area))
}
