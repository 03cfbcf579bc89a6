//! Whole Lua programs, as the shrinker and the cart packer see them.
//!
//! `parse` makes a `tree` in which each variable has a number, so a rewrite need not think of names: `naming` gives
//! those afterwards, and `print` writes no needless character. A `survey` knows where each node stands, and which
//! globals are only `temporaries`. Its `knowledge` says what the `library` does, and so the `effects` of any node, its
//! `sorts` and its `bounds`. From those the `rules` offer each `edit` that is exact. What no rule settles, such as the
//! order of operands, is left to a search over the `spelling`.
//!
//! "Exact" means that the program does the same whatever its values are, provided that it raised no error before.

mod bounds;
mod edit;
mod effects;
mod flow;
mod knowledge;
mod library;
mod literals;
mod naming;
mod parse;
mod place;
mod print;
pub(crate) mod rules;
mod sections;
mod sorts;
mod spelling;
mod survey;
mod temporaries;
mod tree;

pub(crate) use edit::Edit;
pub(crate) use flow::{Flow, Motion};
pub use library::Dialect;
pub(crate) use library::{Reading, Role};
pub(crate) use parse::{parse, parse_plainly};
pub(crate) use place::Place;
pub(crate) use spelling::LuaSpelling;
pub(crate) use survey::Survey;
pub(crate) use tree::{Chunk, Kind, Node, Variable, VariableId};

/// In bytes. The rules take time that grows with the square of this.
pub(crate) const LONGEST: usize = 64 << 10;
