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

mod likeness;
mod property;

/// What adit's own tests use. It may change in any release.
#[doc(hidden)]
pub use adit_golf_tools as internal;

pub use likeness::{assert_dweets_agree, assert_effects_look_alike};
pub use property::{Golfed, Inputs, Outputs, assert_pairs};
