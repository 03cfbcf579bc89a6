//! Fits constants: a hole's goals as a number, or as a line or a power of one known expression.

use adit_formula::internal::Op;

use super::bank::Entry;
use super::expression::Expression;
use super::fitter::{EXTRA_DIGITS, Fitter, widened};
use super::goal::Extent;
use super::hole::Hole;
use super::numbers::short_numbers;

const FUNCTIONS: [Op; 12] = [
    Op::Abs,
    Op::Sin,
    Op::Cos,
    Op::Tan,
    Op::Atan,
    Op::Tanh,
    Op::Sqrt,
    Op::Exp,
    Op::Log,
    Op::Log2,
    Op::Log10,
    Op::Clz32,
];
const LONGEST_ARGUMENT: usize = 4;

pub(super) fn constant(hole: &Hole) {
    let bound = || hole.goals.iter().filter(|goal| !goal.is_free());
    let low = bound().map(|goal| widened(goal.low, -1.0)).fold(f64::NEG_INFINITY, f64::max);
    let high = bound().map(|goal| widened(goal.high, 1.0)).fold(f64::INFINITY, f64::min);
    let near = short_numbers(low, high, EXTRA_DIGITS).into_iter().map(|number| number.value);
    let small = (-9..100).map(f64::from).filter(|_| bound().any(|goal| goal.extent == Extent::Scattered));
    for number in near.chain(small).filter(|&number| bound().all(|goal| goal.accepts(number))) {
        hole.offer(&hole.writer.number(number));
    }
}

pub(super) fn curves(hole: &Hole) {
    let Some(mut fitter) = Fitter::new(hole) else { return };
    for entry in hole.entries(hole.room()).filter(|entry| !entry.is_boolean) {
        fitter.line(|lane| entry.values[lane], entry.length, || entry.expression.clone());
    }
    let short = hole.workspace.bank().entries.iter().take_while(|entry| entry.length <= LONGEST_ARGUMENT);
    let arguments: Vec<&Entry> = hole.pieces.iter().chain(short).filter(|entry| !entry.is_boolean).collect();
    arguments.iter().for_each(|entry| fitter.powers(entry));
    FUNCTIONS.into_iter().for_each(|function| fitter.calls(function, &arguments));
}

/// Sines of more angles than [`curves`] has time for.
pub(super) fn waves(hole: &Hole) {
    let writer = hole.writer;
    let shortest_call = writer.length(&writer.unary(Op::Sin, &Expression::hole()));
    let Some(mut fitter) = Fitter::new(hole).filter(|_| shortest_call + LONGEST_ARGUMENT <= hole.room()) else {
        return;
    };
    let hundredths = (1..100).map(|digits| (Op::Mul, f64::from(digits) / 100.0));
    let tenths = (11..100).flat_map(|digits| [Op::Mul, Op::Div].map(|op| (op, f64::from(digits) / 10.0)));
    let thousandths = (1..1000).map(|digits| (Op::Mul, f64::from(digits) / 1000.0));
    let rates: Vec<(Op, f64)> = hundredths.chain(tenths).chain(thousandths).collect();
    let mut angles = Vec::new();
    for variable in writer.variables().iter().take_while(|_| hole.workspace.has_time()) {
        let angle = |&(op, rate): &(Op, f64)| Entry::new(hole.workspace, writer.with_number(op, variable, rate));
        angles.extend(rates.iter().filter_map(angle));
    }
    let angles: Vec<&Entry> = hole.entries(hole.room()).chain(&angles).filter(|entry| !entry.is_boolean).collect();
    [Op::Sin, Op::Cos].into_iter().for_each(|function| fitter.calls(function, &angles));
}
