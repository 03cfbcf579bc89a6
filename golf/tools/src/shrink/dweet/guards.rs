//! The parts of a program that runs cannot vouch for, which only exact steps may touch.
//!
//! They are what no run reached, each bound on time that no run saw act, each use of state, and all that those depend
//! on. State may grow for longer than any run goes, and even a plain use has bounds: a shape may be off the canvas so
//! far, or a colour out of range.

use std::collections::HashSet;
use std::ops::Range;

use super::edit::Edit;
use super::flow::{Flow, setter, tests, with_their_inputs};
use super::probe::state_readers;
use super::quick_test::QuickTest;
use super::reach::unseen;
use crate::javascript::{Kind, Node, Tree};

pub(super) struct Guards<'a> {
    tree: &'a Tree,
    spans: Vec<Range<usize>>,
    state: Flow<'a>,
    time: Flow<'a>,
}

impl<'a> Guards<'a> {
    pub fn find(tree: &'a Tree, quick_test: &QuickTest) -> Self {
        let is_clock = |node: &Node| node.kind() == Kind::Name && matches!(node.text(), "t" | "time" | "frame");
        let time = Flow::from(tree, tree.nodes().filter(is_clock));
        let Some((unseen, readers)) = unseen(tree, quick_test).zip(readers(tree, quick_test)) else {
            return Self { tree, spans: vec![tree.root().span()], state: Flow::from(tree, tree.nodes()), time };
        };
        // What unreached code sets may change at any time.
        let set_unseen = unseen.code.iter().flat_map(|code| code.inside().filter(|node| node.is_variable()));
        let state = Flow::from(tree, readers.into_iter().chain(set_unseen.filter(|&name| setter(name).is_some())));

        let mut nodes = unseen.code.clone();
        for code in unseen.code {
            nodes.extend(code.ancestors().find(|parent| parent.kind() != Kind::Block).into_iter().flat_map(tests));
        }
        nodes.extend(unseen.operands.into_iter().filter(|&operand| time.reaches(operand)).filter_map(Node::parent));
        let rewritten = mentions_of_what_they_set(tree, &nodes);
        nodes.extend(tree.nodes().filter(|&node| is_computation(node) && state.reaches(node)));
        let spans = with_their_inputs(tree, nodes).iter().chain(&rewritten).map(|node| node.span()).collect();
        Self { tree, spans, state, time }
    }

    pub fn are_none(&self) -> bool {
        self.spans.is_empty() && self.state.is_empty()
    }

    /// An edit may not change a guarded part, nor move code past one.
    pub fn allow(&self, edit: &Edit) -> bool {
        let mut extent = edit.extent();
        // What moves into a loop's head, or out of it, passes all of its body.
        for node in self.tree.nodes().filter(|node| matches!(node.kind(), Kind::For(_) | Kind::While)) {
            let head = node.span().start..node.children().last().map_or(0, |body| body.span().start);
            if edit.may_move_code() && overlap(&head, &extent) {
                extent.end = extent.end.max(node.span().end);
            }
        }
        !self.spans.iter().any(|span| overlap(span, &extent))
    }

    /// Whether it may have values later that it has not had yet.
    pub fn changes_with_time(&self, node: Node) -> bool {
        self.time.reaches(node) || self.state.reaches(node)
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// A guard may change its variable between two reads that have agreed so far.
fn mentions_of_what_they_set<'a>(tree: &'a Tree, guards: &[Node<'a>]) -> Vec<Node<'a>> {
    let is_guarded = |setter: Node| guards.iter().any(|guard| overlap(&guard.span(), &setter.span()));
    let variables = || tree.nodes().filter(|node| node.is_variable());
    let names: HashSet<&str> =
        variables().filter(|&name| setter(name).is_some_and(is_guarded)).map(Node::text).collect();
    variables().filter(|node| names.contains(node.text())).collect()
}

/// A program that starts with no state is not searched for it again.
fn readers<'a>(tree: &'a Tree, quick_test: &QuickTest) -> Option<Vec<Node<'a>>> {
    if quick_test.is_known_stateless.get() {
        return Some(Vec::new());
    }
    state_readers(tree, quick_test).inspect(|readers| quick_test.is_known_stateless.set(readers.is_empty()))
}

/// A part that has a value, and not a statement or a list of those.
fn is_computation(node: Node) -> bool {
    let is_list = node.kind() == Kind::Body || node.bare().kind() == Kind::Sequence && node.is_unused();
    !node.is_statement() && !node.is_declared() && !is_list
}
