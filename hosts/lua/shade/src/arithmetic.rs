//! Lua's arithmetic on numbers that vary. An integer is held as a float for as long as the facts show it to be small.

use std::f64::consts::PI;

use adit_formula::internal::Language::Lua;
use adit_formula::internal::Op::{self, *};
use adit_formula::internal::{Facts, Kinds, Node, Value, apply};

use crate::code::Code;
use crate::maths::SMALL;
use crate::script::Known;
use crate::steps::Id;
use crate::tracer::{Outcome, Stop, Tracer};
use crate::values::{Condition, NIL, Number, Traced};

/// A floor beyond this is left to Lua, so that sums of floors stay small.
const LARGEST_FLOOR: f64 = (1u64 << 40) as f64;
const HIGHEST_MULTIPLIED_POWER: f64 = 256.0;
/// A sum of integers below this does not wrap, and floats miss its bounds by less than `ROUNDING`.
const NO_WRAP: f64 = (1u64 << 62) as f64;
const ROUNDING: f64 = 4096.0;

fn inferred(op: Op, a: Number, b: Number) -> Facts {
    let facts = Facts::infer(&Node::Apply(Lua, op, [0, 1]), &[], &[a.facts, b.facts]);
    if op == Add
        && facts.kinds.is(Kinds::INT)
        && !facts.is_exact()
        && a.facts.magnitude() + b.facts.magnitude() < NO_WRAP
    {
        // Made colours are such sums, and `mix` must know one when it sees it.
        let low = a.facts.low + b.facts.low - ROUNDING;
        return Facts { low, high: a.facts.high + b.facts.high + ROUNDING, ..facts };
    }
    let is_square = op == Mul && a.id == b.id && facts.magnitude() < SMALL;
    Facts {
        kinds: facts.kinds.without(Kinds::ERROR),
        low: if is_square { facts.low.max(0.0) } else { facts.low },
        ..facts
    }
}

impl Tracer<'_> {
    pub fn traced(&mut self, number: Number) -> Traced {
        number.value.map(Traced::of).unwrap_or_else(|| {
            self.numbers.push(number);
            Traced::Number(self.numbers.len() - 1)
        })
    }

    pub fn number(&mut self, traced: Traced) -> Outcome<Number> {
        match traced {
            Traced::Number(index) => Ok(self.numbers[index]),
            Traced::Known(Known::Value(value)) if traced.is_number() => Ok(self.constant(value)),
            Traced::Known(Known::Object(object)) if self.script.is_plain(object) => {
                Err(Stop::Lost("does arithmetic on a string".into()))
            }
            Traced::Known(Known::Object(_)) | Traced::Picked(..) => {
                Err(Stop::Unsupported("does arithmetic on a table".into()))
            }
            Traced::Table(index) if self.tables[index].metatable != NIL => {
                Err(Stop::Unsupported("uses a table as a number".into()))
            }
            _ => Err(Stop::Fails),
        }
    }

    pub fn on_numbers(&mut self, op: Op, a: Traced, b: Traced) -> Outcome<Traced> {
        let a = self.number(a)?;
        let b = self.number(b)?;
        self.arithmetic(op, a, b).map(|number| self.traced(number))
    }

    pub fn constant(&mut self, value: Value) -> Number {
        let facts = Facts::of(value);
        let big = match value {
            Value::Int(whole) if facts.magnitude() >= SMALL => Some(whole),
            _ => None,
        };
        let id = self.steps.constant(big.map_or(value.number().to_bits(), |big| big as u64));
        Number { value: Some(value), ..Number::new(id, facts, big.is_some()) }
    }

    pub fn floats(&mut self, number: Number) -> Id {
        match number.value {
            _ if !number.is_bits => number.id,
            Some(value) => self.steps.float(value.number()),
            None => self.steps.derived(if number.is_small() { Code::SmallToFloat } else { Code::ToFloat }, number.id),
        }
    }

    /// It must be whole, and either small or in bits.
    pub fn bits(&mut self, number: Number) -> Id {
        match number.value.and_then(Value::integer) {
            Some(whole) => self.steps.constant(whole as u64),
            None if number.is_bits => number.id,
            None => self.steps.derived(Code::ToInt, number.id),
        }
    }

    fn float_step(&mut self, op: Op, a: Id, b: Id) -> Id {
        self.steps.add(Code::Float(op), &[a, b])
    }

    fn with_constant(&mut self, op: Op, a: Id, b: f64) -> Id {
        let b = self.steps.float(b);
        self.float_step(op, a, b)
    }

    /// Leaves to Lua the pixels for which a comparison of floats does not hold.
    fn require(&mut self, op: Op, a: Id, b: Id, why: &str) {
        let holds = self.steps.add(Code::FloatTest(op), &[a, b]);
        let [_, fails] = self.steps.fork(self.steps.guard, holds);
        self.fall_back(fails, why);
    }

    fn not_zero(&mut self, number: Number) {
        if number.facts.may_be_zero() {
            let id = self.floats(number);
            let zero = self.steps.float(0.0);
            self.require(Ne, id, zero, "divides by zero");
        }
    }

    pub fn below(&mut self, number: Number, most: f64) -> Number {
        let Number { id, facts, .. } = number;
        if facts.may_be_nan || facts.magnitude() >= most {
            let magnitude = self.float_step(Abs, id, id);
            let most = self.steps.float(most);
            self.require(Lt, magnitude, most, "needs an integer where there is NaN or a huge number");
        }
        let [low, high] = [facts.low, facts.high].map(|end| end.clamp(1.0 - most, most - 1.0));
        let [low, high] = if facts.magnitude() < most { [facts.low, facts.high] } else { [low - 1.0, high + 1.0] };
        Number { facts: Facts { low, high, may_be_nan: false, ..facts }, as_int: number.as_int.min(most), ..number }
    }

    /// As a bit operator takes it.
    pub fn integer(&mut self, number: Number) -> Outcome<Number> {
        if let Some(value) = number.value {
            return value.integer().map(|whole| self.constant(Value::Int(whole))).ok_or(Stop::Fails);
        } else if number.is_int() {
            return Ok(number);
        }
        let Number { id, facts, .. } = self.below(number, SMALL / 2.0);
        if facts.may_have_fraction {
            let floor = self.float_step(Floor, id, id);
            self.require(Eq, floor, id, "raises an error");
        }
        Ok(Number::new(id, Facts::whole(Kinds::INT, facts.low.floor(), facts.high.ceil()), false))
    }

    /// The operator is `Lt`, `Le` or `Eq`.
    pub fn compare(&mut self, op: Op, a: Number, b: Number) -> Condition {
        let left = a.facts;
        let right = b.facts;
        let are_small = a.is_small() && b.is_small();
        let is_ordered = !left.may_be_nan && !right.may_be_nan;
        let is_below = left.high < right.low || op == Le && are_small && left.high == right.low;
        if let (Some(a), Some(b)) = (a.value, b.value) {
            Condition::Always(apply(Lua, op, a, b).is_on())
        } else if a.id == b.id && is_ordered {
            Condition::Always(op != Lt)
        } else if left.low > right.high || op == Lt && are_small && left.low == right.high {
            Condition::Always(false)
        } else if is_below && is_ordered {
            Condition::Always(op != Eq)
        } else if a.is_int() && b.is_int() && (!are_small || a.is_bits && b.value.is_some()) {
            let operands = [self.bits(a), self.bits(b)];
            Condition::Within(self.steps.add(Code::IntTest(op), &operands))
        } else {
            let operands = [self.floats(a), self.floats(b)];
            Condition::Within(self.steps.add(Code::FloatTest(op), &operands))
        }
    }

    /// An operator with one operand takes it twice.
    pub fn arithmetic(&mut self, op: Op, a: Number, b: Number) -> Outcome<Number> {
        if let (Some(a), Some(b)) = (a.value, b.value) {
            return match apply(Lua, op, a, b) {
                Value::Error => Err(Stop::Fails),
                result => Ok(self.constant(result)),
            };
        }
        let (a, b) = match op {
            Floor | Ceil if a.is_int() => return Ok(a),
            Floor | Ceil => [self.below(a, LARGEST_FLOOR); 2].into(),
            _ if op.is_bitwise() => (self.integer(a)?, self.integer(b)?),
            _ => (a, b),
        };
        let facts = inferred(op, a, b);
        if matches!(op, Rem | Fmod | FloorDiv) && facts.kinds.has(Kinds::INT) || op == Div && b.has_doubtful_zero {
            self.not_zero(b);
        } else if matches!(op, Atan2 | Pow | PowCall) && a.has_doubtful_zero && b.facts.low <= 0.0 {
            self.not_zero(a);
        }
        let is_small = a.is_small() && b.is_small() && facts.magnitude() < SMALL;
        let stays_in_bits = matches!(op, Add | Sub | Mul) && [a, b].iter().all(|it| it.is_bits || it.value.is_some());
        if facts.kinds.is(Kinds::INT) && (op.is_bitwise() || !is_small || stays_in_bits) {
            let (op, right) = match b.power_of_two() {
                Some(divisor) if op == Rem => (BitAnd, self.steps.constant(divisor as u64 - 1)),
                _ => (op, self.bits(b)),
            };
            let left = self.bits(a);
            return Ok(Number::new(self.steps.add(Code::Int(op), &[left, right]), facts, true));
        }
        for huge in [a, b].into_iter().filter(|it| facts.kinds.has(Kinds::INT) && it.is_bits && !it.is_small()) {
            let id = self.floats(huge);
            self.below(Number::new(id, huge.facts, false), SMALL);
        }
        let mut result = Number::new(self.in_floats(op, a, b), facts, false);
        let is_signed = a.facts.low < 0.0 || b.facts.low < 0.0;
        let may_sign_zero = facts.may_be_zero()
            && match op {
                Neg => true,
                Mul | FloorDiv | Fmod | Rem | Ceil => is_signed && (op != Mul || a.id != b.id),
                _ => false,
            };
        if result.is_int() {
            let was_signed = matches!(op, Floor | Ceil) && (a.facts.may_be_minus_zero || a.has_doubtful_zero);
            if may_sign_zero && op != Rem || was_signed {
                result.id = self.with_constant(Add, result.id, 0.0);
            }
        } else {
            result.has_doubtful_zero = facts.may_be_zero() && op != Abs && (a.has_doubtful_zero || b.has_doubtful_zero)
                || may_sign_zero && (facts.kinds.has(Kinds::INT) || op == Rem);
            result.as_int = result.as_int.min(match op {
                Add | Sub => a.as_int + b.as_int,
                Mul => a.as_int * b.as_int,
                _ => a.as_int.max(b.as_int),
            });
            if result.as_int >= SMALL {
                result = self.below(result, SMALL / 2.0);
            }
        }
        self.steps.all[result.id].magnitude = facts.magnitude();
        Ok(result)
    }

    fn in_floats(&mut self, op: Op, left: Number, right: Number) -> Id {
        let a = self.floats(left);
        let b = self.floats(right);
        let known = right.value.map(Value::number);
        match (op, known) {
            (Div, _) if let Some(divisor) = right.power_of_two() => self.with_constant(Mul, a, 1.0 / divisor),
            (Mul, Some(1.0)) => a,
            (Sub, Some(known)) => self.with_constant(Add, a, -known),
            (Deg, _) => self.with_constant(Mul, a, 180.0 / PI),
            (Rad, _) => self.with_constant(Mul, a, PI / 180.0),
            (Atan, _) => self.with_constant(Atan2, a, 1.0),
            (FloorDiv, _) => {
                let quotient = self.in_floats(Div, left, right);
                self.float_step(Floor, quotient, quotient)
            }
            (Rem, _) if let Some(divisor) = right.power_of_two() => {
                let inverse = self.steps.float(1.0 / divisor);
                self.steps.add(Code::Wrap, &[a, b, inverse])
            }
            (Rem, _) if left.is_int() && right.is_int() => {
                let times = self.in_floats(FloorDiv, left, right);
                let against = self.float_step(Neg, b, b);
                let against = known.map_or(against, |divisor| self.steps.float(-divisor));
                self.steps.add(Code::MulAdd, &[times, against, a])
            }
            (Tan, _) => {
                let [sine, cosine] = [Sin, Cos].map(|op| self.float_step(op, a, a));
                self.float_step(Div, sine, cosine)
            }
            (Asin | Acos, _) => {
                let one = self.steps.float(1.0);
                let [less, more] = [Sub, Add].map(|op| self.float_step(op, one, a));
                let square = self.float_step(Mul, less, more);
                let other = self.float_step(Sqrt, square, square);
                if op == Asin { self.float_step(Atan2, a, other) } else { self.float_step(Atan2, other, a) }
            }
            (Pow | PowCall, Some(0.5)) => self.float_step(Sqrt, a, a),
            (Pow | PowCall, Some(power))
                if power.fract() == 0.0 && (1.0..=HIGHEST_MULTIPLIED_POWER).contains(&power) =>
            {
                (0..(power as u32).ilog2()).rev().fold(a, |so_far, bit| {
                    let square = self.float_step(Mul, so_far, so_far);
                    if power as u32 >> bit & 1 == 1 { self.float_step(Mul, square, a) } else { square }
                })
            }
            (PowCall, _) => self.float_step(Pow, a, b),
            _ => self.float_step(op, a, b),
        }
    }

    /// One number out of several, each under its mask.
    pub fn variable(&mut self, guard: Id, parts: &[(Id, Number)]) -> Outcome<Number> {
        let facts = parts.iter().fold(Facts::NEVER, |facts, (_, number)| facts.or(number.facts));
        let as_int = parts.iter().fold(0.0, |most, (_, number)| number.as_int.max(most));
        let is_bits = facts.kinds.is(Kinds::INT) && (as_int >= SMALL || parts.iter().any(|(_, it)| it.is_bits));
        if !is_bits && parts.iter().any(|(_, number)| number.is_int() && !number.is_small()) {
            return Err(Stop::Unsupported("chooses between a float and a colour or a huge integer".into()));
        }
        let column =
            |&(mask, number): &(Id, Number)| (mask, if is_bits { self.bits(number) } else { self.floats(number) });
        let columns: Vec<_> = parts.iter().map(column).collect();
        let id = self.steps.variable(guard, &columns);
        self.steps.all[id].magnitude = facts.magnitude();
        let has_doubtful_zero = parts.iter().any(|(_, number)| number.has_doubtful_zero);
        Ok(Number { as_int, has_doubtful_zero, ..Number::new(id, facts, is_bits) })
    }
}
