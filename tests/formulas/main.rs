//! The formula and golf crates against real Lua, QuickJS and rustc.

// The engine builds the Lua that mlua links to.
use adit_engine as _;
// It links the Lua that mlua calls.
use adit_lua as _;

mod catalogue;
mod caveats;
mod checking;
mod engines;
mod golfing;
mod lists;
mod meaning;
mod ports;
mod random;
mod reading;
mod searching;
mod spellings;
mod words;
