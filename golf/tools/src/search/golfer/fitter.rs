//! Finds the lines and powers of one term that pass through a hole's goals, and their shortest constants.

use adit_formula::internal::{Op, Value, apply};

use super::bank::Entry;
use super::expression::Expression;
use super::goal::Goal;
use super::hole::Hole;
use super::numbers::{Short, short_numbers};
use super::samples::members;

/// A share of each goal by which it is widened, so that rounding loses no line. Offers are judged exactly.
const SLACK: f64 = 1e-12;
/// A longer slope may allow a shorter offset.
pub(super) const EXTRA_DIGITS: usize = 2;

/// Of the terms that a line fits. They come shortest first, and the later ones mostly repeat the earlier.
const MOST_TERMS: usize = 60;

/// In one lane, a curve must pass between `low` and `high` at `x`.
#[derive(Clone, Copy)]
struct Gate {
    x: f64,
    low: f64,
    high: f64,
}

pub(super) fn widened(end: f64, direction: f64) -> f64 {
    end + direction * SLACK * end.abs().clamp(1e-3, f64::MAX)
}

pub(super) struct Fitter<'a> {
    hole: &'a Hole<'a>,
    /// The lanes that matter, with the ends of their goals.
    goals: Vec<(usize, [f64; 2])>,
    /// Those of the last call of `slopes`.
    gates: Vec<Gate>,
    terms_left: usize,
}

impl<'a> Fitter<'a> {
    pub fn new(hole: &'a Hole<'a>) -> Option<Self> {
        let lanes = members(hole.bound_lanes());
        // A goal such as "not 0" gives a line nothing to aim at.
        let is_bounded = |goal: &Goal| goal.low.is_finite() || goal.high.is_finite();
        let are_numbers = !hole.is_boolean && lanes.clone().all(|lane| is_bounded(&hole.goals[lane]));
        let with_ends =
            |lane: usize| (lane, [widened(hole.goals[lane].low, -1.0), widened(hole.goals[lane].high, 1.0)]);
        let is_worthwhile = are_numbers && hole.room() >= "j*9".len() && hole.workspace.has_time();
        is_worthwhile.then(|| Self {
            hole,
            goals: lanes.map(with_ends).collect(),
            gates: Vec::new(),
            terms_left: MOST_TERMS,
        })
    }

    /// Fits lines to a function of each argument.
    pub fn calls(&mut self, function: Op, arguments: &[&Entry]) {
        let hole = self.hole;
        let call_length = hole.writer.length(&hole.writer.unary(function, &Expression::hole())) - 1;
        let room = hole.room();
        self.terms_left = MOST_TERMS;
        for entry in arguments.iter().filter(|entry| entry.length + call_length <= room) {
            let value = |lane: usize| {
                let argument = Value::Float(entry.values[lane]);
                apply(hole.writer.language, function, argument, argument).number()
            };
            self.line(value, entry.length + call_length, || hole.writer.unary(function, &entry.expression));
        }
    }
    /// The slopes of the lines that pass every gate. Most terms fail at the third.
    fn slopes(&mut self, x: impl Fn(usize) -> f64) -> Option<[f64; 2]> {
        let mut least = f64::NEG_INFINITY;
        let mut most = f64::INFINITY;
        self.gates.clear();
        for &(lane, [low, high]) in &self.goals {
            let gate = Gate { x: Some(x(lane)).filter(|x| x.is_finite())?, low, high };
            for &earlier in &self.gates {
                let [left, right] = if earlier.x < gate.x { [earlier, gate] } else { [gate, earlier] };
                let run = right.x - left.x;
                least = least.max((right.low - left.high) / run);
                most = most.min((right.high - left.low) / run);
            }
            if least > most || least == f64::INFINITY || most == f64::NEG_INFINITY {
                return None;
            }
            self.gates.push(gate);
        }
        self.gates.iter().any(|gate| gate.x != self.gates[0].x).then_some([least, most])
    }

    /// Offers the term with a factor or a divisor, and an offset before or after that.
    pub fn line(&mut self, x: impl Fn(usize) -> f64, length: usize, term: impl Fn() -> Expression) {
        if self.terms_left == 0 {
            return;
        }
        let Some(slopes) = self.slopes(x).filter(|_| length <= self.hole.room()) else { return };
        self.terms_left -= 1;
        let term = term();
        // The slopes that need no offset may be a small part of all.
        for [least, most] in [through_origin(self.gates.iter().copied()), slopes] {
            for factor in short_numbers(least, most, EXTRA_DIGITS) {
                self.offer_line(&term, length, Op::Mul, factor);
            }
            if least * most > 0.0 {
                for divisor in short_numbers(1.0 / most, 1.0 / least, EXTRA_DIGITS) {
                    self.offer_line(&term, length, Op::Div, divisor);
                }
            }
        }
    }

    fn offer_line(&self, term: &Expression, mut length: usize, op: Op, factor: Short) {
        let Self { hole, gates, .. } = self;
        length += if factor.value.abs() == 1.0 { 0 } else { 1 + factor.length };
        if length > hole.room() || factor.value == 0.0 {
            return;
        }
        let slope = if op == Op::Mul { factor.value } else { 1.0 / factor.value };
        let low = gates.iter().map(|gate| gate.low - slope * gate.x).fold(f64::NEG_INFINITY, f64::max);
        let high = gates.iter().map(|gate| gate.high - slope * gate.x).fold(f64::INFINITY, f64::min);
        for offset in short_numbers(low, high, 1) {
            if offset.value == 0.0 || length + 1 + offset.length <= hole.room() {
                hole.offer(&hole.writer.scaled(term, op, factor.value, offset.value));
            }
        }
        for shift in short_numbers((low / slope).min(high / slope), (low / slope).max(high / slope), 0) {
            if length + "(+)".len() + shift.length <= hole.room() {
                let shifted = hole.writer.scaled(term, Op::Mul, slope.signum(), shift.value * slope.signum());
                hole.offer(&hole.writer.scaled(&shifted, op, factor.value.abs(), 0.0));
            }
        }
    }

    /// Offers the entry to a power, a number to the entry's power, and a number over the entry.
    pub fn powers(&self, entry: &Entry) {
        let Self { hole, goals, .. } = self;
        let room = hole.room().saturating_sub(entry.length);
        let offer = |[low, high]: [f64; 2], filler: &dyn Fn(&Expression) -> Expression| {
            for number in short_numbers(low, high, 1).into_iter().filter(|number| number.length < room) {
                hole.offer(&filler(&hole.writer.number(number.value)));
            }
        };
        let logarithms = |x: fn(f64) -> f64| {
            let gate = |&(lane, [low, high]): &(usize, [f64; 2])| Gate {
                x: x(entry.values[lane]),
                low: low.max(0.0).ln(),
                high: high.max(0.0).ln(),
            };
            through_origin(goals.iter().map(gate))
        };
        offer(logarithms(f64::ln), &|exponent| hole.writer.binary(Op::Pow, &entry.expression, exponent));
        offer(logarithms(|x| x).map(f64::exp), &|base| hole.writer.binary(Op::Pow, base, &entry.expression));
        let inverses = goals.iter().map(|&(lane, [low, high])| Gate { x: 1.0 / entry.values[lane], low, high });
        offer(through_origin(inverses), &|number| hole.writer.binary(Op::Div, number, &entry.expression));
    }
}

/// The slopes of the lines from the origin that pass every gate. If there are none, both ends are NaN.
fn through_origin(gates: impl Iterator<Item = Gate>) -> [f64; 2] {
    let mut least = f64::NEG_INFINITY;
    let mut most = f64::INFINITY;
    for Gate { x, low, high } in gates {
        if x.is_finite() && x != 0.0 {
            least = least.max((low / x).min(high / x));
            most = most.min((low / x).max(high / x));
        }
        if least > most || x.is_nan() || x == 0.0 && !(low..=high).contains(&0.0) {
            return [f64::NAN; 2];
        }
    }
    if least.is_finite() || most.is_finite() { [least, most] } else { [f64::NAN; 2] }
}
