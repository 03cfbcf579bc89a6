//! Looks for the spelling of a program that deflates smallest, or that is shortest.

use std::time::Instant;

use rayon::prelude::*;

use crate::deflate::{Pricer, Reviser};
use crate::random::Random;

/// One of the ways to write a program. All of them mean the same.
pub(crate) trait Spelling: Clone + Send {
    /// Makes one small change, or perhaps none.
    fn change(&mut self, random: &mut Random);
    /// `into` is empty.
    fn print(&self, into: &mut Vec<u8>);
}

/// In bits, at the start and at the end.
const TEMPERATURES: [f64; 2] = [2.2, 0.35];
/// With fewer changes than this for each byte, a hot start would not cool down again.
const CHANGES_FOR_FULL_HEAT: f64 = 100.0;
/// More find nothing, so a short program is done early.
const MOST_CHANGES_A_BYTE: usize = 6000;
/// After each round, all chains go on from the best one.
const ROUNDS: u32 = 6;
/// From this many bytes on, a change is priced by itself.
const LONG_TEXT: usize = 1500;

/// What a search wants less of.
pub(crate) trait Price {
    fn of(&mut self, text: &[u8]) -> usize;
    /// The last text is the one that the search goes on from. It may get a new price.
    fn keep(&mut self) -> Option<usize> {
        None
    }
    /// Goes on from a text that is unlike the last.
    fn settle(&mut self, text: &[u8]) -> usize {
        self.of(text)
    }
}

impl Price for Pricer {
    fn of(&mut self, text: &[u8]) -> usize {
        self.bits(text)
    }

    fn keep(&mut self) -> Option<usize> {
        Pricer::keep(self);
        None
    }

    fn settle(&mut self, text: &[u8]) -> usize {
        Pricer::settle(self, text)
    }
}

impl Price for Reviser {
    fn of(&mut self, text: &[u8]) -> usize {
        self.bits(text)
    }

    fn keep(&mut self) -> Option<usize> {
        Reviser::keep(self)
    }

    fn settle(&mut self, text: &[u8]) -> usize {
        Reviser::settle(self, text)
    }
}

/// Of texts that are equally long, it likes the one with the fewest pairs of bytes that the first text lacks.
struct Length {
    known_pairs: Vec<bool>,
}

fn pairs(text: &[u8]) -> impl Iterator<Item = usize> {
    text.windows(2).map(|pair| usize::from(pair[0]) << 8 | usize::from(pair[1]))
}

impl Price for Length {
    fn of(&mut self, text: &[u8]) -> usize {
        const NEW_PAIRS_FOR_A_BYTE: usize = 64;
        text.len() * NEW_PAIRS_FOR_A_BYTE + pairs(text).filter(|&pair| !self.known_pairs[pair]).count()
    }
}

struct Chain<S, P> {
    price: P,
    random: Random,
    now: (usize, S),
    best: (usize, S),
    text: Vec<u8>,
    changes: usize,
}

fn printed(spelling: &impl Spelling) -> Vec<u8> {
    let mut text = Vec::new();
    spelling.print(&mut text);
    text
}

impl<S: Spelling, P: Price> Chain<S, P> {
    fn new(start: S, mut price: P, seed: u64) -> Self {
        let text = printed(&start);
        let now = (price.settle(&text), start);
        Self { price, random: Random(seed), best: now.clone(), now, text, changes: 0 }
    }

    /// `temperature` is told the number of changes so far, and gives nothing when it is time to stop.
    fn run(&mut self, temperature: impl Fn(usize) -> Option<f64>) {
        let mut next = self.now.1.clone();
        let mut next_text = Vec::new();
        while let Some(temperature) = temperature(self.changes) {
            self.changes += 1;
            next.clone_from(&self.now.1);
            next.change(&mut self.random);
            next_text.clear();
            next.print(&mut next_text);
            if next_text == self.text {
                continue;
            }
            let price = self.price.of(&next_text);
            if self.random.accepts(price as f64 - self.now.0 as f64, temperature) {
                let price = self.price.keep().unwrap_or(price);
                self.now.0 = price;
                std::mem::swap(&mut self.now.1, &mut next);
                std::mem::swap(&mut self.text, &mut next_text);
                if price < self.best.0 {
                    self.best.0 = price;
                    self.best.1.clone_from(&self.now.1);
                }
            }
        }
    }
}

/// The spelling that deflates smallest, of those that there is time for on all cores.
pub(crate) fn anneal<S: Spelling>(start: S, deadline: Instant) -> S {
    match printed(&start).len() {
        length @ LONG_TEXT.. => anneal_by::<S, Reviser>(start, length, deadline),
        length => anneal_by::<S, Pricer>(start, length.max(1), deadline),
    }
}

fn anneal_by<S: Spelling, P: Price + Default + Send>(start: S, length: usize, deadline: Instant) -> S {
    let begun = Instant::now();
    let time = deadline.saturating_duration_since(begun);
    let chain = |seed: usize| Chain::new(start.clone(), P::default(), seed as u64);
    let mut chains: Vec<Chain<S, P>> = (0..rayon::current_num_threads()).map(chain).collect();
    for round in 1..=ROUNDS {
        let temperature = |changes: usize| {
            let by_time = if time.is_zero() { 1.0 } else { begun.elapsed().div_duration_f64(time) };
            let progress = by_time.max(changes as f64 / (MOST_CHANGES_A_BYTE * length) as f64);
            let expected_changes = changes as f64 / progress.max(1e-9);
            let heat = (expected_changes / (CHANGES_FOR_FULL_HEAT * length as f64)).min(1.0).sqrt();
            let [hot, cold] = TEMPERATURES;
            (progress < f64::from(round) / f64::from(ROUNDS)).then(|| heat * hot * (cold / hot).powf(progress))
        };
        chains.par_iter_mut().for_each(|chain| chain.run(temperature));
        chains.sort_by_cached_key(|chain| chain.now.0);
        let Some((leader, others)) = chains.split_first_mut() else { break };
        for chain in others {
            chain.now = leader.now.clone();
            chain.text = leader.text.clone();
        }
        if Instant::now() >= deadline {
            break;
        }
        chains.par_iter_mut().for_each(|chain| chain.now.0 = chain.price.settle(&chain.text));
    }
    chains.into_iter().map(|chain| chain.best).min_by_key(|(price, _)| *price).map_or(start, |(_, best)| best)
}

/// The spelling with the fewest bytes, after so many changes or at the deadline. It stays as like the start as it can.
pub(crate) fn shorten<S: Spelling>(start: S, changes: usize, deadline: Instant) -> S {
    const TEMPERATURE: f64 = 6.0;
    let mut known_pairs = vec![false; 1 << 16];
    pairs(&printed(&start)).for_each(|pair| known_pairs[pair] = true);
    let begun = Instant::now();
    let time = deadline.saturating_duration_since(begun);
    let mut chain = Chain::new(start, Length { known_pairs }, 0);
    chain.run(|done| {
        let progress = begun.elapsed().div_duration_f64(time).max(done as f64 / changes as f64);
        (progress < 1.0).then(|| TEMPERATURE * (1.0 - progress).powi(2))
    });
    chain.best.1
}

/// The cheapest spelling after so many changes. Unless the deadline cuts it short, it is the same in every run.
pub(crate) fn cheapen<S: Spelling>(start: S, price: impl Price, seed: u64, changes: usize, deadline: Instant) -> S {
    const TEMPERATURE: f64 = 5.0;
    let mut chain = Chain::new(start, price, seed);
    chain.run(|done| {
        (done < changes && Instant::now() < deadline).then(|| TEMPERATURE * (1.0 - done as f64 / changes as f64))
    });
    chain.best.1
}
