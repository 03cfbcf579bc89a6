//! What each operator does in each language.
//!
//! `js`, `lua` and `rust` each give one meaning, and share `compare` and the C `library`. `accuracy` says which
//! results another library might round differently.

mod accuracy;
mod compare;
mod js;
mod library;
mod lua;
mod rust;

use crate::operator::{Language, Op};
use crate::table::Table;
use crate::value::Value;
pub use accuracy::{depends_on_library, library_spread};

/// An operator with one operand takes it as both `a` and `b`.
#[inline(always)]
pub fn apply(language: Language, op: Op, a: Value, b: Value) -> Value {
    match (op, a) {
        (_, Value::Error) => a,
        (Op::And, _) if !is_true(language, a) => a,
        (Op::Or, _) if is_true(language, a) => a,
        (Op::Coalesce, _) if !matches!(a, Value::Nil) => a,
        (Op::And | Op::Or | Op::Coalesce | Op::Then, _) => b,
        (Op::Not, _) => Value::Bool(!is_true(language, a)),
        _ if matches!(b, Value::Error) => b,
        _ => match language {
            Language::Js => js::apply(op, a, b),
            Language::Lua => lua::apply(op, a, b).unwrap_or(Value::Error),
            Language::Rust => rust::apply(op, a, b).unwrap_or(Value::Error),
        },
    }
}

#[inline(always)]
pub(crate) fn is_true(language: Language, value: Value) -> bool {
    match language {
        Language::Js => matches!(value, Value::Char(_)) || value.is_on(),
        _ => !matches!(value, Value::Nil | Value::Bool(false)),
    }
}

#[inline(always)]
pub(crate) fn select(language: Language, condition: Value, yes: Value, no: Value) -> Value {
    match condition {
        Value::Error => condition,
        _ if is_true(language, condition) => yes,
        _ => no,
    }
}

pub(crate) fn look_up(language: Language, table: &Table, index: Value) -> Value {
    match (language, index) {
        (_, Value::Error) => index,
        (Language::Js, _) => js::look_up(table, index),
        (Language::Lua, _) => lua::look_up(table, index),
        (Language::Rust, _) => table.get(index.integer()).unwrap_or(Value::Error),
    }
}
