//! Where each group of pixels has got to in a call.

use std::collections::BTreeMap;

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

/// One call.
pub(crate) struct Frame<'a> {
    pub closure: &'a Closure,
    pub base: usize,
    /// By the place where they wait, and the instruction that they go on with. A loop's paths wait at its end.
    pub waiting: BTreeMap<(usize, usize), (usize, Vec<Path>)>,
    /// By each loop's end.
    turns: BTreeMap<usize, usize>,
    pub returned: Vec<Path>,
}

impl<'a> Frame<'a> {
    /// The path waits at the first instruction.
    pub fn new(closure: &'a Closure, base: usize, path: Path) -> Self {
        let waiting = BTreeMap::from([((0, 0), (0, vec![path]))]);
        Self { closure, base, waiting, turns: BTreeMap::new(), returned: Vec::new() }
    }

    /// Returns how often the loop that ends here had turned before.
    pub fn count_turn(&mut self, end: usize) -> usize {
        *self.turns.entry(end).and_modify(|turns| *turns += 1).or_default()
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
        let key = if to > from { (to, 0) } else { (self.closure.prototype.loop_ends[to], usize::MAX - to) };
        self.waiting.entry(key).or_insert((to, Vec::new())).1.push(path);
    }
}
