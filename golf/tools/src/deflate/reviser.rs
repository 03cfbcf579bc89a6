//! Prices a long text that differs in a few places from the one before, without parsing all of it again.
//!
//! It keeps the tokens that the changes leave whole, and parses the gaps between them. At 30 kB, that is several times
//! quicker than a `Pricer`. The size is still one that a real stream has.

use std::ops::Range;

use super::alignment::{Run, common_length, runs};
use super::codes::{Codes, Counts, LONGEST_MATCH, SHORTEST_MATCH, Token};
use super::matches::{Matches, WINDOW};
use super::parse::Parser;
use super::{header, write};

/// A token that comes this near to a change might now be longer.
const MARGIN: usize = 3;
/// Of the later places that start as a changed one does, so many are looked at.
const MOST_LATER: usize = 24;
/// A match that reaches a change saves something only if it is this long.
const USEFUL_LENGTH: usize = 5;
/// Each change leaves tokens in pieces, so all is parsed again after so many.
const CHANGES_BETWEEN_PARSES: usize = 40;

#[derive(Clone)]
struct Version {
    text: Vec<u8>,
    tokens: Vec<Token>,
    codes: Codes,
}

pub(crate) struct Reviser {
    kept: Version,
    last: Version,
    matches: Matches,
    parser: Parser,
    /// For each place in the old text, its run, or that of a neighbour.
    run_at: Vec<u32>,
    /// Places in the new text where a token must be chosen again, in order.
    doubts: Vec<Range<usize>>,
    changes: usize,
}

impl Default for Reviser {
    fn default() -> Self {
        let kept = Version { text: Vec::new(), tokens: Vec::new(), codes: Codes::fixed() };
        let (matches, parser) = (Matches::default(), Parser::default());
        Self { last: kept.clone(), kept, matches, parser, run_at: Vec::new(), doubts: Vec::new(), changes: 0 }
    }
}

impl Reviser {
    pub fn bits(&mut self, text: &[u8]) -> usize {
        let runs = runs(&self.kept.text, text);
        self.matches.index(text);
        self.find_doubts(text, &runs);
        self.choose_tokens(text, &runs);
        self.last.text.clear();
        self.last.text.extend_from_slice(text);
        let counts = Counts::of(&self.last.tokens);
        self.last.codes = Codes::for_counts(&counts);
        write::BLOCK_TYPE_BITS + header::quick_bits(&self.last.codes) + self.last.codes.bits(&counts)
    }

    /// The next texts will be like the last one. It may be asked only once for each. At times it finds a new price.
    pub fn keep(&mut self) -> Option<usize> {
        std::mem::swap(&mut self.kept, &mut self.last);
        self.changes += 1;
        self.changes.is_multiple_of(CHANGES_BETWEEN_PARSES).then(|| self.parse_all(&self.kept.text.clone()))
    }

    /// Parses all of a text, and keeps it.
    pub fn settle(&mut self, text: &[u8]) -> usize {
        self.parse_all(text);
        self.parse_all(text);
        self.parse_all(text)
    }

    /// By the codes of the text before.
    fn parse_all(&mut self, text: &[u8]) -> usize {
        self.kept.text.clear();
        self.kept.tokens.clear();
        let bits = self.bits(text);
        std::mem::swap(&mut self.kept, &mut self.last);
        bits
    }

    /// Around each change, and wherever later text could now copy from one.
    fn find_doubts(&mut self, text: &[u8], runs: &[Run]) {
        self.doubts.clear();
        for pair in runs.windows(2) {
            let change = pair[0].moved(pair[0].old.end)..pair[1].new_start;
            self.doubts.push(change.start.saturating_sub(MARGIN)..change.end + MARGIN);
            let starts = change.start.saturating_sub(SHORTEST_MATCH - 1)..change.end.min(change.start + MOST_LATER);
            for source in starts.filter(|source| source + SHORTEST_MATCH <= text.len()) {
                for place in self.matches.later(source).take(MOST_LATER) {
                    let ahead = common_length(&text[source..], &text[place..text.len().min(place + LONGEST_MATCH)]);
                    let before = text[..source].iter().rev().zip(text[..place].iter().rev());
                    let behind = before.take(USEFUL_LENGTH).take_while(|(a, b)| a == b).count();
                    if behind + ahead >= USEFUL_LENGTH {
                        self.doubts.push(place - behind..place + ahead);
                    }
                }
            }
        }
        self.doubts.sort_unstable_by_key(|doubt| doubt.start);
    }

    fn choose_tokens(&mut self, text: &[u8], runs: &[Run]) {
        let Self { kept, last, matches, parser, run_at, doubts, .. } = self;
        run_at.clear();
        (0..).zip(runs).for_each(|(index, run)| run_at.resize(run.old.end, index));
        let moved = |span: Range<usize>| {
            let run = &runs[run_at[span.start] as usize];
            (run.old.start <= span.start && span.end <= run.old.end).then(|| run.moved(span.start))
        };
        let costs = kept.codes.hopeful_costs();
        let mut parse = |gap: Range<usize>, tokens: &mut Vec<Token>| {
            matches.find_nearest_in(text, gap.clone());
            tokens.extend_from_slice(parser.cheapest(text, matches, gap, &costs));
        };
        last.tokens.clear();
        let mut doubts = doubts.iter().peekable();
        let mut done = 0;
        let mut old_end = 0;
        for &token in &kept.tokens {
            let length = token.length();
            let old_place = old_end;
            old_end += length;
            let Some(place) = moved(old_place..old_end) else { continue };
            while doubts.next_if(|doubt| doubt.end <= place).is_some() {}
            if doubts.peek().is_some_and(|doubt| doubt.start < place + length) {
                continue;
            }
            let token = match token {
                Token::Byte(_) => token,
                Token::Match { length: same, distance } => {
                    let source = old_place - usize::from(distance);
                    let Some(source) = moved(source..source + length).filter(|it| place - it <= WINDOW) else {
                        continue;
                    };
                    Token::Match { length: same, distance: (place - source) as u16 }
                }
            };
            if done < place {
                parse(done..place, &mut last.tokens);
            }
            last.tokens.push(token);
            done = place + length;
        }
        parse(done..text.len(), &mut last.tokens);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::deflate::Pricer;
    use crate::random::Random;

    fn expanded(tokens: &[Token]) -> Vec<u8> {
        let mut text = Vec::new();
        for &token in tokens {
            match token {
                Token::Byte(byte) => text.push(byte),
                Token::Match { length, distance } => {
                    (0..length).for_each(|_| text.push(text[text.len() - usize::from(distance)]))
                }
            }
        }
        text
    }

    #[test]
    fn after_many_changes_its_tokens_spell_the_text_and_cost_what_a_whole_parse_does() {
        let mut random = Random(1);
        let mut text = include_bytes!("../../../../LICENSE-APACHE").to_vec();
        let mut reviser = Reviser::default();
        let mut bits = reviser.settle(&text);
        for _ in 0..300 {
            let mut changed = text.clone();
            for _ in 0..=random.index(4) {
                let [place, source] = [(); 2].map(|()| random.index(text.len() - 500));
                let [removed, added] = [(); 2].map(|()| random.index(100) >> random.index(7));
                changed.splice(place..place + removed, text[source..source + added].iter().copied());
            }
            let price = reviser.bits(&changed);
            assert_eq!(expanded(&reviser.last.tokens), changed);
            if random.chance(2) {
                (text, bits) = (changed, reviser.keep().unwrap_or(price));
            }
        }
        let whole = Pricer::default().settle(&text);
        assert!(bits.abs_diff(whole) * 100 < whole, "{bits} against {whole}");
    }
}
