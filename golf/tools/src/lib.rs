//! The golf tools: check, search, port and table for formulas; diff, shrink and pack for whole programs; and
//! export. This crate is the inside of adit, and has no public API. Users' tests reach it through `adit-golf`, which is
//! a crate of its own so that the `adit` binary does not build proptest.
#![doc(hidden)]

mod anneal;
mod cart;
mod check;
mod comparison;
mod compile;
mod crush;
mod deflate;
mod diff;
mod domain;
mod error;
mod export;
mod html;
mod javascript;
mod lua;
mod minify;
mod pack;
mod pairs;
mod port;
mod random;
mod search;
mod shorter_formula;
mod shrink;
mod source;
mod table;
mod trial;
mod unpack;

pub use adit_dweet::internal::Settings;

pub use cart::{CartPacker, PackedCart, Stored, exact_lua_steps};
pub use check::sample::special_steps;
pub use check::{Caveat, Check, Difference, Grid, LastBit, Proof, Report, Sides, Verdict};
pub use comparison::Comparison;
pub use compile::{Alone, Surroundings, Target as ExportTarget};
pub use crush::{Compressor, JS1K_LIMIT};
pub use diff::{
    Agreement, Cause, Code, Diff, Divergence, Finding, Host, Listener, LuaProgram, Picture, Program, RATE, Run, Shot,
    moment,
};
pub use domain::{Domain, Range, Space, describe};
pub use error::{Error, Result};
pub use export::{Compared, Cost, Costs, Cue, Export, Exporter, LONGEST_SOUND, MATCH, Player, Script, ScriptRun, page};
pub use html::{Page, PagePacker, Place, unpack_page};
pub use lua::Dialect;
pub use minify::minified_at_random;
pub use pack::{DWEET_LIMIT, length, pack, returns_early};
pub use pairs::{BadPair, Pair, read_each_pair, read_pairs};
pub use port::{Ported, port};
pub use search::{Found, Search, Stop, Target};
pub use shrink::{Restriction, Shrink, Shrunk, Step, exact_steps};
pub use source::Source;
pub use table::{Baked, Cell, Format, Rounding, bake};
pub use trial::{Checked, minify_entry};
pub use unpack::unpack;
