//! Rust, on `i64`, `f64` and `bool`. What would not compile, or would panic, is an error.

use super::compare::compare;
use super::library::float;
use crate::operator::Op;
use crate::value::Value::{self, Bool, Float, Int};

pub(super) fn apply(op: Op, a: Value, b: Value) -> Option<Value> {
    match (a, b) {
        (Bool(a), Bool(b)) if op.is_comparison() => Some(compare(op, a, b)),
        (Int(a), Int(b)) if op.is_comparison() => Some(compare(op, a, b)),
        (Float(a), Float(b)) if op.is_comparison() => Some(compare(op, a, b)),
        (Bool(a), _) if op == Op::ToInt => Some(Int(a.into())),
        (Float(a), _) if op == Op::ToInt => Some(Int(a as i64)),
        (Int(a), _) if op == Op::ToFloat => Some(Float(a as f64)),
        (Int(a), Int(b)) => integers(op, a, b).map(Int),
        (Float(a), Float(b)) => floats(op, a, b).map(Float),
        _ => None,
    }
}

fn integers(op: Op, a: i64, b: i64) -> Option<i64> {
    match op {
        Op::Neg => a.checked_neg(),
        Op::Abs => a.checked_abs(),
        Op::Add => a.checked_add(b),
        Op::Sub => a.checked_sub(b),
        Op::Mul => a.checked_mul(b),
        Op::Rem => a.checked_rem(b),
        Op::RemEuclid => a.checked_rem_euclid(b),
        Op::FloorDiv => a.checked_div_euclid(b),
        Op::Shl => a.checked_shl(b.try_into().ok()?),
        Op::Shr => a.checked_shr(b.try_into().ok()?),
        Op::UnboundedShl => Some(a.unbounded_shl(b as u32)),
        Op::Ushr => Some((a as u64).unbounded_shr(b as u32) as i64),
        Op::WrappingAdd => Some(a.wrapping_add(b)),
        Op::WrappingSub => Some(a.wrapping_sub(b)),
        Op::WrappingMul => Some(a.wrapping_mul(b)),
        Op::BitNot => Some(!a),
        Op::BitAnd => Some(a & b),
        Op::BitOr => Some(a | b),
        Op::BitXor => Some(a ^ b),
        Op::Min => Some(a.min(b)),
        Op::Max => Some(a.max(b)),
        Op::Wrap32 => Some((a as i32).into()),
        Op::Clz32 => Some((a as u32).leading_zeros().into()),
        _ => None,
    }
}

fn floats(op: Op, a: f64, b: f64) -> Option<f64> {
    match op {
        Op::Rem => Some(a % b),
        Op::RemEuclid => Some(a.rem_euclid(b)),
        Op::Min => Some(a.min(b)),
        Op::Max => Some(a.max(b)),
        _ => float(op, a, b),
    }
}
