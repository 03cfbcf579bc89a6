//! Reads a sound file so that every sample keeps its time, even if the file is damaged, cut off or several in one.
//!
//! First the `survey` finds each [`Part`] of the file, with its length and its gaps: `wav`, `flac`, `ogg` and `mp3`
//! know their formats, and `tags` what stands between parts. They look at the `bytes`, and at the packets of a
//! `stream`. They decode nothing, so music that is too long is refused early. Then `decode` fills in the samples. Both
//! note `flaws`.

mod bytes;
mod decode;
mod error;
mod flac;
mod flaws;
mod mp3;
mod ogg;
mod part;
mod stream;
mod survey;
mod tags;
#[cfg(test)]
mod tests;
mod wav;

use crate::opened::Opened;
pub(super) use decode::{Decoded, FULL_SCALE};
pub(super) use error::DecodeError;
use error::{BOLDEST_PROMISE, MOST_BYTES, MOST_PARTS, MOST_SAMPLES, RATES};
use part::{Ending, Format, Gap, Part};

pub(super) fn read(file: &Opened) -> Result<Decoded, DecodeError> {
    // The readers panic on some damaged headers.
    let decoded = std::panic::catch_unwind(|| decode::all(file, survey::all(file)?));
    decoded.unwrap_or_else(|_| Err(DecodeError::Unreadable("its reader failed".into())))
}
