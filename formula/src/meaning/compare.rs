//! The comparisons, once a language has brought both operands to one type.

use crate::operator::Op;
use crate::value::Value;

/// `Lt`, `Le`, `Gt`, `Ge`, or equality.
#[inline(always)]
pub(super) fn compare<T: PartialOrd>(op: Op, a: T, b: T) -> Value {
    Value::Bool(match op {
        Op::Lt => a < b,
        Op::Le => a <= b,
        Op::Gt => a > b,
        Op::Ge => a >= b,
        Op::Ne | Op::StrictNe => a != b,
        _ => a == b,
    })
}
