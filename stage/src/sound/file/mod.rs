//! Reads a sound file so that every sample keeps its time, even if the file is damaged, cut off or several in one.
//!
//! First the `survey` finds each [`Part`] of the file, with its length and its gaps: `wav`, `flac`, `ogg` and `mp3`
//! know their formats, and `tags` what stands between parts. They look at the `bytes`, and at the packets of a
//! `stream`. They decode nothing, so music that is too long is refused early. Then `decode` fills in the samples. Both
//! note `flaws`.

mod bytes;
mod decode;
mod flac;
mod flaws;
mod mp3;
mod ogg;
mod stream;
mod survey;
mod tags;
#[cfg(test)]
mod tests;
mod wav;

use std::fs::File;
use std::io;
use std::ops::{Range, RangeInclusive};

use flaws::Flaws;

/// A gibibyte of memory, and 93 minutes at 48 kHz.
const MOST_SAMPLES: u64 = 1 << 28;
const MOST_BYTES: u64 = 4 << 30;
const MOST_PARTS: usize = 4096;
const RATES: RangeInclusive<u32> = 8000..=384_000;
/// A header that promises more than this many times the sound that follows it is not believed.
const BOLDEST_PROMISE: u64 = 10;

#[derive(Debug, thiserror::Error)]
pub(super) enum DecodeError {
    #[error("music is limited to {MOST_SAMPLES} samples a channel, which is 93 minutes at 48 kHz")]
    TooLong,
    #[error("music is limited to a file of {} GiB, joined from at most {MOST_PARTS}", MOST_BYTES >> 30)]
    TooLarge,
    #[error("there is not enough memory for this music")]
    NoMemory,
    #[error("this is not WAV, MP3, FLAC or Ogg Vorbis, or is damaged ({0})")]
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

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Wav,
    Flac,
    Ogg,
    Mp3,
}

/// One of the files that were joined, or the only one. Its lengths are in samples, at its own rate.
struct Part {
    format: Format,
    /// The bytes that its reader is given.
    ranges: Vec<Range<u64>>,
    rate: u32,
    /// What the encoder put before the sound.
    delay: u64,
    /// From the delay's end to that of the last packet.
    length: u64,
    gaps: Vec<Gap>,
    ending: Ending,
}

struct Gap {
    /// The index of the packet that follows it.
    packet: usize,
    /// The samples that are lost, counted from the start of the delay.
    samples: Range<u64>,
}

enum Ending {
    Whole,
    CutOff { promised: Option<u64> },
}

impl Ending {
    fn of(length: u64, promised: Option<u64>) -> Self {
        if promised.is_some_and(|promised| promised > length) { Self::CutOff { promised } } else { Self::Whole }
    }
}

impl Part {
    /// With the silence that stands for an end that was cut off.
    fn padded_length(&self) -> u64 {
        let believable = self.length..=MOST_SAMPLES.min(self.length.saturating_mul(BOLDEST_PROMISE));
        match self.ending {
            Ending::CutOff { promised: Some(promised) } if believable.contains(&promised) => promised,
            _ => self.length,
        }
    }

    fn padded_length_at(&self, rate: u32) -> u64 {
        self.padded_length().saturating_mul(rate.into()) / u64::from(self.rate)
    }
}

pub(super) struct Decoded {
    /// That of the first part.
    pub rate: u32,
    pub samples: Vec<[i16; 2]>,
    pub flaws: Flaws,
}

pub(super) fn read(file: &File) -> Result<Decoded, DecodeError> {
    // The readers panic on some damaged headers.
    let decoded = std::panic::catch_unwind(|| decode::all(file, survey::all(file)?));
    decoded.unwrap_or_else(|_| Err(DecodeError::Unreadable("its reader failed".into())))
}
