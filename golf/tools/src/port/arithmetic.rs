//! Arithmetic and the maths library across languages.

use std::f64::consts::PI;

use adit_formula::internal::{Facts, Kinds, Language, Op, Value};

use super::porter::{Operand, Porter, Term, Type};

impl Porter<'_> {
    /// `None` if the target has no such function.
    pub fn arithmetic(&mut self, op: Op, a: Operand, b: Operand, result: Facts, must_be_float: bool) -> Option<Term> {
        let x = self.number(a.term);
        let y = self.number(b.term);
        let is_wide = self.from == Language::Lua
            && (a.facts.kinds | b.facts.kinds).without(Kinds::ERROR).is(Kinds::INT)
            && self.to == Language::Rust;
        let is_exact = [a.facts, b.facts, result].iter().all(|facts| facts.is_exact()) && !must_be_float;
        let divides_by_zero = matches!(op, Op::Rem | Op::Fmod | Op::FloorDiv) && b.facts.may_be_zero();
        // Integers serve where they give what the source gives.
        let [x, y] = match op {
            _ if is_wide && !is_exact && result.kinds.has(Kinds::INT) => [x, y].map(|term| self.integer(term)),
            _ if is_exact && !divides_by_zero => [x, y],
            Op::Floor | Op::Ceil | Op::Trunc | Op::Round | Op::Plus | Op::Sign | Op::Min | Op::Max => [x, y],
            Op::Add | Op::Sub | Op::Mul | Op::Rem | Op::Fmod | Op::Neg | Op::Abs => self.one_float([x, y]),
            _ => [x, y],
        };
        let is_int = x.kind == Type::Int && y.kind == Type::Int;
        let is_rust = self.to == Language::Rust;
        Some(match op {
            Op::Plus => x,
            Op::Neg if is_wide && !is_exact => self.int(0).pipe(|zero| self.binary(Op::WrappingSub, zero, x)),
            Op::Add if is_wide && !is_exact => self.binary(Op::WrappingAdd, x, y),
            Op::Sub if is_wide && !is_exact => self.binary(Op::WrappingSub, x, y),
            Op::Mul if is_wide && !is_exact => self.binary(Op::WrappingMul, x, y),
            Op::Neg | Op::Abs => self.unary(op, x, x.kind),
            Op::Add | Op::Sub | Op::Mul => self.binary(op, x, y),
            Op::Div => self.on_floats(op, x, y),
            Op::Rem | Op::Fmod => self.remainder(
                op == Op::Rem && self.from == Language::Lua,
                Operand { term: x, ..a },
                Operand { term: y, ..b },
            ),
            Op::FloorDiv if is_int && is_rust && b.facts.low > 0.0 => self.binary(op, x, y),
            Op::FloorDiv => self.on_floats(Op::Div, x, y).pipe(|quotient| self.floor(quotient)),
            Op::Floor | Op::Ceil | Op::Trunc | Op::Round if !a.facts.may_have_fraction => x,
            Op::Floor | Op::Ceil | Op::Trunc | Op::Round => {
                self.rounded(op, Operand { term: x, ..a }, result.is_exact() && !must_be_float)
            }
            Op::ToInt => {
                let whole = self.floor(x);
                let nothing = self.real(f64::NAN);
                let is_whole = if a.facts.is_exact() { self.boolean(true) } else { self.binary(Op::Eq, x, whole) };
                self.choose(is_whole, x, nothing)
            }
            Op::Sign => {
                let [one, minus_one] = [1, -1].map(|whole| self.int(whole));
                let is_above = self.with(Op::Gt, x, 0);
                let is_below = self.with(Op::Lt, x, 0);
                let rest = if a.facts.low < 0.0 { self.choose(is_below, minus_one, x) } else { x };
                self.choose(is_above, one, rest)
            }
            Op::Min | Op::Max => self.extreme(op, Operand { term: x, ..a }, Operand { term: y, ..b }),
            Op::Pow | Op::PowCall => self.power(op, Operand { term: x, ..a }, Operand { term: y, ..b }),
            Op::Deg | Op::Rad => self
                .real(if op == Op::Deg { 180.0 / PI } else { PI / 180.0 })
                .pipe(|factor| self.binary(Op::Mul, x, factor)),
            Op::Log2 | Op::Log10 if self.to == Language::Lua => {
                self.int(if op == Op::Log2 { 2 } else { 10 }).pipe(|base| self.on_floats(Op::LogBase, x, base))
            }
            Op::LogBase => match self.value_of(y).map(Value::number) {
                Some(2.0) => self.on_floats(Op::Log2, x, x),
                Some(10.0) => self.on_floats(Op::Log10, x, x),
                _ => {
                    [x, y].map(|term| self.on_floats(Op::Log, term, term)).pipe(|[x, y]| self.on_floats(Op::Div, x, y))
                }
            },
            Op::Atan if self.from == Language::Lua => self.int(1).pipe(|one| self.on_floats(Op::Atan2, x, one)),
            Op::Hypot if self.to == Language::Lua => {
                let [x, y] = [x, y].map(|term| self.float(term).pipe(|term| self.binary(Op::Mul, term, term)));
                self.binary(Op::Add, x, y).pipe(|sum| self.on_floats(Op::Sqrt, sum, sum))
            }
            _ => self.to.syntax(op).map(|_| self.on_floats(op, x, y))?,
        })
    }

    /// In Lua, one float makes the operation a float's, and a constant is the cheapest to make one.
    fn one_float(&mut self, [x, y]: [Term; 2]) -> [Term; 2] {
        match () {
            _ if x.kind == Type::Float || y.kind == Type::Float => [x, y],
            _ if self.value_of(y).is_some() && x.id != y.id => [x, self.float(y)],
            _ => [self.float(x), y],
        }
    }

    /// An operator that gives a float whatever it takes.
    pub fn on_floats(&mut self, op: Op, x: Term, y: Term) -> Term {
        let [x, y] = [x, y].map(|term| if self.to == Language::Rust { self.float(term) } else { self.number(term) });
        self.node(op, x, y, Type::Float)
    }

    /// Keeps the type. In Lua, `//1` also keeps -0, infinity and NaN.
    pub fn floor(&mut self, term: Term) -> Term {
        match (term.kind, self.to) {
            (Type::Float | Type::Either, Language::Lua) => self.with(Op::FloorDiv, term, 1),
            (Type::Float, _) => self.unary(Op::Floor, term, Type::Float),
            _ => term,
        }
    }

    fn ceil(&mut self, term: Term) -> Term {
        if self.to != Language::Lua {
            return self.unary(Op::Ceil, term, Type::Float);
        }
        let below = self.unary(Op::Neg, term, Type::Float).pipe(|opposite| self.floor(opposite));
        self.unary(Op::Neg, below, Type::Float)
    }

    fn rounded(&mut self, op: Op, Operand { term, facts }: Operand, as_int: bool) -> Term {
        let term = self.float(term);
        let whole = match op {
            Op::Floor => self.floor(term),
            Op::Ceil => self.ceil(term),
            Op::Trunc if facts.low >= 0.0 => self.floor(term),
            Op::Trunc if self.to == Language::Rust => self.unary(op, term, Type::Float),
            Op::Trunc => {
                let is_below = self.with(Op::Lt, term, 0);
                let up = self.ceil(term);
                let down = self.floor(term);
                self.choose(is_below, up, down)
            }
            // floor(x + 0.5) would round 0.49999999999999994 up.
            _ => {
                let down = self.floor(term);
                let up = self.ceil(term);
                let half = self.real(0.5);
                let is_nearer_down = self.binary(Op::Sub, term, down).pipe(|part| self.binary(Op::Lt, part, half));
                self.choose(is_nearer_down, down, up)
            }
        };
        if as_int { self.integer(whole) } else { whole }
    }

    /// Without its fraction, and with NaN as 0.
    pub fn truncated(&mut self, operand: Operand) -> Operand {
        let mut term = self.number(operand.term);
        let facts = operand.facts;
        if facts.may_have_fraction {
            term = self.rounded(Op::Trunc, Operand { term, facts }, false);
        }
        if facts.may_be_nan {
            let is_number = self.binary(Op::Eq, term, term);
            let zero = self.int(0);
            term = self.choose(is_number, term, zero);
        }
        let zero = if facts.may_be_nan { Facts::of(Value::Int(0)) } else { Facts::NEVER };
        Operand { term, facts: Facts::whole(Kinds::FLOAT, facts.low.trunc(), facts.high.trunc()).or(zero) }
    }

    /// Lua's `%` takes the divisor's sign, and the others' the dividend's.
    fn remainder(&mut self, floors: bool, a: Operand, b: Operand) -> Term {
        let x = a.term;
        let y = b.term;
        if a.facts.low >= 0.0 && b.facts.low >= 0.0 || floors == (self.to == Language::Lua) {
            return self.binary(Op::Rem, x, y);
        }
        match (floors, self.to) {
            (false, _) => self.binary(Op::Fmod, x, y),
            (_, Language::Rust) if b.facts.low > 0.0 => self.binary(Op::RemEuclid, x, y),
            _ => {
                let rest = self.binary(Op::Rem, x, y);
                let moved = self.binary(Op::Add, rest, y);
                if b.facts.low > 0.0 && a.facts.is_exact() && b.facts.is_whole_in(0.0, 1e15) {
                    return self.binary(Op::Rem, moved, y);
                }
                let mut signs_differ = self.boolean(false);
                for (may_be, rest_side, divisor_side) in
                    [(b.facts.high > 0.0, Op::Lt, Op::Gt), (b.facts.low < 0.0, Op::Gt, Op::Lt)]
                {
                    let left = self.with(rest_side, rest, 0);
                    let right = self.with(divisor_side, y, 0);
                    let both = if may_be { self.logic(Op::And, left, right) } else { continue };
                    signs_differ = self.logic(Op::Or, signs_differ, both);
                }
                self.choose(signs_differ, moved, rest)
            }
        }
    }

    /// JS gives NaN if either is, Lua gives the first, and Rust the other.
    fn extreme(&mut self, op: Op, a: Operand, b: Operand) -> Term {
        let [x, y] =
            if a.term.kind == b.term.kind { [a.term, b.term] } else { [a.term, b.term].map(|term| self.float(term)) };
        let plain = self.binary(op, x, y);
        if !(a.facts.may_be_nan || b.facts.may_be_nan) {
            return plain;
        }
        if self.from == Language::Lua {
            let takes_second = self.binary(if op == Op::Min { Op::Lt } else { Op::Gt }, y, x);
            return self.choose(takes_second, y, x);
        }
        let mut result = plain;
        for (term, _) in [(x, a.facts), (y, b.facts)].into_iter().filter(|(_, facts)| facts.may_be_nan) {
            let is_number = self.binary(Op::Eq, term, term);
            result = self.choose(is_number, result, term);
        }
        result
    }

    fn power(&mut self, op: Op, a: Operand, b: Operand) -> Term {
        let x = a.term;
        let y = b.term;
        if self.from == Language::Lua && op == Op::Pow && self.value_of(y).map(Value::number) == Some(2.0) {
            return self.float(x).pipe(|x| self.binary(Op::Mul, x, x));
        }
        // Lua's ^ squares by multiplying, which can round otherwise than pow does.
        let squares =
            self.to == Language::Lua && (b.facts.low..=b.facts.high).contains(&2.0) && !a.facts.is_whole_in(-9e7, 9e7);
        let plain = self.on_floats(if self.to == Language::Rust || squares { Op::PowCall } else { Op::Pow }, x, y);
        if b.facts.is_finite() || a.facts.low > 1.0 || a.facts.magnitude() < 1.0 {
            return plain;
        }
        // To a power that is not finite, 1 is NaN in JS and 1 in C.
        let is_unit = self.unary(Op::Abs, x, x.kind).pipe(|magnitude| self.with(Op::Eq, magnitude, 1));
        let is_not_finite = self.float(y).pipe(|y| self.binary(Op::Sub, y, y)).pipe(|gap| self.with(Op::Ne, gap, 0));
        let is_special = self.logic(Op::And, is_unit, is_not_finite);
        let special = match self.from {
            Language::Js => self.real(f64::NAN),
            _ => {
                let is_one = self.with(Op::Eq, x, 1);
                let is_number = self.binary(Op::Eq, y, y);
                let gives_one = self.logic(Op::Or, is_one, is_number);
                let one = self.int(1);
                self.choose(gives_one, one, y)
            }
        };
        self.choose(is_special, special, plain)
    }
}

/// Lets a term that was just built be used in the next call on the porter.
pub(super) trait Pipe: Sized {
    fn pipe<T>(self, next: impl FnOnce(Self) -> T) -> T {
        next(self)
    }
}

impl<T> Pipe for T {}
