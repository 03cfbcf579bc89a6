//! The cheapest way through a text, by bytes and matches.

use std::ops::Range;

use super::codes::{Costs, LONGEST_MATCH, SHORTEST_MATCH, Token, coded_distance, coded_length};
use super::matches::Matches;

/// It keeps its memory from one text to the next.
#[derive(Default)]
pub(super) struct Parser {
    /// From each place to the end.
    costs: Vec<u64>,
    choices: Vec<Token>,
    tokens: Vec<Token>,
}

impl Parser {
    pub fn cheapest(&mut self, bytes: &[u8], matches: &Matches, span: Range<usize>, costs: &Costs) -> &[Token] {
        let length_costs: [u32; LONGEST_MATCH + 1] = std::array::from_fn(|length| {
            let coded = coded_length(length.max(SHORTEST_MATCH));
            costs[coded.symbol] + coded.extra_bits
        });
        let count = span.len();
        self.costs.resize(count + 1, 0);
        self.choices.resize(count, Token::Byte(0));
        self.costs[count] = 0;
        let mut best = 0;
        for (place, &byte) in bytes[span.clone()].iter().enumerate().rev() {
            best += u64::from(costs[usize::from(byte)]);
            let mut choice = Token::Byte(byte);
            for found in matches.at(span.start + place) {
                let coded = coded_distance(found.distance.into());
                let distance_cost = costs[coded.symbol] + coded.extra_bits;
                let longest = usize::from(found.longest).min(count - place);
                // Inside a long repeat, trying every length would take all the time.
                let shortest = if longest == LONGEST_MATCH { longest - 3 } else { found.shortest.into() };
                for (length, length_cost) in length_costs.iter().enumerate().take(longest + 1).skip(shortest) {
                    let cost = u64::from(distance_cost + length_cost) + self.costs[place + length];
                    if cost < best {
                        best = cost;
                        choice = Token::Match { length: length as u16, distance: found.distance };
                    }
                }
            }
            self.costs[place] = best;
            self.choices[place] = choice;
        }
        self.tokens.clear();
        let mut place = 0;
        while let Some(&token) = self.choices.get(place) {
            self.tokens.push(token);
            place += token.length();
        }
        &self.tokens
    }
}

impl Token {
    pub fn length(self) -> usize {
        match self {
            Self::Byte(_) => 1,
            Self::Match { length, .. } => length.into(),
        }
    }
}
