//! Lua 5.4: integers wrap at 64 bits, `%` and `//` floor, and arithmetic on a boolean is an error.

use std::f64::consts::PI;

use super::compare::compare;
use super::library::{float, fmod};
use crate::operator::Op;
use crate::table::Table;
use crate::value::Value::{self, Bool, Float, Int, Nil};

/// `None` is an error.
#[inline(always)]
pub(super) fn apply(op: Op, a: Value, b: Value) -> Option<Value> {
    let is_number = |value| matches!(value, Int(_) | Float(_));
    match op {
        Op::ToInt => Some(a.integer().map_or(Nil, Int)),
        Op::Eq | Op::Ne if !(is_number(a) && is_number(b)) => Some(Bool((a == b) == (op == Op::Eq))),
        Op::Atan2 if b == Nil => is_number(a).then(|| Float(a.number().atan2(1.0))),
        Op::LogBase if b == Nil => is_number(a).then(|| Float(a.number().ln())),
        _ if !(is_number(a) && is_number(b)) => None,
        Op::Ult => Some(Bool((a.integer()? as u64) < b.integer()? as u64)),
        _ if op.is_comparison() => Some(compare_numbers(op, a, b)),
        _ if op.is_bitwise() => Some(Int(bits(op, a.integer()?, b.integer()?))),
        Op::Min => Some(if compare_numbers(Op::Lt, b, a) == Bool(true) { b } else { a }),
        Op::Max => Some(if compare_numbers(Op::Lt, a, b) == Bool(true) { b } else { a }),
        _ => match (a, b) {
            (Int(a), Int(b)) => integers(op, a, b),
            _ => floats(op, a.number(), b.number()),
        },
    }
}

/// By exact value, even where an integer has no float.
#[inline(always)]
fn compare_numbers(op: Op, a: Value, b: Value) -> Value {
    match (a, b) {
        (Int(a), Int(b)) => compare(op, a, b),
        (Int(whole), Float(real)) if whole as f64 == real => compare(op, whole.into(), real as i128),
        (Float(real), Int(whole)) if whole as f64 == real => compare(op, real as i128, whole.into()),
        _ => compare(op, a.number(), b.number()),
    }
}

#[inline(always)]
fn bits(op: Op, a: i64, b: i64) -> i64 {
    let distance = b.unsigned_abs().min(64) as u32;
    match op {
        Op::BitNot => !a,
        Op::BitAnd => a & b,
        Op::BitOr => a | b,
        Op::BitXor => a ^ b,
        _ if (op == Op::Shl) == (b >= 0) => a.unbounded_shl(distance),
        _ => (a as u64).unbounded_shr(distance) as i64,
    }
}

#[inline(always)]
fn integers(op: Op, a: i64, b: i64) -> Option<Value> {
    let falls_short = || a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
    Some(Int(match op {
        Op::Neg => a.wrapping_neg(),
        Op::Abs => a.wrapping_abs(),
        Op::Floor | Op::Ceil => a,
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::Rem | Op::Fmod | Op::FloorDiv if b == 0 => return None,
        Op::Fmod => a.wrapping_rem(b),
        Op::Rem => a.wrapping_rem(b) + if falls_short() { b } else { 0 },
        Op::FloorDiv => a.wrapping_div(b) - i64::from(falls_short()),
        _ => return floats(op, a as f64, b as f64),
    }))
}

#[inline(always)]
fn floats(op: Op, a: f64, b: f64) -> Option<Value> {
    Some(Float(match op {
        Op::Floor | Op::Ceil => return float(op, a, b).map(|whole| Float(whole).integer().map_or(Float(whole), Int)),
        Op::FloorDiv => (a / b).floor(),
        Op::Rem => match fmod(a, b) {
            rest if rest > 0.0 && b < 0.0 || rest < 0.0 && b > 0.0 => rest + b,
            rest => rest,
        },
        Op::Pow if b == 2.0 => a * a,
        Op::Pow => a.powf(b),
        Op::Atan => a.atan2(1.0),
        Op::Deg => a * (180.0 / PI),
        Op::Rad => a * (PI / 180.0),
        Op::LogBase if b == 2.0 => a.log2(),
        Op::LogBase if b == 10.0 => a.log10(),
        Op::LogBase => a.ln() / b.ln(),
        _ => float(op, a, b)?,
    }))
}

pub(super) fn look_up(table: &Table, index: Value) -> Value {
    let from_zero = match (table, index.integer()) {
        (Table::Codes(_), None) if index == Nil => Some(0),
        (Table::Codes(_), None) => return Value::Error,
        (Table::Codes(bytes), Some(from_end @ ..0)) => Some(bytes.len() as i64 + from_end),
        (_, index) => index.map(|index| index.saturating_sub(1)),
    };
    table.get(from_zero).unwrap_or(Nil)
}
