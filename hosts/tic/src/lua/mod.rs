//! Lua 5.3, through its C API in `ffi`. A `state` runs the code, and each `call` of ours is a safe function.
//!
//! mlua links one version of Lua, and scripts have 5.4. Lua raises an error by a long jump, so it may do so only under
//! a Rust function that has nothing to drop.
#![allow(unsafe_code)]

mod call;
mod ffi;
mod state;

pub(crate) use call::{Arguments, Entry, Function, Outcome, Refusal, Returned};
pub(crate) use state::{Failure, Lua};
