//! Where each group of pixels has got to in a call.

use std::collections::BTreeMap;

use crate::bytecode::Instruction;
use crate::steps::Id;
use crate::values::{Closure, NIL, Traced};

/// Some pixels, which have taken the same branches since they last met others.
#[derive(Clone, Default)]
pub(crate) struct Path {
    pub guard: Id,
    pub stack: Vec<Traced>,
    pub top: usize,
}

impl Path {
    pub fn put(&mut self, at: usize, values: impl IntoIterator<Item = Traced>) {
        self.top = at;
        for traced in values {
            self.stack.resize(self.stack.len().max(self.top + 1), NIL);
            self.stack[self.top] = traced;
            self.top += 1;
        }
    }
}

/// The place where paths wait, and their rank there. A loop's paths wait at its end, with a rank above 0.
pub(crate) type Queue = (usize, usize);

pub(crate) const LAST: Queue = (usize::MAX, usize::MAX);

/// A path that has come back to the head of a loop.
pub(crate) struct Arrival {
    /// How often one had come back before.
    pub turns: usize,
    pub path: Path,
    /// How many steps had been traced.
    pub steps: usize,
}

/// One call.
pub(crate) struct Frame<'a> {
    pub closure: &'a Closure,
    pub base: usize,
    /// With the instruction that they go on with.
    pub waiting: BTreeMap<Queue, (usize, Vec<Path>)>,
    /// The latest, by each loop's end.
    turns: BTreeMap<usize, Arrival>,
    pub returned: Vec<Path>,
}

impl<'a> Frame<'a> {
    /// The path waits at the first instruction.
    pub fn new(closure: &'a Closure, base: usize, path: Path) -> Self {
        let waiting = BTreeMap::from([((0, 0), (0, vec![path]))]);
        Self { closure, base, waiting, turns: BTreeMap::new(), returned: Vec::new() }
    }

    /// The same call, with only this path, at the head of a loop. The loop's queue keeps it from running on.
    pub fn for_one_turn(&self, path: Path, queue: Queue, head: usize) -> Self {
        let waiting = BTreeMap::from([((head, 0), (head, vec![path])), (queue, (head, Vec::new()))]);
        Self { waiting, turns: BTreeMap::new(), returned: Vec::new(), ..*self }
    }

    pub fn next_before(&mut self, until: Queue) -> Option<(Queue, (usize, Vec<Path>))> {
        self.waiting.first_entry().filter(|first| *first.key() < until).map(|first| first.remove_entry())
    }

    /// Returns the last arrival at the loop that ends here.
    pub fn arrive(&mut self, end: usize, path: &Path, steps: usize) -> Option<Arrival> {
        let turns = self.turns.get(&end).map_or(0, |last| last.turns + 1);
        self.turns.insert(end, Arrival { turns, path: path.clone(), steps })
    }

    /// Whether the loop that ends here is a `for` with one counter and one limit for all pixels.
    pub fn is_counted(&self, path: &Path, end: usize) -> bool {
        matches!(self.closure.prototype.code[end], Instruction::Count { at, .. }
            if matches!(path.stack[self.base + at..], [Traced::Known(_), Traced::Known(_), ..]))
    }

    /// The slots that may be read from this statement on: those of the callers, and the locals.
    pub fn live_slots(&self, place: usize) -> usize {
        self.base + self.closure.prototype.scopes.iter().filter(|scope| scope.contains(&place)).count()
    }

    /// An inner loop counts from 0 again each time that it is entered.
    pub fn forget_loops_before(&mut self, place: usize) {
        while let Some(turns) = self.turns.first_entry()
            && *turns.key() < place
        {
            turns.remove();
        }
    }

    /// Whether a path that goes from one instruction to another is then behind all that wait.
    pub fn is_first(&self, from: usize, to: usize) -> bool {
        to > from && self.waiting.first_key_value().is_none_or(|(&first, _)| (to, 0) < first)
    }

    pub fn go(&mut self, path: Path, from: usize, to: usize) {
        let queue = if to > from { (to, 0) } else { (self.closure.prototype.loop_ends[to], usize::MAX - to) };
        self.wait(path, queue, to);
    }

    pub fn wait(&mut self, path: Path, queue: Queue, place: usize) {
        self.waiting.entry(queue).or_insert((place, Vec::new())).1.push(path);
    }
}
