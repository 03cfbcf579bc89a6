//! What a register holds during a trace.

use std::rc::Rc;

use adit_formula::internal::{Facts, Kinds, Value};

use crate::bytecode::Prototype;
use crate::maths::SMALL;
use crate::script::Known;
use crate::steps::Id;

/// Each index is into the tracer's list of that kind.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Traced {
    Known(Known),
    Number(usize),
    /// A table or a function that the pixel's function has made.
    Table(usize),
    Closure(usize),
    Vector(usize),
    /// One of the tables in a listing, by a number.
    Picked(usize, usize),
    Mixture(usize),
}

pub(crate) const NIL: Traced = Traced::of(Value::Nil);

impl Traced {
    pub const fn of(value: Value) -> Self {
        Self::Known(Known::Value(value))
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(_) | Self::Known(Known::Value(Value::Int(_) | Value::Float(_))))
    }

    pub fn is_true(self) -> bool {
        self != NIL && self != Self::of(Value::Bool(false))
    }
}

/// The result of a comparison.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Condition {
    /// It is this for all pixels.
    Always(bool),
    /// It holds for the pixels of this mask.
    Within(Id),
}

/// Values, each under its mask.
pub(crate) type Parts = Rc<[(Id, Traced)]>;

pub(crate) struct Mixture {
    pub guard: Id,
    pub parts: Parts,
    /// Its numbers have been made one, and no two parts are alike. Most are never read, and so never sorted.
    pub is_sorted: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub id: Id,
    pub facts: Facts,
    /// The column holds integers' bits, and not floats.
    pub is_bits: bool,
    pub value: Option<Value>,
    /// Its magnitude at most, where it is an integer.
    pub as_int: f64,
    /// A zero may have a sign that Lua's would not.
    pub has_doubtful_zero: bool,
}

impl Number {
    pub fn new(id: Id, facts: Facts, is_bits: bool) -> Self {
        let as_int = if facts.kinds.has(Kinds::INT) { facts.magnitude() } else { 0.0 };
        Self { id, facts, is_bits, value: None, as_int, has_doubtful_zero: false }
    }

    pub fn is_int(self) -> bool {
        self.facts.kinds.is(Kinds::INT)
    }

    pub fn is_small(self) -> bool {
        self.facts.magnitude() < SMALL
    }

    pub fn power_of_two(self) -> Option<f64> {
        self.value.map(Value::number).filter(|it| it.to_bits() << 12 == 0 && (1e-30..1e30).contains(it))
    }
}

pub(crate) struct Table {
    /// The pixels that made it.
    pub guard: Id,
    pub fields: Vec<(Known, Traced)>,
    pub metatable: Traced,
}

#[derive(Clone, Copy)]
pub(crate) struct Vector {
    pub size: usize,
    /// Floats, and then nil.
    pub parts: [Traced; 3],
}

impl Vector {
    /// `None` unless they are all numbers.
    pub fn of(parts: impl IntoIterator<Item = Traced>) -> Option<Self> {
        let mut vector = Self { size: 0, parts: [NIL; 3] };
        for part in parts {
            *vector.parts.get_mut(vector.size).filter(|_| part.is_number())? = part;
            vector.size += 1;
        }
        Some(vector)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Upvalue {
    /// A variable from outside, or a local that has ended. It is never a mixture.
    Fixed(Traced),
    /// A local of a function that is being traced.
    Slot(usize),
}

#[derive(Clone)]
pub(crate) struct Closure {
    pub prototype: Rc<Prototype>,
    pub upvalues: Rc<[Upvalue]>,
    /// The pixels that made it.
    pub guard: Id,
    /// A local that it uses has ended, with no single value.
    pub is_stale: bool,
}
