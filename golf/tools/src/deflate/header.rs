//! How a block states its codes: their lengths in runs, which are written with a small code of their own.

use super::codes::{Coded, Codes, END, FIRST_DISTANCE, SYMBOLS};
use super::huffman;

pub(super) const ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const LONGEST_CODE: u8 = 7;

/// A symbol that stands for several lengths.
struct Run {
    symbol: usize,
    shortest: usize,
    longest: usize,
    extra_bits: u32,
}

const REPEAT: Run = Run { symbol: 16, shortest: 3, longest: 6, extra_bits: 2 };
const FEW_ZEROS: Run = Run { symbol: 17, shortest: 3, longest: 10, extra_bits: 3 };
const MANY_ZEROS: Run = Run { symbol: 18, shortest: 11, longest: 138, extra_bits: 7 };

impl Run {
    fn of(&self, count: usize) -> Coded {
        Coded { symbol: self.symbol, extra: (count - self.shortest) as u32, extra_bits: self.extra_bits }
    }
}

fn single(length: u8) -> Coded {
    Coded { symbol: length.into(), extra: 0, extra_bits: 0 }
}

/// The lengths that are stated: each alphabet without the zeros at its end.
pub(super) struct Stated {
    pub counts: [usize; 2],
    lengths: [u8; SYMBOLS],
}

impl Stated {
    fn of(codes: &Codes) -> Self {
        let used = |lengths: &[u8]| lengths.iter().rposition(|&length| length > 0).map_or(1, |last| last + 1);
        let (first, second) = codes.0.split_at(FIRST_DISTANCE);
        let counts = [used(first).max(END + 1), used(second)];
        let mut lengths = codes.0;
        lengths[counts[0]..][..second.len()].copy_from_slice(second);
        Self { counts, lengths }
    }

    fn lengths(&self) -> &[u8] {
        &self.lengths[..self.counts[0] + self.counts[1]]
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    uses: [u32; 19],
    extra_bits: u32,
}

impl Tally {
    fn add(&mut self, coded: Coded) {
        self.uses[coded.symbol] += 1;
        self.extra_bits += coded.extra_bits;
    }

    /// The small code, and the size of the whole header.
    fn finish(&self) -> ([u8; 19], usize) {
        const COUNTS: usize = 5 + 5 + 4;
        let mut lengths = [0; 19];
        huffman::lengths(&self.uses, LONGEST_CODE, &mut lengths);
        let coded: u32 = lengths.iter().zip(self.uses).map(|(&length, uses)| u32::from(length) * uses).sum();
        (lengths, COUNTS + 3 * stated_in_order(&lengths) + (coded + self.extra_bits) as usize)
    }
}

pub(super) fn stated_in_order(lengths: &[u8; 19]) -> usize {
    ORDER.iter().rposition(|&symbol| lengths[symbol] > 0).map_or(0, |last| last + 1).max(4)
}

/// Takes each run whole.
fn greedily(lengths: &[u8], repeats: bool, mut each: impl FnMut(Coded)) {
    for same in lengths.chunk_by(|a, b| a == b) {
        let mut left = same.len();
        let runs: &[Run] = if same[0] == 0 {
            &[MANY_ZEROS, FEW_ZEROS]
        } else {
            each(single(same[0]));
            left -= 1;
            if repeats { &[REPEAT] } else { &[] }
        };
        for run in runs {
            while left >= run.shortest {
                each(run.of(left.min(run.longest)));
                left -= left.min(run.longest);
            }
        }
        (0..left).for_each(|_| each(single(same[0])));
    }
}

/// The cheapest runs under a small code.
fn cheapest(lengths: &[u8], small_code: &[u8; 19]) -> Vec<Coded> {
    const UNCODED: u32 = 8;
    let cost = |coded: Coded| {
        coded.extra_bits + if small_code[coded.symbol] == 0 { UNCODED } else { small_code[coded.symbol].into() }
    };
    // For each place: the cost of the rest, the first symbol of that, and how many lengths it stands for.
    let mut best = vec![(0, single(0), 0); lengths.len() + 1];
    let mut same = 0;
    for (place, &length) in lengths.iter().enumerate().rev() {
        same = if lengths.get(place + 1) == Some(&length) { same + 1 } else { 1 };
        best[place] = (cost(single(length)) + best[place + 1].0, single(length), 1);
        let follows_its_like = place > 0 && lengths[place - 1] == length;
        for (run, fits) in [(REPEAT, follows_its_like), (FEW_ZEROS, length == 0), (MANY_ZEROS, length == 0)] {
            let most = if fits { same.min(run.longest) } else { 0 };
            // A long run is cut only near its end.
            for count in run.shortest.max(most.saturating_sub(MANY_ZEROS.shortest))..=most {
                let total = cost(run.of(count)) + best[place + count].0;
                if total < best[place].0 {
                    best[place] = (total, run.of(count), count);
                }
            }
        }
    }
    let places = std::iter::successors(Some(0), |&place| Some(place + best[place].2).filter(|&it| it < lengths.len()));
    places.map(|place| best[place].1).collect()
}

/// No less than [`Header::bits`], and seldom much more.
pub(super) fn quick_bits(codes: &Codes) -> usize {
    let mut with_repeats = Tally::default();
    let mut without = Tally::default();
    let mut last = 0;
    greedily(Stated::of(codes).lengths(), true, |coded| {
        with_repeats.add(coded);
        if coded.symbol == REPEAT.symbol {
            without.uses[last] += coded.extra + REPEAT.shortest as u32;
        } else {
            without.add(coded);
            last = coded.symbol;
        }
    });
    with_repeats.finish().1.min(without.finish().1)
}

pub(super) struct Header {
    pub stated: Stated,
    pub small_code: [u8; 19],
    pub runs: Vec<Coded>,
    pub bits: usize,
}

impl Header {
    pub fn of(codes: &Codes) -> Self {
        let stated = Stated::of(codes);
        let priced = |runs: Vec<Coded>| {
            let mut tally = Tally::default();
            runs.iter().for_each(|&coded| tally.add(coded));
            (tally.finish(), runs)
        };
        let refined = |repeats| {
            let mut runs = Vec::new();
            greedily(stated.lengths(), repeats, |coded| runs.push(coded));
            let first = priced(runs);
            let second = priced(cheapest(stated.lengths(), &first.0.0));
            std::cmp::min_by_key(first, second, |((_, bits), _)| *bits)
        };
        let ((small_code, bits), runs) = std::cmp::min_by_key(refined(true), refined(false), |((_, bits), _)| *bits);
        Self { stated, small_code, runs, bits }
    }
}
