//! The values that one variable takes.

use std::fmt;

use adit_formula::internal::{Facts, Kinds, Value};

use crate::comparison::{rank, unrank};

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    Whole(i64, i64),
    Real(f64, f64),
}

impl Range {
    /// Values are numbered in order: whole numbers as themselves, and reals by their rank.
    pub fn steps(self) -> [i64; 2] {
        match self {
            Self::Whole(low, high) => [low, high],
            Self::Real(low, high) => [rank(low), rank(high)],
        }
    }

    pub fn value(self, step: i64) -> Value {
        if let Self::Whole(..) = self { Value::Int(step) } else { Value::Float(unrank(step)) }
    }

    /// The step of the value in the range that is nearest to a number.
    pub fn step_near(self, number: f64) -> i64 {
        let [low, high] = self.steps();
        if let Self::Whole(..) = self { number.round() as i64 } else { rank(number) }.clamp(low, high)
    }

    pub(crate) fn ends(self) -> [f64; 2] {
        self.steps().map(|step| self.value(step).number())
    }

    pub(crate) fn count(self) -> u128 {
        u128::from(self.steps()[0].abs_diff(self.steps()[1])) + 1
    }

    pub(crate) fn facts(self) -> Facts {
        let [low, high] = self.ends();
        match self {
            Self::Whole(..) => Facts::whole(Kinds::INT, low, high),
            Self::Real(..) => Facts { may_have_fraction: true, ..Facts::whole(Kinds::FLOAT, low, high) },
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(low, high) => write!(f, "{low}..{high}"),
            Self::Real(low, high) => write!(f, "{low:?}..{high:?}"),
        }
    }
}
