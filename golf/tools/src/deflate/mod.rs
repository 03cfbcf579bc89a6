//! Deflate (RFC 1951), for when every byte counts.
//!
//! `matches` finds what repeats. For given `codes`, `parse` chooses the cheapest way through the text, and that gives
//! the next codes. `huffman` makes their lengths, and `header` is how a block states them. A `Pricer` does this once for
//! each text of a search. `deflate` first cuts the text into `blocks`, and lets `polish` try other codes for each.
//!
//! For a long text, a `reviser` parses only what an `alignment` with the last one shows to have changed.
//!
//! Zopfli works alike, but takes milliseconds where a search needs microseconds, and does not fit codes to their header.

mod alignment;
mod blocks;
mod codes;
mod header;
mod huffman;
mod matches;
mod parse;
mod polish;
mod reviser;
mod write;

use std::time::Instant;

use codes::{Codes, Counts};
use matches::Matches;
use parse::Parser;
pub(crate) use reviser::Reviser;
use write::Bits;

/// A raw stream. It takes until the deadline, or less if nothing more is found.
pub(crate) fn deflate(bytes: &[u8], deadline: Instant) -> Vec<u8> {
    stream(bytes, deadline, Ending::Marked).bytes
}

/// It stops after the last byte that holds data. That suits a reader which keeps what it has when its input ends.
pub(crate) fn deflate_open_ended(bytes: &[u8], deadline: Instant) -> Vec<u8> {
    let mut bits = stream(bytes, deadline, Ending::Open);
    bits.bytes.truncate(bits.end_of_data.div_ceil(8));
    bits.bytes
}

/// Whether the mark at the end of a block is paid for.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Marked,
    Open,
}

fn stream(bytes: &[u8], deadline: Instant, ending: Ending) -> Bits {
    let mut matches = Matches::default();
    matches.find_all(bytes);
    let mut bits = Bits::default();
    for span in blocks::split(bytes, &matches) {
        let is_last = span.end == bytes.len();
        let share = span.len() as f64 / (bytes.len() - span.start).max(1) as f64;
        let now = Instant::now();
        let until = now + deadline.saturating_duration_since(now).mul_f64(share);
        let block = polish::best(bytes, &matches, span.clone(), if is_last { ending } else { Ending::Marked }, until);
        bits.block(&bytes[span], &block, is_last);
    }
    bits
}

/// Gives the size of texts that are alike. Each is a size that a real stream of one block has.
#[derive(Default)]
pub(crate) struct Pricer {
    matches: Matches,
    parser: Parser,
    /// They choose the way through the next text.
    kept: Option<Codes>,
    last: Option<Codes>,
}

impl Pricer {
    pub fn bits(&mut self, bytes: &[u8]) -> usize {
        self.matches.find_nearest(bytes);
        let costs = self.kept.as_ref().map_or_else(|| Codes::fixed().costs(), Codes::hopeful_costs);
        let counts = Counts::of(self.parser.cheapest(bytes, &self.matches, 0..bytes.len(), &costs));
        let codes = self.last.insert(Codes::for_counts(&counts));
        let with_own_codes = header::quick_bits(codes) + codes.bits(&counts);
        write::BLOCK_TYPE_BITS + with_own_codes.min(Codes::fixed().bits(&counts))
    }

    /// The next texts will be like the last one.
    pub fn keep(&mut self) {
        self.kept = self.last.clone();
    }

    /// For a text that is unlike those before.
    pub fn settle(&mut self, bytes: &[u8]) -> usize {
        self.kept = None;
        for _ in 0..2 {
            self.bits(bytes);
            self.keep();
        }
        self.bits(bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use miniz_oxide::deflate::compress_to_vec;
    use miniz_oxide::inflate::decompress_to_vec;

    use super::*;
    use crate::random::Random;

    /// Runs, noise and copies of what came before, from alphabets of every size.
    fn text(random: &mut Random, length: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut alphabet = 1 + random.index(256);
        while bytes.len() < length {
            let count = 1 + random.index(1 << 9).min(random.index(1 << 9)) / (1 + random.index(20));
            match random.index(100) {
                0 => alphabet = 1 + random.index(256),
                1..50 if !bytes.is_empty() => {
                    let source = random.index(bytes.len());
                    (source..source + count).for_each(|place| bytes.push(bytes[place]));
                }
                _ => bytes.extend((0..count).map(|_| random.index(alphabet).min(random.index(alphabet)) as u8)),
            }
        }
        bytes.truncate(length);
        bytes
    }

    #[test]
    fn another_inflater_reads_what_is_written() {
        let mut random = Random(1);
        let noise: Vec<u8> = (0..70_000).map(|_| random.index(256) as u8).collect();
        let texts = (0..40).chain([300, 1000, 5000, 40_000, 150_000]).map(|length| text(&mut random, length));
        for text in texts.chain([noise, vec![7; 70_000]]) {
            let soon = || Instant::now() + Duration::from_millis(10);
            let stream = deflate(&text, soon());
            assert_eq!(decompress_to_vec(&stream).unwrap(), text);
            assert!(stream.len() <= compress_to_vec(&text, 9).len(), "{} bytes", text.len());

            let read = decompress_to_vec(&deflate_open_ended(&text, soon())).unwrap_or_else(|error| error.output);
            assert!(read.starts_with(&text) && read[text.len()..].iter().all(|&byte| byte == 0));
        }
    }

    #[test]
    fn a_price_is_close_to_the_size_that_is_written() {
        let text = include_bytes!("header.rs");
        let priced = Pricer::default().settle(text).div_ceil(8);
        let written = deflate(text, Instant::now()).len();
        assert!(priced.abs_diff(written) * 100 < written, "{priced} against {written}");
    }
}
