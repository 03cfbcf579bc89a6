//! The numbers that an operator may give.
//!
//! The formula crate's ranges are sure of nothing once a number has no bound. Here such a number is taken to stay
//! finite, and an integer that only counts is taken not to wrap.

use adit_formula::internal::{Facts as Range, Kinds, Language, Node, Op, Value, apply};

use super::facts::{ANY_NUMBER, Facts};

/// It stands in for a missing bound.
const HUGE: f64 = 1e100;
const INT64: f64 = (1u64 << 63) as f64;
/// A bound that keeps moving jumps to the next of these.
const STOPS: [f64; 6] = [0.0, 1.0, 255.0, 65535.0, i32::MAX as f64, u32::MAX as f64];

/// What arithmetic makes of a value.
pub(super) fn as_number(facts: &Facts) -> Range {
    if facts.may_be_text() { ANY_NUMBER } else { facts.number }
}

fn inferred(op: Op, operands: [Range; 2]) -> Range {
    Range::infer(&Node::Apply(Language::Lua, op, [0, 1]), &[], &operands)
}

/// An operator of one operand gets it twice.
pub(super) fn applied(op: Op, a: &Facts, b: &Facts) -> Facts {
    let has_text = a.may_be_text() || b.may_be_text();
    if op.is_comparison() {
        return Facts::of_truth(compared(op, a.number, b.number).filter(|_| !has_text));
    }
    if let (Some(a), Some(b), false) = (a.sole_number(), b.sole_number(), has_text) {
        return Facts::of(apply(Language::Lua, op, a, b));
    }
    let [a, b] = [a, b].map(as_number);
    if !a.kinds.has(Kinds::NUMBER) || !b.kinds.has(Kinds::NUMBER) {
        return Facts::default();
    }
    Facts::of_range(if op.is_bitwise() { bits(op, a, b) } else { arithmetic(op, a, b) })
}

fn compared(op: Op, a: Range, b: Range) -> Option<bool> {
    let (small, large) = if matches!(op, Op::Lt | Op::Le) { (a, b) } else { (b, a) };
    let is_below = |a: f64, b: f64| if matches!(op, Op::Lt | Op::Gt) { a < b } else { a <= b };
    match () {
        _ if !is_below(small.low, large.high) => Some(false),
        _ if is_below(small.high, large.low) && !a.may_be_nan && !b.may_be_nan => Some(true),
        _ => None,
    }
}

fn bits(op: Op, a: Range, b: Range) -> Range {
    let mut range = Range { kinds: Kinds::INT, ..inferred(op, [a, b]) };
    if op == Op::Shr && a.low >= 0.0 && b.low >= 0.0 {
        (range.low, range.high) = (0.0, (a.high / b.low.min(64.0).exp2()).floor());
    } else if op == Op::Shl && a.low >= 1.0 && range.low == 0.0 {
        range.low = 1.0;
    }
    range
}

fn arithmetic(op: Op, a: Range, b: Range) -> Range {
    let bounded = |range: Range| Range {
        kinds: Kinds::FLOAT,
        low: range.low.clamp(-HUGE, HUGE),
        high: range.high.clamp(-HUGE, HUGE),
        may_be_nan: false,
        ..range
    };
    let mut range = inferred(op, [a, b].map(bounded));
    range.kinds = if matches!(op, Op::Floor | Op::Ceil) { Kinds::INT } else { inferred(op, [a, b]).kinds };
    range.kinds = range.kinds.without(Kinds::ERROR);
    let is_whole = !a.may_have_fraction && !b.may_have_fraction;
    match op {
        Op::Div | Op::FloorDiv if a.low >= 0.0 && b.low >= 0.0 && !b.may_be_minus_zero => {
            range.low = range.low.max(0.0)
        }
        Op::Rem if b.low >= 0.0 => (range.low, range.high) = (0.0, b.high - f64::from(u8::from(is_whole))),
        Op::Pow if a.low >= 0.0 => {
            range.low = 0.0;
            range.high = if a.high <= 1.0 && b.low >= 0.0 { 1.0 } else { range.high };
        }
        Op::Sqrt => range.low = range.low.max(0.0),
        _ => {}
    }
    let is_infinite = |range: Range| range.low == f64::INFINITY || range.high == f64::NEG_INFINITY;
    let makes_nan = (is_infinite(a) || is_infinite(b)) && !matches!(op, Op::Min | Op::Max);
    range.may_be_nan = (range.may_be_nan || a.may_be_nan || b.may_be_nan || makes_nan) && range.kinds != Kinds::INT;
    range.may_be_minus_zero &= range.kinds != Kinds::INT;
    // A bound that came from a stand-in says nothing.
    let unbounded = |bound: f64| if bound.abs() > HUGE.sqrt() { f64::INFINITY.copysign(bound) } else { bound };
    let blurred = |bound: f64| if bound.abs() < HUGE.sqrt().recip() { 0.0 } else { bound };
    range.low = blurred(unbounded(range.low).min(HUGE.sqrt()));
    range.high = blurred(unbounded(range.high).max(-HUGE.sqrt()));
    if range.low == range.high && range.low == 0.0 && op == Op::Div {
        (range.low, range.high) = (-f64::MIN_POSITIVE, 1.0);
    }
    let wraps = |bound: f64| bound.is_finite() && bound.abs() >= INT64;
    if range.kinds.has(Kinds::INT) && (wraps(range.low) || wraps(range.high)) {
        (range.low, range.high) = (range.low.min(-INT64), range.high.max(INT64));
    }
    range
}

/// With each bound that has moved since `old` sent further on.
pub(super) fn widened(old: Range, mut new: Range) -> Range {
    let stops = || STOPS.iter().rev().map(|stop| -stop).chain(STOPS).map(|stop| stop + 0.0);
    if new.low < old.low {
        new.low = stops().rfind(|&stop| stop <= new.low).unwrap_or(f64::NEG_INFINITY);
    }
    if new.high > old.high {
        new.high = stops().find(|&stop| stop >= new.high).unwrap_or(f64::INFINITY);
    }
    new
}

/// The values of a `for` loop's variable.
pub(super) fn counted(start: Range, end: Range, step: Range) -> Range {
    let is_integer = start.kinds.has(Kinds::INT) && step.kinds.has(Kinds::INT);
    let is_float = start.kinds.has(Kinds::FLOAT) || step.kinds.has(Kinds::FLOAT);
    let may_have_fraction = start.may_have_fraction || step.may_have_fraction;
    let low = if step.low >= 0.0 {
        start.low
    } else if step.high <= 0.0 {
        end.low
    } else {
        start.low.min(end.low)
    };
    let high = if step.low >= 0.0 {
        end.high
    } else if step.high <= 0.0 {
        start.high
    } else {
        start.high.max(end.high)
    };
    let (low, high) = if may_have_fraction { (low, high) } else { (low.ceil() + 0.0, high.floor()) };
    let kinds = match (is_integer, is_float) {
        (true, true) => Kinds::NUMBER,
        (true, false) => Kinds::INT,
        _ => Kinds::FLOAT,
    };
    if low > high { Range::NEVER } else { Range { may_have_fraction, ..Range::whole(kinds, low, high) } }
}

/// How bright a switcher's answer is, or else a number as it is clamped between 0 and 1.
pub(super) fn level(value: Value, is_absolute: bool) -> f64 {
    let number = if is_absolute { value.number().abs() } else { value.number() };
    if number > 0.0 { number.min(1.0) } else { 0.0 }
}
