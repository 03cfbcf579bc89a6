//! Arithmetic, with Lua's meaning.
//!
//! An integer is a double. JavaScript's bit operators keep 32 bits, and are used where those are enough. Where they
//! are not, or a product would lose its last bits, the whole expression is worked out in BigInt.

use adit_formula::internal::{EXACT, Facts as Range, Language, Op, Syntax, UNARY, Value};

use super::code::{Code, NUMERAL, PRODUCT};
use super::{Emitter, SCRATCH};
use crate::compile::numerals::Numeral;
use crate::compile::ranges::as_number;
use crate::compile::tree::{Kind, Node};

const INT32: f64 = (1u64 << 31) as f64;
/// An integer that has no known bound is taken to stay within this.
const USUAL_REACH: f64 = 2.0 * INT32;

fn range(node: &Node) -> Range {
    as_number(&node.facts)
}

fn fits(node: &Node, low: f64, end: f64) -> bool {
    range(node).low >= low && range(node).high < end
}

fn power_of_two(node: &Node) -> Option<f64> {
    node.number().filter(|&it| (1.0..=INT32).contains(&it) && it.to_bits() << 12 == 0)
}

/// What a node adds to the rest of it.
pub(super) fn offset_of(node: &Node) -> f64 {
    match (&node.kind, node.children.get(1).and_then(Node::number)) {
        (Kind::Operator(Op::Add), Some(added)) => added,
        (Kind::Operator(Op::Sub), Some(taken)) => -taken,
        _ => 0.0,
    }
}

fn integer_operator(node: &Node) -> Option<Op> {
    let Kind::Operator(op) = node.kind else { return None };
    let keeps_integers = matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Neg | Op::Rem | Op::FloorDiv);
    (op.is_bitwise() || keeps_integers && node.facts.is_integer()).then_some(op)
}

fn reach(node: &Node) -> f64 {
    let own = range(node).magnitude();
    match (integer_operator(node), &node.children[..]) {
        (Some(Op::Mul), [a, b]) => own.min(reach(a) * reach(b)),
        (Some(Op::Add | Op::Sub | Op::Neg), all) => own.min(all.iter().map(reach).sum()),
        (Some(Op::Shl), [a, b]) if range(b).low >= 0.0 => own.min(reach(a) * range(b).high.exp2()),
        (Some(Op::BitAnd | Op::BitOr | Op::BitXor | Op::BitNot), all) => {
            own.min(2.0 * all.iter().map(reach).fold(1.0, f64::max))
        }
        _ if own.is_finite() => own,
        _ => USUAL_REACH,
    }
}

/// Whether a double may be too short for an integer.
fn is_wide(node: &Node) -> bool {
    (integer_operator(node).is_some() || matches!(node.kind, Kind::Constant(Value::Int(_)))) && reach(node) >= EXACT
}

impl Emitter<'_> {
    pub(super) fn number(&self, number: f64) -> Code {
        let (text, level) = match Numeral::of(number.abs()) {
            Numeral::Digits(text) => (text, NUMERAL),
            Numeral::Pi => (self.math("PI"), NUMERAL),
            Numeral::Term(text) => (text.replace("PI", &self.math("PI")), PRODUCT),
        };
        if number.is_sign_negative() {
            Code::new(format!("- {text}"), level.min(UNARY))
        } else {
            Code::new(text, level)
        }
    }

    /// The value plus a small whole number.
    pub(super) fn offset(&mut self, node: &Node, added: f64) -> Code {
        let is_plain = !node.facts.number.may_have_fraction && !node.children.iter().any(|it| it.facts.may_be_text());
        let (value, added) = match node.number() {
            Some(number) => return self.number(number + added),
            None if is_plain && offset_of(node) != 0.0 && offset_of(node).fract() == 0.0 => {
                (self.value(&node.children[0]), added + offset_of(node))
            }
            None => (self.value(node), added),
        };
        match added {
            0.0 => value,
            _ => value.infix(if added < 0.0 { Op::Sub } else { Op::Add }, self.number(added.abs())),
        }
    }

    fn math_call(&mut self, name: &str, arguments: &[Node]) -> Code {
        Code::call(&self.math(name), arguments.iter().map(|argument| self.value(argument)))
    }

    fn plainly(&mut self, a: &Node, op: Op, b: &Node) -> Code {
        let [a, b] = [a, b].map(|operand| {
            let value = self.value(operand);
            if op == Op::Add && operand.facts.may_be_text() { value.prefixed("+") } else { value }
        });
        a.infix(op, b)
    }

    /// For a floor, what it is taken of.
    fn unfloored(&mut self, node: &Node) -> Option<Code> {
        match (&node.kind, &node.children[..]) {
            (Kind::Operator(Op::Floor), [only]) => Some(self.value(only)),
            (Kind::Operator(Op::FloorDiv), [a, b]) if !is_wide(a) && !is_wide(b) => Some(match b.number() {
                Some(1.0) => self.value(a),
                _ => self.plainly(a, Op::Div, b),
            }),
            _ => None,
        }
    }

    pub(super) fn arithmetic(&mut self, op: Op, node: &Node) -> Code {
        match (op, &node.children[..]) {
            _ if op.is_bitwise() => self.bits(op, node),
            (Op::Rem, [a, b]) => self.remainder(node, a, b),
            (Op::Floor | Op::FloorDiv, _) => match self.unfloored(node) {
                Some(value) if fits(node, 0.0, INT32) => value.infix(Op::BitOr, self.number(0.0)),
                Some(value) => Code::call(&self.math("floor"), [value]),
                None => self.through_big_integers(node),
            },
            (Op::Neg, [only]) => self.value(only).prefixed("-"),
            (Op::Fmod, [a, b]) => self.plainly(a, Op::Rem, b),
            (Op::Min | Op::Max, [first, others @ ..]) if others.iter().any(|it| range(it).may_be_nan) => {
                self.passing_over_nan(op, first, others)
            }
            (Op::Min | Op::Max, _) => {
                let operands = self.extreme_operands(op, node);
                Code::call(&self.math(if op == Op::Min { "min" } else { "max" }), operands)
            }
            (_, operands) => match (Language::Js.syntax(op), operands) {
                (Some(Syntax::Call(name, _)), _) => self.math_call(name, operands),
                (_, [a, b]) => self.plainly(a, op, b),
                _ => self.number(f64::NAN),
            },
        }
    }

    /// JavaScript's `min` and `max` give NaN if any operand is.
    fn passing_over_nan(&mut self, op: Op, first: &Node, others: &[Node]) -> Code {
        let (wins, sign) = if op == Op::Min { (Op::Lt, "<") } else { (Op::Gt, ">") };
        let mut most = self.value(first);
        if let ([other], true) = (others, first.is_literal()) {
            let test = self.value(other).stored_in(SCRATCH[0]).infix(wins, most.clone());
            return test.choose(Code::atom(SCRATCH[0]), most);
        }
        for other in others {
            most = Code::call(&format!("((e,t)=>t{sign}e?t:e)"), [most, self.value(other)]);
        }
        most
    }

    /// Past the second, an operand may stand for nothing in a `...`.
    fn extreme_operands(&mut self, op: Op, node: &Node) -> Vec<Code> {
        let mut operands = Vec::new();
        for (place, operand) in node.children.iter().enumerate() {
            if operand.kind == Kind::Operator(op) && !operand.children.iter().any(|it| range(it).may_be_nan) {
                operands.extend(self.extreme_operands(op, operand));
            } else if operand.facts.may_be_nil() && (place > 1 || operand.variable().is_some() && place > 0) {
                let nothing = self.number(if op == Op::Min { f64::INFINITY } else { f64::NEG_INFINITY });
                operands.push(self.value(operand).infix(Op::Coalesce, nothing));
            } else {
                operands.push(self.value(operand));
            }
        }
        operands
    }

    /// JavaScript's remainder, which is 0 just where Lua's is.
    pub(super) fn any_remainder(&mut self, node: &Node) -> Option<Code> {
        let (Kind::Operator(Op::Rem), [a, b]) = (&node.kind, &node.children[..]) else { return None };
        (range(a).low < 0.0 && !is_wide(a) && !is_wide(b)).then(|| self.plainly(a, Op::Rem, b))
    }

    fn remainder(&mut self, node: &Node, a: &Node, b: &Node) -> Code {
        let is_whole = !range(a).may_have_fraction && !range(b).may_have_fraction;
        let is_natural = range(a).low >= 0.0 && range(b).low >= 0.0;
        let is_floor = matches!(a.kind, Kind::Operator(Op::Floor | Op::FloorDiv));
        let [kept, divisor] = SCRATCH;
        match power_of_two(b) {
            Some(power) if is_whole && (!is_natural || is_wide(a) || is_floor) => {
                self.low_bits(a, power.log2()).infix(Op::BitAnd, self.number(power - 1.0))
            }
            _ if is_wide(a) || is_wide(b) && node.facts.is_integer() => self.through_big_integers(node),
            _ if is_natural
                && is_whole
                && fits(b, 1.0, INT32)
                && let Some(value) = self.unfloored(a) =>
            {
                value.infix(Op::Rem, self.value(b)).infix(Op::BitOr, self.number(0.0))
            }
            _ if is_natural => self.plainly(a, Op::Rem, b),
            _ if is_whole && b.children.is_empty() && !b.facts.may_be_text() => {
                self.plainly(a, Op::Rem, b).infix(Op::Add, self.value(b)).infix(Op::Rem, self.value(b))
            }
            _ if b.children.is_empty() && range(b).low >= 0.0 => {
                let is_negative = self.plainly(a, Op::Rem, b).stored_in(kept).infix(Op::Lt, self.number(0.0));
                is_negative.choose(Code::atom(kept).infix(Op::Add, self.value(b)), Code::atom(kept))
            }
            _ => {
                let dividend = self.value(a);
                let rest = dividend.infix(Op::Rem, self.value(b).prefixed("+").stored_in(divisor)).stored_in(kept);
                let differs = rest.infix(Op::Mul, Code::atom(divisor)).infix(Op::Lt, self.number(0.0));
                differs.choose(Code::atom(kept).infix(Op::Add, Code::atom(divisor)), Code::atom(kept))
            }
        }
    }

    fn bits(&mut self, op: Op, node: &Node) -> Code {
        let (a, b) = (&node.children[0], &node.children[node.children.len() - 1]);
        let is_shift = matches!(op, Op::Shl | Op::Shr);
        let power = |this: &mut Self| match b.number() {
            Some(count) => this.number(count.exp2()),
            None => this.number(2.0).infix(Op::Pow, this.value(b)),
        };
        match op {
            Op::Shr if fits(a, 0.0, INT32) && fits(b, 0.0, 32.0) => self.low_bits(a, 32.0).infix(op, self.value(b)),
            Op::Shr if fits(a, 0.0, 2.0 * INT32) && fits(b, 0.0, 32.0) => {
                self.low_bits(a, 32.0).infix(Op::Ushr, self.value(b))
            }
            Op::Shr if range(a).low >= 0.0 && range(b).low >= 0.0 && !is_wide(a) => {
                let quotient = self.value(a).infix(Op::Div, power(self));
                Code::call(&self.math("floor"), [quotient])
            }
            Op::Shl if fits(b, 0.0, 32.0) && reach(node) < INT32 && range(a).magnitude().is_finite() => {
                self.low_bits(node, 32.0)
            }
            Op::Shl if range(b).low >= 0.0 && !is_wide(node) => self.value(a).infix(Op::Mul, power(self)),
            _ if !is_shift && fits(node, -INT32, INT32) => self.low_bits(node, 32.0),
            _ if !is_shift && fits(node, 0.0, 2.0 * INT32) => {
                self.low_bits(node, 32.0).infix(Op::Ushr, self.number(0.0))
            }
            _ => self.through_big_integers(node),
        }
    }

    /// Code whose lowest `count` bits are right, once a bit operator has taken it.
    fn low_bits(&mut self, node: &Node, count: f64) -> Code {
        let may_truncate = range(node).low >= 0.0;
        match (integer_operator(node), &node.children[..]) {
            (Some(Op::BitNot), [only]) => self.low_bits(only, count).prefixed("~"),
            (Some(op @ (Op::BitAnd | Op::BitOr | Op::BitXor)), [a, b]) => {
                // A mask that is short and not negative clears the bits past it, whatever they were.
                let mask = [a, b].into_iter().position(|it| op == Op::BitAnd && fits(it, 0.0, INT32));
                let counts = [0, 1].map(|place| match mask.filter(|&mask| mask != place) {
                    Some(mask) => count.min((range(&node.children[mask]).high + 1.0).log2().ceil()),
                    None => count,
                });
                self.low_bits(a, counts[0]).infix(op, self.low_bits(b, counts[1]))
            }
            (Some(Op::Shl), [a, b]) if fits(b, 0.0, 32.0) => self.low_bits(a, count).infix(Op::Shl, self.value(b)),
            (Some(Op::Shr), [a, b]) if fits(b, 0.0, 32.0) && count + range(b).high <= 32.0 => {
                self.low_bits(a, count + range(b).high).infix(Op::Shr, self.value(b))
            }
            (Some(op @ (Op::Add | Op::Sub | Op::Mul)), [a, b]) if is_wide(node) => {
                let [a, b] = [a, b].map(|operand| match is_wide(operand) {
                    true => self.low_bits(operand, count),
                    false if op == Op::Mul => self.value(operand),
                    false => self.value(operand).infix(Op::BitOr, self.number(0.0)),
                });
                if op == Op::Mul { Code::call(&self.math("imul"), [a, b]) } else { a.infix(op, b) }
            }
            _ if let Kind::Constant(Value::Int(whole)) = node.kind => {
                self.number(if whole < 0 { f64::from(whole as i32) } else { f64::from(whole as u32) })
            }
            _ if is_wide(node) => {
                Code::call("Number", [Code::call("BigInt.asIntN", [self.number(32.0), self.big(node)])])
            }
            _ if may_truncate && let Some(value) = self.unfloored(node) => value,
            _ => self.value(node),
        }
    }

    fn through_big_integers(&mut self, node: &Node) -> Code {
        Code::call("Number", [self.wrapped(node, "asIntN")])
    }

    fn wrapped(&mut self, node: &Node, method: &str) -> Code {
        let is_as_is = range(node).low >= 0.0 && !is_wide(node);
        let big = self.big(node);
        if is_as_is { big } else { Code::call(&format!("BigInt.{method}"), [self.number(64.0), big]) }
    }

    /// A BigInt whose lowest 64 bits are right.
    fn big(&mut self, node: &Node) -> Code {
        match (integer_operator(node), &node.children[..]) {
            _ if let Kind::Constant(Value::Int(whole)) = node.kind => Code::new(format!(" {whole}n"), UNARY),
            (Some(op @ (Op::Neg | Op::BitNot)), [only]) => {
                self.big(only).prefixed(if op == Op::Neg { "-" } else { "~" })
            }
            (Some(op @ (Op::Rem | Op::FloorDiv)), [a, b]) => {
                let function = if op == Op::Rem { "((e,t)=>(e%t+t)%t)" } else { "((e,t)=>(e-(e%t+t)%t)/t)" };
                Code::call(function, [self.wrapped(a, "asIntN"), self.wrapped(b, "asIntN")])
            }
            (Some(op @ (Op::Shl | Op::Shr)), [a, b]) => {
                let [value, count] = [self.wrapped(a, "asUintN"), self.wrapped(b, "asIntN")];
                match fits(b, -64.0, 65.0) {
                    true => value.infix(op, count),
                    false => {
                        let sign = if op == Op::Shl { "<<" } else { ">>" };
                        Code::call(&format!("((e,t)=>t*t>4096?0n:e{sign}t)"), [value, count])
                    }
                }
            }
            (Some(op), [a, b]) => self.big(a).infix(op, self.big(b)),
            _ => Code::call("BigInt", [self.value(node)]),
        }
    }
}
