//! Plays a tracker's module, in a runner: its reader trusts the file, so it may panic, hang or ask for any memory.
//!
//! The stage tells the `format` from the first bytes. The runner's part is to `prepare` and `load` it, to mend its
//! `flow` and its `tuning`, to work out its `score`, and to `play` it.

mod flow;
mod format;
mod load;
mod play;
mod prepare;
mod score;
mod tuning;

use serde::{Deserialize, Serialize};

pub(crate) use format::ModuleFormat;
pub(super) use play::ModulePlayer;

#[derive(Serialize, Deserialize)]
pub(crate) struct ModuleFile {
    pub format: ModuleFormat,
    pub bytes: Vec<u8>,
}
