//! One expression, whose parts are simple already.

use super::Rewriter;
use super::conditions::{negated, negation_cost, sequence};
use super::constants::{folded, join_texts, truth_of};
use crate::minify::facts::Type;
use crate::minify::print::is_word;
use crate::minify::scopes::Origin;
use crate::minify::syntax::{Kind, Node, Role};

/// The operators that also come as assignments.
const COMPOUND: [&str; 12] = ["+=", "-=", "*=", "/=", "%=", "**=", "<<=", ">>=", ">>>=", "&=", "|=", "^="];

impl Rewriter<'_> {
    pub(super) fn expression(&self, mut node: Node, role: Role) -> Node {
        match node.kind {
            Kind::Name(id) if matches!(role, Role::Value | Role::Test | Role::Unused) => {
                let variable = &self.facts.variables[id];
                let is_the_pages = variable.origin == Origin::Global && !self.facts.traits.is_dynamic;
                match &*variable.name {
                    "undefined" if is_the_pages => Kind::Undefined.alone(),
                    "Infinity" if is_the_pages => Kind::Binary("/").with([1.0, 0.0].map(|it| Kind::Number(it).alone())),
                    _ => node,
                }
            }
            Kind::Boolean(truth) if role == Role::Test => Kind::Number(f64::from(truth)).alone(),
            Kind::Index { is_optional } => match &node.children[1].kind {
                Kind::Text(name) if is_word(name) => {
                    Kind::Member { name: name.clone(), is_optional }.with([node.children[0].take()])
                }
                _ => node,
            },
            Kind::Unary("!") => self.not(node.children[0].take(), role),
            Kind::Unary("void") if self.facts.is_quiet(&node) => Kind::Undefined.alone(),
            Kind::Unary("+") if self.facts.type_of(&node.children[0]) == Type::Number => node.children[0].take(),
            Kind::Binary(operator) => self.binary(operator, node, role),
            Kind::Logical(operator) => self.logical(operator, node.children[0].take(), node.children[1].take(), role),
            Kind::Conditional => {
                let [test, yes, no] = node.take_children();
                self.conditional(test, yes, no, role)
            }
            Kind::Sequence => {
                let last = node.children.pop().unwrap_or_default();
                let items = node.children.into_iter().map(|item| self.effects(item)).chain([last]);
                items.fold(Node::default(), |before, item| self.joined(before, item))
            }
            Kind::Assign(operator) => self.assignment(operator, node),
            Kind::Call { is_optional: false } => self.called_at_once(node),
            Kind::Function(_) => self.function(node),
            _ => node,
        }
    }

    fn not(&self, operand: Node, role: Role) -> Node {
        if let Some(truth) = truth_of(&operand) {
            return self.expression(Kind::Boolean(!truth).alone(), role);
        }
        let is_cheaper = negation_cost(&operand) < if matches!(operand.kind, Kind::Logical(_)) { 3 } else { 1 };
        // Outside a test, the opposite must be a boolean too.
        let gives_boolean = match operand.kind {
            Kind::Unary("!") => self.facts.type_of(&operand.children[0]) == Type::Boolean,
            ref kind => matches!(kind, Kind::Binary(_)),
        };
        if is_cheaper && (role == Role::Test || gives_boolean) {
            negated(operand)
        } else {
            Kind::Unary("!").with([operand])
        }
    }

    fn binary(&self, operator: &'static str, mut node: Node, role: Role) -> Node {
        let [left, right] = &mut node.children[..] else { return node };
        if let Some(value) = folded(operator, left, right) {
            return self.expression(value, role);
        }
        if operator == "+" && join_texts(left, right) {
            return left.take();
        }
        let types = [&*left, &*right].map(|operand| self.facts.type_of(operand));
        let are_alike = types[0] == types[1] && !matches!(types[0], Type::Simple | Type::Any);
        match operator {
            "===" | "!==" if are_alike => Kind::Binary(&operator[..2]).with(node.children),
            "==" | "!=" => {
                for operand in node.children.iter_mut().filter(|operand| operand.kind == Kind::Undefined) {
                    operand.kind = Kind::Null;
                }
                node
            }
            _ => node,
        }
    }

    fn assignment(&self, operator: &'static str, mut node: Node) -> Node {
        let [target, value] = &mut node.children[..] else { return node };
        if let Some(id) = target.variable().filter(|_| operator == "=") {
            let usage = &self.facts.usage[id];
            let variable = &self.facts.variables[id];
            let is_own = variable.origin == Origin::Var || usage.is_set_first && variable.origin != Origin::Constant;
            if usage.reads == 0 && is_own && !variable.is_exposed && !variable.is_pinned {
                return value.take();
            }
        }
        let is_one_place = match target.kind {
            Kind::Member { .. } => {
                target.children[0].kind == Kind::This || self.facts.is_plain_name(&target.children[0])
            }
            _ => self.facts.is_plain_name(target),
        };
        let step = |operator| Kind::Update { operator, is_prefix: true, is_unused: false };
        match (operator, &value.kind) {
            ("=", Kind::Binary(inner)) if is_one_place && value.children[0] == *target => {
                match COMPOUND.iter().find(|compound| compound.strip_suffix('=') == Some(inner)) {
                    Some(compound) => {
                        self.assignment(compound, Kind::Assign(compound).with(value.take_children::<2>()))
                    }
                    None => node,
                }
            }
            // `--` takes a BigInt, and `-=1` throws.
            ("-=", Kind::Number(1.0)) if !self.facts.traits.has_bigint => step("--").with([target.take()]),
            ("+=", Kind::Number(1.0)) if self.facts.type_of(target) == Type::Number => step("++").with([target.take()]),
            _ => node,
        }
    }

    /// `(()=>a)()` is `a`.
    fn called_at_once(&self, mut call: Node) -> Node {
        let [callee] = &mut call.children[..] else { return call };
        if !self.may_dissolve(callee) || !callee.children[1].children.is_empty() {
            return call;
        }
        match &mut callee.children[2].children[..] {
            [] => Kind::Undefined.alone(),
            [only] if only.kind == Kind::Return && !only.children[0].is_absent() => only.children[0].take(),
            [only] if only.kind == Kind::Effect => sequence(only.children[0].take(), Kind::Undefined.alone()),
            _ => call,
        }
    }

    /// Whether it is a function whose code would mean the same in the place of a call of it.
    pub(super) fn may_dissolve(&self, callee: &Node) -> bool {
        matches!(callee.kind, Kind::Function(flavor) if !flavor.is_async && !flavor.is_generator)
            && self.facts.may_move_code
            && callee.is_anonymous()
            && !callee.children[2].is_strict()
            && (callee.is_arrow() || self.facts.may_be_arrow(callee))
    }

    fn function(&self, mut function: Node) -> Node {
        if let Some(id) = function.children[0].variable() {
            let usage = &self.facts.usage[id];
            let variable = &self.facts.variables[id];
            if variable.origin == Origin::OwnName && usage.reads + usage.writes == 0 && !variable.is_pinned {
                function.children[0].take();
            }
        }
        self.trim_tail(&mut function.children[2], &Kind::Return.with([Node::default()]));
        function
    }
}
