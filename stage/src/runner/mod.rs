//! One version of an effect is one process.
//!
//! A [`Launch`] says what to run. A [`Runner`] is the stage's `handle` on the `process`, in which [`serve`] runs.
//! They speak the `protocol` over pipes, and pass pictures through `shared` memory. `knob_checks` finds the knobs
//! that the user set and the effect does not have.

mod handle;
mod knob_checks;
mod launch;
mod process;
mod protocol;
mod serve;
mod shared;

pub use handle::{Drawn, Message, Runner};
pub(crate) use handle::{Event, Handover};
pub use launch::Launch;
pub use serve::serve;
pub use shared::Picture;
