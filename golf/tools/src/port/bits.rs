//! Bit operators across languages: JS has 32 bits and drops fractions, and the others have 64.

use adit_formula::internal::{Facts, Kinds, Language, Op};

use super::arithmetic::Pipe;
use super::porter::{Operand, Porter, Term, Type};

const HALF: i64 = 1 << 31;
const WHOLE: i64 = 1 << 32;

fn is_int32(facts: Facts) -> bool {
    facts.is_whole_in(-HALF as f64, HALF as f64)
}

fn is_natural32(facts: Facts) -> bool {
    facts.is_whole_in(0.0, HALF as f64)
}

impl Porter<'_> {
    pub fn bits(&mut self, op: Op, a: Operand, b: Operand, result: Facts) -> Term {
        match (self.from, self.to) {
            (Language::Js, _) => self.js_bits(op, a, b),
            (_, Language::Js) => self.lua_bits_in_js(op, a, b, result),
            _ => self.lua_bits_in_rust(op, a, b),
        }
    }

    fn bit(&mut self, op: Op, x: Term, y: Term) -> Term {
        self.node(op, x, y, Type::Int)
    }

    fn bit_with(&mut self, op: Op, x: Term, whole: i64) -> Term {
        self.int(whole).pipe(|y| self.bit(op, x, y))
    }

    /// An integer with the 32 low bits that JS would see.
    fn low_bits(&mut self, mut operand: Operand) -> Operand {
        if operand.facts.magnitude() >= 9e18 {
            let term = self.float(operand.term);
            let modulus = self.real(WHOLE as f64);
            let facts = Facts {
                low: operand.facts.low.max(-WHOLE as f64).min(0.0),
                high: WHOLE as f64,
                may_be_nan: true,
                ..operand.facts
            };
            operand = Operand {
                term: self.binary(if self.to == Language::Lua { Op::Fmod } else { Op::Rem }, term, modulus),
                facts,
            };
        }
        let whole = self.truncated(operand);
        // Rust's cast drops the fraction and NaN by itself.
        Operand { term: self.integer(if self.to == Language::Rust { operand.term } else { whole.term }), ..whole }
    }

    fn wrapped(&mut self, term: Term, fits: bool) -> Term {
        match self.to {
            _ if fits => term,
            Language::Rust => self.unary(Op::Wrap32, term, Type::Int),
            _ => {
                let flipped =
                    self.bit_with(Op::BitAnd, term, WHOLE - 1).pipe(|low| self.bit_with(Op::BitXor, low, HALF));
                self.with(Op::Sub, flipped, HALF)
            }
        }
    }

    fn js_bits(&mut self, op: Op, a: Operand, b: Operand) -> Term {
        let Operand { term: x, facts: of_x } = self.low_bits(a);
        let Operand { term: y, facts: of_y } = self.low_bits(b);
        let is_count = of_y.is_whole_in(0.0, 32.0);
        let count = if is_count { y } else { self.bit_with(Op::BitAnd, y, 31) };
        let unsigned = if of_x.is_whole_in(0.0, WHOLE as f64) { x } else { self.bit_with(Op::BitAnd, x, WHOLE - 1) };
        let signed = self.wrapped(x, is_int32(of_x));
        match op {
            Op::BitOr if of_y == Facts::whole(Kinds::FLOAT, 0.0, 0.0) => signed,
            Op::Ushr => self.bit(Op::Shr, unsigned, count),
            Op::Shr if self.to == Language::Rust || is_natural32(of_x) => self.bit(op, signed, count),
            // Lua's >> fills with zeros.
            Op::Shr => self
                .int(1)
                .pipe(|one| self.bit(Op::Shl, one, count))
                .pipe(|power| self.binary(Op::FloorDiv, signed, power)),
            Op::Shl => {
                let fits = of_x.magnitude() * if is_count { of_y.high.exp2() } else { HALF as f64 } < HALF as f64;
                self.bit(op, x, count).pipe(|shifted| self.wrapped(shifted, fits))
            }
            Op::Imul => {
                let [x, y] = [signed, self.wrapped(y, is_int32(of_y))].map(|term| match term.kind {
                    Type::Float | Type::Either => self.bit_with(Op::BitOr, term, 0),
                    _ => term,
                });
                self.binary(Op::Mul, x, y)
                    .pipe(|product| self.wrapped(product, of_x.magnitude() * of_y.magnitude() < HALF as f64))
            }
            Op::Clz32 if self.to == Language::Rust => self.unary(op, x, Type::Int),
            Op::Clz32 => {
                let above = self.real(0.5).pipe(|half| self.binary(Op::Add, unsigned, half));
                let two = self.int(2);
                let last = self.int(31);
                self.on_floats(Op::LogBase, above, two)
                    .pipe(|log| self.floor(log))
                    .pipe(|top| self.binary(Op::Sub, last, top))
            }
            _ => {
                let fits = is_int32(of_x.or(of_y)) || op == Op::BitAnd && (is_natural32(of_x) || is_natural32(of_y));
                self.bit(op, x, y).pipe(|result| self.wrapped(result, fits))
            }
        }
    }

    fn lua_bits_in_js(&mut self, op: Op, a: Operand, b: Operand, result: Facts) -> Term {
        let x = self.number(a.term);
        let y = self.number(b.term);
        let is_count = b.facts.is_whole_in(0.0, 32.0);
        let is_direct = match op {
            Op::Shl => is_count && is_int32(a.facts.or(result)),
            Op::Shr => is_count && is_natural32(a.facts),
            _ => is_int32(result),
        };
        match op {
            _ if is_direct => self.bit(op, x, y),
            Op::BitNot => self.unary(Op::Neg, x, Type::Int).pipe(|opposite| self.with(Op::Sub, opposite, 1)),
            Op::Shl | Op::Shr => {
                let two = self.int(2);
                let limit = self.int(63);
                let power = self.on_floats(Op::Pow, two, y);
                let mut scaled = self.on_floats(if op == Op::Shl { Op::Mul } else { Op::Div }, x, power);
                if op == Op::Shr || b.facts.low < 0.0 {
                    scaled = self.floor(scaled);
                }
                if b.facts.magnitude() < 64.0 {
                    return scaled;
                }
                let is_inside = self.unary(Op::Abs, y, Type::Int).pipe(|distance| self.binary(Op::Le, distance, limit));
                let zero = self.int(0);
                self.choose(is_inside, scaled, zero)
            }
            _ => {
                let whole = self.int(WHOLE);
                let [high_x, high_y] =
                    [x, y].map(|term| self.on_floats(Op::Div, term, whole).pipe(|quotient| self.floor(quotient)));
                let high = self.bit(op, high_x, high_y).pipe(|high| self.binary(Op::Mul, high, whole));
                let low = self.bit(op, x, y).pipe(|low| self.bit_with(Op::Ushr, low, 0));
                self.binary(Op::Add, high, low)
            }
        }
    }

    fn lua_bits_in_rust(&mut self, op: Op, a: Operand, b: Operand) -> Term {
        let x = self.integer(a.term);
        let y = self.integer(b.term);
        if !matches!(op, Op::Shl | Op::Shr) || b.facts.is_whole_in(0.0, 64.0) && (op == Op::Shl || a.facts.low >= 0.0) {
            return self.bit(op, x, y);
        }
        // A negative count shifts the other way.
        let [onwards, back] = if op == Op::Shl { [Op::UnboundedShl, Op::Ushr] } else { [Op::Ushr, Op::UnboundedShl] };
        let [least, most] = [-64, 64].map(|whole| self.int(whole));
        let count = if b.facts.magnitude() < HALF as f64 {
            y
        } else {
            self.binary(Op::Min, y, most).pipe(|count| self.binary(Op::Max, count, least))
        };
        let usual = self.bit(onwards, x, count);
        if b.facts.low >= 0.0 {
            return usual;
        }
        let is_negative = self.with(Op::Lt, count, 0);
        let reversed = self.unary(Op::Neg, count, Type::Int).pipe(|count| self.bit(back, x, count));
        self.choose(is_negative, reversed, usual)
    }
}
