//! An effect turns inputs into a picture.
//!
//! A host, such as Lua's, offers a [`Kind`], which loads the [`Effect`] that a [`Spec`] names. The effect gets
//! everything from one [`Context`]: the canvas, the [`Inputs`], its files, its knobs, and its `timeline` with its
//! `tracks` and a module's `score`. It tells the stage what happens in [`Report`]s.

mod builtins;
mod context;
mod inputs;
mod kind;
mod knobs;
mod limits;
mod report;
mod score;
mod spec;
mod spectrum;
mod timeline;
mod timing;
pub mod tracks;

pub use builtins::Builtins;
pub use context::{Context, Setup};
pub use inputs::{Inputs, KEY_NAMES, Keys, Mouse};
pub use kind::{
    Builder, Candidate, Effect, Kind, Language, MAX_SAVED, SavedState, SizeUnit, SourceFormat, Word, WordPlace,
};
pub use knobs::{Knob, KnobValue, KnobValues};
pub use limits::Limits;
pub use report::{MadeSound, Report, TunnelRanges};
pub use score::{PlayedRow, RowPosition, Score};
pub use spec::Spec;
pub use spectrum::{Spectrum, SpectrumValue};
pub use timing::{Audio, SOUND_RATE, Tempo, Timing, TimingFlags};
