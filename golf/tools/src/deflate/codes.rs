//! Deflate's two alphabets, how often a block uses each symbol, and how long its code is.
//!
//! Both alphabets stand in one row: the bytes, the end of a block, the lengths, and then the distances.

use super::huffman;

pub(super) const END: usize = 256;
pub(super) const FIRST_DISTANCE: usize = 288;
pub(super) const SYMBOLS: usize = FIRST_DISTANCE + 30;
pub(super) const SHORTEST_MATCH: usize = 3;
pub(super) const LONGEST_MATCH: usize = 258;
const LONGEST_CODE: u8 = 15;
/// In bits. A whole block costs less than a few of these.
const FORBIDDEN: u32 = 1 << 20;

/// What a block is made of.
#[derive(Clone, Copy)]
pub(super) enum Token {
    Byte(u8),
    Match { length: u16, distance: u16 },
}

/// A symbol, and the bits that follow it.
#[derive(Clone, Copy)]
pub(super) struct Coded {
    pub symbol: usize,
    pub extra: u32,
    pub extra_bits: u32,
}

/// Each doubling of `offset` is cut into `1 << fineness` symbols.
fn coded(first_symbol: usize, offset: u32, fineness: u32) -> Coded {
    let extra_bits = (offset | 1).ilog2().saturating_sub(fineness);
    let symbol = first_symbol + ((extra_bits << fineness) + (offset >> extra_bits)) as usize;
    Coded { symbol, extra: offset & ((1 << extra_bits) - 1), extra_bits }
}

pub(super) fn coded_length(length: usize) -> Coded {
    match length {
        LONGEST_MATCH => Coded { symbol: 285, extra: 0, extra_bits: 0 },
        _ => coded(END + 1, (length - SHORTEST_MATCH) as u32, 2),
    }
}

pub(super) fn coded_distance(distance: usize) -> Coded {
    coded(FIRST_DISTANCE, distance as u32 - 1, 1)
}

#[derive(Clone)]
pub(super) struct Counts {
    pub uses: [u32; SYMBOLS],
    extra_bits: usize,
}

impl Counts {
    pub fn of(tokens: &[Token]) -> Self {
        let mut counts = Self { uses: [0; SYMBOLS], extra_bits: 0 };
        counts.uses[END] = 1;
        for &token in tokens {
            match token {
                Token::Byte(byte) => counts.uses[usize::from(byte)] += 1,
                Token::Match { length, distance } => {
                    for part in [coded_length(length.into()), coded_distance(distance.into())] {
                        counts.uses[part.symbol] += 1;
                        counts.extra_bits += part.extra_bits as usize;
                    }
                }
            }
        }
        counts
    }
}

/// The length of each symbol's code, or 0 if it has none.
#[derive(Clone, PartialEq)]
pub(super) struct Codes(pub [u8; SYMBOLS]);

/// In bits, for each symbol.
pub(super) type Costs = [u32; SYMBOLS];

impl Codes {
    /// Those that need no header.
    pub fn fixed() -> Self {
        let mut lengths = [8; SYMBOLS];
        lengths[144..END].fill(9);
        lengths[END..280].fill(7);
        lengths[FIRST_DISTANCE..].fill(5);
        Self(lengths)
    }

    pub fn for_counts(counts: &Counts) -> Self {
        Self::for_weights(&counts.uses)
    }

    pub fn for_weights(weights: &[u32; SYMBOLS]) -> Self {
        let mut lengths = [0; SYMBOLS];
        for alphabet in [0..FIRST_DISTANCE, FIRST_DISTANCE..SYMBOLS] {
            huffman::lengths(&weights[alphabet.clone()], LONGEST_CODE, &mut lengths[alphabet]);
        }
        Self(lengths)
    }

    /// Without the header.
    pub fn bits(&self, counts: &Counts) -> usize {
        let coded = self.0.iter().zip(counts.uses).map(|(&length, uses)| u32::from(length) * uses);
        coded.sum::<u32>() as usize + counts.extra_bits
    }

    pub fn cover(&self, counts: &Counts) -> bool {
        self.0.iter().zip(counts.uses).all(|(&length, uses)| length > 0 || uses == 0)
    }

    pub fn costs(&self) -> Costs {
        self.0.map(|length| if length == 0 { FORBIDDEN } else { length.into() })
    }

    /// A symbol that has no code may get one, for about what that adds to the header.
    pub fn hopeful_costs(&self) -> Costs {
        const PLACE_IN_HEADER: u32 = 3;
        let mut costs = [0; SYMBOLS];
        for alphabet in [0..FIRST_DISTANCE, FIRST_DISTANCE..SYMBOLS] {
            let new = u32::from(self.0[alphabet.clone()].iter().copied().max().unwrap_or(0)) + PLACE_IN_HEADER;
            for symbol in alphabet {
                costs[symbol] = if self.0[symbol] == 0 { new } else { self.0[symbol].into() };
            }
        }
        costs
    }
}
