//! Which values come from which. It goes by names, and so may find more than there is.

use std::collections::HashSet;

use crate::javascript::{Kind, Node, Tree};

/// All that some expressions have a say in.
pub(super) struct Flow<'a> {
    sources: HashSet<usize>,
    names: HashSet<&'a str>,
}

impl<'a> Flow<'a> {
    pub fn from(tree: &'a Tree, sources: impl IntoIterator<Item = Node<'a>>) -> Self {
        let mut flow = Self { sources: sources.into_iter().map(|node| node.id).collect(), names: HashSet::new() };
        // What is written to the canvas is found where it is read, if it matters.
        let is_own = |node: &Node| node.is_variable() && (node.is_target() || !matches!(node.text(), "x" | "c"));
        let settings: Vec<_> = tree.nodes().filter(is_own).filter_map(|name| Some((name, setter(name)?))).collect();
        let own_calls: Vec<Node> = tree.of_kind(Kind::Call).filter(|&call| !is_page_call(call)).collect();
        loop {
            let known = flow.names.len();
            let reaches_parameters = own_calls.iter().any(|&call| flow.reaches(call));
            for &(name, setter) in &settings {
                let is_parameter = reaches_parameters && setter.kind() == Kind::Parameters;
                if is_parameter || flow.reaches(setter) || conditions(setter).any(|test| flow.reaches(test)) {
                    flow.names.insert(name.text());
                }
            }
            if flow.names.len() == known {
                return flow;
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    pub fn reaches(&self, node: Node) -> bool {
        node.inside().any(|it| self.sources.contains(&it.id) || it.is_variable() && self.names.contains(it.text()))
    }
}

pub(super) fn is_context_member(name: &str) -> bool {
    adit_dweet::internal::context_members().any(|(member, _)| member == name)
}

/// A call that draws, or one of Dwitter's own functions.
fn is_page_call(call: Node) -> bool {
    let name = call.children().first().and_then(|callee| callee.last_name()).unwrap_or_default();
    matches!(name, "S" | "C" | "T" | "R" | "sin" | "cos" | "tan") || is_context_member(name)
}

/// What decides whether a node runs, from the nearest branch outwards.
fn conditions(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.ancestors().flat_map(tests)
}

/// What a branch or a loop goes by.
pub(super) fn tests(node: Node<'_>) -> Vec<Node<'_>> {
    let mut children = node.children();
    match node.kind() {
        Kind::For(_) | Kind::ForEach => children.truncate(children.len().saturating_sub(1)),
        Kind::Conditional | Kind::Logical(_) | Kind::If | Kind::While | Kind::Switch => children.truncate(1),
        _ => children.clear(),
    }
    children
}

/// What sets this variable, or a member of it.
pub(super) fn setter(name: Node<'_>) -> Option<Node<'_>> {
    let is_member =
        |node: &Node| matches!(node.kind(), Kind::Member | Kind::Index) && node.span().start == name.span().start;
    let target = name.ancestors().take_while(is_member).last().unwrap_or(name);
    let sets = |node: &Node| match node.kind() {
        // The declaration in a loop's head has its value from the loop.
        Kind::Declarator => node.ancestors().nth(1).is_none_or(|owner| owner.kind() != Kind::ForEach),
        Kind::Assign(_) | Kind::Update | Kind::Unary("delete") | Kind::ForEach => true,
        kind => matches!(kind, Kind::Parameters | Kind::Function | Kind::Class | Kind::Catch),
    };
    target.ancestors().find(sets).filter(|_| target.is_target())
}

/// These nodes, and all that sets a variable which they use.
pub(super) fn with_their_inputs<'a>(tree: &'a Tree, mut nodes: Vec<Node<'a>>) -> Vec<Node<'a>> {
    let mut names = HashSet::new();
    let mut next = 0;
    while let Some(&node) = nodes.get(next) {
        for name in node.inside().filter(|node| node.is_variable()).map(Node::text) {
            if names.insert(name) {
                nodes.extend(tree.mentions(name).filter_map(setter));
            }
        }
        next += 1;
    }
    nodes
}
