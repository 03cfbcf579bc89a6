//! What the survey finds out about each of the files that were joined into one.

use std::ops::Range;

use super::error::{BOLDEST_PROMISE, MOST_SAMPLES};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Wav,
    Flac,
    Ogg,
    Mp3,
}

/// One of the files that were joined, or the only one. Its lengths are in samples, at its own rate.
pub(super) struct Part {
    pub format: Format,
    /// The bytes that its reader is given.
    pub ranges: Vec<Range<u64>>,
    pub rate: u32,
    /// What the encoder put before the sound.
    pub delay: u64,
    /// From the delay's end to that of the last packet.
    pub length: u64,
    pub gaps: Vec<Gap>,
    pub ending: Ending,
}

pub(super) struct Gap {
    /// The index of the packet that follows it.
    pub packet: usize,
    /// The samples that are lost, counted from the start of the delay.
    pub samples: Range<u64>,
}

pub(super) enum Ending {
    Whole,
    CutOff { promised: Option<u64> },
}

impl Ending {
    pub fn of(length: u64, promised: Option<u64>) -> Self {
        if promised.is_some_and(|promised| promised > length) { Self::CutOff { promised } } else { Self::Whole }
    }
}

impl Part {
    /// With the silence that stands for an end that was cut off.
    pub fn padded_length(&self) -> u64 {
        let believable = self.length..=MOST_SAMPLES.min(self.length.saturating_mul(BOLDEST_PROMISE));
        match self.ending {
            Ending::CutOff { promised: Some(promised) } if believable.contains(&promised) => promised,
            _ => self.length,
        }
    }

    pub fn padded_length_at(&self, rate: u32) -> u64 {
        self.padded_length().saturating_mul(rate.into()) / u64::from(self.rate)
    }
}
