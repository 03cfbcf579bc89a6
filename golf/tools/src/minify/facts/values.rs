//! What an expression gives, and whether working it out can be noticed. If a program defines a getter
//! or a `valueOf` anywhere, any member or operator may call that.

use super::Facts;
use super::page::ALWAYS_THERE;
use crate::minify::scopes::Origin;
use crate::minify::syntax::{Kind, Node, Role};

/// A question looks no deeper into an expression than this, so that asking it at every node stays cheap.
const DEPTH: usize = 8;
/// Each round may learn a variable's type from those that the round before found.
const TYPE_ROUNDS: usize = 2;
const MATH_CONSTANTS: [&str; 8] = ["E", "LN10", "LN2", "LOG10E", "LOG2E", "PI", "SQRT1_2", "SQRT2"];
const MATH_FUNCTIONS: [&str; 22] = [
    "abs", "acos", "asin", "atan", "atan2", "cbrt", "ceil", "cos", "exp", "floor", "hypot", "imul", "log", "log2",
    "max", "min", "pow", "round", "sign", "sin", "sqrt", "tan",
];

#[derive(Clone, Copy, PartialEq)]
pub(in crate::minify) enum Type {
    Number,
    Boolean,
    Text,
    /// One of those, null or undefined. No operator on these can throw or call anything.
    Simple,
    Any,
}

impl Type {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Any, _) | (_, Self::Any) => Self::Any,
            _ => Self::Simple,
        }
    }
}

impl Facts {
    pub(super) fn find_types(&mut self, root: &Node) {
        for _ in 0..TYPE_ROUNDS {
            let mut assigned = vec![None; self.variables.len()];
            self.note_assignments(root, Role::Value, &mut assigned);
            for (id, assigned) in assigned.into_iter().enumerate() {
                let usage = &self.usage[id];
                self.types[id] = match assigned {
                    _ if self.variables[id].is_exposed => Type::Any,
                    Some(assigned) if usage.is_set_first && usage.has_value => assigned,
                    assigned => assigned.unwrap_or(Type::Any).or(Type::Simple),
                };
            }
        }
    }

    fn note_assignments(&self, node: &Node, role: Role, assigned: &mut [Option<Type>]) {
        for (place, child) in node.children.iter().enumerate() {
            let role = node.role_of(place, role);
            match child.variable() {
                Some(id) if matches!(role, Role::Declared | Role::Assigned | Role::Updated) => {
                    let value = match node.kind {
                        Kind::Declarator if !node.children[1].is_absent() => self.type_of(&node.children[1]),
                        // Whatever its type was, a number keeps it or makes a number.
                        Kind::Assign("+=") if self.type_of(&node.children[1]) == Type::Number => Type::Number,
                        Kind::Assign(_) | Kind::Update { .. } => self.type_of(node),
                        Kind::Declarator => Type::Simple,
                        _ => Type::Any,
                    };
                    assigned[id] = Some(assigned[id].map_or(value, |old| old.or(value)));
                }
                _ if matches!(node.kind, Kind::ForEach(_)) && matches!(child.kind, Kind::Declaration(_)) => {
                    let mut targets = Vec::new();
                    child.targets(&mut targets);
                    targets.into_iter().for_each(|id| assigned[id] = Some(Type::Any));
                    self.note_assignments(child, role, assigned);
                }
                _ => self.note_assignments(child, role, assigned),
            }
        }
    }

    pub fn type_of(&self, node: &Node) -> Type {
        self.type_within(node, DEPTH)
    }

    fn type_within(&self, node: &Node, depth: usize) -> Type {
        let part =
            |place: usize| if depth == 0 { Type::Any } else { self.type_within(&node.children[place], depth - 1) };
        let numeric = if self.traits.has_bigint { Type::Any } else { Type::Number };
        match node.kind {
            Kind::Name(id) => self.types[id],
            Kind::Number(_) | Kind::Unary("+") => Type::Number,
            Kind::Text(_) | Kind::Template(_) | Kind::Unary("typeof") => Type::Text,
            Kind::Null | Kind::Undefined | Kind::Unary("void") => Type::Simple,
            Kind::Boolean(_)
            | Kind::Unary("!" | "delete")
            | Kind::Binary("<" | ">" | "<=" | ">=" | "==" | "!=" | "===" | "!==" | "in" | "instanceof") => {
                Type::Boolean
            }
            Kind::Binary("+") | Kind::Assign("+=") => match (part(0), part(1)) {
                (Type::Text, _) | (_, Type::Text) => Type::Text,
                (Type::Number | Type::Boolean, Type::Number | Type::Boolean) => Type::Number,
                _ => numeric.or(Type::Text),
            },
            Kind::Logical(_) | Kind::Assign("&&=" | "||=" | "??=") => part(0).or(part(1)),
            Kind::Conditional => part(1).or(part(2)),
            Kind::Assign("=") | Kind::Sequence => part(node.children.len() - 1),
            Kind::Unary("-" | "~") | Kind::Update { .. } | Kind::Binary(_) | Kind::Assign(_) => numeric,
            Kind::Member { .. } if self.math_member(node).is_some_and(|name| MATH_CONSTANTS.contains(&name)) => {
                Type::Number
            }
            Kind::Call { .. } if self.is_math_function(&node.children[0]) => Type::Number,
            Kind::Call { .. } if self.math_member(&node.children[0]) == Some("random") => Type::Number,
            _ => Type::Any,
        }
    }

    fn math_member<'a>(&self, node: &'a Node) -> Option<&'a str> {
        node.member_name().filter(|_| self.traits.math.is_some() && node.children[0].variable() == self.traits.math)
    }

    fn is_math_function(&self, node: &Node) -> bool {
        self.math_member(node).is_some_and(|name| MATH_FUNCTIONS.contains(&name))
    }

    /// Whether working it out changes nothing, calls nothing and cannot throw.
    pub fn is_quiet(&self, node: &Node) -> bool {
        self.is_quiet_within(node, false, DEPTH)
    }

    /// Whether it is quiet, and gives the same whatever runs before it.
    pub fn is_inert(&self, node: &Node) -> bool {
        self.is_quiet_within(node, true, DEPTH)
    }

    fn is_quiet_within(&self, node: &Node, must_be_steady: bool, depth: usize) -> bool {
        let is_quiet = |child: &Node| depth > 0 && self.is_quiet_within(child, must_be_steady, depth - 1);
        let is_operand = |child: &Node| is_quiet(child) && self.type_of(child) != Type::Any;
        match node.kind {
            Kind::Absent | Kind::Number(_) | Kind::Text(_) | Kind::Boolean(_) | Kind::Null | Kind::Undefined => true,
            Kind::Function(_) => true,
            Kind::This => !self.traits.calls_super,
            Kind::Verbatim(ref text) => &**text != "import",
            Kind::Name(id) => match (&self.variables[id], &self.usage[id]) {
                (variable, _) if variable.is_exposed => false,
                (variable, _) if variable.origin == Origin::Global => ALWAYS_THERE.contains(&&*variable.name),
                _ if must_be_steady => self.is_constant(id),
                (variable, usage) => usage.is_set_first || variable.origin == Origin::Var,
            },
            Kind::Member { .. } => self.math_member(node).is_some(),
            Kind::Call { .. } => self.is_math_function(&node.children[0]) && node.children[1..].iter().all(is_operand),
            Kind::Binary("in" | "instanceof") => false,
            Kind::Array | Kind::Object | Kind::Property | Kind::Method(_) | Kind::Sequence | Kind::Conditional => {
                node.children.iter().all(is_quiet)
            }
            Kind::Logical(_) | Kind::Unary("!" | "void" | "typeof") | Kind::Binary("===" | "!==") => {
                node.children.iter().all(is_quiet)
            }
            Kind::Unary("+" | "-" | "~") | Kind::Binary(_) | Kind::Template(_) | Kind::Computed => {
                node.children.iter().all(is_operand)
            }
            Kind::Class => {
                let is_method =
                    |member: &Node| matches!(member.kind, Kind::Method(_)) && member.children[0].kind != Kind::Computed;
                node.children[1].is_absent() && node.children[2..].iter().all(is_method)
            }
            _ => false,
        }
    }

    /// Whether working it out changes nothing, though it may throw. Two such may run in either order: at worst, the
    /// other one's error comes first.
    pub fn is_passive(&self, node: &Node) -> bool {
        self.is_passive_within(node, DEPTH)
    }

    fn is_passive_within(&self, node: &Node, depth: usize) -> bool {
        let is_passive = |child: &Node| depth > 0 && self.is_passive_within(child, depth - 1);
        let is_operand = |child: &Node| is_passive(child) && self.converts_passively(child);
        match node.kind {
            Kind::Name(id) => !self.variables[id].is_exposed || !self.traits.is_dynamic && !self.traits.has_getters,
            Kind::This => true,
            Kind::Member { .. } if !self.traits.has_getters => is_passive(&node.children[0]),
            Kind::Index { .. } if !self.traits.has_getters => {
                is_passive(&node.children[0]) && is_operand(&node.children[1])
            }
            Kind::Call { .. } => self.is_math_function(&node.children[0]) && node.children[1..].iter().all(is_operand),
            Kind::Array
            | Kind::Conditional
            | Kind::Logical(_)
            | Kind::Unary("!" | "typeof")
            | Kind::Binary("===" | "!==") => node.children.iter().all(is_passive),
            Kind::Binary("in" | "instanceof") => false,
            Kind::Unary("+" | "-" | "~") | Kind::Binary(_) | Kind::Template(_) => node.children.iter().all(is_operand),
            _ => self.is_quiet_within(node, false, depth),
        }
    }

    fn converts_passively(&self, node: &Node) -> bool {
        !self.traits.has_conversions || self.type_of(node) != Type::Any
    }

    /// Whether a mention of it means one variable, and at worst throws because that is not there yet.
    pub fn is_plain_name(&self, node: &Node) -> bool {
        node.variable().is_some_and(|id| !self.traits.is_dynamic || !self.variables[id].is_exposed)
    }

    /// Whether the operands of a binary operator may be worked out, and turned into numbers, in either order.
    pub fn may_swap(&self, operator: &str, [left, right]: [&Node; 2]) -> bool {
        let is_any_order = [left, right].into_iter().any(|operand| self.is_inert(operand))
            || [left, right].into_iter().all(|operand| self.is_passive(operand));
        is_any_order
            && match operator {
                "+" => [left, right]
                    .into_iter()
                    .all(|operand| matches!(self.type_of(operand), Type::Number | Type::Boolean)),
                "==" | "!=" | "===" | "!==" => true,
                "*" | "&" | "|" | "^" | "<" | ">" | "<=" | ">=" => {
                    self.converts_passively(left) || self.converts_passively(right)
                }
                _ => false,
            }
    }
}
