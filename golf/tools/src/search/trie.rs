//! A block's rows as a tree. Rows that agree in their first lanes stand or fall together in those.

use std::ops::Range;

use super::wholes::{Whole, whole};

/// How many lanes the tree has.
pub(super) const DEPTH: usize = 4;
/// No run is longer, so that a scan's tasks can be short.
const LONGEST_RUN: usize = 4096;

/// Rows that agree up to some lane.
#[derive(Clone, Copy)]
struct Run {
    /// In that lane.
    value: f64,
    first_row: u32,
    /// Among the next lane's runs.
    first_part: u32,
}

/// The runs of one lane. One more marks their end.
#[derive(Default)]
pub(super) struct Runs {
    runs: Vec<Run>,
    pub wholes: Vec<Whole>,
}

impl Runs {
    /// The most that a row adds to a tree.
    pub const BYTES_A_ROW: usize = DEPTH * (size_of::<Run>() + size_of::<Whole>());

    /// For each lane, from the first lanes of rows that are sorted by those.
    pub fn of(rows: impl ExactSizeIterator<Item = [f64; DEPTH]>) -> [Self; DEPTH] {
        let mut lanes: [Self; DEPTH] = Default::default();
        let mut last = [0.0; DEPTH];
        let count = rows.len();
        for (row, values) in rows.chain([last]).enumerate() {
            let agrees = |&lane: &usize| values[lane].to_bits() == last[lane].to_bits();
            let shared = if row % LONGEST_RUN == 0 || row == count { 0 } else { (0..DEPTH).take_while(agrees).count() };
            for lane in shared..DEPTH {
                let first_part = lanes.get(lane + 1).map_or(0, |next| next.runs.len()) as u32;
                lanes[lane].runs.push(Run { value: values[lane], first_row: row as u32, first_part });
                lanes[lane].wholes.extend((row < count).then(|| whole(values[lane])));
            }
            last = values;
        }
        lanes
    }

    #[inline(always)]
    pub fn value(&self, run: usize) -> f64 {
        self.runs[run].value
    }

    #[inline(always)]
    pub fn rows(&self, run: usize) -> Range<usize> {
        self.runs[run].first_row as usize..self.runs[run + 1].first_row as usize
    }

    #[inline(always)]
    pub fn parts(&self, run: usize) -> Range<usize> {
        self.runs[run].first_part as usize..self.runs[run + 1].first_part as usize
    }
}

/// Brings rows that agree in their first lanes together, with small whole numbers first and in order.
/// Where two values share a key, a run is only cut in two.
pub(super) fn sort_key(head: &[f64]) -> u64 {
    const BITS: usize = 64 / DEPTH;
    const HASHED: u64 = 1 << (BITS - 1);
    head[..DEPTH].iter().fold(0, |key, &value| {
        let small = u64::try_from(whole(value)).ok().filter(|&small| small < HASHED && value.is_sign_positive());
        let bits = value.to_bits();
        key << BITS | small.unwrap_or(HASHED | (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (65 - BITS))
    })
}
