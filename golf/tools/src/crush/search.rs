//! Chooses phrases: greedily, and then by annealing. Each set is priced by its cheapest spelling.

use std::collections::BinaryHeap;
use std::time::Instant;

use super::phrases::{Dictionary, Phrase, Text};

/// In characters and occurrences that are looked at. It is no clock, so that the result can be repeated.
const WORK: usize = 2_400_000_000;
const MOST_WORK_A_CHARACTER_SQUARED: usize = 1000;
const MOST_CANDIDATES: usize = 1500;
/// In bytes.
const TEMPERATURES: [f64; 2] = [0.55, 0.12];

/// One run of the annealing.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    pub seed: u64,
    /// It stops here, if its work is not done by then.
    pub deadline: Option<Instant>,
}

/// `costs` are the stub's, for each number of phrases that it can have.
pub(super) fn best<'a>(text: &'a Text, costs: &[u32], chain: Option<Chain>) -> Dictionary<'a> {
    let mut candidates = text.maximal_phrases();
    candidates.sort_by_cached_key(|&phrase| std::cmp::Reverse(most_saved(text, phrase)));
    candidates.truncate(MOST_CANDIDATES);
    let greedy = greedy(text, &candidates, costs);
    match chain {
        Some(chain) if !candidates.is_empty() => anneal(greedy, &candidates, costs, chain),
        _ => greedy,
    }
}

fn most_saved(text: &Text, phrase: Phrase) -> i64 {
    (text.places(phrase).len().min(text.characters.len() / phrase.length) as i64 - 1) * (phrase.length as i64 - 1) - 2
}

fn price(dictionary: &mut Dictionary, costs: &[u32]) -> i64 {
    costs.get(dictionary.phrases.len()).map_or(i64::from(u32::MAX), |stub| i64::from(stub + dictionary.size()))
}

/// A phrase seldom saves more once others are there, so an old saving serves as a bound.
fn greedy<'a>(text: &'a Text, candidates: &[Phrase], costs: &[u32]) -> Dictionary<'a> {
    let mut dictionary = Dictionary::new(text);
    let mut heap: BinaryHeap<(i64, Phrase)> = candidates.iter().map(|&it| (most_saved(text, it), it)).collect();
    let mut size = i64::from(dictionary.size());
    let mut best = (price(&mut dictionary, costs), 0);
    while let Some((_, phrase)) =
        heap.pop().filter(|&(bound, _)| bound > 0 && dictionary.phrases.len() + 1 < costs.len())
    {
        dictionary.toggle(phrase);
        let saving = size - i64::from(dictionary.size());
        if saving > 0 && heap.peek().is_none_or(|next| saving >= next.0) {
            size -= saving;
            best = best.min((price(&mut dictionary, costs), dictionary.phrases.len()));
        } else {
            dictionary.toggle(phrase);
            heap.push((saving, phrase));
        }
    }
    while let Some(&phrase) = dictionary.phrases.get(best.1) {
        dictionary.toggle(phrase);
    }
    dictionary
}

fn anneal<'a>(mut dictionary: Dictionary<'a>, candidates: &[Phrase], costs: &[u32], chain: Chain) -> Dictionary<'a> {
    let mut random = Xorshift::new(chain.seed);
    let length = dictionary.text.characters.len();
    let budget = WORK.min(length * length * MOST_WORK_A_CHARACTER_SQUARED);
    let mut now = price(&mut dictionary, costs);
    let mut best = (now, dictionary.clone());
    let mut spent = 0;
    while spent < budget && chain.deadline.is_none_or(|deadline| Instant::now() < deadline) {
        spent += length + dictionary.occurrences;
        let [hot, cold] = TEMPERATURES;
        let temperature = hot + (cold - hot) * spent as f64 / budget as f64;
        let changes = propose(&dictionary, candidates, &mut random);
        changes.iter().flatten().for_each(|&phrase| dictionary.toggle(phrase));
        let next = price(&mut dictionary, costs);
        if (next - now) as f64 <= -temperature * (f64::from(random.next_u32()) / f64::from(u32::MAX)).ln() {
            now = next;
            if now < best.0 {
                best = (now, dictionary.clone());
            }
        } else {
            changes.iter().flatten().for_each(|&phrase| dictionary.toggle(phrase));
        }
    }
    best.1
}

/// A phrase to drop, one to add, or both.
fn propose(dictionary: &Dictionary, candidates: &[Phrase], random: &mut Xorshift) -> [Option<Phrase>; 2] {
    let text = dictionary.text;
    let mut below = |count: usize| random.next_u32() as usize % count.max(1);
    let old = dictionary.phrases.get(below(dictionary.phrases.len())).copied();
    let any = candidates[below(candidates.len())];
    // One that overlaps it, at one of its places.
    let model = old.unwrap_or(any);
    let start = text.places(model)[below(text.places(model).len())];
    let (from, to) = match below(3) {
        0 => ((start + below(7)).saturating_sub(3), start + model.length),
        1 => (start, (start + model.length + below(7)).saturating_sub(3)),
        _ => ((start + below(model.length + 4)).saturating_sub(4), start + below(model.length + 5)),
    };
    let near = text.phrase(from, to.saturating_sub(from));
    match below(10) {
        0 => [old, None],
        1 | 2 => [None, Some(any)],
        3 => [None, near.or(Some(any))],
        4 | 5 => [old, Some(any)],
        _ => [old, near.or(Some(any))],
    }
}

/// Marsaglia's xorshift128. It is ours, so that no update of a dependency changes a packed entry's bytes.
struct Xorshift([u32; 4]);

impl Xorshift {
    fn new(seed: u64) -> Self {
        Self([(seed + 1) as u32, ((seed + 1) >> 32) as u32, 0x9e37_79b9, 0])
    }

    fn next_u32(&mut self) -> u32 {
        let [x, y, z, w] = self.0;
        let shifted = x ^ (x << 11);
        let next = w ^ (w >> 19) ^ shifted ^ (shifted >> 8);
        self.0 = [y, z, w, next];
        next
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_generator_gives_marsaglia_s_published_sequence() {
        let mut random = super::Xorshift([123_456_789, 362_436_069, 521_288_629, 88_675_123]);
        assert_eq!([(); 3].map(|()| random.next_u32()), [3_701_687_786, 458_299_110, 2_500_872_618]);
    }
}
