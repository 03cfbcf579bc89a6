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

mod check;
mod comparison;
mod domain;
mod error;
mod pairs;
mod port;
mod property;
mod search;
mod source;
mod table;

pub use property::{Golfed, Inputs, Outputs, assert_pairs};

/// What the `adit` binary and the tests use. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::check::{Check, Difference, Grid, Proof, Verdict};
    pub use crate::comparison::Comparison;
    pub use crate::domain::{Domain, Range};
    pub use crate::error::Error;
    pub use crate::pairs::{Pair, read_pairs};
    pub use crate::port::{Ported, port};
    pub use crate::search::{Found, Search, Stop, Target};
    pub use crate::source::Source;
    pub use crate::table::{Baked, Cell, Format, Rounding, bake};
}
