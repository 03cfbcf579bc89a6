//! Finds the frames of one stream among whatever else is there.

use std::ops::Range;

use super::header::{Header, Kind};
use crate::sound::file::bytes::Bytes;
use crate::sound::file::{MOST_SAMPLES, tags};

/// Any bytes may look like one header. So many in a row do not.
const CONVINCING_HEADERS: usize = 3;

pub(super) struct Frame {
    pub start: u64,
    pub header: Header,
    /// What stands between it and the frame before, but for tags.
    pub junk: Junk,
}

impl Frame {
    pub fn bytes(&self) -> Range<u64> {
        self.start..self.start + self.header.length
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Junk {
    pub bytes: u64,
    /// Whether it begins as a frame does.
    pub is_broken_frame: bool,
}

#[derive(Default)]
pub(super) struct Run {
    /// The frame that describes the others.
    pub info: Option<Frame>,
    pub frames: Vec<Frame>,
    /// What follows the last frame.
    pub junk: Junk,
    pub end: u64,
}

impl Run {
    /// It ends where another stream begins, or once it is longer than any music may be.
    pub fn find(bytes: &mut Bytes, range: Range<u64>) -> Self {
        let mut run = Self { end: range.start, ..Self::default() };
        let mut kind: Option<Kind> = None;
        while run.end < range.end && run.frames.len() as u64 * kind.map_or(0, Kind::samples_a_frame) <= 2 * MOST_SAMPLES
        {
            let at = run.end;
            let after_tags = tags::skip(bytes, at);
            if after_tags > at {
                // A broadcast has tags in the middle of its stream, and no info.
                if run.info.is_some() || run.frames.is_empty() {
                    break;
                }
                run.end = after_tags.min(range.end);
                continue;
            }
            let header = Header::at(bytes, at);
            let own = header.filter(|header| Some(header.kind) == kind && !header.is_info(bytes, at));
            if let Some(header) = own.filter(|&header| run.can_take(bytes, header, range.end)) {
                run.frames.push(Frame { start: at, header, junk: std::mem::take(&mut run.junk) });
                run.end += header.length;
                continue;
            }
            let foothold = next_foothold(bytes, at + u64::from(own.is_some())..range.end, kind).unwrap_or(range.end);
            match header.filter(|_| foothold == at) {
                None => {
                    let is_broken_frame = own.is_some() || range.end - at < size_of::<u32>() as u64;
                    run.junk.is_broken_frame |= run.junk.bytes == 0 && is_broken_frame;
                    run.junk.bytes += foothold - at;
                    run.end = foothold;
                }
                Some(_) if kind.is_some() => break,
                Some(header) if !header.is_info(bytes, at) => kind = Some(header.kind),
                Some(_) if run.info.is_some() || run.junk.bytes > 0 => break,
                Some(header) => {
                    run.info = Some(Frame { start: at, header, junk: Junk::default() });
                    run.end = range.end.min(at + header.length);
                }
            }
        }
        run
    }

    /// Whether the frame at the run's end is as long as its header says.
    fn can_take(&self, bytes: &mut Bytes, header: Header, limit: u64) -> bool {
        let end = self.end + header.length;
        if end >= limit {
            return end == limit;
        }
        if Header::at(bytes, end).is_some() || tags::skip(bytes, end) > end {
            return true;
        }
        // Either this header is damaged, or the next one.
        let is_usual = self.frames.last().is_none_or(|last| last.header.length.abs_diff(header.length) <= 1);
        let foothold = next_foothold(bytes, self.end + 1..limit, Some(header.kind));
        foothold.is_none_or(|foothold| foothold == end || foothold > end && is_usual)
    }

    /// One flipped bit can double a frame's length, so that it hides the next. This makes junk of such pairs.
    pub fn drop_doubled_frames(&mut self, bytes: &mut Bytes) {
        let mut junk = Junk::default();
        let mut last_length = 0;
        self.frames.retain_mut(|frame| {
            if junk.bytes > 0 {
                frame.junk = Junk { bytes: std::mem::take(&mut junk).bytes + frame.junk.bytes, is_broken_frame: true };
            }
            let has_grown = frame.header.length > std::mem::replace(&mut last_length, frame.header.length) + 1;
            let is_doubled = has_grown && hides_another(frame, bytes);
            if is_doubled {
                junk = Junk { bytes: frame.junk.bytes + frame.header.length, is_broken_frame: true };
            }
            !is_doubled
        });
        if junk.bytes > 0 {
            self.junk = Junk { bytes: junk.bytes + self.junk.bytes, ..junk };
        }
    }
}

fn hides_another(frame: &Frame, bytes: &mut Bytes) -> bool {
    let inside = bytes.get(frame.start, frame.header.length as usize);
    let header_at = |at: usize| Header::parse(inside.get(at..)?).filter(|it| it.is_from_same_encoder(frame.header));
    let reaches_end = |mut at: usize| {
        while let Some(header) = header_at(at) {
            at += header.length as usize;
        }
        at == inside.len()
    };
    memchr::memchr_iter(0xff, inside).skip(1).any(reaches_end)
}

/// The first place in the range where a tag or a frame surely begins.
fn next_foothold(bytes: &mut Bytes, mut range: Range<u64>, expected: Option<Kind>) -> Option<u64> {
    let is_start = |bytes: &[u8]| Header::parse(bytes).is_some() || tags::id3v2_length(bytes).is_some();
    let search = |stretch: &[u8]| memchr::memchr2_iter(0xff, b'I', stretch).find(|&at| is_start(&stretch[at..]));
    loop {
        let at = bytes.find(range.clone(), search)?;
        if Header::at(bytes, at)
            .is_none_or(|header| header.is_info(bytes, at) || is_chain(bytes, at, header.kind, range.end, expected))
        {
            return Some(at);
        }
        range.start = at + 1;
    }
}

/// At the end of the file, fewer headers will do if they are of the expected kind.
fn is_chain(bytes: &mut Bytes, mut at: u64, kind: Kind, limit: u64, expected: Option<Kind>) -> bool {
    for _ in 0..CONVINCING_HEADERS {
        match Header::at(bytes, at).filter(|header| header.kind == kind) {
            Some(header) if at + header.length == limit => return expected.is_none_or(|expected| expected == kind),
            Some(header) if at < limit => at += header.length,
            _ => return false,
        }
    }
    true
}
