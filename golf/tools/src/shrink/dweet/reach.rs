//! Finds what no run reached, and each test or bound that no run saw go both ways.

use std::collections::HashSet;

use super::probe::instrumented;
use super::quick_test::QuickTest;
use crate::javascript::{Kind, Node, Tree};

pub(super) struct Unseen<'a> {
    /// Code that did not run, and comparisons that always gave one answer.
    pub code: Vec<Node<'a>>,
    /// The operands of a `%`, `&`, `min`, `max` or `abs` that it never changed, or never let through.
    pub operands: Vec<Node<'a>>,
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

fn is_choice(node: Node) -> bool {
    node.kind() == Kind::Call && matches!(node.children()[0].last_name(), Some("min" | "max"))
}

/// The operands of a bound, which it may let through as they are.
fn bounded(node: Node<'_>) -> Vec<Node<'_>> {
    let children = node.children();
    let operands = match node.kind() {
        Kind::Binary("%") => &children[..1],
        Kind::Binary("&") => &children[..],
        Kind::Call if is_choice(node) || children[0].last_name() == Some("abs") => &children[1..],
        _ => &[],
    };
    operands.iter().copied().filter(|operand| !operand.text().starts_with("...")).collect()
}

fn is_bounded(node: Node) -> bool {
    node.parent().is_some_and(|parent| bounded(parent).iter().any(|operand| operand.id == node.id))
}

/// Each mark is a global, which is made when the thing that it names happens.
fn marked(node: Node, mut text: String) -> String {
    let id = node.id;
    if is_comparison(node) {
        text = format!("(({text})?$$true{id}=!0:$$false{id}=!1)");
    }
    let note = |it: &Node| format!("$$value{0}==$$result?$$passed{0}=1:$$changed{0}=1,", it.id);
    let notes: String = bounded(node).iter().map(note).collect();
    if !notes.is_empty() {
        text = format!("($$result={text},{notes}$$result)");
    }
    if is_bounded(node) {
        text = format!("($$value{id}={text})");
    }
    match node.parent().map(Node::kind) {
        _ if is_arm(node) => format!("($$ran{id}=1,{text})"),
        Some(Kind::Body | Kind::Block) if is_marked_statement(node) => format!(";$$ran{id}=1;{text}"),
        _ if is_marked_statement(node) => format!("{{$$ran{id}=1;{text}}}"),
        _ => text,
    }
}

/// Nothing, if it cannot be found out.
pub(super) fn unseen<'a>(tree: &'a Tree, quick_test: &QuickTest) -> Option<Unseen<'a>> {
    let listing = "Object.keys(globalThis).filter(name=>name.startsWith('$$'))";
    let [_, marks] = quick_test.early_and_late(&instrumented(tree, &marked), listing)?;
    let marks: HashSet<&str> = marks.split(',').collect();
    let lacks = |node: Node, mark: &str| !marks.contains(format!("$${mark}{}", node.id).as_str());
    let is_unseen = |&node: &Node| {
        (is_arm(node) || is_marked_statement(node)) && lacks(node, "ran")
            || is_comparison(node) && (lacks(node, "true") || lacks(node, "false"))
    };
    let is_unbounded = |&node: &Node| {
        is_bounded(node) && (lacks(node, "changed") || node.parent().is_some_and(is_choice) && lacks(node, "passed"))
    };
    Some(Unseen {
        code: tree.nodes().filter(is_unseen).collect(),
        operands: tree.nodes().filter(is_unbounded).collect(),
    })
}
