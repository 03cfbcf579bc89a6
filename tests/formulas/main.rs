//! The formula and golf crates against real Lua, QuickJS and rustc.

// The engine builds the Lua that mlua links to.
use adit_engine as _;

mod catalogue;
mod caveats;
mod checking;
mod engines;
mod lists;
mod meaning;
mod ports;
mod random;
mod reading;
mod searching;
mod spellings;
