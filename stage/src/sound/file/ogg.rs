//! An Ogg page has a checksum, a number, and the time at which it ends.
//!
//! Symphonia's reader skips a damaged page, but gives its time to the page that follows. So we find the gaps ourselves.

use std::collections::HashSet;
use std::ops::Range;

use memchr::memmem;
use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::bytes::{Bytes, merged};
use super::stream::{Placement, Stream};
use super::survey::Signature;
use super::{DecodeError, Ending, Format, Gap, Part};

/// The first page of a stream.
pub(super) const SIGNATURE: Signature =
    Signature { marker: b"OggS", test: |bytes| bytes.starts_with(b"OggS\0\x02\0\0\0\0\0\0\0\0") };
/// A signature this near the start is that of another stream of the same file, or of FLAC inside Ogg.
pub(super) const FIRST_PAGES_BYTES: u64 = 512;

const HEADER_BYTES: usize = 27;
const CHECKSUM: Range<usize> = 22..26;
const IS_FIRST: u8 = 2;
const IS_LAST: u8 = 4;
/// Checking a page costs up to 64 KiB of reading, however near the next marker is.
const MOST_BAD_PAGES: usize = 10_000;
/// If more pages than this are cleanly missing from the start, the file is a recording of a broadcast.
const MOST_MISSING_FIRST_PAGES: u32 = 4;

struct Page {
    bytes: Range<u64>,
    flags: u8,
    /// The sample at which its last whole packet ends, if it has one.
    end: Option<i64>,
    stream: u32,
    number: u32,
    is_intact: bool,
}

impl Page {
    fn at(bytes: &mut Bytes, at: u64) -> Option<Self> {
        let mut header: [u8; HEADER_BYTES] = bytes.array(at).filter(|header| header.starts_with(SIGNATURE.marker))?;
        let word = |at: usize| u32::from_le_bytes([header[at], header[at + 1], header[at + 2], header[at + 3]]);
        let end = Some(i64::from(word(6)) | i64::from(word(10)) << 32).filter(|&end| end >= 0);
        let stream = word(14);
        let number = word(18);
        let checksum = word(CHECKSUM.start);

        let body = at + HEADER_BYTES as u64;
        let segments = usize::from(header[HEADER_BYTES - 1]);
        let size = segments + bytes.get(body, segments).iter().map(|&size| usize::from(size)).sum::<usize>();
        let mut crc = Crc32::new(0);
        header[CHECKSUM].fill(0);
        crc.process_buf_bytes(&header);
        crc.process_buf_bytes(bytes.get(body, size));
        let is_intact = crc.crc() == checksum;
        Some(Self { bytes: at..body + size as u64, flags: header[5], end, stream, number, is_intact })
    }
}

/// The part that begins the range, and where it ends.
pub(super) fn survey(bytes: &mut Bytes, range: Range<u64>) -> (Result<Part, DecodeError>, u64) {
    let (pages, end) = intact_pages(bytes, range);
    (part(bytes, &pages), end)
}

/// Up to where all streams have ended, which is returned too.
fn intact_pages(bytes: &mut Bytes, range: Range<u64>) -> (Vec<Page>, u64) {
    let mut pages = Vec::new();
    let mut open_streams = HashSet::new();
    let mut bad_pages = 0;
    let mut at = range.start;
    while let Some(start) = bytes.find(at..range.end, |stretch| memmem::find(stretch, SIGNATURE.marker)) {
        let Some(page) = Page::at(bytes, start).filter(|page| page.is_intact) else {
            bad_pages += 1;
            at = if bad_pages < MOST_BAD_PAGES { start + 1 } else { range.end };
            continue;
        };
        at = page.bytes.end;
        if page.flags & IS_FIRST != 0 {
            open_streams.insert(page.stream);
        }
        let ends_all = page.flags & IS_LAST != 0 && open_streams.remove(&page.stream) && open_streams.is_empty();
        pages.push(page);
        if ends_all {
            return (pages, at);
        }
    }
    (pages, range.end)
}

fn part(bytes: &mut Bytes, all_pages: &[Page]) -> Result<Part, DecodeError> {
    let ranges = merged(all_pages.iter().map(|page| page.bytes.clone()));
    let mut stream = Stream::open(bytes.file, Format::Ogg, &ranges)?;
    let packets = stream.placements()?;
    let pages: Vec<&Page> = all_pages.iter().filter(|page| page.stream == stream.track.id).collect();
    let mut jumps = jumps(&pages);

    let first = match jumps.first() {
        Some(jump) if jump.from > 0 => packets[0].start,
        Some(jump) if jump.missing_pages <= MOST_MISSING_FIRST_PAGES || ranges.len() > 1 => 0,
        Some(_) => {
            jumps.remove(0);
            packets[0].start
        }
        None => packets[0].start,
    };
    let since_first = |sample: i64| u64::try_from(sample.saturating_sub(first)).unwrap_or(0);

    let mut gaps = Vec::new();
    let mut length = 0;
    let mut placed = 0;
    for Jump { from, to, .. } in jumps {
        let before = |sample, skipped| skipped + packets[skipped..].partition_point(|packet| packet.start < sample);
        let packet = before(from, placed);
        length += total_length(&packets[placed..packet]);
        placed = before(to, packet);
        let page_length = total_length(&packets[packet..placed]);
        if page_length > 0 {
            let resumed = since_first(to).saturating_sub(page_length).max(length);
            gaps.push(Gap { packet, samples: length..resumed });
            length = resumed + page_length;
        }
    }
    length += total_length(&packets[placed..]);

    let ending = match pages.last() {
        Some(last) if last.flags & IS_LAST == 0 => {
            let broken = Page::at(bytes, last.bytes.end).filter(|page| page.stream == last.stream);
            Ending::CutOff { promised: broken.and_then(|page| page.end).map(since_first) }
        }
        _ => Ending::Whole,
    };
    Ok(Part { format: Format::Ogg, ranges, rate: stream.rate, delay: 0, length, gaps, ending })
}

/// Where pages are missing.
struct Jump {
    /// The end of the page before them.
    from: i64,
    /// The end of the page after them.
    to: i64,
    missing_pages: u32,
}

fn jumps(pages: &[&Page]) -> Vec<Jump> {
    let mut jumps = Vec::new();
    let mut from = 0;
    let mut missing_pages = 0_u32;
    for [before, page] in pages.array_windows() {
        missing_pages = missing_pages.saturating_add(page.number.saturating_sub(before.number).saturating_sub(1));
        if let Some(to) = page.end {
            if missing_pages > 0 {
                jumps.push(Jump { from, to, missing_pages });
            }
            from = to;
            missing_pages = 0;
        }
    }
    jumps
}

fn total_length(packets: &[Placement]) -> u64 {
    packets.iter().map(|packet| u64::from(packet.length)).sum()
}
