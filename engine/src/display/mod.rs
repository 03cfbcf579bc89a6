//! The window, and what is drawn over the picture in it.
//!
//! A [`Display`] gives `input` in the order in which it happened, and lends a `buffer` of pixels for each
//! frame, on which text is set from `glyphs`. [`Window`] is the real one. What minifb cannot do is
//! `native` to each system: see `x11`, `windows` and `macos`.

mod buffer;
mod contract;
mod glyphs;
mod input;
#[cfg(target_os = "macos")]
mod macos;
mod native;
mod window;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

pub use buffer::{TextStyle, WindowBuffer};
pub use contract::{Display, UserInput};
pub use glyphs::Glyphs;
pub use input::{Button, Input, Key, Press};
#[cfg(target_os = "macos")]
use macos::System;
pub use window::Window;
#[cfg(windows)]
use windows::System;
#[cfg(target_os = "linux")]
use x11::System;
