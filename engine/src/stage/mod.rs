//! The stage: a window, a clock, and no user code.
//!
//! The `show` takes commands from the `window`, and plays one `act` at a time. An act is one effect
//! through all its versions: its `watch` sees a save, its `builder` runs cargo, and its `history` holds the versions to fall
//! back on. What an act says goes to the `log`, which the `overlay` draws on the picture.

mod act;
mod builder;
mod controls;
mod fullscreen;
mod history;
mod log;
mod overlay;
mod screen;
mod screenshot;
mod show;
mod version;
mod watch;
mod window;

pub use show::{Programme, play};
pub use window::Window;
