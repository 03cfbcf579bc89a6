//! The stage: a display, a clock, and no user code.
//!
//! The `show` runs `commands`, and plays one `live_effect` at a time. That is one effect through all its versions:
//! it watches for a save, its `builder` builds a plugin, and its `history` holds each `version` to fall back on.
//! If it is `adaptive`, it draws fewer pixels while it is late.
//!
//! The show's time comes from the `soundtrack`, `tapping` and `rocket_sync`. The `scene_bar` seeks.
//! Knobs are turned on the `knob_panel` or by
//! `remote`. The `editor_session` puts the editor on the stage, and `signals` wait until its text is safe. What is
//! said goes to the `log`, and the `screen` puts that over the picture as an `overlay`.
//!
//! The soundtrack is a `music_file`, or the `synth`, which runs an audio function in one `take` after another.
//!
//! A `party` is another loop, which shows many live effects at once.

mod adaptive;
mod background_writes;
mod builder;
mod commands;
mod editor_session;
mod history;
mod knob_panel;
mod live_effect;
mod log;
mod meter;
mod music_file;
mod options;
mod overlay;
mod party;
mod remote;
mod rocket_sync;
mod scene_bar;
mod screen;
mod show;
mod size_estimator;
mod soundtrack;
mod synth;
mod take;
mod tapping;
mod version;

pub use editor_session::Shrinker;
pub use options::{Editing, ExternalInputs, StageOptions};
pub use party::{PartyOptions, host};
pub use remote::controller_names;
pub use show::{FRAME, Show, play};
pub use size_estimator::Estimate;
