//! `!`, `&&`, `||`, `?:` and the comma.

use super::Rewriter;
use super::constants::truth_of;
use crate::minify::facts::Type;
use crate::minify::syntax::{Kind, Node, Role};

/// De Morgan's laws are followed no deeper than this.
const DEPTH: usize = 6;

fn opposite(operator: &str) -> Option<&'static str> {
    let pairs = [("==", "!="), ("===", "!=="), ("&&", "||")];
    pairs.into_iter().find_map(|(a, b)| (operator == a).then_some(b).or((operator == b).then_some(a)))
}

/// How many characters the opposite of a test has more than the test.
pub(super) fn negation_cost(test: &Node) -> isize {
    cost_within(test, DEPTH)
}

fn cost_within(test: &Node, depth: usize) -> isize {
    let bracketed = "!()".len() as isize;
    match test.kind {
        Kind::Unary("!") => -1,
        Kind::Binary(operator) if opposite(operator).is_some() => 0,
        Kind::Logical("&&" | "||") if depth > 0 => {
            bracketed.min(test.children.iter().map(|it| cost_within(it, depth - 1)).sum())
        }
        Kind::Sequence if depth > 0 => test.children.last().map_or(0, |last| cost_within(last, depth - 1)),
        Kind::Binary(_) | Kind::Logical(_) | Kind::Conditional | Kind::Assign(_) | Kind::Sequence => bracketed,
        _ => 1,
    }
}

/// A test whose truth is the opposite.
pub(super) fn negated(mut test: Node) -> Node {
    match test.kind {
        Kind::Unary("!") => test.children[0].take(),
        Kind::Binary(operator) if let Some(other) = opposite(operator) => Kind::Binary(other).with(test.children),
        Kind::Logical(operator) if let Some(other) = opposite(operator).filter(|_| negation_cost(&test) < 3) => {
            Kind::Logical(other).with(test.take_children::<2>().map(negated))
        }
        Kind::Sequence => with_last(test, negated),
        _ => Kind::Unary("!").with([test]),
    }
}

/// One after the other. Either may be absent.
pub(super) fn sequence(first: Node, mut second: Node) -> Node {
    if first.is_absent() || second.is_absent() {
        return if first.is_absent() { second } else { first };
    }
    let mut items = if first.kind == Kind::Sequence { first.children } else { vec![first] };
    if second.kind == Kind::Sequence {
        items.append(&mut second.children);
    } else {
        items.push(second);
    }
    Kind::Sequence.with(items)
}

/// Changes the last item of a sequence, or else the whole expression.
fn with_last(mut node: Node, change: impl FnOnce(Node) -> Node) -> Node {
    match node.children.pop_if(|_| node.kind == Kind::Sequence) {
        Some(last) if node.children.len() == 1 => sequence(node.children[0].take(), change(last)),
        Some(last) => sequence(node, change(last)),
        None => change(node),
    }
}

impl Rewriter<'_> {
    pub(super) fn logical(&self, operator: &'static str, left: Node, mut right: Node, role: Role) -> Node {
        if left.kind == Kind::Sequence {
            return with_last(left, |last| self.logical(operator, last, right, role));
        }
        match truth_of(&left) {
            Some(truth) if operator != "??" => return if truth == (operator == "&&") { right } else { left },
            _ if role == Role::Unused && operator != "??" && negation_cost(&left) < 0 => {
                let other = opposite(operator).unwrap_or(operator);
                return self.logical(other, negated(left), right, Role::Value);
            }
            _ => {}
        }
        // `a&&(b&&c)` needs no brackets as `a&&b&&c`.
        let mut later = Vec::new();
        while right.kind == Kind::Logical(operator) {
            later.push(right.children[1].take());
            right = right.children[0].take();
        }
        later.push(right);
        later.into_iter().rev().fold(left, |left, right| Kind::Logical(operator).with([left, right]))
    }

    pub(super) fn conditional(&self, test: Node, mut yes: Node, mut no: Node, role: Role) -> Node {
        if test.kind == Kind::Sequence {
            return with_last(test, |last| self.conditional(last, yes, no, role));
        }
        if let Some(truth) = truth_of(&test) {
            return if truth { yes } else { no };
        }
        if negation_cost(&test) < 0 {
            return self.conditional(negated(test), no, yes, role);
        }
        let is_boolean = role == Role::Test || self.facts.type_of(&test) == Type::Boolean;
        let truth =
            |node: &Node| truth_of(node).filter(|_| role == Role::Test || matches!(node.kind, Kind::Boolean(_)));
        match (truth(&yes), truth(&no)) {
            (Some(true), Some(false)) if is_boolean => return test,
            (Some(true), Some(false)) => return Kind::Unary("!").with([Kind::Unary("!").with([test])]),
            (Some(false), Some(true)) => return self.expression(Kind::Unary("!").with([test]), role),
            (Some(true), None) if is_boolean => return self.logical("||", test, no, role),
            (None, Some(false)) if is_boolean => return self.logical("&&", test, yes, role),
            (Some(false), None) => {
                return self.logical("&&", self.expression(Kind::Unary("!").with([test]), role), no, role);
            }
            (None, Some(true)) => {
                return self.logical("||", self.expression(Kind::Unary("!").with([test]), role), yes, role);
            }
            _ => {}
        }
        if test == yes && self.facts.is_plain_name(&test) {
            return self.logical("||", test, no, role);
        }
        if self.differ_only_in_last(&test, &yes, &no) {
            let last = yes.children.len() - 1;
            yes.children[last] =
                self.conditional(test, yes.children[last].take(), no.children[last].take(), Role::Value);
            return yes;
        }
        if yes.kind == Kind::Conditional && yes.children[2] == no {
            let [inner, yes] = yes.take_children();
            return Kind::Conditional.with([self.logical("&&", test, inner, Role::Test), yes, no]);
        }
        if no.kind == Kind::Conditional && no.children[1] == yes {
            let [inner, _, no] = no.take_children();
            return Kind::Conditional.with([self.logical("||", test, inner, Role::Test), yes, no]);
        }
        Kind::Conditional.with([test, yes, no])
    }

    /// As `a=X` and `a=Y` do, or `f(X)` and `f(Y)`, where the test may come after what they share.
    fn differ_only_in_last(&self, test: &Node, yes: &Node, no: &Node) -> bool {
        let (Some((last, shared)), Some((other, same))) = (yes.children.split_last(), no.children.split_last()) else {
            return false;
        };
        let is_unaffected =
            |node: &Node| self.facts.is_inert(node) || self.facts.is_passive(node) && self.facts.is_passive(test);
        let may_wait = || match (&yes.kind, shared) {
            (Kind::Assign("="), [target]) if target.variable().is_some() => self.facts.is_plain_name(target),
            (Kind::Assign("="), [target]) => {
                matches!(target.kind, Kind::Member { .. }) && is_unaffected(&target.children[0])
            }
            (Kind::Assign("+=" | "-=" | "*="), [_]) | (Kind::Call { is_optional: false }, [_, ..]) => {
                shared.iter().all(is_unaffected)
            }
            _ => false,
        };
        let is_value = |node: &Node| node.kind != Kind::Spread && !node.is_anonymous();
        yes.kind == no.kind && may_wait() && shared == same && is_value(last) && is_value(other)
    }

    /// What is left of an expression whose value is unused. It may be absent.
    pub(super) fn effects(&self, mut node: Node) -> Node {
        match node.kind {
            _ if self.facts.is_quiet(&node) => Node::default(),
            Kind::Unary("!" | "void") => self.effects(node.children[0].take()),
            Kind::Sequence => with_last(node, |last| self.effects(last)),
            Kind::Logical(operator) => match self.effects(node.children[1].take()) {
                right if right.is_absent() => self.effects(node.children[0].take()),
                right => self.logical(operator, node.children[0].take(), right, Role::Unused),
            },
            Kind::Conditional => {
                let [test, yes, no] = node.take_children();
                match [self.effects(yes), self.effects(no)] {
                    [yes, no] if yes.is_absent() && no.is_absent() => self.effects(test),
                    [yes, no] if no.is_absent() => self.logical("&&", test, yes, Role::Unused),
                    [yes, no] if yes.is_absent() => self.logical("||", test, no, Role::Unused),
                    [yes, no] => self.conditional(test, yes, no, Role::Unused),
                }
            }
            Kind::Update { operator, is_prefix, .. } => {
                Kind::Update { operator, is_prefix, is_unused: true }.with(node.children)
            }
            _ => node,
        }
    }
}
