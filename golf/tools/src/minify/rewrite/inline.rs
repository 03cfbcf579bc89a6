//! Puts a constant in the place of its variable, and a function in the place of its one call.

use super::constants::literal_length;
use super::{Plan, Step};
use crate::minify::facts::Facts;
use crate::minify::syntax::{Id, Kind, Node, Role};

/// A variable costs its declaration and a letter or two for each use, in characters.
const DECLARATION_COST: usize = 4;
const USE_COSTS: [usize; 2] = [2, 4];

struct Inliner<'a> {
    facts: &'a Facts,
    plan: Plan,
    values: Vec<Node>,
}

pub(super) fn inline(facts: &Facts, plan: Plan, root: &mut Node) {
    let mut inliner = Inliner { facts, plan, values: vec![Node::default(); facts.variables.len()] };
    inliner.gather(root, true);
    inliner.put(root, Role::Value);
}

impl Inliner<'_> {
    fn is_called_once(&self, id: Id, function: &Node) -> bool {
        let usage = &self.facts.usage[id];
        self.plan.has(Step::InlineFunctions)
            && self.facts.may_move_code
            && self.facts.is_constant(id)
            && usage.is_in_body
            && usage.reads == 1
            && usage.calls == 1
            && usage.strictness != [true; 2]
            && function.is_function()
            && !(function.is_arrow() && self.facts.uses_its_call(function))
    }

    fn is_worth_repeating(&self, id: Id, value: &Node) -> bool {
        let usage = &self.facts.usage[id];
        let use_cost = USE_COSTS[usize::from(self.plan.has(Step::InlineLongConstants))];
        let is_cheap = |length: usize| length * usage.reads <= length + DECLARATION_COST + use_cost * usage.reads;
        usage.is_set_first
            && usage.declarations == 1
            && usage.writes == 0
            && literal_length(value).is_some_and(is_cheap)
    }

    /// Whether it is another name for a constant.
    fn is_alias(&self, id: Id, value: &Node) -> bool {
        let is_own_constant = |id| self.facts.is_constant(id) && !self.facts.variables[id].is_pinned;
        self.facts.may_move_code && is_own_constant(id) && value.variable().is_some_and(is_own_constant)
    }

    /// A constant's declaration stays until the next round finds it unused.
    fn gather(&mut self, node: &mut Node, is_list: bool) {
        for statement in &mut node.children {
            self.gather(statement, statement.kind == Kind::Block);
            if let (Kind::Declared, [function]) = (&statement.kind, &mut statement.children[..])
                && let Some(id) = function.children[0].variable().filter(|&id| self.is_called_once(id, function))
            {
                function.children[0].take();
                self.values[id] = function.take();
                *statement = Kind::Block.alone();
            }
            for declarator in statement.children.iter_mut().filter(|child| child.kind == Kind::Declarator) {
                let [target, value] = &mut declarator.children[..] else { continue };
                match target.variable() {
                    Some(id) if self.is_worth_repeating(id, value) || is_list && self.is_alias(id, value) => {
                        // A chain of aliases is followed once.
                        let known =
                            value.variable().map(|other| &self.values[other]).filter(|known| !known.is_absent());
                        self.values[id] = known.unwrap_or(value).clone();
                    }
                    Some(id) if is_list && self.is_called_once(id, value) => {
                        self.values[id] = std::mem::replace(value, Kind::Null.alone());
                    }
                    _ => {}
                }
            }
        }
    }

    fn put(&mut self, node: &mut Node, role: Role) {
        while let Some(id) = node.variable().filter(|&id| role != Role::Declared && !self.values[id].is_absent()) {
            *node = if self.values[id].is_function() { self.values[id].take() } else { self.values[id].clone() };
        }
        for place in 0..node.children.len() {
            let role = node.role_of(place, role);
            self.put(&mut node.children[place], role);
        }
    }
}
