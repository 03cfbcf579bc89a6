//! Tries every expression of one length.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use adit_formula::internal::Op;
use rayon::prelude::*;

use super::budget::{Budget, Stop};
use super::cache::ExpressionCache;
use super::context::Context;
use super::group::Group;
use super::join::{Filter, Hit, Join};
use super::live::{GROUP, chosen, is_any};
use super::prune::can_meet_goals;
use super::sieve::Sieve;

const PAIRS_A_TASK: usize = 1 << 20;
const BYTES_A_CONTEXT: usize = 512;

/// The first expression of this length that meets the goal in every lane, and is wanted.
pub(super) fn scan(
    cache: &ExpressionCache,
    length: usize,
    budget: Budget,
    is_wanted: Filter,
) -> Result<Option<Box<Hit>>, Stop> {
    let mut by_hole = vec![Vec::new(); length + 1];
    let are_all_listed = list_contexts(cache, &mut by_hole, budget);
    by_hole.iter_mut().for_each(|contexts| contexts.sort_by(|a, b| a.shape().cmp(b.shape())));
    // Short holes have many contexts, which share their work: so an answer among them comes soonest.
    for (hole, contexts) in by_hole.iter().enumerate().filter(|(_, contexts)| !contexts.is_empty()) {
        let tasks = tasks(cache, hole);
        let pairs: usize = tasks.iter().map(|task| task.pairs).sum();
        let try_group = |contexts: &[Context]| {
            let group = Group::new(cache, contexts);
            let idle = Mutex::new(Vec::new());
            let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
            let try_task = |task: &Task| {
                let spare = idle().pop();
                let mut sieve = spare.unwrap_or_else(|| Sieve::new(&group, pairs));
                let outcome = budget.has_time().map(|()| task.run(&mut sieve, is_wanted));
                idle().push(sieve);
                outcome.transpose()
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
    /// Of the first lane.
    runs: [Range<usize>; 2],
    /// About how many pairs of rows those have.
    pairs: usize,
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
        let [left, right] = blocks.map(|block| &cache.blocks[block]);
        let pairs = left.rows.len() * operator.map_or(1, |_| right.rows.len());
        let counts = [left.trie[0].wholes.len(), operator.map_or(1, |_| right.trie[0].wholes.len())];
        let short = usize::from(counts[1] < counts[0]);
        // Tasks are cut from the short side first, since the long one is worked on many runs at a time.
        let wanted = pairs.div_ceil(PAIRS_A_TASK);
        let mut cuts = [wanted.div_ceil(counts[short]); 2];
        cuts[short] = wanted.min(counts[short]);
        let [lefts, rights] = [0, 1].map(|side| {
            let step = counts[side].div_ceil(cuts[side]);
            (0..counts[side]).step_by(step).map(move |first| first..counts[side].min(first + step))
        });
        let pairs = pairs / (lefts.len() * rights.len());
        for left in lefts {
            tasks.extend(rights.clone().map(|right| Task { operator, blocks, runs: [left.clone(), right], pairs }));
        }
    }
    tasks
}

impl Task {
    fn run(&self, sieve: &mut Sieve, is_wanted: Filter) -> Option<Box<Hit>> {
        let group = sieve.group;
        let cache = group.cache;
        let operator = self.operator.map(|index| &cache.grammar.operators[index]);
        let class = operator.map_or(cache.blocks[self.blocks[0]].class, |operator| operator.gives);
        let op = operator.and_then(|operator| operator.op);
        let sides = self.blocks.map(|block| &cache.blocks[block]);
        let live = chosen(group.contexts, |context| context.admits(class));
        let live = if op.is_some_and(Op::is_comparison) { sieve.sift_bits(live) } else { live };
        let may_meet_goals = |side: usize| {
            let [first, last] =
                [self.runs[side].start, self.runs[side].end - 1].map(|run| sides[side].trie[0].rows(run));
            let rows = &sides[side].rows[first.start..last.end];
            rows.iter().any(|row| operator.is_none_or(|operator| can_meet_goals(cache, operator, &row.head, side)))
        };
        let short = usize::from(sides[1].rows.len() < sides[0].rows.len());
        if !is_any(live) || group.wants_goals() && !may_meet_goals(short) {
            return None;
        }

        Join { sieve, is_wanted, op, blocks: self.blocks, sides }.first_hit(self.runs.clone(), live)
    }
}
