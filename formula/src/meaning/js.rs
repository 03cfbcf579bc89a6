//! JavaScript: every number is a double, and bit operators see 32 bits.

use super::compare::compare;
use super::library::{float, fmod};
use crate::operator::Op;
use crate::table::Table;
use crate::value::Value;

#[inline(always)]
pub(super) fn apply(op: Op, a: Value, b: Value) -> Value {
    if op.is_comparison() {
        let is_strict = matches!(op, Op::StrictEq | Op::StrictNe);
        return match (a, b) {
            (Value::Char(a), Value::Char(b)) => compare(op, a, b),
            (Value::Nil, Value::Nil) if is_strict || matches!(op, Op::Eq | Op::Ne) => compare(op, 0, 0),
            _ if is_strict && type_of(a) != type_of(b) => compare(op, 0, 1),
            _ => compare(op, a.number(), b.number()),
        };
    }
    let a = a.number();
    let b = b.number();
    Value::Float(match op {
        Op::Plus => a,
        Op::Rem => fmod(a, b),
        Op::Pow if a.abs() == 1.0 && !b.is_finite() => f64::NAN,
        Op::Pow => a.powf(b),
        Op::BitNot => (!int32(a)).into(),
        Op::BitAnd => (int32(a) & int32(b)).into(),
        Op::BitOr => (int32(a) | int32(b)).into(),
        Op::BitXor => (int32(a) ^ int32(b)).into(),
        Op::Shl => int32(a).wrapping_shl(int32(b) as u32).into(),
        Op::Shr => int32(a).wrapping_shr(int32(b) as u32).into(),
        Op::Ushr => (int32(a) as u32).wrapping_shr(int32(b) as u32).into(),
        Op::Imul => int32(a).wrapping_mul(int32(b)).into(),
        Op::Clz32 => int32(a).leading_zeros().into(),
        // Not by `round`: MinGW's takes 0.49999999999999994 up.
        Op::Round => (a.floor() + if a - a.floor() >= 0.5 { 1.0 } else { 0.0 }).copysign(a),
        Op::Sign if a == 0.0 => a,
        Op::Sign => a.signum(),
        Op::Min | Op::Max if a.is_nan() || b.is_nan() => f64::NAN,
        Op::Min => std::cmp::min_by(a, b, f64::total_cmp),
        Op::Max => std::cmp::max_by(a, b, f64::total_cmp),
        _ => return float(op, a, b).map_or(Value::Error, Value::Float),
    })
}

fn type_of(value: Value) -> std::mem::Discriminant<Value> {
    std::mem::discriminant(&if let Value::Int(_) = value { Value::Float(0.0) } else { value })
}

#[inline(always)]
fn int32(number: f64) -> i32 {
    if number.abs() < 9e18 { number as i64 as i32 } else { (number % 4_294_967_296.0) as i64 as i32 }
}

pub(super) fn look_up(table: &Table, index: Value) -> Value {
    match (table, index) {
        (Table::Codes(_), _) => table.get(Some(index.number() as i64)).unwrap_or(Value::Float(f64::NAN)),
        (_, Value::Char(digit @ 48..=57)) => table.get(Some(i64::from(digit) - 48)).unwrap_or(Value::Nil),
        _ => table.get(index.integer()).unwrap_or(Value::Nil),
    }
}
