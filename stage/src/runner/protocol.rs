//! What stage and runner say to each other. Both are the same binary, so it has no version.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use adit_engine::canvas::Finished;
use adit_engine::effect::{Inputs, Limits, Report, SavedState, Score, Spec, TimingFlags};
use adit_engine::error::Error;
use adit_engine::files::FilesRead;
use adit_engine::geometry::Size;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::module::ModuleFile;

/// Sound comes in blocks of this many samples. They are short, since a frame may have to wait while one is made.
pub(crate) const BLOCK: usize = 512;

#[derive(Serialize, Deserialize)]
pub(crate) struct Block {
    pub number: u64,
    /// Left and right. There are fewer where the sound ends.
    pub samples: Vec<[i16; 2]>,
}

/// What a runner is for.
#[derive(Serialize, Deserialize)]
pub(crate) enum Role {
    Picture,
    AudioFunction,
    /// It loads no effect.
    Module(ModuleFile),
}

/// The first message.
#[derive(Serialize, Deserialize)]
pub(super) struct Start {
    pub role: Role,
    pub spec: Spec,
    pub limits: Limits,
    pub timing_flags: TimingFlags,
    pub live: bool,
    /// What the effect sees while it loads.
    pub inputs: Inputs,
    pub slots: [PathBuf; 2],
    /// The size of the picture to carry on from, which is in the second slot.
    pub picture: Option<Size>,
    pub saved: SavedState,
    pub pinned: FilesRead,
}

/// Every later message.
#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Frame(Box<FrameRequest>),
    /// These blocks, each as a reply. None is before one that was asked for earlier.
    Sound(Range<u64>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct FrameRequest {
    pub inputs: Inputs,
    /// The inputs leave out the edited tracks, which are large, and the same as before.
    pub has_same_tracks: bool,
    /// They leave out the score, likewise.
    pub has_same_score: bool,
    /// Send the state even if it is slow to gather.
    pub must_save: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    /// The process is up, and the effect's own time begins.
    Started,
    Loaded,
    Report(Report),
    Drawn {
        finished: Finished,
        took: Duration,
        saved: Option<SavedState>,
    },
    /// A module has loaded.
    Score(Score),
    Sound(Block),
    Failed(Error),
}

pub(super) fn send(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut bytes = postcard::to_extend(message, vec![0; 8]).map_err(io::Error::other)?;
    let length = bytes.len() as u64 - 8;
    bytes[..8].copy_from_slice(&length.to_le_bytes());
    pipe.write_all(&bytes)?;
    pipe.flush()
}

pub(super) fn receive<T: DeserializeOwned>(pipe: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 8];
    let mut bytes = Vec::new();
    pipe.read_exact(&mut length)?;
    pipe.take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
