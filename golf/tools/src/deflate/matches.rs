//! Where a text repeats what came before.

use std::ops::Range;

use super::codes::{LONGEST_MATCH, SHORTEST_MATCH, coded_distance};

pub(super) const WINDOW: usize = 32 << 10;
const TRIED_FOR_NEAREST: usize = 48;
const NONE: u32 = u32::MAX;
/// Up to this length of text, a far match is offered beside a near one that is as long: its code may be shorter.
const LONGEST_WITH_ALL: usize = 64 << 10;

/// It may be taken with any length from `shortest` to `longest`.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub shortest: u16,
    pub longest: u16,
    pub distance: u16,
}

#[derive(Default)]
pub(super) struct Matches {
    list: Vec<Match>,
    /// Where each place's matches start in the list, and where the last one's end.
    starts: Vec<u32>,
    /// The last place with each hash, and the one before each place with its hash.
    heads: Vec<u32>,
    earlier: Vec<u32>,
    /// The same links the other way, which only `index` makes.
    later: Vec<u32>,
}

fn hash(start: &[u8], bits: u32) -> usize {
    (u32::from_le_bytes([start[0], start[1], start[2], 0]).wrapping_mul(0x9e37_79b1) >> (32 - bits)) as usize
}

impl Matches {
    pub fn at(&self, place: usize) -> &[Match] {
        &self.list[self.starts[place] as usize..self.starts[place + 1] as usize]
    }

    /// The nearest of each length.
    pub fn find_nearest(&mut self, bytes: &[u8]) {
        self.find(bytes, TRIED_FOR_NEAREST, false);
    }

    pub fn find_all(&mut self, bytes: &[u8]) {
        self.find(bytes, 1024, bytes.len() <= LONGEST_WITH_ALL);
    }

    /// Prepares for `later` and `find_nearest_in`.
    pub fn index(&mut self, bytes: &[u8]) {
        let hash_bits = (bytes.len().max(256).ilog2() + 1).min(16);
        self.heads.clear();
        self.heads.resize(1 << hash_bits, NONE);
        self.earlier.clear();
        self.later.clear();
        // The last entry takes the links that lead from nowhere.
        self.later.resize(bytes.len() + 1, NONE);
        self.starts.resize(bytes.len() + 1, 0);
        self.earlier.extend(bytes.windows(SHORTEST_MATCH).zip(0..).map(|(start, place)| {
            let before = std::mem::replace(&mut self.heads[hash(start, hash_bits)], place);
            self.later[(before as usize).min(bytes.len())] = place;
            before
        }));
    }

    /// The places that may copy from this one, the nearest first.
    pub fn later(&self, source: usize) -> impl Iterator<Item = usize> {
        let next = |&place: &usize| Some(self.later[place]).filter(|&next| next != NONE).map(|next| next as usize);
        std::iter::successors(next(&source), next).take_while(move |place| place - source <= WINDOW)
    }

    /// Only the places of this span may then be asked for.
    pub fn find_nearest_in(&mut self, bytes: &[u8], span: Range<usize>) {
        self.list.clear();
        for place in span.clone() {
            self.starts[place] = self.list.len() as u32;
            if place < self.earlier.len() {
                self.add_those_at(bytes, place, TRIED_FOR_NEAREST, false);
            }
        }
        self.starts[span.end] = self.list.len() as u32;
    }

    fn find(&mut self, bytes: &[u8], most_tried: usize, takes_far_ones: bool) {
        let hash_bits = (bytes.len().max(256).ilog2() + 3).min(16);
        self.heads.clear();
        self.heads.resize(1 << hash_bits, NONE);
        self.earlier.clear();
        self.list.clear();
        self.starts.clear();
        for (place, start) in bytes.windows(SHORTEST_MATCH).enumerate() {
            self.starts.push(self.list.len() as u32);
            let before = std::mem::replace(&mut self.heads[hash(start, hash_bits)], place as u32);
            self.earlier.push(before);
            if before != NONE {
                self.add_those_at(bytes, place, most_tried, takes_far_ones);
            }
        }
        self.starts.resize(bytes.len() + 1, self.list.len() as u32);
    }

    fn add_those_at(&mut self, bytes: &[u8], place: usize, most_tried: usize, takes_far_ones: bool) {
        let ahead = &bytes[place..bytes.len().min(place + LONGEST_MATCH)];
        let mut longest = SHORTEST_MATCH - 1;
        let mut last_symbol = 0;
        let mut source = place;
        for _ in 0..most_tried {
            source = self.earlier[source] as usize;
            if source == NONE as usize || place - source > WINDOW || longest == ahead.len() {
                break;
            }
            let symbol = if takes_far_ones { coded_distance(place - source).symbol } else { 0 };
            if std::mem::replace(&mut last_symbol, symbol) != symbol {
                longest = SHORTEST_MATCH - 1;
            }
            if bytes[source + longest] != ahead[longest] {
                continue;
            }
            let length = ahead.iter().zip(&bytes[source..]).take_while(|(a, b)| a == b).count();
            if length > longest {
                let distance = (place - source) as u16;
                self.list.push(Match { shortest: longest as u16 + 1, longest: length as u16, distance });
                longest = length;
            }
        }
    }
}
