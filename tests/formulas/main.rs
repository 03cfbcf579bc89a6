//! The formula and golf crates against real Lua, QuickJS and rustc.

// The engine builds the Lua that mlua links to.
use adit_engine as _;

mod catalogue;
mod checking;
mod engines;
mod meaning;
mod ports;
mod random;
mod reading;
mod searching;
