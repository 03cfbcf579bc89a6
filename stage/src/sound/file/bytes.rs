//! Looks at any place of a file, without holding all of it.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use crate::opened::Opened;

const WINDOW: usize = 1 << 17;
/// A search sees whole whatever is no longer than this.
const LONGEST_PATTERN: usize = 16;

pub(super) struct Bytes<'a> {
    pub file: &'a Opened,
    pub length: u64,
    window: Vec<u8>,
    window_start: u64,
    /// Where the disk fails, the file seems to end, and this tells why.
    pub error: Option<io::Error>,
}

impl<'a> Bytes<'a> {
    pub fn new(file: &'a Opened) -> io::Result<Self> {
        Ok(Self { file, length: file.length()?, window: Vec::new(), window_start: 0, error: None })
    }

    /// Fewer than `count` at the end of the file.
    pub fn get(&mut self, at: u64, count: usize) -> &[u8] {
        let rest = self.at_least(at, count);
        &rest[..count.min(rest.len())]
    }

    pub fn array<const N: usize>(&mut self, at: u64) -> Option<[u8; N]> {
        self.get(at, N).try_into().ok()
    }

    pub fn has(&mut self, at: u64, wanted: &[u8]) -> bool {
        self.get(at, wanted.len()) == wanted
    }

    pub fn little_endian(&mut self, at: u64) -> Option<u64> {
        self.array(at).map(|bytes| u32::from_le_bytes(bytes).into())
    }

    /// The first place in the range that `search` picks, given one stretch after another.
    pub fn find(&mut self, range: Range<u64>, search: impl Fn(&[u8]) -> Option<usize>) -> Option<u64> {
        let mut at = range.start;
        while at < range.end {
            let stretch = self.at_least(at, 2 * LONGEST_PATTERN);
            let stretch = &stretch[..(range.end - at + LONGEST_PATTERN as u64).min(stretch.len() as u64) as usize];
            if let Some(index) = search(stretch) {
                return Some(at + index as u64).filter(|found| range.contains(found));
            }
            at += stretch.len().checked_sub(LONGEST_PATTERN).filter(|&step| step > 0)? as u64;
        }
        None
    }

    fn at_least(&mut self, at: u64, count: usize) -> &[u8] {
        if at >= self.length {
            return &[];
        }
        let window_end = self.window_start + self.window.len() as u64;
        if at < self.window_start || self.length.min(at + count as u64) > window_end {
            self.window.clear();
            self.window_start = at;
            let mut file = self.file;
            let wanted = count.max(WINDOW) as u64;
            let read = file.seek(SeekFrom::Start(at)).and_then(|_| file.take(wanted).read_to_end(&mut self.window));
            self.error = self.error.take().or(read.err());
        }
        &self.window[(at - self.window_start) as usize..]
    }
}

/// Makes one of each run of ranges that touch.
pub(super) fn merged(ranges: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let mut merged: Vec<Range<u64>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => merged.push(range),
        }
    }
    merged
}
