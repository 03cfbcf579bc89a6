//! Remembers what a group's contexts have said of each value, for one thread.

use std::hash::BuildHasher;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};
use rustc_hash::FxBuildHasher;

use super::cache::HEAD;
use super::context::may_accept;
use super::group::Group;
use super::live::{Live, are_few, chosen, either, is_any, without};
use super::wholes::{self, AT_ONCE, UNKNOWN, Whole, whole};

/// Small whole numbers are so common that each has a place in a table.
const TABLED: Range<Whole> = -128..384;
/// Most contexts can be ruled out at once for all larger whole numbers, up to this one.
const FAR: u32 = 1 << 30;
/// The place of those. The next is for all other numbers, which nobody is known to refuse.
const FAR_PLACE: usize = (TABLED.end - TABLED.start) as usize;
const LARGEST_MEMO: usize = 1 << 14;
const MINUS_ZERO: u64 = (-0.0_f64).to_bits();

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Answers {
    asked: Live,
    refusing: Live,
}

type Table = [Answers; FAR_PLACE + 2];

pub(super) struct Sieve<'a> {
    pub group: &'a Group<'a>,
    /// For each stored lane, once it is needed.
    tables: [Option<Box<Table>>; HEAD],
    /// For other values, by a hash of the question: the lane, and the value's bits.
    questions: Vec<(usize, u64)>,
    memo: Vec<Answers>,
}

#[inline(always)]
fn place_of(number: Whole) -> usize {
    let beyond = FAR_PLACE + usize::from(number.unsigned_abs() > FAR);
    (number.wrapping_sub(TABLED.start) as u32 as usize).min(beyond)
}

impl Answers {
    #[inline(always)]
    fn ask(&mut self, group: &Group, live: Live, lane: usize, value: f64) -> Live {
        let unasked = without(live, self.asked);
        if is_any(unasked) {
            self.asked = either(self.asked, unasked);
            self.refusing = either(self.refusing, without(unasked, group.accepting(unasked, lane, value)));
        }
        without(live, self.refusing)
    }
}

impl<'a> Sieve<'a> {
    /// For about so many pairs of rows.
    pub fn new(group: &'a Group<'a>, pairs: usize) -> Self {
        let slots = (pairs / 8).next_power_of_two().min(LARGEST_MEMO);
        Self {
            group,
            tables: Default::default(),
            questions: vec![(0, 0); slots],
            memo: vec![Answers::default(); slots],
        }
    }

    #[inline(always)]
    fn table(&mut self, lane: usize) -> &mut Table {
        self.tables[lane].get_or_insert_with(|| new_table(self.group, lane))
    }

    /// A zero has lost its sign, and so is unknown to a context that could tell.
    pub fn doubtful(&self) -> Whole {
        if self.group.has_one_zero { UNKNOWN } else { 0 }
    }

    /// The live contexts that accept this value in this lane.
    #[inline(always)]
    pub fn sift(&mut self, mut live: Live, lane: usize, value: f64) -> Live {
        let group = self.group;
        if lane < HEAD && whole(value) != UNKNOWN && (group.has_one_zero || value.to_bits() != MINUS_ZERO) {
            let place = place_of(whole(value));
            let answers = &mut self.table(lane)[place];
            if place < FAR_PLACE {
                return answers.ask(group, live, lane, value);
            }
            live = without(live, answers.refusing);
        }
        if group.wants_goals() && !value.is_nan() {
            return if value == group.cache.lanes.goals[lane] { live } else { Live::default() };
        }
        // Asking a few is quicker than looking up what they said.
        if are_few(live) {
            return group.accepting_singly(live, lane, value);
        }
        let question = (lane, value.to_bits());
        let slot = FxBuildHasher.hash_one(question.1.rotate_left(32) ^ lane as u64) as usize & (self.memo.len() - 1);
        if std::mem::replace(&mut self.questions[slot], question) != question {
            self.memo[slot] = Answers::default();
        }
        self.memo[slot].ask(group, live, lane, value)
    }

    /// The live contexts that a comparison's result could satisfy.
    pub fn sift_bits(&mut self, live: Live) -> Live {
        (0..self.group.cache.lanes.goals.len().min(HEAD))
            .fold(live, |live, lane| either(self.sift(live, lane, 0.0), self.sift(live, lane, 1.0)))
    }

    /// A bit for each of the first numbers, unless all the live contexts are known to refuse it.
    pub fn glance(&mut self, live: Live, lane: usize, numbers: &[Whole; AT_ONCE], count: usize) -> u64 {
        if self.group.wants_goals() {
            let [met, unknown] = wholes::find(numbers, whole(self.group.cache.lanes.goals[lane]));
            return (met | unknown) & u64::MAX >> (AT_ONCE - count);
        }
        let doubtful = self.doubtful();
        let table = self.table(lane);
        dispatch!(Level::new(), simd => {
            let places = places_of(numbers, doubtful);
            let live = u64x4::simd_from(simd, live);
            let mut passed = 0;
            for &place in places[..count].iter().rev() {
                let rest = live & !u64x4::simd_from(simd, table[usize::from(place)].refusing);
                passed = passed << 1 | u64::from(!rest.simd_eq(0).all_true());
            }
            passed
        })
    }

    /// Leaves out of each set those that are known to refuse its number. Gives a bit for each set that has any left,
    /// and a bit for each that must still be asked.
    pub fn sift_known(&mut self, lives: &mut [Live], lane: usize, numbers: &[Whole; AT_ONCE]) -> [u64; 2] {
        let doubtful = self.doubtful();
        let table = self.table(lane);
        dispatch!(Level::new(), simd => {
            let [mut passed, mut unsure] = [0; 2];
            for (live, place) in lives.iter_mut().zip(places_of(numbers, doubtful)).rev() {
                let Answers { asked, refusing } = table[usize::from(place)];
                let rest = u64x4::simd_from(simd, *live) & !u64x4::simd_from(simd, refusing);
                passed = passed << 1 | u64::from(!rest.simd_eq(0).all_true());
                unsure = unsure << 1 | u64::from(!(rest & !u64x4::simd_from(simd, asked)).simd_eq(0).all_true());
                *live = *rest;
            }
            [passed, unsure]
        })
    }
}

#[inline(always)]
fn places_of(numbers: &[Whole; AT_ONCE], doubtful: Whole) -> [u16; AT_ONCE] {
    let mut places = [0; AT_ONCE];
    for (place, &number) in places.iter_mut().zip(numbers) {
        *place = place_of(if number == doubtful { UNKNOWN } else { number }) as u16;
    }
    places
}

#[cold]
fn new_table(group: &Group, lane: usize) -> Box<Table> {
    let mut table = Box::new([Answers::default(); FAR_PLACE + 2]);
    let magnitudes = [TABLED.start.unsigned_abs() + 1, FAR].map(f64::from);
    table[FAR_PLACE].refusing = chosen(group.contexts, |context| !may_accept(group.cache, context, lane, magnitudes));
    table
}
