//! An effect turns inputs into a picture.
//!
//! A host, such as Lua's, implements [`Effect`]. It gets everything from one [`Context`]: the canvas,
//! the [`Inputs`], its files and its knobs. It tells the stage what happens in [`Note`]s.

mod context;
pub(crate) mod files;
mod inputs;
mod knobs;
mod problem;
mod spec;

use std::collections::BTreeMap;

pub(crate) use context::{Context, Memo};
pub use context::{Limits, Note, TunnelRanges};
pub use inputs::{Inputs, Mouse};
pub(crate) use inputs::{KEY_NAMES, Keys};
pub use knobs::{Knob, Turn, Turns};
pub use problem::Problem;
pub(crate) use problem::{printable, suggest};
pub(crate) use spec::Main;
pub use spec::{Builtins, Spec};

/// What survives a reload, by owner, in each owner's own encoding.
pub(crate) type Saved = BTreeMap<String, Vec<u8>>;

/// The most that one owner carries across a reload, in bytes.
pub(crate) const MAX_SAVED: usize = 16 << 20;

pub(crate) trait Effect {
    fn frame(&mut self) -> Result<(), Problem>;
    fn save(&mut self) -> Saved;
}
