//! An effect turns inputs into a picture.
//!
//! A host, such as Lua's, implements [`Effect`]. It gets everything from one [`Context`]: the canvas,
//! the [`Inputs`], its files, its knobs and its `timeline`. It tells the stage what happens in [`Note`]s.

mod context;
pub(crate) mod files;
mod inputs;
mod knob_file;
mod knobs;
mod problem;
mod saved_tracks;
mod spec;
mod timeline;

use std::collections::BTreeMap;

pub(crate) use context::{Context, Memo};
pub use context::{Limits, Note, TunnelRanges};
pub use inputs::{Inputs, Mouse};
pub(crate) use inputs::{KEY_NAMES, Keys};
pub use knob_file::read_knobs;
pub(crate) use knob_file::write_knobs;
pub use knobs::{Knob, Turn, Turns};
pub use problem::Problem;
pub(crate) use problem::{printable, suggest};
pub(crate) use spec::Main;
pub use spec::{Builtins, Spec};
pub use timeline::{Cues, Timing};
pub(crate) use timeline::{Tempo, Timeline};

/// What survives a reload, by owner, in each owner's own encoding.
pub(crate) type Saved = BTreeMap<String, Vec<u8>>;

/// The most that one owner carries across a reload, in bytes.
pub(crate) const MAX_SAVED: usize = 16 << 20;

pub(crate) trait Effect {
    fn frame(&mut self) -> Result<(), Problem>;
    fn save(&mut self) -> Saved;
}
