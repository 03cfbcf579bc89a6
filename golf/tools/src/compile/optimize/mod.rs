//! Makes a program smaller, round by round, until nothing changes.
//!
//! A round starts with the analysis. `signatures` and `fold` go by its facts, and `inline` puts functions where they
//! are called. `tidy`, `variables`, `tables` and `forward` then clear up after them. When that is done, the questions
//! that the runtime left open are closed, those about the `frame` last. `polish` spells the arithmetic.

mod fold;
mod format;
mod formula;
mod forward;
mod frame;
mod inline;
mod letters;
mod polish;
mod signatures;
mod tables;
mod tidy;
mod variables;

use std::hash::{Hash, Hasher};

use adit_formula::internal::{Op, Value};
use rustc_hash::FxHasher;

use super::analysis::analyse;
use super::natives::Builtin;
use super::numerals;
use super::survey::Survey;
use super::tree::{Kind, Node, Program};
use super::{Options, Surroundings, Traits};

const MOST_ROUNDS: usize = 40;
const MOST_CLEAR_UPS: usize = 8;

pub(super) fn optimize(program: &mut Program, surroundings: &dyn Surroundings, options: Options) -> Traits {
    let rounds = |program: &mut Program| {
        until_unchanged(program, MOST_ROUNDS, |program| {
            let findings = analyse(program, options.target);
            signatures::trim(program);
            fold::fold(program, &findings, surroundings);
            tidy::tidy(program);
            inline::inline(program, &findings, options.copied_size);
            clear_up(program);
        });
    };
    rounds(program);
    program.root.rewrite(&mut close_question);
    rounds(program);
    letters::put_in(program, surroundings);
    let covers = frame::close_questions(program);
    rounds(program);
    analyse(program, options.target);
    let traits = frame::traits(program, covers);
    for _ in 0..2 {
        polish::simplify(program);
        clear_up(program);
    }
    polish::loosen(program);
    forward::declare_at_first_reads(program);
    traits
}

fn clear_up(program: &mut Program) {
    until_unchanged(program, MOST_CLEAR_UPS, |program| {
        for pass in [variables::simplify, tables::take_apart, forward::forward] {
            tidy::tidy(program);
            pass(program, &Survey::of(program));
        }
        tidy::tidy(program);
    });
}

fn until_unchanged(program: &mut Program, most: usize, mut change: impl FnMut(&mut Program)) {
    let mut before = outline(&program.root);
    for _ in 0..most {
        change(program);
        if std::mem::replace(&mut before, outline(&program.root)) == before {
            break;
        }
    }
}

/// It changes with the shape of the tree.
fn outline(root: &Node) -> u64 {
    let mut hasher = FxHasher::default();
    root.visit(&mut |node| (std::mem::discriminant(&node.kind), node.children.len()).hash(&mut hasher));
    hasher.finish()
}

/// The facts will get no sharper, so what is not sure now never will be.
fn close_question(node: &mut Node) {
    let at = node.origin;
    match &mut node.kind {
        Kind::Function(signature) => signature.is_template = false,
        Kind::Builtin(Builtin::Surely) => *node = at.block([node.children[0].take(), at.constant(Value::Bool(false))]),
        Kind::Builtin(Builtin::Within) => fold::settle_bounds(node),
        Kind::Builtin(Builtin::WithEntry) => {
            let [list, index, function] = node.take_children();
            let entry = at.node(Kind::Index, [list, at.operator(Op::Add, [index, at.integer(1)])]);
            *node = at.node(Kind::Call, [function, entry]);
        }
        _ => {}
    }
}

/// About how many characters it takes.
fn size(node: &Node) -> usize {
    let own = match &node.kind {
        Kind::Constant(_) => node.number().map_or(2, numerals::length),
        Kind::Text(text) => text.len() + 2,
        Kind::Native(native) => native.code.len(),
        Kind::Block | Kind::Return => 0,
        Kind::Get(_) => 1,
        Kind::Operator(Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem | Op::Neg | Op::Not) => 1,
        Kind::Operator(op) if op.is_comparison() || op.is_bitwise() || op.is_lazy() || *op == Op::Pow => 2,
        Kind::Operator(_) | Kind::Function(_) => 5,
        Kind::Builtin(_) | Kind::Loop | Kind::For(_) | Kind::Each { .. } => 12,
        _ => 3,
    };
    own + node.children.iter().map(size).sum::<usize>()
}
