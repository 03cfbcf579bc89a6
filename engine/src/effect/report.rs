//! What an effect tells the stage, besides its picture.

use serde::{Deserialize, Serialize};

use super::knobs::Knob;
use super::timing::Timing;
use crate::error::Error;
use crate::files::{Contents, FileRequest};
use crate::scenes::Scene;

#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    Read(FileRequest, Contents),
    Print(String),
    Warning(Error),
    Knob(Knob),
    Timing(Timing),
    Track(String),
    Scenes(Vec<Scene>),
    FirstTunnel(TunnelRanges),
    Sound(MadeSound),
}

/// Sound that an effect makes as it draws. Where it reports none, it is silent.
#[derive(Debug, Serialize, Deserialize)]
pub struct MadeSound {
    /// The number of the first sample, from time 0.
    pub first: u64,
    /// Left and right, at [`SOUND_RATE`](super::SOUND_RATE).
    pub samples: Vec<[i16; 2]>,
}

/// What decides the inputs that a tunnel's formulas get.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TunnelRanges {
    pub sides: usize,
    pub arc: f64,
    pub length: Option<i64>,
}
