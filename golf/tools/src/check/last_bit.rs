//! Whether a verdict would hold with another maths library.
//!
//! Each result of `**`, `sin` and their kind that libraries may round differently is nudged by its last places, and
//! the formulas are compared again. One library gives one result for one call, so equal calls are nudged alike. Calls
//! in two languages are then nudged apart too, since those need not share a library.

use adit_formula::internal::{Id, Language, Node, Op, Syntax, Value, depends_on_library, library_spread};
use rayon::prelude::*;

use super::sample::Sampler;
use super::tally::{CLOSE, Pair};
use super::verdict::{Sides, shown};
use crate::comparison::Comparison;
use crate::domain::{Point, describe};
use crate::random::Random;

/// For one input. Where calls can be nudged in more ways than this, the ways are chosen at random.
const MOST_WAYS: u64 = 32;
/// Of evaluating one node: to try every input, and otherwise to sample.
const EXHAUSTIVE_WORK: u128 = 200_000_000;
const SAMPLED_WORK: u128 = 20_000_000;
/// Evaluations that it takes to find an edge, as a mean over the three kinds of sample.
const WORK_A_SAMPLE: u128 = 24;

/// What another library could do, from the mildest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    /// The formulas make the same calls in two languages, and so may differ in their last digits.
    SameCalls,
    /// They go on agreeing, but on quite another value.
    ChangesBoth,
    /// They differ in their last digits.
    LastDigits,
    /// They plainly differ.
    Differs,
    /// They agree on what was a counterexample.
    Agrees,
}

#[derive(Clone, Debug)]
pub struct LastBit {
    pub(crate) effect: Effect,
    functions: Vec<String>,
    pub(crate) inputs: Vec<(String, Value)>,
    /// What the formulas could give there.
    values: [Vec<Value>; 2],
    /// What the first gives there on this machine.
    own: Vec<Value>,
}

impl LastBit {
    /// A search may offer the target's own calls in another language, and nothing else that depends on a last bit.
    pub(crate) fn rules_out_answer(&self) -> bool {
        self.effect > Effect::SameCalls
    }

    pub fn describe(&self, sides: Sides) -> String {
        let what = match self.effect {
            Effect::SameCalls | Effect::LastDigits => "the last digits depend",
            Effect::ChangesBoth => "the value depends",
            Effect::Differs | Effect::Agrees => "that depends",
        };
        let values = match self.effect {
            Effect::ChangesBoth => format!("{} in place of {}", shown(&self.values[0]), shown(&self.own)),
            _ => sides.contrast(self.values.each_ref().map(|values| shown(values))),
        };
        format!(
            "{what} on the last bit of {}: at {}, another maths library may give {values}",
            self.functions.join(" or "),
            describe(&self.inputs)
        )
    }
}

/// The worst effect on formulas that agree, at the first input that shows it.
pub(super) fn over_domain(pair: Pair) -> Option<LastBit> {
    let nodes = pair.space.graph.nodes();
    let ways = nodes.iter().fold(1, |ways, node| match *node {
        Node::Apply(_, op, _) => (ways * ways_to_nudge(op)).min(MOST_WAYS),
        _ => ways,
    });
    if ways == 1 {
        return None;
    }
    let work = nodes.len() as u128 * u128::from(ways);
    let sampler = (pair.space.count() > EXHAUSTIVE_WORK / work).then(|| Sampler::new(pair.space));
    let count = match sampler {
        Some(_) => SAMPLED_WORK / (3 * work + WORK_A_SAMPLE * nodes.len() as u128),
        None => pair.space.count(),
    };
    let points = |number: usize| match &sampler {
        Some(sampler) => sampler.of_each_kind_in_turn(number),
        None => vec![pair.space.point(number as u128)],
    };
    let probe = |probe: &mut Probe, number: usize| {
        points(number).into_iter().filter_map(|point| Some((probe.run(&point)?.0, point))).reduce(worse)
    };
    let (_, point) =
        (0..count as usize).into_par_iter().map_init(|| Probe::new(pair), probe).flatten().reduce_with(worse)?;
    at(pair, &point)
}

fn worse(earlier: (Effect, Point), later: (Effect, Point)) -> (Effect, Point) {
    if later.0 > earlier.0 { later } else { earlier }
}

pub(crate) fn at(pair: Pair, point: &[i64]) -> Option<LastBit> {
    let mut probe = Probe::new(pair);
    let (effect, way) = probe.run(point)?;
    probe.nudge(way);
    let mut functions: Vec<String> = probe.calls.iter().map(Call::name).collect();
    functions.sort();
    functions.dedup();
    let values = [0, 1].map(|formula| pair.space.results(formula, &probe.nudged));
    Some(LastBit {
        effect,
        functions,
        inputs: pair.space.named(point),
        values,
        own: pair.space.results(0, &probe.plain),
    })
}

fn ways_to_nudge(op: Op) -> u64 {
    2 * u64::from(library_spread(op)) + 1
}

/// A node whose result at one input depends on the library.
struct Call {
    id: Id,
    language: Language,
    op: Op,
    /// The function, and the magnitudes of its first operand and its result. All libraries keep `sin(-x) == -sin(x)`.
    identity: (u8, u64, u64),
}

impl Call {
    fn name(&self) -> String {
        match self.language.syntax(self.op) {
            Some(Syntax::Infix(spelling, _)) => spelling.into(),
            _ => format!("{:?}", function_of(self.op)).to_lowercase(),
        }
    }
}

/// One name for the ways in which the languages spell a function.
fn function_of(op: Op) -> Op {
    match op {
        Op::PowCall => Op::Pow,
        Op::Atan2 => Op::Atan,
        Op::Log2 | Op::Log10 | Op::LogBase => Op::Log,
        _ => op,
    }
}

#[derive(Clone, Copy)]
struct Way {
    /// Whether each language has a library of its own.
    is_by_language: bool,
    number: u64,
}

/// Nudges the calls at one input after another, and keeps its buffers between them.
struct Probe<'a> {
    pair: Pair<'a>,
    /// Equal ones are neighbours, and among them those of one language.
    calls: Vec<Call>,
    /// Each node's value as it is, by how many last places it is nudged, and its value then.
    plain: Vec<Value>,
    places: Vec<i64>,
    nudged: Vec<Value>,
}

impl<'a> Probe<'a> {
    fn new(pair: Pair<'a>) -> Self {
        let places = vec![0; pair.space.graph.nodes().len()];
        Self { pair, calls: Vec::new(), plain: Vec::new(), places, nudged: Vec::new() }
    }

    /// The worst effect at this input, and a way of nudging that has it.
    fn run(&mut self, point: &[i64]) -> Option<(Effect, Way)> {
        self.find_calls(point);
        let agrees = self.pair.agrees(&self.plain);
        let has_twins = groups(&self.calls, true).count() > groups(&self.calls, false).count();
        let mut worst: Option<(Effect, Way)> = None;
        for is_by_language in [false, true].into_iter().take(1 + usize::from(has_twins)) {
            for number in 1..self.ways(is_by_language).min(MOST_WAYS) {
                let way = Way { is_by_language, number };
                self.nudge(way);
                match self.effect(agrees, is_by_language) {
                    Some(effect @ (Effect::Differs | Effect::Agrees)) => return Some((effect, way)),
                    Some(effect) if worst.is_none_or(|(known, _)| effect > known) => worst = Some((effect, way)),
                    _ => {}
                }
            }
        }
        worst
    }

    fn find_calls(&mut self, point: &[i64]) {
        let space = self.pair.space;
        space.graph.evaluate(&space.inputs(point), &mut self.plain);
        self.calls.drain(..).for_each(|call| self.places[call.id] = 0);
        for (id, node) in space.graph.nodes().iter().enumerate() {
            if let Node::Apply(language, op, operands) = *node
                && let (operands, result) = (operands.map(|id| self.plain[id].number()), self.plain[id].number())
                && depends_on_library(op, operands, result)
            {
                let identity = (function_of(op) as u8, operands[0].abs().to_bits(), result.abs().to_bits());
                self.calls.push(Call { id, language, op, identity });
            }
        }
        self.calls.sort_unstable_by_key(|call| (call.identity, call.language as u8));
    }

    fn ways(&self, is_by_language: bool) -> u64 {
        groups(&self.calls, is_by_language).fold(1, |ways, group| ways.saturating_mul(ways_to_nudge(group[0].op)))
    }

    fn nudge(&mut self, way: Way) {
        let is_sampled = self.ways(way.is_by_language) > MOST_WAYS;
        let mut digits = way.number;
        let mut random = Random(way.number);
        for group in groups(&self.calls, way.is_by_language) {
            let count = ways_to_nudge(group[0].op);
            let digit = if is_sampled { random.below(count.into()) } else { digits % count } as i64;
            digits /= count;
            // The digits 0, 1, 2, 3 and 4 stand for 0, +1, -1, +2 and -2.
            let places = if digit % 2 == 1 { (digit + 1) / 2 } else { -digit / 2 };
            group.iter().for_each(|call| self.places[call.id] = places);
        }
        self.nudged.clone_from(&self.plain);
        for (id, node) in self.pair.space.graph.nodes().iter().enumerate() {
            if node.operands().iter().any(|&operand| self.nudged[operand] != self.plain[operand]) {
                self.nudged[id] = node.evaluate(&[], |operand| self.nudged[operand]);
            }
            if let Value::Float(number) = &mut self.nudged[id]
                && self.places[id] != 0
                && number.is_finite()
            {
                *number =
                    f64::from_bits(number.abs().to_bits().saturating_add_signed(self.places[id])).copysign(*number);
            }
        }
    }

    /// Of the last nudge, on formulas that `agreed` without it.
    fn effect(&self, agreed: bool, is_by_language: bool) -> Option<Effect> {
        let [a, b] = [0, 1].map(|formula| &self.pair.space.outputs[formula]);
        let are_near = |others: &[Id], values: &[Value]| {
            a.iter().zip(others).all(|(&own, &other)| is_near(self.pair.comparison, self.nudged[own], values[other]))
        };
        match (agreed, self.pair.agrees(&self.nudged)) {
            (false, agrees) => agrees.then_some(Effect::Agrees),
            (true, true) => (!are_near(a, &self.plain)).then_some(Effect::ChangesBoth),
            (true, false) if !are_near(b, &self.nudged) => Some(Effect::Differs),
            (true, false) if is_by_language => Some(Effect::SameCalls),
            (true, false) => Some(Effect::LastDigits),
        }
    }
}

/// The calls that are nudged alike.
fn groups(calls: &[Call], is_by_language: bool) -> impl Iterator<Item = &[Call]> {
    calls.chunk_by(move |a, b| a.identity == b.identity && (!is_by_language || a.language == b.language))
}

fn is_near(comparison: Comparison, a: Value, b: Value) -> bool {
    let gap = (a.number() - b.number()).abs();
    // Between whole numbers that floats tell apart, a gap is a wrong count or bit however large they are.
    let are_whole = [a, b].iter().all(|value| value.number().fract() == 0.0 && value.number().abs() < 1e15);
    let is_close = !are_whole && gap.is_finite() && gap <= CLOSE * a.number().abs().max(1.0);
    comparison.agrees(a, b) || !comparison.is_boolean() && is_close
}
