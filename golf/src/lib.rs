//! Golf with proof: keeps golfed formulas and their references in agreement, as tests.
//!
//! ```
//! use adit_golf::Golfed;
//!
//! Golfed::new("j%14>9").assert_agrees("lua:j >= 10 and j <= 13");
//! Golfed::new("j%17==3").assert_agrees_with(|x| [3, 20].contains(&x.whole("j")));
//! ```
//!
//! [`assert_pairs`] checks a whole file of pairs, as `adit golf check FILE.toml` does.
//! [`assert_dweets_agree`] and [`assert_effects_look_alike`] compare whole programs.

mod check;
mod comparison;
mod crush;
mod diff;
mod domain;
mod error;
mod export;
mod javascript;
mod likeness;
mod pack;
mod pairs;
mod port;
mod property;
mod search;
mod shrink;
mod source;
mod table;
mod unpack;

pub use likeness::{assert_dweets_agree, assert_effects_look_alike};
pub use property::{Golfed, Inputs, Outputs, assert_pairs};

/// What the `adit` binary and the tests use. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use adit_dweet::internal::Settings;

    pub use crate::check::{Caveat, Check, Difference, Grid, LastBit, Proof, Report, Sides, Verdict};
    pub use crate::comparison::Comparison;
    pub use crate::crush::{Compressor, JS1K_LIMIT};
    pub use crate::diff::{Agreement, Cause, Diff, Divergence, Finding, Listener, Picture, Program, RATE, moment};
    pub use crate::domain::{Domain, Range};
    pub use crate::error::Error;
    pub use crate::export::{Effort, Entry, Surroundings, entry_picture, export, page};
    pub use crate::pack::{DWEET_LIMIT, length, pack, returns_early};
    pub use crate::pairs::{BadPair, Pair, read_each_pair, read_pairs};
    pub use crate::port::{Ported, port};
    pub use crate::search::{Found, Search, Stop, Target};
    pub use crate::shrink::{Restriction, Shrink, Shrunk, Step, exact_steps};
    pub use crate::source::Source;
    pub use crate::table::{Baked, Cell, Format, Rounding, bake};
    pub use crate::unpack::unpack;
}
