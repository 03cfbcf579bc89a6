//! Compiles a Lua function of a pixel, anew for each frame, so that all else that it reads is a constant.
//! This crate is the inside of adit, and has no public API.
//!
//! `trace` has `execute` run the `bytecode` on an unknown x and y, down both sides of each branch and round each loop,
//! unless `loops` can keep it, with its `exits`. Each `path` has a stack of `values`, which become `mixtures` where
//! paths meet. `arithmetic`, `tables`, `metatables`, `vectors` and `intrinsics` work on those values, and ask the
//! `script` for what they cannot know. All of these add methods to the `tracer`, which records `steps`, each a `code`
//! under the mask of the pixels that reach it. `tune` cheapens those, `schedule` makes them a [`Program`], and a
//! [`Machine`] runs that on columns of pixels, with our own `maths`. On `x86`, runs of arithmetic become `kernels` in
//! `executable` memory.
//!
//! Where a step cannot be sure of Lua's answer, it leaves that pixel to Lua, and an `error` says why.
//! `single_results` watches for a fraction that is returned as a colour.
//!
//! `globals` and `literals` read the same bytecode, to tell how a chunk uses certain globals and what strings it holds.

mod arithmetic;
mod bytecode;
mod code;
mod error;
mod executable;
mod execute;
mod exits;
mod globals;
mod intrinsics;
mod kernels;
mod listing;
mod literals;
mod loops;
mod machine;
mod maths;
mod metatables;
mod mixtures;
mod path;
mod schedule;
mod script;
mod single_results;
mod steps;
mod tables;
mod trace;
mod tracer;
mod tune;
mod values;
mod vectors;
mod x86;

use std::ops::Range;

use fearless_simd::Level;

pub use bytecode::is_bytecode;
pub use error::Error;
pub use globals::{GlobalUses, Uses, global_uses};
pub use literals::{Literals, literals};
pub use machine::{Column, LANES, Machine, Pictures};
pub use schedule::Program;
pub use script::{Callee, Colors, Intrinsic, Known, Object, Script, VectorFunction};
pub use single_results::SingleResults;

const MOST_RETRIES: usize = 8;

/// `wrapper(function, x, y)` must give an integer. The program holds for these columns and rows only.
pub fn compile(
    script: &mut dyn Script,
    [wrapper, function]: [Object; 2],
    area: [Range<usize>; 2],
    level: Level,
) -> Result<Program, Error> {
    let mut written_out = Vec::new();
    let (steps, output) = loop {
        let may_keep = |name: &_| written_out.len() < MOST_RETRIES && !written_out.contains(name);
        let mut tracer = tracer::Tracer::new(script, &may_keep);
        match (tracer.pixel(wrapper, function, &area), tracer.last_kept) {
            (Ok(output), _) => break (tracer.steps, output),
            (Err(error), None) => return Err(error),
            (Err(_), Some(suspect)) => written_out.push(suspect),
        }
    };
    let mut program = schedule::schedule(steps, output, area);
    program.executable = kernels::compile(&mut program, level);
    Ok(program)
}
