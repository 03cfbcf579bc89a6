//! The window, and what is drawn over the picture in it.
//!
//! A [`Window`] gives `input` in the order in which it happened, and lends a `sheet` of pixels for each
//! frame, on which text is set from `glyphs`. On X11, `x11` does what minifb cannot.

mod glyphs;
mod input;
mod sheet;
mod window;
#[cfg(target_os = "linux")]
mod x11;

pub(crate) use glyphs::Glyphs;
pub(crate) use input::{Button, Input, Key, Press};
pub(crate) use sheet::{Sheet, Tone};
pub use window::Window;
