//! Puts what the analysis knows in the place of what computes it.

use adit_formula::internal::{Kinds, Op, Value};

use super::{format, formula, size};
use crate::compile::Surroundings;
use crate::compile::analysis::{Findings, MOST_RESULTS};
use crate::compile::facts::Facts;
use crate::compile::natives::Builtin;
use crate::compile::refusals::too_many_arguments;
use crate::compile::survey::Survey;
use crate::compile::tree::{Kind, Node, Program, Site, Variables, characters_of};

/// A constant of so many characters is written out wherever its variable is read.
const SHORT_CONSTANT: usize = 4;
/// A colour or a name has about so many.
const SHORT_TEXT: usize = 11;

struct Folder<'a> {
    survey: Survey,
    findings: &'a Findings,
    surroundings: &'a dyn Surroundings,
    variables: &'a mut Variables,
    /// Each function with `...`, and the most arguments that it takes.
    limits: Vec<(Site, usize)>,
}

pub(super) fn fold(program: &mut Program, findings: &Findings, surroundings: &dyn Surroundings) {
    let mut limits = Vec::new();
    program.root.visit(&mut |node| {
        limits.extend(node.signature().filter(|it| it.has_dots).map(|it| (node.site, it.parameters.len())));
    });
    let survey = Survey::of(program);
    Folder { survey, findings, surroundings, variables: &mut program.variables, limits }.visit(&mut program.root);
}

pub(super) fn settle_bounds(node: &mut Node) {
    let [number, low, high] = node.take_children();
    node.kind = Kind::Builtin(Builtin::Between(low.facts.number.low, high.facts.number.high));
    node.children = vec![number];
}

/// What is left of an operation that does nothing. With `keeps_kind`, an integer must not come out for a float.
pub(super) fn without_identity(node: &mut Node, keeps_kind: bool) -> Option<Node> {
    let Kind::Operator(op) = node.kind else { return None };
    let [first, second] = match &node.children[..] {
        [only] => [only, only],
        [first, second] => [first, second],
        _ => return None,
    };
    let is_whole = !first.facts.number.may_have_fraction;
    let kept = match (op, first.number(), second.number()) {
        (Op::Add | Op::Sub, _, Some(0.0)) | (Op::Mul | Op::Div | Op::Pow, _, Some(1.0)) => 0,
        (Op::Add, Some(0.0), _) | (Op::Mul, Some(1.0), _) => 1,
        (Op::FloorDiv, _, Some(1.0)) | (Op::BitOr, _, Some(0.0)) | (Op::Floor | Op::Ceil, ..) if is_whole => 0,
        (Op::Abs, ..) if first.facts.number.low >= 0.0 => 0,
        _ => return None,
    };
    let facts = &node.children[kept].facts;
    let is_same_kind = facts.number.kinds == node.facts.number.kinds
        && (facts.number.kinds != Kinds::NUMBER
            || node.children.iter().any(|it| matches!(it.kind, Kind::Constant(Value::Int(_)))));
    (!facts.may_be_text() && (is_same_kind || !keeps_kind)).then(|| node.children[kept].take())
}

/// `x + 1 - 3` is `x - 2`, for integers.
fn regrouped(node: &mut Node) -> Option<Node> {
    let offset = |node: &Node| match (&node.kind, node.children.get(1).map(|it| &it.kind)) {
        (Kind::Operator(Op::Add), Some(&Kind::Constant(Value::Int(whole)))) => Some(whole),
        (Kind::Operator(Op::Sub), Some(&Kind::Constant(Value::Int(whole)))) => whole.checked_neg(),
        _ => None,
    };
    let sum = offset(node)?.checked_add(offset(&node.children[0])?).filter(|_| node.facts.is_integer())?;
    Some(node.origin.operator(Op::Add, [node.children[0].children[0].take(), node.origin.integer(sum)]))
}

impl Folder<'_> {
    fn visit(&mut self, node: &mut Node) {
        if !node.is_reached {
            *node = node.origin.nil();
            return;
        }
        if let Some(constant) = self.as_constant(node) {
            *node = constant;
            return;
        }
        self.visit_children(node);
        if let Some(simpler) = self.simpler(node) {
            node.become_equal(simpler);
        }
    }

    fn visit_children(&mut self, node: &mut Node) {
        let takes_all_results = matches!(node.kind, Kind::Spread | Kind::Unpack(_));
        for child in &mut node.children {
            if takes_all_results && child.kind == Kind::Call && child.is_reached {
                self.visit_children(child);
            } else {
                self.visit(child);
            }
        }
        if node.children.last().is_some_and(|last| last.kind == Kind::Spread) {
            self.count_results(node);
        }
        if node.kind == Kind::Call && self.has_too_many_arguments(node) {
            node.children[0] = node.origin.refusal(&too_many_arguments());
        }
    }

    fn has_too_many_arguments(&self, call: &Node) -> bool {
        let count = call.children.iter().rposition(|argument| !argument.facts.is_only("nil")).unwrap_or(0);
        self.limits.iter().any(|(site, most)| count > *most && call.children[0].facts.functions.contains(site))
    }

    fn as_constant(&self, node: &Node) -> Option<Node> {
        let is_statement = matches!(node.kind, Kind::Let(_) | Kind::Unpack(_) | Kind::Block | Kind::Spread);
        let constant = match (node.facts.value(), node.facts.text()) {
            _ if is_statement || node.is_literal() => return None,
            (Some(value), _) => node.origin.constant(value),
            (_, text) => node.origin.text(text?),
        };
        let is_short = match constant.kind {
            Kind::Text(_) => node.variable().is_none() || size(&constant) <= SHORT_TEXT,
            _ => size(&constant) <= SHORT_CONSTANT.max(size(node)),
        };
        (is_short && self.survey.is_pure(node)).then_some(constant)
    }

    fn keep(&mut self, value: Node, statements: &mut Vec<Node>) -> Node {
        let variable = self.variables.add("");
        let read = Node { facts: value.facts.clone(), ..value.origin.get(variable) };
        statements.push(value.origin.bind(variable, value));
        read
    }

    /// Gives each result of the call that ends this node a place of its own.
    fn count_results(&mut self, node: &mut Node) {
        let at = node.origin;
        let Some(mut call) = node.children.pop().and_then(|mut spread| spread.children.pop()) else { return };
        let innermost = if call.kind == Kind::Block { call.children.last() } else { Some(&call) };
        let callees = innermost.and_then(|call| call.children.first()).map_or(&[][..], |it| &it.facts.functions);
        let count = callees.iter().filter_map(|site| self.findings.result_counts.get(site)).max().map_or(1, |&it| it);
        if count > MOST_RESULTS {
            call = at.refusal(&format!("an exported function has at most {MOST_RESULTS} results. Return a table"));
        }
        if !(2..=MOST_RESULTS).contains(&count) {
            return node.children.push(call);
        }
        let mut statements = Vec::new();
        for child in node.children.iter_mut().filter(|child| !child.is_literal()) {
            *child = self.keep(child.take(), &mut statements);
        }
        let results: Vec<_> = (0..count).map(|_| self.variables.add("")).collect();
        node.children.extend(results.iter().map(|&result| at.get(result)));
        statements.push(at.node(Kind::Unpack(results), [call]));
        let facts = node.facts.clone();
        *node = Node { facts, ..at.block(statements.into_iter().chain([node.take()])) };
    }

    fn simpler(&mut self, node: &mut Node) -> Option<Node> {
        let at = node.origin;
        let truth = node.children.first().and_then(|first| first.facts.truth());
        match node.kind {
            Kind::If => {
                let side = if truth? { 1 } else { 2 };
                Some(at.block([node.children[0].take(), node.children[side].take()]))
            }
            Kind::Operator(op @ (Op::And | Op::Or)) if truth == Some(op == Op::Or) => Some(node.children[0].take()),
            Kind::Operator(Op::And | Op::Or) if truth.is_some() => Some(at.block(node.take_children::<2>())),
            Kind::Operator(Op::Or) => self.as_branch(node),
            Kind::Operator(op @ (Op::Min | Op::Max)) => self.without_losers(op, node),
            Kind::Operator(_) => without_identity(node, true).or_else(|| regrouped(node)),
            Kind::Table(ref names) => {
                let count = names.len();
                while node.children.len() > count && node.children.pop_if(|last| last.is_nil()).is_some() {}
                None
            }
            Kind::Builtin(builtin) => self.builtin(builtin, node),
            _ => None,
        }
    }

    /// `a and b or c`, where `b` is never false.
    fn as_branch(&self, node: &mut Node) -> Option<Node> {
        let at = node.origin;
        let first = &mut node.children[0];
        if first.kind == Kind::If && first.children[1].facts.truth() == Some(true) {
            // It is the end of a chain of such choices.
            let mut choice = first.take();
            let otherwise = &mut choice.children[2];
            let inner = if let [only] = &mut otherwise.children[..] { only.take() } else { otherwise.take() };
            let mut rest = Node { facts: node.facts.clone(), ..at.operator(Op::Or, [inner, node.children[1].take()]) };
            let rest = self.as_branch(&mut rest).unwrap_or(rest);
            *otherwise = at.block([rest]);
            return Some(Node { facts: node.facts.clone(), ..choice });
        }
        (first.kind == Kind::Operator(Op::And) && first.children[1].facts.truth() == Some(true)).then_some(())?;
        let [test, yes] = first.take_children();
        let [yes, no] =
            [yes, node.children[1].take()].map(|side| Node { facts: side.facts.clone(), ..at.block([side]) });
        Some(at.node(Kind::If, [test, yes, no]))
    }

    /// Leaves out the operands of `min` or `max` that are nil, or can never win.
    fn without_losers(&self, op: Op, node: &mut Node) -> Option<Node> {
        node.children.retain(|operand| !operand.is_nil());
        let loses_to = |loser: &Facts, winner: &Facts| {
            let (small, large) = if op == Op::Min { (winner, loser) } else { (loser, winner) };
            let is_same_kind = small.number.kinds == large.number.kinds && small.number.kinds != Kinds::NUMBER;
            let [high, low] = [small.number.high, large.number.low];
            winner.is_only("number") && !winner.number.may_be_nan && (high < low || high == low && is_same_kind)
        };
        for place in (0..node.children.len()).rev() {
            let mut others = node.children.iter().enumerate().filter(|&(other, _)| other != place);
            let operand = &node.children[place];
            // A NaN wins if it comes first, so it must neither leave that place nor come to it.
            let has_nan = node.children.iter().take(2).any(|it| it.facts.number.may_be_nan) && place == 0;
            if !has_nan
                && others.any(|(_, other)| loses_to(&operand.facts, &other.facts))
                && self.survey.is_pure(operand)
            {
                node.children.remove(place);
            }
        }
        (node.children.len() < 2).then(|| node.children.pop().unwrap_or_default())
    }

    fn builtin(&mut self, builtin: Builtin, node: &mut Node) -> Option<Node> {
        let at = node.origin;
        let first = node.children.first()?.facts.clone();
        match builtin {
            Builtin::ToString if first.is_only("string") => Some(node.children[0].take()),
            Builtin::Readable if first == node.facts && first.texts.len() > 1 => Some(node.children[0].take()),
            Builtin::Lowercase if !first.texts.is_empty() && first.texts == node.facts.texts => {
                Some(node.children[0].take())
            }
            Builtin::Css => Some(as_css(node.children[0].take())),
            Builtin::Color { .. } => {
                node.children.pop_if(|alpha| alpha.is_nil());
                None
            }
            Builtin::Within if node.children[1..].iter().all(|bound| bound.facts.is_constant()) => {
                settle_bounds(node);
                None
            }
            Builtin::Format => {
                let mut statements = Vec::new();
                let format = first.text()?;
                let values: Vec<Node> = node.children.drain(..).map(|it| self.keep(it, &mut statements)).collect();
                Some(at.block(statements.into_iter().chain([format::joined(at, format, &values[1..])])))
            }
            Builtin::Formula => Some(formula::function(at, first.text()?, self.variables)),
            Builtin::Knob => self.knob(node),
            Builtin::WithEntry => {
                let length = *self.findings.lengths.get(&first.sole_table()?).filter(|&&length| length > 0)?;
                let [list, index, mut function] = node.take_children();
                let Kind::Function(signature) = &mut function.kind else {
                    node.children = vec![list, index, function];
                    return None;
                };
                signature.is_template = true;
                let mut statements = Vec::new();
                let [list, function] = [list, function].map(|value| self.keep(value, &mut statements));
                let entry = |place: usize| at.node(Kind::Index, [list.clone(), at.integer(place as i64)]);
                let calls = (1..=length).map(|place| at.node(Kind::Call, [function.clone(), entry(place)]));
                let choice = at.node(Kind::Pick, [index].into_iter().chain(calls));
                Some(at.block(statements.into_iter().chain([choice])))
            }
            _ => None,
        }
    }

    fn knob(&self, node: &Node) -> Option<Node> {
        let [name, default, low, high] = &node.children[..] else { return None };
        let name = characters_of(name.facts.text()?);
        let [default, low, high] = [default.facts.value()?, low.facts.value()?, high.facts.value()?];
        let value = self.surroundings.knob(&name, default.number(), [low.number(), high.number()]);
        let whole = Value::Float(value).integer().filter(|_| matches!(default, Value::Int(_)));
        Some(node.origin.constant(whole.map_or(Value::Float(value), Value::Int)))
    }
}

/// Takes the conversion into the branches, where a constant costs nothing.
fn as_css(mut color: Node) -> Node {
    let at = color.origin;
    let converted = crate::compile::builtin_facts::of(Builtin::Css, std::slice::from_ref(&color.facts));
    let count = color.children.len();
    let inner = match &color.kind {
        _ if converted == color.facts => return color,
        Kind::Block if count > 0 => count - 1..count,
        Kind::If | Kind::Pick => 1..count,
        Kind::Index if matches!(&color.children[0].kind, Kind::Table(names) if names.is_empty()) => {
            color.children[0].children.iter_mut().for_each(|entry| *entry = as_css(entry.take()));
            0..0
        }
        Kind::Constant(_) | Kind::Text(_) if let Some(text) = converted.text() => return at.text(text),
        _ if !color.facts.may_be_number() && !color.facts.is_constant() => return color,
        _ => return Node { facts: converted, ..at.builtin(Builtin::Css, [color]) },
    };
    color.children[inner].iter_mut().for_each(|side| *side = as_css(side.take()));
    Node { facts: converted, ..color }
}
