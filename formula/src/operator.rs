//! The operator table: how each language spells each operation, and how tightly it binds.

use std::fmt;

use Op::*;
use Syntax::{Call, Infix, Prefix};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Js,
    Lua,
    /// Written, but never read.
    Rust,
}

/// An operation, whose exact meaning depends on the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Op {
    Neg, Plus, Not, BitNot,
    Add, Sub, Mul, Div, Rem, FloorDiv, Pow,
    BitAnd, BitOr, BitXor, Shl, Shr, Ushr,
    Lt, Le, Gt, Ge, Eq, Ne, StrictEq, StrictNe,
    And, Or, Coalesce,
    /// The second operand, unless the first raised an error.
    Then,
    Abs, Floor, Ceil, Round, Trunc, Sign, Fround, Clz32, Sqrt, Cbrt, Exp, Expm1, Log, Log2, Log10, Log1p, Deg, Rad,
    Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh,
    Min, Max, Atan2, Hypot, Imul, Fmod, LogBase, PowCall, Ult,
    ToInt, ToFloat, Wrap32, RemEuclid, WrappingAdd, WrappingSub, WrappingMul, UnboundedShl,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Prefix(&'static str),
    /// With its precedence.
    Infix(&'static str, u8),
    /// A function of the maths library, with its number of arguments. In Rust, a template.
    Call(&'static str, usize),
}

pub(crate) const TERNARY: u8 = 1;
pub const UNARY: u8 = 14;
pub const ATOM: u8 = 16;

#[rustfmt::skip]
const JS: &[(Op, Syntax)] = &[
    (Neg, Prefix("-")), (Plus, Prefix("+")), (Not, Prefix("!")), (BitNot, Prefix("~")),
    (Pow, Infix("**", 13)),
    (Mul, Infix("*", 12)), (Div, Infix("/", 12)), (Rem, Infix("%", 12)),
    (Add, Infix("+", 11)), (Sub, Infix("-", 11)),
    (Shl, Infix("<<", 10)), (Shr, Infix(">>", 10)), (Ushr, Infix(">>>", 10)),
    (Lt, Infix("<", 9)), (Le, Infix("<=", 9)), (Gt, Infix(">", 9)), (Ge, Infix(">=", 9)),
    (Eq, Infix("==", 8)), (Ne, Infix("!=", 8)), (StrictEq, Infix("===", 8)), (StrictNe, Infix("!==", 8)),
    (BitAnd, Infix("&", 7)), (BitXor, Infix("^", 6)), (BitOr, Infix("|", 5)),
    (And, Infix("&&", 4)), (Or, Infix("||", 3)), (Coalesce, Infix("??", 2)),
    (Abs, Call("abs", 1)), (Floor, Call("floor", 1)), (Ceil, Call("ceil", 1)), (Round, Call("round", 1)),
    (Trunc, Call("trunc", 1)), (Sign, Call("sign", 1)), (Fround, Call("fround", 1)), (Clz32, Call("clz32", 1)),
    (Sqrt, Call("sqrt", 1)), (Cbrt, Call("cbrt", 1)), (Exp, Call("exp", 1)), (Expm1, Call("expm1", 1)),
    (Log, Call("log", 1)), (Log2, Call("log2", 1)), (Log10, Call("log10", 1)), (Log1p, Call("log1p", 1)),
    (Sin, Call("sin", 1)), (Cos, Call("cos", 1)), (Tan, Call("tan", 1)),
    (Asin, Call("asin", 1)), (Acos, Call("acos", 1)), (Atan, Call("atan", 1)),
    (Sinh, Call("sinh", 1)), (Cosh, Call("cosh", 1)), (Tanh, Call("tanh", 1)),
    (Asinh, Call("asinh", 1)), (Acosh, Call("acosh", 1)), (Atanh, Call("atanh", 1)),
    (Min, Call("min", 2)), (Max, Call("max", 2)), (Atan2, Call("atan2", 2)), (Hypot, Call("hypot", 2)),
    (Imul, Call("imul", 2)), (Pow, Call("pow", 2)),
];

#[rustfmt::skip]
const LUA: &[(Op, Syntax)] = &[
    (Pow, Infix("^", 15)),
    (Neg, Prefix("-")), (Not, Prefix("not")), (BitNot, Prefix("~")),
    (Mul, Infix("*", 12)), (Div, Infix("/", 12)), (FloorDiv, Infix("//", 12)), (Rem, Infix("%", 12)),
    (Add, Infix("+", 11)), (Sub, Infix("-", 11)),
    (Shl, Infix("<<", 10)), (Shr, Infix(">>", 10)),
    (BitAnd, Infix("&", 8)), (BitXor, Infix("~", 7)), (BitOr, Infix("|", 6)),
    (Lt, Infix("<", 5)), (Le, Infix("<=", 5)), (Gt, Infix(">", 5)), (Ge, Infix(">=", 5)),
    (Eq, Infix("==", 5)), (Ne, Infix("~=", 5)),
    (And, Infix("and", 4)), (Or, Infix("or", 3)),
    (Abs, Call("abs", 1)), (Floor, Call("floor", 1)), (Ceil, Call("ceil", 1)), (ToInt, Call("tointeger", 1)),
    (Sqrt, Call("sqrt", 1)), (Exp, Call("exp", 1)), (Log, Call("log", 1)), (LogBase, Call("log", 2)),
    (Log10, Call("log10", 1)), (Deg, Call("deg", 1)), (Rad, Call("rad", 1)),
    (Sin, Call("sin", 1)), (Cos, Call("cos", 1)), (Tan, Call("tan", 1)),
    (Asin, Call("asin", 1)), (Acos, Call("acos", 1)), (Atan, Call("atan", 1)),
    (Atan2, Call("atan", 2)), (Atan2, Call("atan2", 2)),
    (Sinh, Call("sinh", 1)), (Cosh, Call("cosh", 1)), (Tanh, Call("tanh", 1)),
    (Min, Call("min", 2)), (Max, Call("max", 2)), (Fmod, Call("fmod", 2)), (PowCall, Call("pow", 2)),
    (Ult, Call("ult", 2)),
];

/// In a template, each `{}` is an operand.
#[rustfmt::skip]
const RUST: &[(Op, Syntax)] = &[
    (Neg, Prefix("-")), (Not, Prefix("!")), (BitNot, Prefix("!")),
    (Mul, Infix("*", 12)), (Div, Infix("/", 12)), (Rem, Infix("%", 12)),
    (Add, Infix("+", 11)), (Sub, Infix("-", 11)),
    (Shl, Infix("<<", 10)), (Shr, Infix(">>", 10)),
    (BitAnd, Infix("&", 8)), (BitXor, Infix("^", 7)), (BitOr, Infix("|", 6)),
    (Lt, Infix("<", 5)), (Le, Infix("<=", 5)), (Gt, Infix(">", 5)), (Ge, Infix(">=", 5)),
    (Eq, Infix("==", 5)), (Ne, Infix("!=", 5)),
    (And, Infix("&&", 4)), (Or, Infix("||", 3)),
    (Abs, Call("{}.abs()", 1)), (Floor, Call("{}.floor()", 1)), (Ceil, Call("{}.ceil()", 1)),
    (Trunc, Call("{}.trunc()", 1)), (Sqrt, Call("{}.sqrt()", 1)), (Cbrt, Call("{}.cbrt()", 1)),
    (Exp, Call("{}.exp()", 1)), (Expm1, Call("{}.exp_m1()", 1)), (Log, Call("{}.ln()", 1)),
    (Log2, Call("{}.log2()", 1)), (Log10, Call("{}.log10()", 1)), (Log1p, Call("{}.ln_1p()", 1)),
    (Sin, Call("{}.sin()", 1)), (Cos, Call("{}.cos()", 1)), (Tan, Call("{}.tan()", 1)),
    (Asin, Call("{}.asin()", 1)), (Acos, Call("{}.acos()", 1)), (Atan, Call("{}.atan()", 1)),
    (Sinh, Call("{}.sinh()", 1)), (Cosh, Call("{}.cosh()", 1)), (Tanh, Call("{}.tanh()", 1)),
    (Min, Call("{}.min({})", 2)), (Max, Call("{}.max({})", 2)), (Atan2, Call("{}.atan2({})", 2)),
    (Hypot, Call("{}.hypot({})", 2)), (PowCall, Call("{}.powf({})", 2)),
    (RemEuclid, Call("{}.rem_euclid({})", 2)), (FloorDiv, Call("{}.div_euclid({})", 2)),
    (WrappingAdd, Call("{}.wrapping_add({})", 2)), (WrappingSub, Call("{}.wrapping_sub({})", 2)),
    (WrappingMul, Call("{}.wrapping_mul({})", 2)),
    (UnboundedShl, Call("{}.unbounded_shl(({}) as u32)", 2)),
    (Ushr, Call("(({} as u64).unbounded_shr(({}) as u32) as i64)", 2)),
    (ToInt, Call("({} as i64)", 1)), (ToFloat, Call("({} as f64)", 1)), (Wrap32, Call("({} as i32 as i64)", 1)),
    (Fround, Call("({} as f32 as f64)", 1)), (Clz32, Call("(({} as u32).leading_zeros() as i64)", 1)),
];

impl Language {
    pub fn operators(self) -> &'static [(Op, Syntax)] {
        match self {
            Self::Js => JS,
            Self::Lua => LUA,
            Self::Rust => RUST,
        }
    }

    pub fn syntax(self, op: Op) -> Option<Syntax> {
        self.operators().iter().find(|row| row.0 == op).map(|row| row.1)
    }

    /// The least precedence that an infix operator's left and right operands may have without brackets.
    pub fn operand_precedences(self, op: Op, precedence: u8) -> [u8; 2] {
        match (self, op) {
            (Self::Js, Pow) => [UNARY + 1, precedence],
            (Self::Lua, Pow) => [ATOM, UNARY],
            (_, Coalesce) => [5, 5],
            (Self::Rust, _) if op.is_comparison() => [precedence + 1; 2],
            _ => [precedence, precedence + 1],
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Js => "JS",
            Self::Lua => "Lua",
            Self::Rust => "Rust",
        })
    }
}

impl Op {
    #[inline]
    pub fn is_comparison(self) -> bool {
        matches!(self, Lt | Le | Gt | Ge | Eq | Ne | StrictEq | StrictNe | Ult)
    }

    #[inline]
    pub fn is_bitwise(self) -> bool {
        matches!(self, BitNot | BitAnd | BitOr | BitXor | Shl | Shr | Ushr)
    }

    /// Whether it gives one of its operands, and needs the second only for some values of the first.
    pub fn is_lazy(self) -> bool {
        matches!(self, And | Or | Coalesce)
    }

    /// The operator that gives the same with its operands swapped.
    pub fn mirrored(self) -> Option<Self> {
        match self {
            Add | Mul | BitAnd | BitOr | BitXor | Eq | Ne | StrictEq | StrictNe => Some(self),
            Lt => Some(Gt),
            Gt => Some(Lt),
            Le => Some(Ge),
            Ge => Some(Le),
            _ => None,
        }
    }
}
