//! One version of an effect is one process.
//!
//! A [`Launch`] says what to run. A [`Runner`] is the stage's `handle` on the `process`, in which [`serve`] runs.
//! They speak the `protocol` over pipes, and pass pictures through `shared` memory. `knob_checks` finds the knobs
//! that the user set and the effect does not have.
//!
//! Sound is made in runners too: an effect's audio function has one of its own, and so has a `module`. The stage's end
//! of those is `sound_handle`.

mod handle;
mod knob_checks;
mod launch;
mod module;
mod process;
mod protocol;
mod serve;
mod shared;
mod sound_handle;

pub use handle::{Drawn, Message, Runner};
pub(crate) use handle::{Event, Handover};
pub use launch::Launch;
pub(crate) use module::{ModuleFile, ModuleFormat};
pub(crate) use protocol::{BLOCK, Block, Role};
pub use serve::serve;
pub use shared::Picture;
