//! Every distinct expression up to some length, by length and class.

use std::hash::{BuildHasher, Hasher};

use adit_formula::internal::{ATOM, Graph, Id, Language, Node, Op, Value, depends_on_library};
use adit_formula::specialised;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::budget::{Budget, Stop};
use super::grammar::{Class, Grammar, Operator, compute};
use super::lanes::Lanes;
use super::trie::{DEPTH, Runs};
use super::wholes::{self, UNKNOWN, whole};

/// Only the first lanes are stored. Few candidates get further, and for those the rest are computed.
pub(super) const HEAD: usize = 10;
/// How many lengths a scan reaches past the cache. One less costs more to store, and one more to try.
const REACH: usize = 4;
/// A row, its usual share of the tree, its entry in the set of those seen, and what building it takes.
const BYTES_A_ROW: usize = size_of::<Row>() + Runs::BYTES_A_ROW / 2 + 64;
const PAIRS_A_TASK: usize = 8192;
const TASKS_AT_ONCE: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub block: u16,
    pub row: u32,
}

#[derive(Clone, Copy)]
enum Origin {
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
    origin: Origin,
    starts_with_minus: bool,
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
    seen: FxHashMap<u64, u8>,
    is_full: bool,
}

/// Some rows of one block under an operator, with some rows of another if it is binary.
struct Task {
    operator: usize,
    blocks: [usize; 2],
    rows: [std::ops::Range<usize>; 2],
}

impl<'a> ExpressionCache<'a> {
    pub fn new(grammar: &'a Grammar, lanes: &'a Lanes) -> Self {
        Self { grammar, lanes, blocks: Vec::new(), length: 0, seen: FxHashMap::default(), is_full: false }
    }

    /// Grows as far as a scan for this length wants, and memory allows.
    pub fn grow_for(&mut self, length: usize, budget: Budget) -> Result<(), Stop> {
        let longest_atom = self.grammar.atoms.iter().map(|atom| atom.length).max().unwrap_or(0);
        let least = (length / 2).max(longest_atom.min(length));
        while self.length < least.max(length.saturating_sub(REACH)) && !self.is_full {
            match self.grow(budget) {
                Err(Stop::Memory) => (self.is_full, self.seen) = (true, FxHashMap::default()),
                outcome => outcome?,
            }
        }
        if self.length < least { Err(Stop::Memory) } else { Ok(()) }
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

    fn tasks(&self, length: usize) -> Vec<Task> {
        let mut joins = self.joins(length);
        for (index, operator) in self.grammar.operators.iter().enumerate().filter(|(_, operator)| !operator.is_binary) {
            let fits =
                |block: &Block| block.length + operator.length == length && operator.takes[0].admits(block.class);
            let is_useful = |block: &Block| operator.op.is_some() || block.class.precedence < ATOM;
            joins.extend(
                (0..self.blocks.len())
                    .filter(|&block| fits(&self.blocks[block]) && is_useful(&self.blocks[block]))
                    .map(|block| (index, [block; 2])),
            );
        }
        // Of equal values, the one that binds tightest is the most use, so it must come first.
        joins.sort_by_key(|&(operator, _)| std::cmp::Reverse(self.grammar.operators[operator].gives.precedence));
        let mut tasks = Vec::new();
        for (operator, blocks) in joins {
            let [left, right] = blocks.map(|block| self.blocks[block].rows.len());
            let right = if self.grammar.operators[operator].is_binary { right } else { 1 };
            let right_step = right.min(PAIRS_A_TASK / left.min(128));
            let steps =
                |count: usize, step: usize| (0..count).step_by(step).map(move |first| first..count.min(first + step));
            for left_rows in steps(left, PAIRS_A_TASK / right_step) {
                tasks.extend(steps(right, right_step).map(|right_rows| Task {
                    operator,
                    blocks,
                    rows: [left_rows.clone(), right_rows],
                }));
            }
        }
        tasks
    }

    pub fn row_count(&self) -> usize {
        self.blocks.iter().map(|block| block.rows.len()).sum()
    }

    pub fn grow(&mut self, budget: Budget) -> Result<(), Stop> {
        let length = self.length + 1;
        let mut found = std::collections::BTreeMap::<(Class, bool), Vec<Origin>>::new();
        let mut count = self.row_count();
        for (index, atom) in self.grammar.atoms.iter().enumerate().filter(|(_, atom)| atom.length == length) {
            let origin = Origin::Atom(index as u32);
            let mut values = vec![0.0; self.lanes.goals.len()];
            self.fill(origin, 0, &mut values);
            if self.seen.insert(hash(&values, false), ATOM) != Some(ATOM) {
                found.entry((Class::ATOM, matches!(atom.node, Node::Constant(_)))).or_default().push(origin);
            }
        }
        for tasks in self.tasks(length).chunks(TASKS_AT_ONCE) {
            budget.has_time()?;
            let results: Vec<Vec<(u64, Origin)>> =
                tasks.par_iter().with_max_len(1).map(|task| self.fresh(task)).collect();
            for (task, results) in tasks.iter().zip(results) {
                let class = self.grammar.operators[task.operator].gives;
                for (hash, origin) in results {
                    let best = self.seen.entry(hash).or_insert(0);
                    if *best < class.precedence {
                        *best = class.precedence;
                        found.entry((class, false)).or_default().push(origin);
                        count += 1;
                    }
                }
            }
            if count * BYTES_A_ROW > budget.memory {
                return Err(Stop::Memory);
            }
        }
        let block = |((class, is_literal), origins)| {
            let rows = self.sorted_rows(origins);
            let trie = Runs::of(rows.iter().map(|row| std::array::from_fn(|lane| row.head[lane])));
            Block { length, class, is_literal, rows, trie }
        };
        let blocks: Vec<Block> = found.into_par_iter().map(block).collect();
        self.blocks.extend(blocks);
        self.length = length;
        Ok(())
    }

    /// The task's expressions whose values have not been seen with so high a precedence.
    fn fresh(&self, task: &Task) -> Vec<(u64, Origin)> {
        let operator = &self.grammar.operators[task.operator];
        let count = self.lanes.goals.len();
        let reference = |side: usize, row: usize| Reference { block: task.blocks[side] as u16, row: row as u32 };
        let all_values = |side: usize| {
            let mut values = vec![0.0; task.rows[side].len() * count];
            values
                .chunks_mut(count)
                .zip(task.rows[side].clone())
                .for_each(|(values, row)| self.fill_row(reference(side, row), 0, values));
            values
        };
        let lefts = all_values(0);
        let rights = all_values(1);
        // These never give -0, so whole numbers lose nothing.
        let whole_op = operator.op.filter(|op| operator.is_binary && (op.is_bitwise() || op.is_comparison()));
        let as_wholes = |side: &Vec<f64>| side.iter().copied().map(whole).collect::<Vec<_>>();
        let on_wholes = whole_op.map(|op| (op, [&lefts, &rights].map(as_wholes)));
        let mut whole_values = vec![0; count];
        let mut results = Vec::new();
        let mut own = FxHashSet::default();
        let mut values = vec![0.0; count];
        for (left, a) in task.rows[0].clone().zip(lefts.chunks(count)) {
            for (right, b) in task.rows[1].clone().zip(rights.chunks(count)) {
                let (right, b) = if operator.is_binary { (right, b) } else { (left, a) };
                let operands = [reference(0, left), reference(1, right)];
                // `a- -b` takes a space, and has a shorter twin.
                if matches!(operator.op, Some(Op::Sub | Op::Neg)) && self.row(operands[1]).starts_with_minus {
                    continue;
                }
                let is_known = on_wholes.as_ref().is_some_and(|(op, wholes)| {
                    let of_row =
                        |side: usize, row: usize| &wholes[side][(row - task.rows[side].start) * count..][..count];
                    wholes::combine(self.grammar.language, *op, [of_row(0, left), of_row(1, right)], &mut whole_values);
                    values.iter_mut().zip(&whole_values).for_each(|(value, &whole)| *value = whole.into());
                    !whole_values.contains(&UNKNOWN)
                });
                if !is_known {
                    combine(self.grammar.language, operator, a, b, &mut values);
                }
                let hash = hash(&values, operator.gives.is_boolean);
                let has_failed = self.grammar.language == Language::Lua && values.iter().any(|value| value.is_nan());
                let is_new = |hash: u64| self.seen.get(&hash).is_none_or(|&best| best < operator.gives.precedence);
                if has_failed || !is_new(hash) {
                    continue;
                }
                // An answer with a rounded power may be ruled out, so it must not stand in for one without.
                let is_rounded = self.is_rounded(operator, operands, [a, b, &values]);
                let hash = if is_rounded { !hash } else { hash };
                if (!is_rounded || is_new(hash)) && own.insert(hash) {
                    results.push((hash, Origin::Operator { index: task.operator as u8, operands, is_rounded }));
                }
            }
        }
        results
    }

    /// `a` and `b` are the operands' values in each lane.
    fn is_rounded(&self, operator: &Operator, operands: [Reference; 2], [a, b, results]: [&[f64]; 3]) -> bool {
        let rounds_in = |lane: usize| depends_on_library(Op::Pow, [a[lane], b[lane]], results[lane]);
        operands.iter().any(|&operand| matches!(self.row(operand).origin, Origin::Operator { is_rounded: true, .. }))
            || operator.op == Some(Op::Pow) && (0..results.len()).any(rounds_in)
    }

    fn sorted_rows(&self, origins: Vec<Origin>) -> Vec<Row> {
        let row = |origin: Origin| {
            let mut head = [0.0; HEAD];
            self.fill(origin, 0, &mut head[..HEAD.min(self.lanes.goals.len())]);
            let starts_with_minus = matches!(origin, Origin::Operator { index, operands: [left, _], .. } if {
                let operator = &self.grammar.operators[usize::from(index)];
                if operator.is_binary { self.row(left).starts_with_minus } else { operator.op == Some(Op::Neg) }
            });
            Row { head, origin, starts_with_minus }
        };
        let mut rows: Vec<Row> = origins.into_par_iter().map(row).collect();
        let key = |row: &Row| std::array::from_fn::<u64, DEPTH, _>(|lane| row.head[lane].to_bits());
        rows.par_sort_unstable_by_key(key);
        rows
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

    fn fill(&self, origin: Origin, first: usize, values: &mut [f64]) {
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

fn combine(language: Language, operator: &Operator, a: &[f64], b: &[f64], results: &mut [f64]) {
    let Some(op) = operator.op else { return results.copy_from_slice(&a[..results.len()]) };
    specialised!(|language, op| results
        .iter_mut()
        .zip(a.iter().zip(b))
        .for_each(|(result, (&a, &b))| *result = compute(language, op, a, b)));
}

/// Two rows with one hash count as equal. Among 10^8 rows, the odds of one such mistake are 1 in 4,000.
fn hash(values: &[f64], is_boolean: bool) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    hasher.write(bytemuck::cast_slice(values));
    hasher.finish() ^ u64::from(is_boolean)
}
