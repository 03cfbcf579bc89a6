//! Looks for the codes with which a block is smallest. Huffman's are seldom those: others may have a shorter header,
//! or open a cheaper way through the text.

use std::ops::Range;
use std::time::Instant;

use super::Ending;
use super::codes::{Codes, Costs, Counts, END, FIRST_DISTANCE, SYMBOLS, Token};
use super::header::Header;
use super::matches::Matches;
use super::parse::Parser;
use crate::random::Random;

/// Rounds in which each parse gives the codes of the next.
const PLAIN_ROUNDS: usize = 4;
const MOST_CHANGES: usize = 60_000;
/// In bits.
const TEMPERATURE: f64 = 1.1;
/// A use weighs so much, so that a weight can move by less.
const USE: u32 = 16;

#[derive(Clone)]
pub(super) struct Block {
    pub codes: Codes,
    pub tokens: Vec<Token>,
    /// With its header.
    pub bits: usize,
}

struct Polisher<'a> {
    bytes: &'a [u8],
    matches: &'a Matches,
    span: Range<usize>,
    ending: Ending,
    parser: Parser,
    best: Block,
}

#[derive(Clone)]
struct State {
    weights: [u32; SYMBOLS],
    codes: Codes,
    counts: Counts,
    bits: usize,
}

pub(super) fn best(bytes: &[u8], matches: &Matches, span: Range<usize>, ending: Ending, deadline: Instant) -> Block {
    let best = Block { codes: Codes::fixed(), tokens: Vec::new(), bits: usize::MAX };
    let mut polisher = Polisher { bytes, matches, span, ending, parser: Parser::default(), best };
    polisher.price(&Codes::fixed());
    let mut costs = Codes::fixed().costs();
    let mut start: Option<State> = None;
    for _ in 0..PLAIN_ROUNDS {
        let weights = weights_of(&polisher.counts_under(&costs));
        costs = Codes::for_weights(&weights).hopeful_costs();
        start = start.into_iter().chain(polisher.state_with(weights)).min_by_key(|state| state.bits);
    }
    if let Some(start) = start {
        polisher.anneal(start, deadline);
    }
    polisher.best
}

fn weights_of(counts: &Counts) -> [u32; SYMBOLS] {
    counts.uses.map(|uses| uses * USE)
}

impl Polisher<'_> {
    fn counts_under(&mut self, costs: &Costs) -> Counts {
        Counts::of(self.parser.cheapest(self.bytes, self.matches, self.span.clone(), costs))
    }

    /// Nothing, if the text cannot be written with these codes.
    fn price(&mut self, codes: &Codes) -> Option<(Counts, usize)> {
        let tokens = self.parser.cheapest(self.bytes, self.matches, self.span.clone(), &codes.costs());
        let counts = Some(Counts::of(tokens)).filter(|counts| codes.cover(counts))?;
        let header = if *codes == Codes::fixed() { 0 } else { Header::of(codes).bits };
        let unpaid = if self.ending == Ending::Open { codes.0[END].into() } else { 0 };
        let bits = header + codes.bits(&counts) - unpaid;
        if bits < self.best.bits {
            self.best = Block { codes: codes.clone(), tokens: tokens.into(), bits };
        }
        Some((counts, bits))
    }

    fn state_with(&mut self, weights: [u32; SYMBOLS]) -> Option<State> {
        let codes = Codes::for_weights(&weights);
        let (counts, bits) = self.price(&codes)?;
        Some(State { weights, codes, counts, bits })
    }

    fn anneal(&mut self, mut state: State, deadline: Instant) {
        let begun = Instant::now();
        let time = deadline.saturating_duration_since(begun);
        let most_changes = MOST_CHANGES.min(100 * self.span.len());
        let mut random = Random(0);
        for change in 0..most_changes {
            let progress = begun.elapsed().div_duration_f64(time).max(change as f64 / most_changes as f64);
            if progress >= 1.0 {
                break;
            }
            let weights = changed(&state, &mut random);
            if Codes::for_weights(&weights) == state.codes {
                state.weights = weights;
            } else if let Some(next) = self.state_with(weights)
                && random.accepts(next.bits as f64 - state.bits as f64, TEMPERATURE * (1.0 - progress))
            {
                state = next;
            }
        }
    }
}

fn changed(state: &State, random: &mut Random) -> [u32; SYMBOLS] {
    let mut weights = state.weights;
    let coded: Vec<usize> = (0..SYMBOLS).filter(|&symbol| weights[symbol] > 0).collect();
    let Some(&symbol) = random.pick(&coded) else { return weights };
    let neighbour = if random.chance(2) { symbol + 1 } else { symbol.wrapping_sub(1) };
    // Two symbols have a fixed code, and no meaning.
    let is_symbol = neighbour < SYMBOLS && !(FIRST_DISTANCE - 2..FIRST_DISTANCE).contains(&neighbour);
    match random.index(16) {
        0 => weights = weights_of(&state.counts),
        1 | 2 if symbol > END || state.counts.uses[symbol] == 0 => weights[symbol] = 0,
        3..=6 if is_symbol => weights[neighbour] = weights[symbol],
        7 | 8 => weights[symbol] = state.counts.uses[symbol] * USE,
        9 | 10 => weights.swap(symbol, random.pick(&alike(state, &coded, symbol)).copied().unwrap_or(symbol)),
        _ => weights[symbol] = (f64::from(weights[symbol]) * (2.0 * random.fraction() - 1.0).exp2()).ceil() as u32,
    }
    weights
}

/// Those of the same alphabet whose code is one bit longer.
fn alike(state: &State, coded: &[usize], symbol: usize) -> Vec<usize> {
    let is_alike = |&other: &usize| {
        (other < FIRST_DISTANCE) == (symbol < FIRST_DISTANCE) && state.codes.0[other] == state.codes.0[symbol] + 1
    };
    coded.iter().copied().filter(is_alike).collect()
}
