//! Moves a value to the place that uses it, if nothing that runs in between could tell.

use super::Rewriter;
use crate::minify::scopes::{Origin, Variable};
use crate::minify::syntax::{Id, Kind, Node};

/// So many nodes are looked at, to find a use.
const REACH: usize = 40;

/// What a search for the use of a variable has met.
enum Met<'a> {
    Use(&'a mut Node),
    /// Nothing that the value may not pass.
    Nothing,
    Obstacle,
}

struct Search<'a> {
    rewriter: &'a Rewriter<'a>,
    variable: Id,
    is_value_passive: bool,
    is_value_inert: bool,
    is_value_reference: bool,
    reach: usize,
}

impl Rewriter<'_> {
    /// `let a=b;f(a)` is `f(b)`. The list holds the statements before `head`.
    pub(super) fn collapse_into(&self, head: &mut Node, list: &mut Vec<Node>) {
        while let Some(declaration) = list.last_mut().filter(|last| matches!(last.kind, Kind::Declaration(_))) {
            let Some([target, value]) = declaration.children.last_mut().map(|last| &mut last.children[..]) else {
                return;
            };
            let Some(id) = target.variable().filter(|_| !value.is_absent()) else { return };
            let usage = &self.facts.usage[id];
            let is_used_once = usage.declarations == 1 && usage.reads == 1 && usage.writes == 0;
            let takes_name = value.is_anonymous() && self.facts.traits.reads_names;
            if !is_used_once || takes_name || self.facts.variables[id].is_exposed || usage.is_constructor {
                return;
            }
            let Met::Use(place) = self.search(id, value).through(head) else { return };
            *place = value.take();
            declaration.children.pop();
            list.pop_if(|declaration| declaration.children.is_empty());
        }
    }

    /// `a=b,f(a)` is `f(a=b)`.
    pub(super) fn fold_assignment(&self, first: &mut Node, second: &mut Node) {
        let is_list = first.kind == Kind::Sequence;
        let Some(last) = (if is_list { first.children.last_mut() } else { Some(&mut *first) }) else { return };
        let (Kind::Assign(_), Some(target)) = (&last.kind, last.children.first()) else { return };
        // An assignment to a function's own name is ignored.
        let takes_value = |variable: &Variable| !variable.is_exposed && variable.origin != Origin::OwnName;
        let Some(id) = target.variable().filter(|&id| takes_value(&self.facts.variables[id])) else { return };
        let Met::Use(place) = self.search(id, last).through(second) else { return };
        *place = last.take();
        if is_list {
            first.children.pop();
            if let [only] = &mut first.children[..] {
                *first = only.take();
            }
        }
    }

    fn search(&self, variable: Id, value: &Node) -> Search<'_> {
        Search {
            rewriter: self,
            variable,
            is_value_passive: self.facts.is_passive(value),
            is_value_inert: self.facts.is_inert(value),
            is_value_reference: value.is_reference(),
            reach: REACH,
        }
    }
}

impl Search<'_> {
    fn is_in(&self, node: &Node) -> bool {
        node.has(&|inner| inner.variable() == Some(self.variable), &|_| true)
    }

    /// Goes through an expression in the order in which it runs.
    fn through<'a>(&mut self, node: &'a mut Node) -> Met<'a> {
        if node.variable() == Some(self.variable) {
            return Met::Use(node);
        }
        let Some(reach) = self.reach.checked_sub(1) else { return Met::Obstacle };
        self.reach = reach;
        let facts = self.rewriter.facts;
        let may_pass = self.is_value_inert || facts.is_inert(node) || self.is_value_passive && facts.is_passive(node);
        // The owner of a member that is set comes first of all.
        let sets_member = matches!(node.kind, Kind::Assign(_)) && matches!(node.children[0].kind, Kind::Member { .. });
        if sets_member && node.children[0].children[0].variable() == Some(self.variable) {
            return Met::Use(&mut node.children[0].children[0]);
        }
        // The children that always run, with nothing done between them.
        let (skipped, taken): (usize, usize) = match &node.kind {
            Kind::Call { .. } if self.is_value_reference && node.children[0].variable() == Some(self.variable) => {
                (0, 0)
            }
            Kind::Unary("typeof" | "delete") | Kind::Call { is_optional: true } => (0, 0),
            Kind::Logical(_) | Kind::Conditional | Kind::Template(_) | Kind::Spread => (0, 1),
            Kind::Assign("=") if facts.is_plain_name(&node.children[0]) => (1, 1),
            Kind::Assign("=") if matches!(node.children[0].kind, Kind::Member { .. }) => {
                let owner = &node.children[0].children[0];
                let may_pass = facts.is_inert(owner) || self.is_value_passive && facts.is_passive(owner);
                (1, usize::from(may_pass && !self.is_in(owner)))
            }
            Kind::Property => (1, usize::from(node.children[0].kind != Kind::Computed)),
            Kind::Unary(_) | Kind::Binary(_) | Kind::Member { .. } | Kind::Index { .. } | Kind::Call { .. } => {
                (0, usize::MAX)
            }
            Kind::New | Kind::Array | Kind::Object | Kind::Sequence => (0, usize::MAX),
            _ => (0, 0),
        };
        // A use in a part that is not searched would come before an assignment.
        let is_all_searched =
            node.children.len() <= skipped.saturating_add(taken) || node.is_function() || self.is_value_passive;
        for child in node.children.iter_mut().skip(skipped).take(taken) {
            match self.through(child) {
                Met::Nothing => {}
                met => return met,
            }
        }
        if may_pass && is_all_searched { Met::Nothing } else { Met::Obstacle }
    }
}
