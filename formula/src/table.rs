//! A constant list or string that a formula indexes.

use std::sync::Arc;

use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    List(Arc<[Value]>),
    /// A JS string, indexed.
    Chars(Arc<[u16]>),
    /// A string's `charCodeAt` or `byte`.
    Codes(Arc<[u16]>),
}

impl Table {
    pub(crate) fn get(&self, from_zero: Option<i64>) -> Option<Value> {
        let index = usize::try_from(from_zero?).ok()?;
        match self {
            Self::List(values) => values.get(index).copied(),
            Self::Chars(units) => units.get(index).map(|&unit| Value::Char(unit)),
            Self::Codes(units) => units.get(index).map(|&unit| Value::Int(unit.into())),
        }
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        (0..).map_while(|index| self.get(Some(index)))
    }
}
