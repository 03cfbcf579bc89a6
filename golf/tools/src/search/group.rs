//! Asks many contexts at once whether they accept a value in a lane.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use adit_formula::internal::Language;
use adit_formula::specialised;
use rustc_hash::FxBuildHasher;

use super::cache::{ExpressionCache, HEAD};
use super::context::{Context, may_accept};
use super::grammar::compute;

pub(super) const GROUP: usize = 256;
/// Small whole numbers in the first lanes are so common that a group keeps a table of who accepts them.
const TABLED: std::ops::Range<i32> = -128..384;
const TABLED_LANES: usize = 8;
/// Most contexts can be ruled out at once for all larger whole numbers, up to this one.
const FAR: u32 = 1 << 30;
const LARGEST_MEMO: usize = 1 << 13;

/// Which contexts of a group are still in the running.
pub(super) type Live = [u64; GROUP / 64];

#[inline(always)]
pub(super) fn is_any(live: Live) -> bool {
    live.into_iter().fold(0, |any, word| any | word) != 0
}

#[inline(always)]
fn both(a: Live, b: Live) -> Live {
    std::array::from_fn(|word| a[word] & b[word])
}

#[inline(always)]
fn either(a: Live, b: Live) -> Live {
    std::array::from_fn(|word| a[word] | b[word])
}

/// Remembers which contexts have been asked about other values, and what they said.
pub(super) struct Memo(Vec<Cell<Answer>>);

#[derive(Clone, Copy, Default)]
struct Answer {
    /// The lane, and the value's bits.
    question: (usize, u64),
    asked: Live,
    accepting: Live,
}

/// What the contexts that have been asked about a tabled value said. Threads share it, and only add bits.
#[derive(Default)]
struct Entry {
    asked: [AtomicU64; GROUP / 64],
    accepting: [AtomicU64; GROUP / 64],
}

/// Contexts with holes of one length, which are tried together.
pub(super) struct Group<'a> {
    pub cache: &'a ExpressionCache<'a>,
    pub contexts: &'a [Context],
    table: Vec<Entry>,
    /// For each of the first lanes, those that may accept a whole number between the table and [`FAR`].
    far: Vec<Live>,
    /// For each context, those in its word of [`Live`] that have its shape, and so are computed in one loop.
    alike: Vec<u64>,
    pairs: usize,
    /// Those that no thread is using.
    memos: Mutex<Vec<Memo>>,
}

impl<'a> Group<'a> {
    pub fn new(cache: &'a ExpressionCache<'a>, contexts: &'a [Context], pairs: usize) -> Self {
        let alike = contexts.chunks(64).flat_map(|word| {
            let bits = move |own: &Context| {
                word.iter().rev().fold(0, |bits, other| bits << 1 | u64::from(own.is_shaped_like(other)))
            };
            word.iter().map(bits)
        });
        let lanes = TABLED_LANES.min(cache.lanes.goals.len());
        let magnitudes = [TABLED.start.unsigned_abs() + 1, FAR].map(f64::from);
        Self {
            cache,
            contexts,
            table: (0..lanes * TABLED.len()).map(|_| Entry::default()).collect(),
            far: (0..lanes)
                .map(|lane| chosen(contexts, |context| may_accept(cache, context, lane, magnitudes)))
                .collect(),
            alike: alike.collect(),
            pairs,
            memos: Mutex::default(),
        }
    }

    pub fn with_memo<T>(&self, work: impl FnOnce(&Memo) -> T) -> T {
        let memos = || self.memos.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = memos().pop();
        let slots = (self.pairs / 8).next_power_of_two().min(LARGEST_MEMO);
        let memo = spare.unwrap_or_else(|| Memo(vec![Cell::default(); slots]));
        let outcome = work(&memo);
        memos().push(memo);
        outcome
    }

    /// The live contexts that accept this value in this lane.
    #[inline(always)]
    pub fn sift(&self, memo: &Memo, mut live: Live, lane: usize, value: f64) -> Live {
        let whole = value as i32;
        if f64::from(whole).to_bits() == value.to_bits() && lane < self.far.len() {
            if TABLED.contains(&whole) {
                let entry = &self.table[lane * TABLED.len() + (whole - TABLED.start) as usize];
                let unasked = std::array::from_fn(|word| live[word] & !entry.asked[word].load(Ordering::Acquire));
                if is_any(unasked) {
                    self.enter(entry, unasked, lane, value);
                }
                return both(live, entry.accepting.each_ref().map(|word| word.load(Ordering::Relaxed)));
            }
            if whole.unsigned_abs() <= FAR {
                live = both(live, self.far[lane]);
            }
        }
        if is_any(live) { self.recalled(memo, live, lane, value) } else { live }
    }

    /// The live contexts that a comparison's result could satisfy.
    pub fn sift_bits(&self, memo: &Memo, live: Live) -> Live {
        (0..self.cache.lanes.goals.len().min(HEAD))
            .fold(live, |live, lane| either(self.sift(memo, live, lane, 0.0), self.sift(memo, live, lane, 1.0)))
    }

    #[cold]
    fn enter(&self, entry: &Entry, unasked: Live, lane: usize, value: f64) {
        let accepting = self.tried(unasked, lane, value);
        for word in (0..unasked.len()).filter(|&word| unasked[word] != 0) {
            // Whoever sees that a context was asked must also see its answer.
            entry.accepting[word].fetch_or(accepting[word], Ordering::Relaxed);
            entry.asked[word].fetch_or(unasked[word], Ordering::Release);
        }
    }

    fn recalled(&self, memo: &Memo, live: Live, lane: usize, value: f64) -> Live {
        // Asking a few is quicker than looking up what they said.
        if live.iter().map(|word| word.count_ones()).sum::<u32>() <= 2 {
            return self.tried_singly(live, lane, value);
        }
        let question = (lane, value.to_bits());
        let slot =
            &memo.0[FxBuildHasher.hash_one(question.1.rotate_left(32) ^ lane as u64) as usize & (memo.0.len() - 1)];
        let mut answer = Some(slot.get())
            .filter(|answer| answer.question == question)
            .unwrap_or(Answer { question, ..Answer::default() });
        let unasked: Live = std::array::from_fn(|word| live[word] & !answer.asked[word]);
        if is_any(unasked) {
            answer.asked = either(answer.asked, unasked);
            answer.accepting = either(answer.accepting, self.tried(unasked, lane, value));
            slot.set(answer);
        }
        both(live, answer.accepting)
    }

    fn tried_singly(&self, mut live: Live, lane: usize, value: f64) -> Live {
        let cache = self.cache;
        let language = self.cache.grammar.language;
        for (word, contexts) in live.iter_mut().zip(self.contexts.chunks(64)) {
            let mut rest = std::mem::take(word);
            while rest != 0 {
                let place = rest.trailing_zeros() as usize;
                rest &= rest - 1;
                let value = contexts[place].steps.iter().rev().fold(value, |hole, step| {
                    let Some(op) = step.op else { return hole };
                    let known = step.known(cache, lane);
                    let (a, b) = if step.side() == Some(0) { (known, hole) } else { (hole, known) };
                    specialised!(|language, op| compute(language, op, a, b))
                });
                *word |= u64::from(self.is_goal(lane, value)) << place;
            }
        }
        live
    }

    #[inline(always)]
    fn is_goal(&self, lane: usize, value: f64) -> bool {
        let has_failed = value.is_nan() && self.cache.grammar.language == Language::Lua;
        self.cache.lanes.accepts(lane, value) && !has_failed
    }

    fn tried(&self, mut live: Live, lane: usize, value: f64) -> Live {
        let cache = self.cache;
        let language = self.cache.grammar.language;
        let mut places = [0_u8; 64];
        let mut values = [0.0; 64];
        for (word, (contexts, alike)) in live.iter_mut().zip(self.contexts.chunks(64).zip(self.alike.chunks(64))) {
            let mut rest = std::mem::take(word);
            while rest != 0 {
                let first = rest.trailing_zeros() as usize;
                let mut batch = rest & alike[first];
                let mut count = 0;
                rest &= !batch;
                while batch != 0 {
                    (places[count], values[count]) = (batch.trailing_zeros() as u8, value);
                    batch = batch & (batch - 1);
                    count += 1;
                }
                for (depth, step) in contexts[first].steps.iter().enumerate().rev() {
                    let (Some(op), side) = (step.op, step.side()) else { continue };
                    specialised!(|language, op| for (&place, hole) in places[..count].iter().zip(&mut values) {
                        let known = contexts[usize::from(place)].steps[depth].known(cache, lane);
                        let (a, b) = if side == Some(0) { (known, *hole) } else { (*hole, known) };
                        *hole = compute(language, op, a, b);
                    });
                }
                for (&place, &value) in places[..count].iter().zip(&values) {
                    *word |= u64::from(self.is_goal(lane, value)) << place;
                }
            }
        }
        live
    }
}

pub(super) fn chosen(contexts: &[Context], is_chosen: impl Fn(&Context) -> bool) -> Live {
    let mut live = Live::default();
    for (index, context) in contexts.iter().enumerate() {
        live[index / 64] |= u64::from(is_chosen(context)) << (index % 64);
    }
    live
}

pub(super) fn members(live: Live) -> impl Iterator<Item = usize> {
    (0..GROUP).filter(move |index| live[index / 64] >> (index % 64) & 1 == 1)
}
