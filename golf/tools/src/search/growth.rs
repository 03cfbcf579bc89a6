//! Adds the expressions of one more length to the cache, leaving out those whose values it has.

use std::hash::{BuildHasher, Hasher};

use adit_formula::internal::{ATOM, Language, Node, Op, depends_on_library};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::budget::{Budget, Stop};
use super::cache::{Block, ExpressionCache, HEAD, Origin, Reference, Row, combine};
use super::grammar::Class;
use super::trie::{DEPTH, Runs, sort_key};
use super::wholes::{self, UNKNOWN, whole};

/// How many lengths a scan reaches past the cache. One less costs more to store, and one more to try.
const REACH: usize = 4;
/// A row, its usual share of the tree, its entry in the set of those seen, and what building it takes.
const BYTES_A_ROW: usize = size_of::<Row>() + Runs::BYTES_A_ROW / 2 + 64;
/// A length with fewer pairs than this is stored at once, since each later scan gains more than that costs.
const CHEAP_PAIRS: usize = 50_000;
const PAIRS_A_TASK: usize = 8192;
const TASKS_AT_ONCE: usize = 64;

/// Some rows of one block under an operator, with some rows of another if it is binary.
struct Task {
    operator: usize,
    blocks: [usize; 2],
    rows: [std::ops::Range<usize>; 2],
}

impl ExpressionCache<'_> {
    /// Grows as far as a scan for this length wants, and memory allows.
    pub fn grow_for(&mut self, length: usize, budget: Budget) -> Result<(), Stop> {
        let longest_atom = self.grammar.atoms.iter().map(|atom| atom.length).max().unwrap_or(0);
        let least = (length / 2).max(longest_atom.min(length));
        let is_cheap = |cache: &Self| cache.length + 2 < length && cache.pairs(cache.length + 1) < CHEAP_PAIRS;
        while !self.is_full && (self.length < least.max(length.saturating_sub(REACH)) || is_cheap(self)) {
            match self.grow(budget) {
                Err(Stop::Memory) => (self.is_full, self.seen) = (true, FxHashMap::default()),
                outcome => outcome?,
            }
        }
        if self.length < least { Err(Stop::Memory) } else { Ok(()) }
    }

    fn pairs(&self, length: usize) -> usize {
        self.joins(length).iter().map(|&(_, [a, b])| self.blocks[a].rows.len() * self.blocks[b].rows.len()).sum()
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
        joins.sort_by_cached_key(|&(operator, _)| std::cmp::Reverse(self.grammar.operators[operator].gives.precedence));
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
            self.seen.reserve(results.iter().map(Vec::len).sum());
            for (task, results) in tasks.iter().zip(results) {
                let class = self.grammar.operators[task.operator].gives;
                let origins = found.entry((class, false)).or_default();
                for (hash, origin) in results {
                    let best = self.seen.entry(hash).or_insert(0);
                    if *best < class.precedence {
                        *best = class.precedence;
                        origins.push(origin);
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
        found.retain(|_, origins| !origins.is_empty());
        let blocks: Vec<Block> = found.into_par_iter().map(block).collect();
        self.blocks.extend(blocks);
        self.length = length;
        Ok(())
    }

    /// The task's expressions whose values have not been seen with so high a precedence.
    fn fresh(&self, task: &Task) -> Vec<(u64, Origin)> {
        let precedence = self.grammar.operators[task.operator].gives.precedence;
        let is_new = |hash: u64| self.seen.get(&hash).is_none_or(|&best| best < precedence);
        let mut hashed = self.hashed(task);
        // In a loop of their own, these waits for memory overlap.
        hashed.retain(|&(hash, _)| is_new(hash));
        let mut own = FxHashSet::with_capacity_and_hasher(hashed.len(), FxBuildHasher);
        let fresh = hashed.into_iter().filter_map(|(hash, operands)| {
            // An answer with a rounded power may be ruled out, so it must not stand in for one without.
            let is_rounded = self.is_rounded(task.operator, operands);
            let hash = if is_rounded { !hash } else { hash };
            ((!is_rounded || is_new(hash)) && own.insert(hash))
                .then_some((hash, Origin::Operator { index: task.operator as u8, operands, is_rounded }))
        });
        fresh.collect()
    }

    /// The operands of each of the task's expressions, after the hash of its values.
    fn hashed(&self, task: &Task) -> Vec<(u64, [Reference; 2])> {
        let operator = &self.grammar.operators[task.operator];
        let language = self.grammar.language;
        let count = self.lanes.goals.len();
        let reference = |side: usize, row: usize| Reference { block: task.blocks[side] as u16, row: row as u32 };
        let [lefts, rights] = [0, 1].map(|side| {
            let mut values = vec![0.0; task.rows[side].len() * count];
            for (values, row) in values.chunks_mut(count).zip(task.rows[side].clone()) {
                self.fill_row(reference(side, row), 0, values);
            }
            values
        });
        // Whole numbers lose only the sign of a zero. A remainder has that of its left side, and the others give no -0.
        let is_remainder = operator.op == Some(Op::Rem) && language == Language::Js;
        let whole_op =
            operator.op.filter(|op| operator.is_binary && (is_remainder || op.is_bitwise() || op.is_comparison()));
        let as_wholes = |side: &Vec<f64>| side.iter().copied().map(whole).collect::<Vec<_>>();
        let on_wholes = whole_op.map(|op| (op, [&lefts, &rights].map(as_wholes)));
        let mut whole_values = vec![0; count];
        let mut values = vec![0.0; count];
        let mut results = Vec::with_capacity(task.rows[0].len() * task.rows[1].len());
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
                    wholes::combine(language, *op, [of_row(0, left), of_row(1, right)], &mut whole_values);
                    values.iter_mut().zip(&whole_values).for_each(|(value, &whole)| *value = whole.into());
                    if is_remainder {
                        values.iter_mut().zip(a).for_each(|(value, a)| *value = f64::copysign(*value, *a));
                    }
                    !whole_values.contains(&UNKNOWN)
                });
                if !is_known {
                    combine(language, operator, a, b, &mut values);
                }
                let has_failed = language == Language::Lua && values.iter().any(|value| value.is_nan());
                if !has_failed {
                    results.push((hash(&values, operator.gives.is_boolean), operands));
                }
            }
        }
        results
    }

    fn is_rounded(&self, operator: usize, operands: [Reference; 2]) -> bool {
        let operator = &self.grammar.operators[operator];
        let rounds = || {
            let [mut a, mut b, mut results] = [(); 3].map(|()| vec![0.0; self.lanes.goals.len()]);
            self.fill_row(operands[0], 0, &mut a);
            self.fill_row(operands[1], 0, &mut b);
            combine(self.grammar.language, operator, &a, &b, &mut results);
            (0..results.len()).any(|lane| depends_on_library(Op::Pow, [a[lane], b[lane]], results[lane]))
        };
        operands.iter().any(|&operand| matches!(self.row(operand).origin, Origin::Operator { is_rounded: true, .. }))
            || operator.op == Some(Op::Pow) && rounds()
    }

    fn sorted_rows(&self, origins: Vec<Origin>) -> Vec<Row> {
        let head = |origin: Origin, lanes: usize| {
            let mut head = [0.0; HEAD];
            self.fill(origin, 0, &mut head[..lanes.min(self.lanes.goals.len())]);
            head
        };
        let row = |origin: Origin| {
            let starts_with_minus = matches!(origin, Origin::Operator { index, operands: [left, _], .. } if {
                let operator = &self.grammar.operators[usize::from(index)];
                if operator.is_binary { self.row(left).starts_with_minus } else { operator.op == Some(Op::Neg) }
            });
            Row { head: head(origin, HEAD), origin, starts_with_minus }
        };
        // Rows are too large to be moved while they are sorted.
        let mut order: Vec<(u64, usize)> =
            origins.par_iter().enumerate().map(|(place, &origin)| (sort_key(&head(origin, DEPTH)), place)).collect();
        order.par_sort_unstable();
        order.into_par_iter().map(|(_, place)| row(origins[place])).collect()
    }
}

/// Two rows with one hash count as equal. Among 10^8 rows, the odds of one such mistake are 1 in 4,000.
fn hash(values: &[f64], is_boolean: bool) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    hasher.write(bytemuck::cast_slice(values));
    hasher.finish() ^ u64::from(is_boolean)
}
