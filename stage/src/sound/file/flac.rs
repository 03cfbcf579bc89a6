//! A FLAC frame has a checksum and a number. The reader drops the damaged ones, and the numbers show where.

use std::ops::Range;

use super::bytes::Bytes;
use super::stream::Stream;
use super::survey::Signature;
use super::{DecodeError, Ending, Format, Gap, Part, tags};

/// The marker, and the header of the block that describes the stream.
pub(super) const SIGNATURE: Signature =
    Signature { marker: b"fLaC", test: |bytes| matches!(bytes, [b'f', b'L', b'a', b'C', 0 | 0x80, 0, 0, 34, ..]) };

const IS_LAST_BLOCK: u32 = 1 << 31;
const BLOCK_SIZE: u32 = 0x00ff_ffff;

/// Where the blocks of metadata end.
pub(super) fn frames_start(bytes: &mut Bytes, start: u64) -> u64 {
    let mut at = start + SIGNATURE.marker.len() as u64;
    while let Some(header) = bytes.array(at).map(u32::from_be_bytes).filter(|&header| header != 0) {
        at += size_of_val(&header) as u64 + u64::from(header & BLOCK_SIZE);
        if header & IS_LAST_BLOCK != 0 {
            break;
        }
    }
    at
}

pub(super) fn survey(bytes: &mut Bytes, range: Range<u64>, frames_start: u64) -> Result<Part, DecodeError> {
    // The reader takes all that follows the last frame for a part of it.
    let range = tags::trim_end(bytes, range);
    let frame_bytes = range.end.saturating_sub(frames_start);
    let ranges = vec![range];
    let mut stream = Stream::open(bytes.file, Format::Flac, &ranges)?;
    let frames = stream.placements()?;
    let has_lost_bytes = frames.iter().map(|frame| u64::from(frame.bytes)).sum::<u64>() < frame_bytes;

    // Frames that were copied out of a longer file keep their numbers.
    let first = if has_lost_bytes { 0 } else { frames[0].start };
    let mut gaps = Vec::new();
    let mut length = 0;
    for (packet, frame) in frames.iter().enumerate() {
        let start = u64::try_from(frame.start - first).unwrap_or(0);
        if start > length {
            gaps.push(Gap { packet, samples: length..start });
        }
        length = length.max(start) + u64::from(frame.length);
    }
    let ending = match stream.track.num_frames {
        None if has_lost_bytes && gaps.is_empty() => Ending::CutOff { promised: None },
        promised => Ending::of(length, promised.map(|promised| promised.saturating_sub(first as u64))),
    };
    Ok(Part { format: Format::Flac, ranges, rate: stream.rate, delay: 0, length, gaps, ending })
}
