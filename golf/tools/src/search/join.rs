//! Tries each pair of rows from two blocks, under one operator and inside a group of contexts.
//!
//! Pairs wait in a queue for each lane, and are sifted many at a time, so that few branches depend on their values.

use std::ops::Range;

use adit_formula::internal::{Graph, Id, Node, Op};
use adit_formula::specialised;

use super::cache::{Block, HEAD, Reference};
use super::grammar::compute;
use super::live::{Live, bits, is_any, members};
use super::sieve::Sieve;
use super::trie::DEPTH;
use super::wholes::{self, AT_ONCE, Whole, whole};

/// Fewer runs than this are queued without a glance.
const WORTH_A_GLANCE: usize = 8;

pub(super) struct Hit {
    pub graph: Graph,
    pub output: Id,
}

pub(super) type Filter<'a> = &'a (dyn Fn(&Graph, Id) -> bool + Sync);

/// A hit ends the work.
type Flow = Result<(), Box<Hit>>;

pub(super) struct Join<'a, 'b> {
    pub sieve: &'a mut Sieve<'b>,
    pub is_wanted: Filter<'a>,
    /// Without one, the second side is a single row that is never read.
    pub op: Option<Op>,
    pub blocks: [usize; 2],
    pub sides: [&'a Block; 2],
}

/// The pairs that have passed all lanes before this one.
struct Queue {
    count: usize,
    /// Runs of the trie in its lanes, and rows after those.
    places: [[u32; 2]; AT_ONCE],
    lives: [Live; AT_ONCE],
}

impl Join<'_, '_> {
    /// Of these runs of the first lane.
    pub fn first_hit(&mut self, runs: [Range<usize>; 2], live: Live) -> Option<Box<Hit>> {
        let mut queues = [const { Queue { count: 0, places: [[0; 2]; AT_ONCE], lives: [[0; _]; AT_ONCE] } }; HEAD];
        let queues = &mut queues[..HEAD.min(self.sieve.group.cache.lanes.goals.len())];
        let queued = self.queue_all(0, queues, runs, live);
        queued.and_then(|()| (0..queues.len()).try_for_each(|lane| self.sift(lane, &mut queues[lane..]))).err()
    }

    /// The first queue is this lane's. With none left, the places are rows.
    #[inline(always)]
    fn queue_all(&mut self, lane: usize, queues: &mut [Queue], [left, right]: [Range<usize>; 2], live: Live) -> Flow {
        let are_runs = lane < DEPTH && !queues.is_empty();
        if let Some(op) = self.op.filter(|_| are_runs && left.len().max(right.len()) >= WORTH_A_GLANCE) {
            return self.queue_hopeful(op, lane, queues, [left, right], live);
        }
        for a in left {
            for b in right.clone() {
                self.queue(lane, queues, [a, b], live)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn queue_hopeful(
        &mut self,
        op: Op,
        lane: usize,
        queues: &mut [Queue],
        runs: [Range<usize>; 2],
        live: Live,
    ) -> Flow {
        let long = usize::from(runs[1].len() > runs[0].len());
        let [few, all] = [1 - long, long].map(|side| &self.sides[side].trie[lane].wholes);
        let mut results = [0; AT_ONCE];
        for one in runs[1 - long].clone() {
            let ones = [few[one]; AT_ONCE];
            for (first, many) in runs[long].clone().step_by(AT_ONCE).zip(all[runs[long].clone()].chunks(AT_ONCE)) {
                let operands = if long == 0 { [many, &ones[..]] } else { [&ones[..], many] };
                wholes::combine(self.sieve.group.cache.grammar.language, op, operands, &mut results);
                for other in bits(self.sieve.glance(live, lane, &results, many.len())).map(|bit| first + bit) {
                    self.queue(lane, queues, if long == 0 { [other, one] } else { [one, other] }, live)?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn queue(&mut self, lane: usize, queues: &mut [Queue], [a, b]: [usize; 2], live: Live) -> Flow {
        let Some(queue) = queues.first_mut() else { return self.finish(lane, [a, b], live) };
        queue.places[queue.count] = [a as u32, b as u32];
        queue.lives[queue.count] = live;
        queue.count += 1;
        if queue.count == AT_ONCE { self.sift(lane, queues) } else { Ok(()) }
    }

    /// Empties this lane's queue into the later ones.
    #[inline(never)]
    fn sift(&mut self, lane: usize, queues: &mut [Queue]) -> Flow {
        let [queue, later @ ..] = queues else { return Ok(()) };
        let count @ 1.. = std::mem::take(&mut queue.count) else { return Ok(()) };
        let mut operands = [[0; AT_ONCE]; 2];
        for (side, operands) in operands.iter_mut().enumerate() {
            let Block { trie, rows, .. } = self.sides[side];
            let places = operands.iter_mut().zip(queue.places[..count].iter().map(|places| places[side] as usize));
            match trie.get(lane) {
                Some(runs) => places.for_each(|(operand, run)| *operand = runs.wholes[run]),
                None => places.for_each(|(operand, row)| *operand = whole(rows[row].head[lane])),
            }
        }
        let mut results = operands[0];
        if let Some(op) = self.op {
            wholes::combine(self.sieve.group.cache.grammar.language, op, [&operands[0], &operands[1]], &mut results);
        }
        let [mut passed, unsure] = self.sieve.sift_known(&mut queue.lives[..count], lane, &results);
        if passed & unsure != 0 {
            let values = self.values(lane, queue, &results, passed & unsure);
            for index in bits(passed & unsure) {
                queue.lives[index] = self.sieve.sift(queue.lives[index], lane, values[index]);
                passed ^= u64::from(!is_any(queue.lives[index])) << index;
            }
        }
        for index in bits(passed) {
            let [a, b] = queue.places[index].map(|place| place as usize);
            if lane >= DEPTH {
                self.queue(lane + 1, later, [a, b], queue.lives[index])?;
                continue;
            }
            let [left, right] = self.sides.map(|side| &side.trie[lane]);
            let has_parts = lane + 1 < DEPTH && !later.is_empty();
            let [left, right] = if has_parts { [left.parts(a), right.parts(b)] } else { [left.rows(a), right.rows(b)] };
            let right = if self.op.is_some() { right } else { 0..1 };
            self.queue_all(lane + 1, later, [left, right], queue.lives[index])?;
        }
        Ok(())
    }

    #[inline(always)]
    fn operand(&self, side: usize, lane: usize, place: usize) -> f64 {
        match self.sides[side].trie.get(lane) {
            Some(runs) => runs.value(place),
            None => self.sides[side].rows[place].head[lane],
        }
    }

    /// The exact values of the chosen pairs, given what whole numbers make of them.
    // Unoptimised, this takes 400 kB of stack, which `sift` would hold once for each lane.
    #[inline(never)]
    fn values(&self, lane: usize, queue: &Queue, results: &[Whole; AT_ONCE], chosen: u64) -> [f64; AT_ONCE] {
        let [doubtful, unknown] = wholes::find(results, self.sieve.doubtful());
        let hard = chosen & (doubtful | unknown);
        let [mut left, mut right] = [results.map(f64::from), [0.0; AT_ONCE]];
        for index in bits(hard) {
            left[index] = self.operand(0, lane, queue.places[index][0] as usize);
            right[index] = self.operand(1, lane, queue.places[index][1] as usize);
        }
        let language = self.sieve.group.cache.grammar.language;
        if let Some(op) = self.op {
            specialised!(|language, op| for index in bits(hard) {
                left[index] = compute(language, op, left[index], right[index]);
            });
        }
        left
    }

    /// Tries two rows in the lanes that are not stored.
    #[cold]
    fn finish(&mut self, first_lane: usize, rows: [usize; 2], mut live: Live) -> Flow {
        let cache = self.sieve.group.cache;
        let operands = [0, 1].map(|side| Reference { block: self.blocks[side] as u16, row: rows[side] as u32 });
        for lane in first_lane..cache.lanes.goals.len() {
            let mut values = [0.0; 2];
            (0..2).for_each(|side| cache.fill_row(operands[side], lane, &mut values[side..=side]));
            let value = self.op.map_or(values[0], |op| compute(cache.grammar.language, op, values[0], values[1]));
            live = self.sieve.sift(live, lane, value);
            if !is_any(live) {
                return Ok(());
            }
        }
        members(live).try_for_each(|context| {
            let mut graph = Graph::default();
            let ids = operands.map(|operand| cache.build(operand, &mut graph));
            let hole = self.op.map_or(ids[0], |op| graph.add(Node::Apply(cache.grammar.language, op, ids)));
            let output = self.sieve.group.contexts[context].build(cache, hole, &mut graph);
            if (self.is_wanted)(&graph, output) { Err(Box::new(Hit { graph, output })) } else { Ok(()) }
        })
    }
}
