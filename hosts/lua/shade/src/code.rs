//! The kinds of step, and what each costs.

use adit_formula::internal::Op;

use crate::single_results::SingleResults;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Code {
    Constant(u64),
    X,
    Y,
    /// From one lane for each row, to one for each pixel.
    Spread,
    Float(Op),
    Int(Op),
    MulAdd,
    /// `a % b`, for a power of two, whose inverse is `c`.
    Wrap,
    /// `sin((a * b + c) * π)`, to six digits.
    RoughSine,
    /// To seven digits.
    RoughAtan2,
    /// Of so many coordinates.
    Noise(usize),
    /// Of a small whole number.
    ToInt,
    ToFloat,
    SmallToFloat,
    LookUp(usize),
    Pack(i64),
    Sample(usize),
    Channel(u32),
    /// A column that is filled by `Assign`s, each under its guard.
    Variable,
    Assign,
    /// Fills a loop's variable for the next turn. It needs no mask, since the pixels that left took their values along.
    Carry,
    FloatTest(Op),
    IntTest(Op),
    /// The guard's pixels for which the operand is this.
    Meet(bool),
    /// A mask that is filled by `Join`s, each of which adds its guard.
    Union,
    Join,
    /// The pixels that take a turn of a loop: at first, the guard's.
    Loop,
    /// Goes back to just after that `Loop` with the guard's pixels, until it has had so many turns.
    Repeat(Option<usize>),
    /// Leaves the guard's pixels to Lua, for the error with this number.
    Fallback(usize),
    /// Notes that some pixel, in the guard, has given such a result.
    Note(SingleResults),
    /// The guard's pixels, until a real colour has been noted, and then none.
    Undecided,
}

impl Code {
    pub fn gives_mask(self) -> bool {
        use Code::*;
        matches!(self, FloatTest(_) | IntTest(_) | Meet(_) | Union | Join | Loop | Undecided) || self.has_effect()
    }

    pub fn has_effect(self) -> bool {
        matches!(self, Self::Repeat(_) | Self::Fallback(_) | Self::Note(_))
    }

    /// Whether it is an instruction or two of the processor's.
    pub fn is_plain(self) -> bool {
        use Op::*;
        match self {
            Self::Float(op) => matches!(op, Add | Sub | Mul | Div | Min | Max | Neg | Abs | Sqrt | Floor | Ceil),
            _ => matches!(self, Self::MulAdd | Self::Wrap | Self::FloatTest(_)),
        }
    }

    /// Roughly, in additions.
    pub fn cost(self) -> usize {
        match self {
            _ if self.is_plain() => 1,
            Self::Float(_) | Self::Int(Op::Rem | Op::FloorDiv | Op::Fmod) | Self::Sample(_) => 12,
            Self::Noise(coordinates) => 50 * coordinates,
            Self::LookUp(_) => 4,
            _ => usize::from(!self.gives_mask() && self != Self::Variable),
        }
    }
}
