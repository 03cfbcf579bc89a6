//! Cuts a text where new codes pay for their header.

use std::ops::Range;

use super::codes::{Codes, Counts, Token};
use super::header::quick_bits;
use super::matches::Matches;
use super::parse::Parser;

const FEWEST_TOKENS: usize = 200;
/// The best cut is looked for among so many places, and then among as many around the best of those.
const PLACES_TRIED: usize = 12;
/// In bits. Polishing saves more on one large block than on two small ones.
const LEAST_GAIN: usize = 24;

/// At least one.
pub(super) fn split(bytes: &[u8], matches: &Matches) -> Vec<Range<usize>> {
    let mut parser = Parser::default();
    let whole = 0..bytes.len();
    let codes = Codes::for_counts(&Counts::of(parser.cheapest(bytes, matches, whole.clone(), &Codes::fixed().costs())));
    let mut waiting = vec![parser.cheapest(bytes, matches, whole, &codes.hopeful_costs())];
    let mut spans = Vec::new();
    let mut start = 0;
    while let Some(tokens) = waiting.pop() {
        if let Some(cut) = best_cut(tokens) {
            waiting.extend([&tokens[cut..], &tokens[..cut]]);
        } else {
            let end = start + tokens.iter().map(|token| token.length()).sum::<usize>();
            spans.push(start..end);
            start = end;
        }
    }
    spans
}

fn bits(tokens: &[Token]) -> usize {
    let counts = Counts::of(tokens);
    let codes = Codes::for_counts(&counts);
    quick_bits(&codes) + codes.bits(&counts)
}

fn best_cut(tokens: &[Token]) -> Option<usize> {
    // Each part keeps a share, so that cutting again and again takes little longer than one pass.
    let margin = FEWEST_TOKENS.max(tokens.len() / 32);
    let mut places = margin..tokens.len().checked_sub(margin)?;
    let mut best = None;
    for _ in 0..2 {
        let step = places.len().div_ceil(PLACES_TRIED).max(1);
        let priced = places.clone().step_by(step).map(|cut| (bits(&tokens[..cut]) + bits(&tokens[cut..]), cut));
        best = priced.chain(best).min();
        let (_, cut) = best?;
        places = cut.saturating_sub(step).max(places.start)..(cut + step).min(places.end);
    }
    best.filter(|&(parts, _)| parts + LEAST_GAIN < bits(tokens)).map(|(_, cut)| cut)
}
