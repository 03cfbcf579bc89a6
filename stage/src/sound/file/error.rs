//! The limits on a sound file, and why one is refused.

use std::io;
use std::ops::RangeInclusive;

/// A gibibyte of memory, and 93 minutes at 48 kHz.
pub(super) const MOST_SAMPLES: u64 = 1 << 28;
pub(super) const MOST_BYTES: u64 = 4 << 30;
pub(super) const MOST_PARTS: usize = 4096;
pub(super) const RATES: RangeInclusive<u32> = 8000..=384_000;
/// A header that promises more than this many times the sound that follows it is not believed.
pub(super) const BOLDEST_PROMISE: u64 = 10;

#[derive(Debug, thiserror::Error)]
pub(in crate::sound) enum DecodeError {
    #[error("music is limited to {MOST_SAMPLES} samples a channel, which is 93 minutes at 48 kHz")]
    TooLong,
    #[error("music is limited to a file of {} GiB, joined from at most {MOST_PARTS}", MOST_BYTES >> 30)]
    TooLarge,
    #[error("there is not enough memory for this music")]
    NoMemory,
    #[error("this is not WAV, MP3, FLAC, Ogg Vorbis, MOD, XM, S3M or IT, or is damaged ({0})")]
    Unreadable(String),
    #[error("its rate must be one from {least} to {most} Hz, not {0}", least = RATES.start(), most = RATES.end())]
    Rate(u32),
    #[error("it holds no sound")]
    NoSound,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<symphonia::core::errors::Error> for DecodeError {
    fn from(error: symphonia::core::errors::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}
