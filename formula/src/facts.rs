//! What is sure of a node's value, given what is sure of its operands'.

use std::ops::BitOr;

use crate::graph::Node;
use crate::meaning::apply;
use crate::operator::{Language, Op};
use crate::table::Table;
use crate::value::{EXACT, Value};

const INT32: f64 = (1u64 << 31) as f64;
const INT64: f64 = (1u64 << 63) as f64;
const INFINITY: f64 = f64::INFINITY;

/// A set of types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kinds(u8);

impl Kinds {
    pub const NIL: Self = Self(1);
    pub const BOOL: Self = Self(2);
    pub const INT: Self = Self(4);
    pub const FLOAT: Self = Self(8);
    pub const CHAR: Self = Self(16);
    pub const ERROR: Self = Self(32);
    pub const NUMBER: Self = Self(4 | 8);

    /// Whether it has any of these.
    #[inline]
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether it has only these.
    #[inline]
    pub fn is(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn when(self, condition: bool) -> Self {
        Self(self.0 * u8::from(condition))
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The bounds and flags are of the numeric value, wherever there is no error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facts {
    pub kinds: Kinds,
    pub low: f64,
    pub high: f64,
    pub may_have_fraction: bool,
    pub may_be_nan: bool,
    pub may_be_minus_zero: bool,
}

impl Facts {
    pub const NEVER: Self = Self::whole(Kinds(0), INFINITY, -INFINITY);

    #[inline]
    pub const fn whole(kinds: Kinds, low: f64, high: f64) -> Self {
        Self { kinds, low, high, may_have_fraction: false, may_be_nan: false, may_be_minus_zero: false }
    }

    pub fn of(value: Value) -> Self {
        let kinds = match value {
            Value::Nil => Kinds::NIL,
            Value::Bool(_) => Kinds::BOOL,
            Value::Int(_) => Kinds::INT,
            Value::Float(_) => Kinds::FLOAT,
            Value::Char(_) => Kinds::CHAR,
            Value::Error => return Self { kinds: Kinds::ERROR, ..Self::NEVER },
        };
        match value.number() {
            number if number.is_nan() => Self { kinds, may_be_nan: true, ..Self::NEVER },
            number => Self {
                may_have_fraction: number.floor() != number,
                may_be_minus_zero: number == 0.0 && number.is_sign_negative(),
                ..Self::whole(kinds, number, number)
            },
        }
    }

    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self {
            kinds: self.kinds | other.kinds,
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            may_have_fraction: self.may_have_fraction || other.may_have_fraction,
            may_be_nan: self.may_be_nan || other.may_be_nan,
            may_be_minus_zero: self.may_be_minus_zero || other.may_be_minus_zero,
        }
    }

    #[inline]
    pub fn magnitude(self) -> f64 {
        (-self.low).max(self.high).max(0.0)
    }

    pub fn is_finite(self) -> bool {
        !self.may_be_nan && self.magnitude() < INFINITY
    }

    #[inline]
    pub fn may_be_zero(self) -> bool {
        self.low <= 0.0 && self.high >= 0.0
    }

    /// Whether it is a whole number from `low`, and below `end`.
    pub fn is_whole_in(self, low: f64, end: f64) -> bool {
        !self.may_have_fraction && !self.may_be_nan && self.low >= low && self.high < end
    }

    /// Whether it is a whole number that a float and an integer both hold.
    pub fn is_exact(self) -> bool {
        self.is_whole_in(1.0 - EXACT, EXACT)
    }

    /// `facts` holds those of the node's operands, and `inputs` those of the inputs.
    pub fn infer(node: &Node, inputs: &[Facts], facts: &[Facts]) -> Self {
        let may_fail = Kinds::ERROR.when(node.operands().iter().any(|&id| facts[id].kinds.has(Kinds::ERROR)));
        let own = match *node {
            Node::Constant(value) => Self::of(value),
            Node::Input(index) => inputs[index],
            Node::Select(_, [_, yes, no]) => facts[yes].or(facts[no]),
            Node::Lookup(language, ref table, index) => looked_up(language, table, facts[index]),
            Node::Apply(language, op, [a, b]) => applied(language, op, facts[a], facts[b]),
        };
        Self { kinds: own.kinds | may_fail, ..own }
    }
}

fn looked_up(language: Language, table: &Table, index: Facts) -> Facts {
    let first = if language == Language::Lua { 1.0 } else { 0.0 };
    let entries = table.values().map(Facts::of).fold(Facts::NEVER, Facts::or);
    match table {
        _ if index.kinds.is(Kinds::NUMBER) && index.is_whole_in(first, first + table.values().count() as f64) => {
            entries
        }
        Table::Codes(_) => {
            [Value::Nil, Value::Float(f64::NAN), Value::Error].map(Facts::of).into_iter().fold(entries, Facts::or)
        }
        _ => entries.or(Facts::of(Value::Nil)),
    }
}

fn applied(language: Language, op: Op, a: Facts, b: Facts) -> Facts {
    let is_lua = language == Language::Lua;
    let mut result = match op {
        Op::Then => return b,
        Op::And if is_lua && a.kinds.is(Kinds::BOOL) => return Facts::of(Value::Bool(false)).or(b),
        Op::And | Op::Or | Op::Coalesce => return a.or(b),
        Op::Not | Op::Eq | Op::Ne => return Facts::whole(Kinds::BOOL, 0.0, 1.0),
        Op::ToInt => return Facts::whole(Kinds::INT, -INT64, INT64).or(Facts::of(Value::Nil)),
        _ if op.is_comparison() => Facts::whole(Kinds::BOOL, 0.0, 1.0),
        _ if op.is_bitwise() => bits(language, op, a, b),
        _ => arithmetic(language, op, a, b),
    };
    if is_lua {
        let may_be_ints = a.kinds.has(Kinds::INT) && b.kinds.has(Kinds::INT);
        let needs_ints = op.is_bitwise() || op == Op::Ult;
        let may_fail = !(a.kinds | b.kinds).is(Kinds::NUMBER)
            || needs_ints && [a, b].iter().any(|operand| !operand.kinds.is(Kinds::INT) && !operand.is_exact())
            || matches!(op, Op::Rem | Op::Fmod | Op::FloorDiv) && may_be_ints && b.may_be_zero();
        result.kinds = result.kinds | Kinds::ERROR.when(may_fail);
    }
    result
}

fn bits(language: Language, op: Op, a: Facts, b: Facts) -> Facts {
    let (kinds, end, widest) =
        if language == Language::Js { (Kinds::FLOAT, INT32, 31.0) } else { (Kinds::INT, EXACT, 63.0) };
    // JS drops a fraction, and takes NaN as 0.
    let natural = |operand: Facts| (operand.low >= 0.0 && operand.high < end).then_some(operand.high.max(0.0).floor());
    let high = match (op, natural(a), natural(b)) {
        (Op::BitAnd, x, y) => [x, y].into_iter().flatten().reduce(f64::min),
        (Op::BitOr | Op::BitXor, Some(x), Some(y)) => Some(((x.max(y) as u64 + 1).next_power_of_two() - 1) as f64),
        (Op::Shr | Op::Ushr, Some(x), Some(_)) => Some(x),
        (Op::Shl, Some(x), Some(y)) if y <= widest => Some(x * y.exp2()).filter(|&high| high < end),
        (Op::BitNot, Some(x), _) => return Facts::whole(kinds, -x - 1.0, -1.0),
        _ => None,
    };
    match (high, language, op) {
        (Some(high), ..) => Facts::whole(kinds, 0.0, high),
        (_, _, Op::Ushr) => Facts::whole(kinds, 0.0, 2.0 * INT32 - 1.0),
        (_, Language::Js, _) => Facts::whole(kinds, -INT32, INT32 - 1.0),
        (.., Op::BitAnd | Op::BitOr | Op::BitXor | Op::BitNot) if a.or(b).magnitude() < EXACT / 2.0 => {
            let reach = (a.or(b).magnitude() as u64 + 1).next_power_of_two() as f64;
            Facts::whole(kinds, -reach, reach - 1.0)
        }
        _ => Facts::whole(kinds, -INT64, INT64),
    }
}

fn arithmetic(language: Language, op: Op, a: Facts, b: Facts) -> Facts {
    use Op::*;
    let both = a.or(b);
    let keeps_ints = matches!(op, Neg | Abs | Add | Sub | Mul | Rem | Fmod | FloorDiv | Min | Max);
    let kinds = match op {
        _ if language == Language::Js => Kinds::FLOAT,
        Floor | Ceil => Kinds::INT | Kinds::FLOAT.when(!(a.is_finite() && a.magnitude() < INT64)),
        Min | Max => Kinds::INT.when(both.kinds.has(Kinds::INT)) | Kinds::FLOAT.when(both.kinds.has(Kinds::FLOAT)),
        _ if keeps_ints => {
            Kinds::INT.when(a.kinds.has(Kinds::INT) && b.kinds.has(Kinds::INT))
                | Kinds::FLOAT.when(both.kinds.has(Kinds::FLOAT))
        }
        _ => Kinds::FLOAT,
    };
    let (mut low, mut high, may_be_nan) =
        bounds(language, op, a, b).map_or((-INFINITY, INFINITY, true), |[low, high]| (low, high, false));
    // A large integer may wrap, or lie beyond its bounds as floats.
    if kinds.has(Kinds::INT) && !matches!(op, Floor | Ceil | Min | Max) && both.magnitude().max(-low).max(high) >= EXACT
    {
        let is_bounded = op == Rem && b.is_exact();
        (low, high) = if is_bounded { (low, high) } else { (low.min(-INT64), high.max(INT64)) };
    }
    let is_signed = both.low < 0.0 || both.may_be_minus_zero;
    let may_be_minus_zero = match op {
        Abs | Cos | Exp => false,
        Add => a.may_be_minus_zero && b.may_be_minus_zero,
        Sub | Plus | Floor => a.may_be_minus_zero,
        Neg | LogBase => true,
        _ => is_signed,
    };
    let stays_whole = (keeps_ints || op == Plus) && !both.may_have_fraction;
    Facts {
        kinds,
        low,
        high,
        may_have_fraction: !(stays_whole
            || matches!(op, Floor | Ceil | Round | Trunc | Sign | FloorDiv | Imul | Clz32)),
        may_be_nan: may_be_nan && kinds.has(Kinds::FLOAT),
        may_be_minus_zero: may_be_minus_zero && kinds.has(Kinds::FLOAT) && low <= 0.0 && high >= 0.0,
    }
}

/// The bounds of a result that cannot be NaN.
fn bounds(language: Language, op: Op, a: Facts, b: Facts) -> Option<[f64; 2]> {
    use Op::*;
    if matches!(op, Imul | Clz32) {
        return Some(if op == Imul { [-INT32, INT32 - 1.0] } else { [0.0, 32.0] });
    }
    if !(a.is_finite() && b.is_finite() && a.low <= a.high && b.low <= b.high) {
        return None;
    }
    // Rounding keeps order, so a monotonic operator has its extremes at the corners.
    let corners = || {
        let at = |x, y| apply(language, op, Value::Float(x), Value::Float(y)).number();
        let values = [at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)];
        [values.into_iter().fold(INFINITY, f64::min), values.into_iter().fold(-INFINITY, f64::max)]
    };
    let below_divisor = b.magnitude() - f64::from(u8::from(a.is_exact() && b.is_exact()));
    Some(match op {
        Div | FloorDiv | Rem | Fmod if b.may_be_zero() => return None,
        Sqrt if a.low < 0.0 => return None,
        Plus | Neg | Add | Sub | Mul | Div | FloorDiv | Floor | Ceil | Round | Trunc | Sign | Fround | Sqrt | Min
        | Max | Deg | Rad => corners(),
        Rem if language == Language::Lua && b.low > 0.0 => [0.0, below_divisor],
        Rem if language == Language::Lua => [-below_divisor, 0.0],
        Rem | Fmod => [a.low.clamp(-below_divisor, 0.0), a.high.clamp(0.0, below_divisor)],
        Abs => [a.low.max(-a.high).max(0.0), a.magnitude()],
        Sin | Cos | Tanh => [-1.0, 1.0],
        Atan | Atan2 => [-3.2, 3.2],
        // The library may be off by one in the last place.
        Exp => [0.0, a.high.exp() * 1.01 + f64::MIN_POSITIVE],
        Hypot => [0.0, (a.magnitude() + b.magnitude()) * 1.01],
        Pow | PowCall if b.low >= 0.0 && (a.low >= 0.0 || b.low == b.high && b.low % 2.0 == 0.0) => {
            [0.0, a.magnitude().max(1.0).powf(b.high) * 1.01]
        }
        _ => return None,
    })
}
