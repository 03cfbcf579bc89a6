//! Tries every expression of one length.

use std::ops::Range;

use adit_formula::internal::{Graph, Id, Node, Op};
use adit_formula::specialised;
use rayon::prelude::*;

use super::budget::{Budget, Stop};
use super::cache::{DEPTH, ExpressionCache, HEAD, Reference, Row};
use super::context::Context;
use super::grammar::compute;
use super::group::{GROUP, Group, Live, Memo, chosen, is_any, members};

const PAIRS_A_TASK: usize = 1 << 19;

const BYTES_A_CONTEXT: usize = 512;

pub(super) struct Hit {
    pub graph: Graph,
    pub output: Id,
}

pub(super) type Filter<'a> = &'a (dyn Fn(&Graph, Id) -> bool + Sync);

/// The first expression of this length that meets the goal in every lane, and is wanted.
pub(super) fn scan(
    cache: &ExpressionCache,
    length: usize,
    budget: Budget,
    is_wanted: Filter,
) -> Result<Option<Box<Hit>>, Stop> {
    let mut by_hole = vec![Vec::new(); length + 1];
    let are_all_listed = list_contexts(cache, &mut by_hole, budget);
    // Short holes have many contexts, which share their work: so an answer among them comes soonest.
    for (hole, contexts) in by_hole.iter().enumerate().filter(|(_, contexts)| !contexts.is_empty()) {
        let tasks = tasks(cache, hole);
        let pairs: usize = tasks.iter().map(|task| task.rows[0].len() * task.rows[1].len()).sum();
        let try_group = |contexts: &[Context]| {
            let group = Group::new(cache, contexts, pairs);
            let try_task = |task: &Task| {
                budget.has_time().map(|()| group.with_memo(|memo| task.run(&group, memo, is_wanted))).transpose()
            };
            tasks.par_iter().with_max_len(1).find_map_first(try_task)
        };
        if let Some(outcome) = contexts.par_chunks(GROUP).with_max_len(1).find_map_first(try_group) {
            return outcome.map(Some);
        }
    }
    are_all_listed.map(|()| None)
}

/// Lists contexts by the length of their hole, as far as memory allows. The last list is the bare hole's.
fn list_contexts(cache: &ExpressionCache, by_hole: &mut [Vec<Context>], budget: Budget) -> Result<(), Stop> {
    by_hole[by_hole.len() - 1].push(Context::bare(cache));
    let mut count = 1;
    for hole in (cache.length + 1..by_hole.len()).rev() {
        let (shorter, rest) = by_hole.split_at_mut(hole);
        for context in &rest[0] {
            context.narrowed(cache, hole, |inner, context| {
                shorter[inner].push(context);
                count += 1;
            });
            if count * BYTES_A_CONTEXT > budget.memory / 4 {
                return Err(Stop::Memory);
            }
        }
    }
    Ok(())
}

/// Rows of two blocks under an operator, or with no operator the rows of one.
struct Task {
    operator: Option<usize>,
    blocks: [usize; 2],
    rows: [Range<usize>; 2],
}

fn tasks(cache: &ExpressionCache, length: usize) -> Vec<Task> {
    let stored =
        (0..cache.blocks.len()).filter(|&block| cache.blocks[block].length == length).map(|block| (None, [block; 2]));
    let joins = cache
        .joins(length)
        .into_iter()
        .filter(|_| length > cache.length)
        .map(|(operator, blocks)| (Some(operator), blocks));
    let mut tasks = Vec::new();
    for (operator, blocks) in stored.chain(joins) {
        let [left, right] = blocks.map(|block| cache.blocks[block].rows.len());
        let counts = [left, if operator.is_some() { right } else { 1 }];
        let long = usize::from(counts[1] > counts[0]);
        let step = (PAIRS_A_TASK / counts[1 - long]).max(64);
        for first in (0..counts[long]).step_by(step) {
            let mut rows = counts.map(|count| 0..count);
            rows[long] = first..counts[long].min(first + step);
            tasks.push(Task { operator, blocks, rows });
        }
    }
    tasks
}

impl Task {
    fn run(&self, group: &Group, memo: &Memo, is_wanted: Filter) -> Option<Box<Hit>> {
        let cache = group.cache;
        let language = group.cache.grammar.language;
        let operator = self.operator.map(|index| &cache.grammar.operators[index]);
        let class = operator.map_or(cache.blocks[self.blocks[0]].class, |operator| operator.gives);
        let op = operator.and_then(|operator| operator.op);
        let rows = self.blocks.map(|block| &cache.blocks[block].rows[..]);
        let live = chosen(group.contexts, |context| context.admits(class));
        let live = if op.is_some_and(Op::is_comparison) { group.sift_bits(memo, live) } else { live };
        if !is_any(live) {
            return None;
        }

        let join = Join { group, memo, is_wanted, op, blocks: self.blocks, rows, lanes: cache.lanes.goals.len() };
        match op {
            Some(op) => {
                specialised!(|language, op| join.runs(0, self.rows.clone(), live, |a, b| compute(language, op, a, b)))
            }
            None => join.runs(0, self.rows.clone(), live, |a, _| a),
        }
    }
}

struct Join<'a> {
    group: &'a Group<'a>,
    memo: &'a Memo,
    is_wanted: Filter<'a>,
    op: Option<Op>,
    blocks: [usize; 2],
    rows: [&'a [Row]; 2],
    lanes: usize,
}

impl Join<'_> {
    /// Within each range, the rows agree in the lanes before this one. Runs that agree in it too stand or fall
    /// together.
    fn runs(
        &self,
        lane: usize,
        [left, right]: [Range<usize>; 2],
        live: Live,
        value: impl Fn(f64, f64) -> f64 + Copy,
    ) -> Option<Box<Hit>> {
        if lane == DEPTH.min(self.lanes) || left.len() * right.len() == 1 {
            return left.into_iter().find_map(|a| right.clone().find_map(|b| self.pair(lane, [a, b], live, value)));
        }
        let mut a = left.start;
        while a < left.end {
            let a_row = &self.rows[0][a];
            let mut b = right.start;
            let a_end = left.end.min(a_row.ends[lane] as usize);
            while b < right.end {
                let b_row = &self.rows[1][b];
                let b_end = right.end.min(b_row.ends[lane] as usize);
                let live = self.group.sift(self.memo, live, lane, value(a_row.head[lane], b_row.head[lane]));
                if is_any(live)
                    && let Some(hit) = self.runs(lane + 1, [a..a_end, b..b_end], live, value)
                {
                    return Some(hit);
                }
                b = b_end;
            }
            a = a_end;
        }
        None
    }

    #[inline(always)]
    fn pair(
        &self,
        first: usize,
        places: [usize; 2],
        mut live: Live,
        value: impl Fn(f64, f64) -> f64,
    ) -> Option<Box<Hit>> {
        let a = &self.rows[0][places[0]].head;
        let b = &self.rows[1][places[1]].head;
        for lane in first..HEAD.min(self.lanes) {
            live =
                Some(self.group.sift(self.memo, live, lane, value(a[lane], b[lane]))).filter(|&live| is_any(live))?;
        }
        self.finish(places, live, &value)
    }

    #[cold]
    fn finish(&self, places: [usize; 2], mut live: Live, value: &dyn Fn(f64, f64) -> f64) -> Option<Box<Hit>> {
        let cache = self.group.cache;
        let operands = [0, 1].map(|side| Reference { block: self.blocks[side] as u16, row: places[side] as u32 });
        for lane in HEAD..self.lanes {
            let mut values = [0.0; 2];
            (0..2).for_each(|side| cache.fill_row(operands[side], lane, &mut values[side..=side]));
            live = Some(self.group.sift(self.memo, live, lane, value(values[0], values[1])))
                .filter(|&live| is_any(live))?;
        }
        members(live).find_map(|context| {
            let mut graph = Graph::default();
            let ids = operands.map(|operand| cache.build(operand, &mut graph));
            let hole = self.op.map_or(ids[0], |op| graph.add(Node::Apply(cache.grammar.language, op, ids)));
            let output = self.group.contexts[context].build(cache, hole, &mut graph);
            (self.is_wanted)(&graph, output).then(|| Box::new(Hit { graph, output }))
        })
    }
}
