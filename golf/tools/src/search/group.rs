//! Asks many contexts at once whether they accept a value in a lane.

use std::ops::Range;

use adit_formula::internal::{Language, Op};
use adit_formula::specialised;

use super::cache::{ExpressionCache, HEAD};
use super::context::Context;
use super::grammar::compute;
use super::live::{GROUP, Live, are_few, bits, both, either, is_any, set_of};
use super::wholes::{self, UNKNOWN, Whole, sees_sign_of_zero, whole};

/// For each step from the outside in, each context's known operand, as it is and as a whole number.
type Operands = Vec<([f64; GROUP], [Whole; GROUP])>;

/// Contexts with holes of one length, which are tried together.
pub(super) struct Group<'a> {
    pub cache: &'a ExpressionCache<'a>,
    pub contexts: &'a [Context],
    /// For each stored lane.
    operands: Vec<Operands>,
    /// Neighbours that have one shape, and so are computed in one loop.
    batches: Vec<(Range<usize>, Live)>,
    /// No context can tell 0 from -0.
    pub has_one_zero: bool,
}

impl<'a> Group<'a> {
    pub fn new(cache: &'a ExpressionCache<'a>, contexts: &'a [Context]) -> Self {
        let mut batches: Vec<(Range<usize>, Live)> = Vec::new();
        for batch in contexts.chunk_by(|a, b| a.shape().eq(b.shape())) {
            let first = batches.last().map_or(0, |(places, _)| places.end);
            let places = first..first + batch.len();
            batches.push((places.clone(), set_of(places)));
        }
        let depth = contexts.iter().map(|context| context.steps.len()).max().unwrap_or(0);
        let mut operands = vec![vec![([0.0; GROUP], [0; GROUP]); depth]; HEAD];
        for (place, context) in contexts.iter().enumerate() {
            for (depth, step) in context.steps.iter().enumerate() {
                for (lane, operands) in operands.iter_mut().enumerate() {
                    let known = step.known(cache, lane);
                    operands[depth].0[place] = known;
                    operands[depth].1[place] = whole(known);
                }
            }
        }
        let mut ops = contexts.iter().flat_map(|context| &context.steps).filter_map(|step| step.op);
        let has_one_zero = cache.lanes.loose_goals.is_empty() && !ops.any(sees_sign_of_zero);
        Self { cache, contexts, operands, batches, has_one_zero }
    }

    /// Whether it is the bare hole, which accepts nothing but the goals.
    pub fn wants_goals(&self) -> bool {
        self.contexts[0].steps.is_empty() && self.cache.lanes.are_exact()
    }

    /// As `accepting`, for a few.
    pub fn accepting_singly(&self, mut live: Live, lane: usize, value: f64) -> Live {
        let cache = self.cache;
        let language = self.cache.grammar.language;
        for (word, contexts) in live.iter_mut().zip(self.contexts.chunks(64)) {
            for place in bits(std::mem::take(word)) {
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

    /// The live contexts that accept this value in this lane.
    pub fn accepting(&self, live: Live, lane: usize, value: f64) -> Live {
        let mut accepting = Live::default();
        for (places, batch) in &self.batches {
            let mut open = both(live, *batch);
            if !is_any(open) {
                continue;
            }
            if let Some(operands) = self.operands.get(lane).filter(|_| !are_few(open))
                && let value = self.as_seen_by(places.start, value)
                && value != UNKNOWN
            {
                for word in (0..open.len()).filter(|&word| batch[word] & live[word] != 0) {
                    let results = self.worked_out(operands, places.start, word, value);
                    let lanes = self.cache.lanes;
                    let [mut met, unknown] = wholes::find(&results, whole(lanes.goals[lane]));
                    if !lanes.are_exact() {
                        let is_met = |&bit: &usize| lanes.accepts(lane, results[bit].into());
                        met = bits(open[word] & !unknown).filter(is_met).fold(0, |met, bit| met | 1 << bit);
                    }
                    accepting[word] |= open[word] & met;
                    open[word] &= unknown;
                }
            }
            if is_any(open) {
                accepting = either(accepting, self.accepting_alike(open, lane, value));
            }
        }
        accepting
    }

    /// JavaScript's bit operators make a whole number of any value.
    fn as_seen_by(&self, context: usize, value: f64) -> Whole {
        let language = self.cache.grammar.language;
        let innermost = self.contexts[context].steps.iter().rev().find_map(|step| step.op);
        let truncates = language == Language::Js && innermost.is_some_and(Op::is_bitwise);
        whole(if truncates { compute(Language::Js, Op::BitOr, value, 0.0) } else { value })
    }

    /// Takes a value through the steps of the context at `model`, with the operands of each context in a word.
    fn worked_out(&self, known: &Operands, model: usize, word: usize, value: Whole) -> [Whole; 64] {
        let mut holes = [value; 64];
        for (step, (_, known)) in self.contexts[model].steps.iter().zip(known).rev() {
            let Some(op) = step.op else { continue };
            let before = holes;
            let mut operands = [&before[..]; 2];
            if let Some(side) = step.side() {
                operands[side] = &known[word * 64..][..64];
            }
            wholes::combine(self.cache.grammar.language, op, operands, &mut holes);
        }
        holes
    }

    /// The contexts have one shape.
    fn accepting_alike(&self, live: Live, lane: usize, value: f64) -> Live {
        let cache = self.cache;
        let language = cache.grammar.language;
        let mut accepting = Live::default();
        for (index, contexts) in self.contexts.chunks(64).enumerate().filter(|&(index, _)| live[index] != 0) {
            let mut places = [0_u8; 64];
            let mut values = [value; 64];
            let count = places.iter_mut().zip(bits(live[index])).map(|(place, bit)| *place = bit as u8).count();
            for (depth, step) in contexts[usize::from(places[0])].steps.iter().enumerate().rev() {
                let (Some(op), side) = (step.op, step.side()) else { continue };
                let stored = self.operands.get(lane).map(|operands| &operands[depth].0[index * 64..][..64]);
                specialised!(|language, op| for (&place, hole) in places[..count].iter().zip(&mut values) {
                    let place = usize::from(place) % 64;
                    let known =
                        stored.map_or_else(|| contexts[place].steps[depth].known(cache, lane), |all| all[place]);
                    let (a, b) = if side == Some(0) { (known, *hole) } else { (*hole, known) };
                    *hole = compute(language, op, a, b);
                });
            }
            let goal = Some(cache.lanes.goals[lane]).filter(|goal| cache.lanes.are_exact() && !goal.is_nan());
            for (&place, &value) in places[..count].iter().zip(&values) {
                let is_goal = goal.map_or_else(|| self.is_goal(lane, value), |goal| value == goal);
                accepting[index] |= u64::from(is_goal) << place;
            }
        }
        accepting
    }
}
