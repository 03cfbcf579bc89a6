//! An MP3 frame has no number, and seldom a checksum. A damaged `header` leaves junk between the `frames`.
//!
//! The size of the junk tells about how many are lost. Most files begin with a count of their frames, which makes that
//! exact.

mod frames;
mod header;

use std::ops::Range;

use super::bytes::{Bytes, merged};
use super::stream::Stream;
use super::{BOLDEST_PROMISE, DecodeError, Ending, Format, Gap, Part};
use frames::{Frame, Junk, Run};

/// The frames on each side of a gap that show the bitrate there.
const NEIGHBOURS: usize = 8;

/// What a stream says of itself, in samples.
#[derive(Default)]
struct Info {
    delay: u64,
    padding: u64,
    length: Option<u64>,
}

impl Info {
    fn read(bytes: &Bytes, frame: &Frame) -> Option<Self> {
        let track = Stream::open(bytes.file, Format::Mp3, &[frame.bytes()]).ok()?.track;
        let [delay, padding] = [track.delay, track.padding].map(|samples| samples.unwrap_or(0).into());
        Some(Self { delay, padding, length: track.num_frames.filter(|&length| length > 0) })
    }
}

/// The part that begins the range, unless that begins with no sound, and where it ends.
pub(super) fn survey(bytes: &mut Bytes, range: Range<u64>) -> (Option<Result<Part, DecodeError>>, u64) {
    let mut run = Run::find(bytes, range);
    let Some(kind) = run.frames.first().map(|frame| frame.header.kind) else {
        return (run.info.map(|_| Err(DecodeError::NoSound)), run.end);
    };
    let frame_length = kind.samples_a_frame();
    let info = run.info.as_ref().and_then(|frame| Info::read(bytes, frame)).unwrap_or_default();
    let promised_frames = info.length.map(|length| (info.delay + length + info.padding) / frame_length);
    if promised_frames != Some(run.frames.len() as u64) {
        run.drop_doubled_frames(bytes);
    }

    let mut gaps = Vec::new();
    let mut lost = 0;
    for (packet, count) in lost_frames(&run, promised_frames) {
        let start = (packet as u64 + lost) * frame_length;
        gaps.push(Gap { packet, samples: start..start + count * frame_length });
        lost += count;
    }
    let frames = run.frames.len() as u64 + lost;
    let mut length = (frames * frame_length).saturating_sub(info.delay);
    let is_cut_off = match promised_frames {
        // Some encoders count the frame of info too.
        Some(promised) if frames <= promised => frames + u64::from(run.junk.bytes == 0) < promised,
        _ => run.junk.is_broken_frame,
    };
    if promised_frames.is_some_and(|promised| frames <= promised) {
        length = length.min(info.length.unwrap_or(length));
    }
    let promised = info.length.unwrap_or(length + whole_frames(&run, run.frames.len(), run.junk) * frame_length);
    let ending = if is_cut_off { Ending::CutOff { promised: Some(promised) } } else { Ending::Whole };
    let end = run.frames.last().filter(|_| !is_cut_off).map_or(run.end, |last| last.bytes().end);
    let ranges = merged(run.frames.iter().map(Frame::bytes));
    (Some(Ok(Part { format: Format::Mp3, ranges, rate: kind.rate, delay: info.delay, length, gaps, ending })), end)
}

/// For each frame that follows junk: its index, and how many frames the junk stands for.
fn lost_frames(run: &Run, promised: Option<u64>) -> Vec<(usize, u64)> {
    let after_junk = (0..run.frames.len()).filter(|&index| run.frames[index].junk.bytes > 0);
    let mut lost: Vec<(usize, u64)> = after_junk.map(|index| (index, estimate(run, index))).collect();
    let weights: u64 = lost.iter().map(|&(_, count)| count.max(1)).sum();
    let found = run.frames.len() as u64;
    let missing = promised.filter(|&promised| promised <= found * BOLDEST_PROMISE).and_then(|it| it.checked_sub(found));
    // If the end is broken too, some of the missing frames belong there.
    if let Some(missing) = missing.filter(|&missing| run.junk.bytes == 0 || missing <= weights) {
        let mut weighed = 0;
        let mut shared = 0;
        for (_, count) in &mut lost {
            weighed += (*count).max(1);
            *count = (missing as f64 * weighed as f64 / weights as f64).round() as u64 - shared;
            shared += *count;
        }
    }
    lost
}

fn estimate(run: &Run, index: usize) -> u64 {
    let junk = run.frames[index].junk;
    if index == 0 && run.info.is_none() {
        return whole_frames(run, index, junk);
    }
    ((junk.bytes as f64 / usual_length(run, index)).round() as u64).max(junk.is_broken_frame.into())
}

/// For junk at either end, where a file that was cut from a longer one has a part of a frame.
fn whole_frames(run: &Run, index: usize, junk: Junk) -> u64 {
    // Padding makes some frames a byte longer than others.
    (junk.bytes as f64 / (usual_length(run, index) - 1.0)) as u64
}

fn usual_length(run: &Run, index: usize) -> f64 {
    let neighbours = &run.frames[index.saturating_sub(NEIGHBOURS)..run.frames.len().min(index + NEIGHBOURS)];
    neighbours.iter().map(|frame| frame.header.length as f64).sum::<f64>() / neighbours.len().max(1) as f64
}
