//! The last rewrites. They lose the difference between integers and floats, so no analysis may follow them.

use adit_formula::internal::{Op, Value};

use super::fold::without_identity;
use super::size;
use crate::compile::facts::Facts;
use crate::compile::natives::{Action, Builtin};
use crate::compile::numerals::{length, rounded};
use crate::compile::survey::Survey;
use crate::compile::tree::{Kind, Node, Origin, Program};

/// A size or a place may be off by this part of itself: half a pixel, across a screen.
const VISIBLE_PART: f64 = 2.5e-4;
/// A part of a colour may be off by this much of a degree, a percent or a level.
const VISIBLE_STEP: f64 = 0.5;
/// What regrouping costs anyway.
const ROUNDING: f64 = 1e-13;

fn number(at: Origin, value: f64) -> Node {
    at.constant(Value::Float(value))
}

/// These keep every value.
pub(super) fn simplify(program: &mut Program) {
    program.root.rewrite(&mut |node| {
        let kept = match node.kind {
            Kind::Builtin(Builtin::Between(..) | Builtin::AsText) => node.children.pop(),
            _ => without_identity(node, false),
        };
        if let Some(kept) = kept {
            let facts = std::mem::take(&mut node.facts);
            *node = if kept.is_literal() && kept.facts != facts && !facts.is_constant() {
                kept
            } else {
                Node { facts, ..kept }
            };
        }
        join_scalings(node);
        if !node.facts.is_integer() {
            subtract_instead(node);
        }
        let (&Kind::Operator(op), [_, second]) = (&node.kind, &mut node.children[..]) else { return };
        let (op, value) = match (op, second.number()) {
            (Op::Add | Op::Sub, Some(value)) if (-1e15..0.0).contains(&value) => {
                (if op == Op::Add { Op::Sub } else { Op::Add }, -value)
            }
            (Op::Mul, Some(value)) if value.to_bits() << 12 == 0 && (1e-3..1.0).contains(&value) => {
                (Op::Div, value.recip())
            }
            _ => return,
        };
        *second =
            if second.facts.is_integer() { second.origin.integer(value as i64) } else { number(second.origin, value) };
        node.kind = Kind::Operator(op);
    });
}

/// `x / 1000 * 4` is `x / 250`, since a power of two scales with no rounding.
fn join_scalings(node: &mut Node) {
    let scaling = |node: &Node| match (&node.kind, &node.children[..]) {
        (&Kind::Operator(op @ (Op::Mul | Op::Div)), [_, by]) if !node.facts.is_integer() => Some((op, by.number()?)),
        _ => None,
    };
    let Some(((outer_op, outer), (inner_op, inner))) =
        scaling(node).and_then(|it| Some((it, scaling(&node.children[0])?)))
    else {
        return;
    };
    if outer.to_bits() << 12 == 0 && (1e-3..1e3).contains(&outer) {
        let joined = if outer_op == inner_op { inner * outer } else { inner / outer };
        node.kind = Kind::Operator(inner_op);
        node.children = vec![node.children[0].children[0].take(), number(node.origin, joined)];
    }
}

/// `a + (0 - b)` and `a + c * (0 - b)` need no 0.
fn subtract_instead(node: &mut Node) {
    let is_negation = |node: &Node| node.kind == Kind::Operator(Op::Sub) && node.children[0].number() == Some(0.0);
    let (Kind::Operator(Op::Add), [_, added]) = (&node.kind, &mut node.children[..]) else { return };
    let last = if added.kind == Kind::Operator(Op::Mul) { &mut added.children[1] } else { &mut *added };
    if is_negation(last) && !last.children[1].facts.may_be_text() {
        *last = last.children[1].take();
        added.facts = Facts::floats(f64::NEG_INFINITY, f64::INFINITY);
        node.kind = Kind::Operator(Op::Sub);
    }
}

/// These change only what is drawn, and by less than shows.
pub(super) fn loosen(program: &mut Program) {
    let survey = Survey::of(program);
    program.root.rewrite(&mut |node| match &node.kind {
        Kind::Native(native) if native.action == Action::Draw => {
            if native.code.contains("fillRect") {
                let_sides_be_negative(&mut node.children);
            }
            let numbers = node.children.iter_mut().filter(|it| it.facts.is_only("number") && survey.is_pure(it));
            numbers.for_each(|value| shorten(value, VISIBLE_PART));
        }
        &Kind::Builtin(Builtin::Color { is_hsl }) => *node = color(node, is_hsl, &survey),
        _ => {}
    });
}

/// A canvas draws a side that is negative the other way, which a script must spell as `x + min(w, 0)` and `abs(w)`.
fn let_sides_be_negative(arguments: &mut [Node]) {
    let [x, y, w, h] = arguments else { return };
    for (place, side) in [(x, w), (y, h)] {
        if let (Kind::Operator(Op::Add), [_, back]) = (&place.kind, &place.children[..])
            && let (Kind::Operator(Op::Min), [signed, zero]) = (&back.kind, &back.children[..])
            && side.kind == Kind::Operator(Op::Abs)
            && zero.number() == Some(0.0)
            && signed.variable().is_some()
            && signed.is_same(&side.children[0])
        {
            *place = place.children[0].take();
            *side = side.children[0].take();
        }
    }
}

/// A product, with its constants apart.
struct Term {
    factor: f64,
    /// Each with whether it divides.
    others: Vec<(Node, bool)>,
}

impl Term {
    fn of(node: &Node, factor: f64) -> Self {
        let mut term = Self { factor, others: Vec::new() };
        term.gather(node, false);
        term
    }

    fn gather(&mut self, node: &Node, divides: bool) {
        let constant = node.facts.value().filter(|_| node.facts.may_be_number() && node.variable().is_none());
        match node.kind {
            _ if let Some(value) = constant.map(Value::number) => {
                self.factor *= if divides { value.recip() } else { value }
            }
            Kind::Operator(op @ (Op::Mul | Op::Div)) if !node.children.iter().any(|it| it.facts.may_be_text()) => {
                self.gather(&node.children[0], divides);
                self.gather(&node.children[1], divides != (op == Op::Div));
            }
            _ => self.others.push((node.clone(), divides)),
        }
    }

    /// The most that the rest may come to.
    fn reach(&self) -> f64 {
        let reach =
            |(node, divides): &(Node, bool)| if *divides { f64::INFINITY } else { node.facts.number.magnitude() };
        self.others.iter().map(reach).product()
    }

    /// The factor may be off by `error`.
    fn written(self, at: Origin, error: f64) -> Node {
        let error = error.max(self.factor.abs() * ROUNDING);
        let factor = rounded(self.factor, error);
        let divisor = rounded(self.factor.recip(), error / (self.factor.abs() * (self.factor.abs() + error)));
        let mut others = self.others.into_iter().peekable();
        let Some((first, _)) = others.next_if(|(_, divides)| !divides) else {
            return others.fold(number(at, factor), combined);
        };
        let product = others.fold(first, combined);
        match () {
            _ if factor == 1.0 => product,
            _ if length(divisor) < length(factor) && divisor != 0.0 => combined(product, (number(at, divisor), true)),
            _ => combined(product, (number(at, factor), false)),
        }
    }
}

fn combined(all: Node, (other, divides): (Node, bool)) -> Node {
    arithmetic(if divides { Op::Div } else { Op::Mul }, all, other)
}

fn arithmetic(op: Op, first: Node, second: Node) -> Node {
    Node { facts: Facts::floats(f64::NEG_INFINITY, f64::INFINITY), ..first.origin.operator(op, [first, second]) }
}

/// Joins the constants of each product. The outermost may be off by that `part` of itself.
fn shorten(node: &mut Node, part: f64) {
    if matches!(node.kind, Kind::Operator(Op::Add | Op::Sub)) && !node.facts.is_constant() {
        return node.children.iter_mut().for_each(|term| shorten(term, 0.0));
    }
    let term = Term::of(node, 1.0);
    let error = term.factor.abs() * part;
    let shorter = term.written(node.origin, error);
    if size(&shorter) < size(node) {
        *node = shorter;
    }
}

/// The value times `scale`, to within `VISIBLE_STEP`.
fn scaled(node: &Node, scale: f64) -> Node {
    let term = Term::of(node, scale);
    let reach = term.reach();
    let whole = term.written(node.origin, if reach > 0.0 { VISIBLE_STEP / reach } else { 0.0 });
    let (&Kind::Operator(op @ (Op::Add | Op::Sub)), [first, second]) = (&node.kind, &node.children[..]) else {
        return whole;
    };
    let apart = arithmetic(op, scaled(first, scale), scaled(second, scale));
    if size(&apart) <= size(&whole) + "()".len() { apart } else { whole }
}

/// A browser closes the bracket.
fn color(node: &mut Node, is_hsl: bool, survey: &Survey) -> Node {
    let at = node.origin;
    let units =
        if is_hsl { [(360.0, " "), (100.0, "%"), (100.0, "%")] } else { [(255.0, " "), (255.0, " "), (255.0, "")] };
    let mut code = String::from(if is_hsl { "`hsl(" } else { "`rgb(" });
    let mut arguments = Vec::new();
    for (place, mut part) in std::mem::take(&mut node.children).into_iter().enumerate() {
        let is_plain = survey.is_pure(&part) && !part.facts.may_be_text();
        match units.get(place) {
            Some(&(scale, _)) if is_plain => part = scaled(&part, scale),
            Some(&(scale, _)) => part = combined(part, (number(at, scale), false)),
            None if part.facts.may_be_nil() => part = at.operator(Op::Or, [part, at.integer(1)]),
            None if is_plain => shorten(&mut part, VISIBLE_PART),
            None => {}
        }
        code += if place == units.len() { "/" } else { "" };
        if let Some(value) = part.number().filter(|value| value.is_finite()) {
            code += &value.to_string().replacen("0.", if value.abs() < 1.0 { "." } else { "0." }, 1);
        } else {
            arguments.push(part);
            code += &format!("${{@{}}}", arguments.len());
        }
        code += units.get(place).map_or("", |(_, unit)| unit);
    }
    Node { facts: node.facts.clone(), ..at.native(Action::Pure, node.facts.clone(), &(code + "`"), arguments) }
}
