//! Every distinct expression up to some length, by length and class.

use adit_formula::internal::{Graph, Id, Language, Node, Value};
use adit_formula::specialised;
use rustc_hash::FxHashMap;

use super::grammar::{Class, Grammar, Operator, compute};
use super::lanes::Lanes;
use super::trie::{DEPTH, Runs};

/// Only the first lanes are stored. Few candidates get further, and for those the rest are computed.
pub(super) const HEAD: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub block: u16,
    pub row: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Atom(u32),
    Operator {
        /// An index into the grammar's operators.
        index: u8,
        /// An operator with a single operand has it twice.
        operands: [Reference; 2],
        /// Whether it holds a power that another maths library may round differently in some lane.
        is_rounded: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub head: [f64; HEAD],
    pub origin: Origin,
    pub starts_with_minus: bool,
}

pub(super) struct Block {
    pub length: usize,
    pub class: Class,
    pub is_literal: bool,
    pub rows: Vec<Row>,
    pub trie: [Runs; DEPTH],
}

pub(super) struct ExpressionCache<'a> {
    pub grammar: &'a Grammar,
    pub lanes: &'a Lanes,
    pub blocks: Vec<Block>,
    /// Every expression up to this length is here.
    pub length: usize,
    /// The highest precedence that each row of values has been seen with, by its hash.
    pub seen: FxHashMap<u64, u8>,
    pub is_full: bool,
}

impl<'a> ExpressionCache<'a> {
    pub fn new(grammar: &'a Grammar, lanes: &'a Lanes) -> Self {
        Self { grammar, lanes, blocks: Vec::new(), length: 0, seen: FxHashMap::default(), is_full: false }
    }

    /// Each operator and pair of blocks that together have this length. Of mirror images, one is left out.
    pub fn joins(&self, length: usize) -> Vec<(usize, [usize; 2])> {
        let mut joins = Vec::new();
        for (index, operator) in self.grammar.operators.iter().enumerate().filter(|(_, operator)| operator.is_binary) {
            for (left, a) in self.blocks.iter().enumerate().filter(|(_, block)| operator.takes[0].admits(block.class)) {
                let fits = |&(right, b): &(usize, &Block)| {
                    a.length + operator.length + b.length == length
                        && operator.takes[1].admits(b.class)
                        && !(a.is_literal && b.is_literal)
                        && !(self.prefers_swapped(left, right) && self.grammar.has_mirror(operator, a.class, b.class))
                };
                joins.extend(self.blocks.iter().enumerate().filter(fits).map(|(right, _)| (index, [left, right])));
            }
        }
        joins
    }

    /// `j>9` reads better than `9<j`.
    fn prefers_swapped(&self, left: usize, right: usize) -> bool {
        (!self.blocks[left].is_literal, left) < (!self.blocks[right].is_literal, right)
    }

    pub fn row_count(&self) -> usize {
        self.blocks.iter().map(|block| block.rows.len()).sum()
    }

    pub fn row(&self, reference: Reference) -> &Row {
        &self.blocks[usize::from(reference.block)].rows[reference.row as usize]
    }

    /// An expression's values in the lanes from `first` on.
    pub fn fill_row(&self, reference: Reference, first: usize, values: &mut [f64]) {
        let row = self.row(reference);
        let stored = HEAD.saturating_sub(first).min(values.len());
        values[..stored].copy_from_slice(&row.head[first.min(HEAD)..][..stored]);
        if stored < values.len() {
            self.fill(row.origin, first + stored, &mut values[stored..]);
        }
    }

    pub fn fill(&self, origin: Origin, first: usize, values: &mut [f64]) {
        match origin {
            Origin::Atom(index) => match self.grammar.atoms[index as usize].node {
                Node::Input(variable) => values
                    .iter_mut()
                    .zip(&self.lanes.inputs[first..])
                    .for_each(|(value, inputs)| *value = inputs[variable]),
                ref constant => values.fill(constant.evaluate(&[], |_| Value::Nil).number()),
            },
            Origin::Operator { index, operands, .. } => {
                const STEP: usize = 16;
                let operator = &self.grammar.operators[usize::from(index)];
                for (values, first) in values.chunks_mut(STEP).zip((first..).step_by(STEP)) {
                    let mut buffers = [[0.0; STEP]; 2];
                    for side in 0..=usize::from(operator.is_binary) {
                        self.fill_row(operands[side], first, &mut buffers[side][..values.len()]);
                    }
                    combine(
                        self.grammar.language,
                        operator,
                        &buffers[0],
                        &buffers[usize::from(operator.is_binary)],
                        values,
                    );
                }
            }
        }
    }

    pub fn build(&self, reference: Reference, graph: &mut Graph) -> Id {
        match self.row(reference).origin {
            Origin::Atom(index) => graph.add(self.grammar.atoms[index as usize].node.clone()),
            Origin::Operator { index, operands, .. } => {
                let operands = operands.map(|operand| self.build(operand, graph));
                let op = self.grammar.operators[usize::from(index)].op;
                op.map_or(operands[0], |op| graph.add(Node::Apply(self.grammar.language, op, operands)))
            }
        }
    }
}

pub(super) fn combine(language: Language, operator: &Operator, a: &[f64], b: &[f64], results: &mut [f64]) {
    let Some(op) = operator.op else { return results.copy_from_slice(&a[..results.len()]) };
    specialised!(|language, op| results
        .iter_mut()
        .zip(a.iter().zip(b))
        .for_each(|(result, (&a, &b))| *result = compute(language, op, a, b)));
}
