//! Where a text repeats what came before.

use super::codes::{LONGEST_MATCH, SHORTEST_MATCH, coded_distance};

const WINDOW: usize = 32 << 10;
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
}

impl Matches {
    pub fn at(&self, place: usize) -> &[Match] {
        &self.list[self.starts[place] as usize..self.starts[place + 1] as usize]
    }

    /// The nearest of each length.
    pub fn find_nearest(&mut self, bytes: &[u8]) {
        self.find(bytes, 48, false);
    }

    pub fn find_all(&mut self, bytes: &[u8]) {
        self.find(bytes, 1024, bytes.len() <= LONGEST_WITH_ALL);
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
            let hash = u32::from_le_bytes([start[0], start[1], start[2], 0]).wrapping_mul(0x9e37_79b1);
            let before = std::mem::replace(&mut self.heads[(hash >> (32 - hash_bits)) as usize], place as u32);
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
