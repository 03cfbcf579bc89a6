//! The stage: a window, a clock, and no user code.
//!
//! The `show` obeys `commands`, and plays one `act` at a time. An act is one effect through all its versions:
//! its `watch` sees a save, its `builder` runs cargo, and its `history` holds the versions to fall back on.
//!
//! The show's time comes from the `soundtrack`, `tapping` and Rocket's `sync`. Knobs are turned on the `knob_panel`
//! or by `remote`. The `desk` puts the editor on the stage, and an `interruption` waits until its text is safe.
//! What is said goes to the `log`, and the `screen` puts that over the picture as an `overlay`.

mod act;
mod builder;
mod commands;
mod desk;
mod errands;
mod history;
mod interruption;
mod knob_panel;
mod log;
mod meter;
mod overlay;
mod programme;
mod remote;
mod screen;
mod show;
mod soundtrack;
mod sync;
mod tapping;
mod version;
mod vocabulary;
mod watch;
mod weigher;

pub use desk::Editing;
pub use programme::{Outside, Programme};
pub use remote::controller_names;
pub use show::play;
