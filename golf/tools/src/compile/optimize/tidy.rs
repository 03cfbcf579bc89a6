//! Flattens blocks, and drops what is computed for nothing.

use adit_formula::internal::Op;

use crate::compile::facts::Facts;
use crate::compile::natives::{Action, Builtin};
use crate::compile::survey::Survey;
use crate::compile::tree::{Kind, Node, Program};

pub(super) fn tidy(program: &mut Program) {
    let survey = Survey::of(program);
    visit(&survey, &mut program.root, false);
    as_block(&mut program.root);
}

fn as_block(node: &mut Node) {
    if node.kind != Kind::Block {
        let facts = node.facts.clone();
        *node = Node { facts, ..node.origin.block(Some(node.take()).filter(|only| !only.is_nil())) };
    }
}

/// Whether it does nothing but evaluate its children and give a value.
fn only_computes(survey: &Survey, node: &Node) -> bool {
    let is_idle = |function: &Node| {
        let is_pure = |site: &usize| survey.function(*site).is_none_or(|effects| effects.is_pure());
        !function.facts.is_unknown() && function.facts.functions.iter().all(is_pure)
    };
    match &node.kind {
        Kind::Constant(_) | Kind::Text(_) | Kind::Get(_) | Kind::Table(_) | Kind::Index | Kind::Length | Kind::Join => {
            true
        }
        Kind::Operator(op) => !op.is_lazy(),
        Kind::Call => is_idle(&node.children[0]),
        Kind::Native(native) if native.action == Action::Listen => node.children.last().is_some_and(is_idle),
        Kind::Native(native) => matches!(native.action, Action::Pure | Action::Read),
        Kind::Builtin(builtin) => !matches!(
            builtin,
            Builtin::Insert | Builtin::Remove | Builtin::WithEntry | Builtin::Mark(_) | Builtin::Frames
        ),
        _ => false,
    }
}

fn discard(survey: &Survey, node: &mut Node) {
    let at = node.origin;
    match node.kind {
        Kind::Function(_) => *node = at.block([]),
        Kind::Operator(op @ (Op::And | Op::Or)) => {
            let [test, other] = node.take_children();
            *node = if op == Op::And { at.branch(test, other, at.nil()) } else { at.branch(test, at.nil(), other) };
        }
        Kind::Pick | Kind::Loop | Kind::For(_) | Kind::Each { .. } if survey.is_pure(node) => *node = at.block([]),
        _ if only_computes(survey, node) => *node = at.block(std::mem::take(&mut node.children)),
        _ => {}
    }
    if matches!(node.kind, Kind::Block | Kind::If) {
        node.facts = Facts::unknown();
    }
}

fn visit(survey: &Survey, node: &mut Node, is_used: bool) {
    if !is_used {
        discard(survey, node);
    }
    let count = node.children.len();
    for place in 0..count {
        let is_body = (node.is_loop() || node.is_function()) && place + 1 == count;
        let is_side = node.kind == Kind::If && place > 0;
        let is_used = match node.kind {
            Kind::Block => is_used && place + 1 == count,
            _ if is_side => is_used,
            _ => !is_body,
        };
        visit(survey, &mut node.children[place], is_used);
        if is_body || is_side {
            as_block(&mut node.children[place]);
        }
    }
    match node.kind {
        Kind::Block => flatten(node, is_used),
        Kind::If if !is_used && node.children[1..].iter().all(|side| side.children.is_empty()) => {
            *node = node.children[0].take();
            visit(survey, node, false);
        }
        Kind::Pick if count == 2 => {
            node.kind = Kind::Block;
            visit(survey, node, is_used);
        }
        Kind::Function(_) | Kind::Loop | Kind::Each { .. } => {}
        _ if node.children.first().is_some_and(|first| first.kind == Kind::Block) => hoist(node),
        _ => {}
    }
}

/// The statements in a node's first operand go before it.
fn hoist(node: &mut Node) {
    let mut statements = std::mem::take(&mut node.children[0].children);
    let value = statements.pop().unwrap_or_default();
    node.children[0].become_equal(value);
    let facts = node.facts.clone();
    *node = Node { facts, ..node.origin.block(statements.into_iter().chain([node.take()])) };
}

fn flatten(block: &mut Node, is_used: bool) {
    for child in std::mem::take(&mut block.children) {
        match child.kind {
            Kind::Block => block.children.extend(child.children),
            _ => block.children.push(child),
        }
    }
    if let Some(jump) = block.children.iter().position(|child| matches!(child.kind, Kind::Return | Kind::Break)) {
        block.children.truncate(jump + 1);
    }
    // A statement is nil to Lua, but not to JavaScript.
    let is_value = |last: &Node| {
        !(last.is_loop() || matches!(last.kind, Kind::Let(_) | Kind::Set(_) | Kind::Unpack(_) | Kind::Store))
    };
    if is_used && !block.children.last().is_some_and(is_value) {
        block.children.push(block.origin.nil());
    }
    if is_used && let [only] = &mut block.children[..] {
        let only = only.take();
        block.become_equal(only);
    }
}
