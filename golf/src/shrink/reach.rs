//! Finds what no run reached, and all that it depends on. Runs say nothing of that, so only exact steps may touch it.

use std::ops::Range;

use super::screen::Screen;
use super::tree::{Kind, Node, Tree};

/// The program, with each node's text passed through `wrap`.
pub(super) fn instrumented(tree: &Tree, wrap: &dyn Fn(Node, String) -> String) -> String {
    fn spell(text: &str, node: Node, wrap: &dyn Fn(Node, String) -> String) -> String {
        let (mut spelt, mut done) = (String::new(), node.span().start);
        for child in node.children() {
            // A shorthand property is two nodes in one place.
            if let Some(between) = text.get(done..child.span().start).filter(|_| !child.span().is_empty()) {
                spelt.extend([between, &spell(text, child, wrap)]);
                done = child.span().end;
            }
        }
        wrap(node, spelt + text.get(done..node.span().end).unwrap_or_default())
    }
    spell(&tree.text, tree.root(), wrap)
}

/// An expression that is evaluated only sometimes.
fn is_arm(node: Node) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        Kind::Conditional | Kind::Logical(_) | Kind::Assign("&&=" | "||=" | "??=") => node.place() > 0,
        Kind::Arrow => node.place() > 0 && node.kind() != Kind::Body,
        _ => false,
    })
}

/// Golfers branch by multiplying with one, so it must have been seen to go both ways.
fn is_comparison(node: Node) -> bool {
    matches!(node.kind(), Kind::Binary("<" | ">" | "<=" | ">=" | "==" | "!=" | "===" | "!==") | Kind::Unary("!"))
}

fn is_marked_statement(node: Node) -> bool {
    node.is_statement() && !matches!(node.kind(), Kind::Block | Kind::Declaration)
}

fn marks(node: Node) -> Vec<String> {
    let kinds =
        [("s", is_arm(node) || is_marked_statement(node)), ("y", is_comparison(node)), ("n", is_comparison(node))];
    kinds.iter().filter(|(_, applies)| *applies).map(|(kind, _)| format!("$${kind}{}", node.id)).collect()
}

fn marked(node: Node, mut text: String) -> String {
    let id = node.id;
    if is_comparison(node) {
        text = format!("(({text})?$$y{id}=!0:$$n{id}=!1)");
    }
    match node.parent().map(Node::kind) {
        _ if is_arm(node) => format!("($$s{id}=1,{text})"),
        Some(Kind::Body | Kind::Block) if is_marked_statement(node) => format!(";$$s{id}=1;{text}"),
        _ if is_marked_statement(node) => format!("{{$$s{id}=1;{text}}}"),
        _ => text,
    }
}

/// The parts of the text that only exact steps may touch.
pub(super) fn guarded(tree: &Tree, screen: &Screen) -> Vec<Range<usize>> {
    let listing = "Object.keys(globalThis).filter(name=>name.startsWith('$$'))";
    let Some([_, seen]) = screen.probe(&instrumented(tree, &marked), listing) else { return vec![tree.root().span()] };
    let seen: Vec<&str> = seen.split(',').collect();
    let mut nodes: Vec<Node> = Vec::new();
    for node in tree.nodes().filter(|&node| marks(node).iter().any(|mark| !seen.contains(&mark.as_str()))) {
        nodes.push(node);
        // What decides whether it runs.
        let branching = node.ancestors().find(|parent| parent.kind() != Kind::Block);
        nodes.extend(branching.into_iter().flat_map(|parent| match parent.kind() {
            Kind::For(_) => parent.children(),
            Kind::Conditional | Kind::Logical(_) | Kind::If | Kind::While => parent.children()[..1].to_vec(),
            _ => Vec::new(),
        }));
    }
    let mut names: Vec<&str> = Vec::new();
    let mut next = 0;
    while let Some(&node) = nodes.get(next) {
        for name in node.inside().filter(|node| node.is_variable()).map(Node::text) {
            if !names.contains(&name) {
                names.push(name);
                nodes.extend(tree.mentions(name).filter_map(setter));
            }
        }
        next += 1;
    }
    nodes.iter().map(|node| node.span()).collect()
}

/// What sets this variable, or a member of it.
fn setter(name: Node) -> Option<Node> {
    let is_member =
        |node: &Node| matches!(node.kind(), Kind::Member | Kind::Index) && node.span().start == name.span().start;
    let target = name.ancestors().take_while(is_member).last().unwrap_or(name);
    target.parent().filter(|_| target.is_target())
}
