//! The pictures of adit.
//!
//! This crate is the inside of the `adit` binary and has no public API. Native effects are written
//! against `adit-sdk`.

mod canvas;
mod capture;
mod color;
mod display;
mod dweet;
mod editor;
mod effect;
mod encoding;
mod geometry;
mod lua;
mod memory_file;
mod naming;
mod plugin;
mod rocket;
mod runner;
mod saving;
mod simd;
mod sound;
mod space;
mod stage;
mod tunnel;

/// What the `adit` binary, the tests and the benchmark use. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::canvas::Canvas;
    pub use crate::capture::{
        Job, Observer, Output, Reel, Span, abandon_output, bench, first_tunnel, render, write_png, write_whole,
    };
    pub use crate::color::{Blend, Color, Pixel};
    pub use crate::display::Window;
    pub use crate::effect::files::read_beside;
    pub use crate::effect::{Builtins, Cues, Knob, Limits, Problem, Spec, Turn, Turns, read_knobs};
    pub use crate::geometry::{Point, Size};
    pub use crate::lua::manual::{definitions, reference};
    pub use crate::plugin::{Catalog, Group};
    pub use crate::runner::{Launch, Remark, serve};
    pub use crate::sound::input_names;
    pub use crate::stage::{Editing, Outside, Programme, controller_names, play};
    pub use crate::tunnel::{Gate, Layer, Light, Scene};
}
