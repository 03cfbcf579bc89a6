//! Tempo, length and music: what the flags say of them, and what holds in the end.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Samples a second, of the sound that is made from a function or a module.
pub const SOUND_RATE: u32 = 44_100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Audio {
    File(PathBuf),
    /// The effect makes its own.
    Function,
}

/// The flags, which override a script's settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TimingFlags {
    pub audio: Option<PathBuf>,
    pub tracks: Option<PathBuf>,
    pub bpm: Option<f64>,
}

/// Counts beats, or rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tempo {
    pub per_minute: f64,
    /// The time at which the count is 0.
    pub offset: f64,
}

impl Tempo {
    pub fn count(self, time: f64) -> f64 {
        (time - self.offset) * self.per_minute / 60.0
    }

    pub fn time(self, count: f64) -> f64 {
        count * 60.0 / self.per_minute + self.offset
    }
}

/// What holds, once flags, settings and tracks are taken together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub title: Option<String>,
    pub length: Option<f64>,
    pub audio: Option<Audio>,
    /// As they are now: a module's tempo may change.
    pub beats: Tempo,
    pub rows: Tempo,
    /// Whether the rows are those of the module's score.
    pub follows_score: bool,
    /// How the paths of its `.track` files begin.
    pub track_base: PathBuf,
    pub expects_editor: bool,
}
