//! The window, and what is drawn over the picture in it.
//!
//! A [`Display`] gives `input` in the order in which it happened, and lends a `buffer` of pixels for each
//! frame, on which text is set from `glyphs`. [`Window`] is the real one. On X11, `x11` does what minifb cannot.

mod buffer;
mod contract;
mod glyphs;
mod input;
mod window;
#[cfg(target_os = "linux")]
mod x11;

pub use buffer::{TextStyle, WindowBuffer};
pub use contract::{Display, UserInput};
pub use glyphs::Glyphs;
pub use input::{Button, Input, Key, Press};
pub use window::Window;
