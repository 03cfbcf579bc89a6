//! What a trace records. A step gives a column of numbers or a mask of pixels, and holds only under its guard.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap as HashMap;

use crate::code::Code;
use crate::error::Error;
use crate::single_results::SingleResults;

pub(crate) type Id = usize;

/// The mask of all pixels, and the operand that a step does not use.
pub(crate) const ALL: Id = 0;
/// What a step varies with.
pub(crate) const ACROSS: u8 = 1;
pub(crate) const DOWN: u8 = 2;
pub(crate) const BOTH: u8 = ACROSS | DOWN;
/// For a `Repeat` with no count.
pub(crate) const MOST_UNCOUNTED_TURNS: usize = 100_000;

#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub code: Code,
    pub operands: [Id; 3],
    /// Itself, unless it is an `Assign`, a `Carry` or a `Join`.
    pub target: Id,
    /// A mask lies within its guard, so masks make a tree.
    pub guard: Id,
    /// Steps run in this order: when they were traced, or else just after what they need.
    pub time: (usize, usize),
    pub varies: u8,
    pub magnitude: f64,
}

pub(crate) struct Steps {
    pub all: Vec<Step>,
    /// The pixels that are being traced.
    pub guard: Id,
    pub tables: Vec<Vec<f64>>,
    pub fallbacks: Vec<Error>,
    known: HashMap<(Code, [Id; 3]), Id>,
    members: HashMap<Id, Vec<Id>>,
}

impl Steps {
    pub fn new() -> Self {
        let all = Step {
            code: Code::Union,
            operands: [ALL; 3],
            target: ALL,
            guard: ALL,
            time: (0, 0),
            varies: 0,
            magnitude: 0.0,
        };
        Self {
            all: vec![all],
            guard: ALL,
            tables: Vec::new(),
            fallbacks: Vec::new(),
            known: HashMap::default(),
            members: HashMap::default(),
        }
    }

    /// It runs as soon as it can.
    fn push(&mut self, code: Code, operands: [Id; 3], guard: Id, varies: u8) -> Id {
        let (moment, depth) = operands.iter().fold(self.all[guard].time, |time, &id| time.max(self.all[id].time));
        let target = self.all.len();
        let time = (moment, depth + 1);
        self.all.push(Step { code, operands, target, guard, time, varies, magnitude: f64::INFINITY });
        target
    }

    /// It runs after all that has been traced.
    fn push_last(&mut self, code: Code, operands: [Id; 3], guard: Id, varies: u8) -> Id {
        let id = self.push(code, operands, guard, varies);
        self.all[id].time = (id, 0);
        id
    }

    pub fn constant(&mut self, bits: u64) -> Id {
        let id = self.derived(Code::Constant(bits), ALL);
        self.all[id].magnitude = f64::from_bits(bits).abs();
        id
    }

    pub fn float(&mut self, number: f64) -> Id {
        self.constant(number.to_bits())
    }

    /// Another form of a column, which holds wherever that does.
    pub fn derived(&mut self, code: Code, from: Id) -> Id {
        let key = (code, [from, ALL, ALL]);
        self.known.get(&key).copied().unwrap_or_else(|| {
            let varies = match code {
                Code::X => ACROSS,
                Code::Y => DOWN,
                Code::Spread => BOTH,
                _ => self.all[from].varies,
            };
            let id = self.push(code, key.1, self.all[from].guard, varies);
            self.all[id].magnitude = self.all[from].magnitude;
            *self.known.entry(key).or_insert(id)
        })
    }

    pub fn for_each_pixel(&mut self, id: Id) -> Id {
        if self.all[id].varies == DOWN { self.derived(Code::Spread, id) } else { id }
    }

    pub fn add(&mut self, code: Code, given: &[Id]) -> Id {
        let varies = given.iter().fold(if code.gives_mask() { BOTH } else { 0 }, |all, &id| all | self.all[id].varies);
        let mut operands = [ALL; 3];
        for (operand, &id) in operands.iter_mut().zip(given) {
            *operand = if varies == BOTH { self.for_each_pixel(id) } else { id };
        }
        if let Some(&id) = self.known.get(&(code, operands)) {
            if self.all[id].guard != self.guard {
                self.all[id].guard = ALL;
            }
            return id;
        }
        // The second test of `a < b or a > c` runs with the first, so that they share a kernel.
        let outer = self.all[self.guard].guard;
        let latest = operands.iter().map(|&id| &self.all[id]).max_by_key(|step| step.time);
        if matches!(code, Code::FloatTest(_)) && latest.is_some_and(|step| step.guard == outer) {
            return self.push(code, operands, outer, BOTH);
        }
        let id = self.push_last(code, operands, self.guard, varies.max(ACROSS));
        if !code.gives_mask() {
            self.known.insert((code, operands), id);
        }
        id
    }

    /// The pixels of `within` that are in `condition`, and those that are not.
    pub fn fork(&mut self, within: Id, condition: Id) -> [Id; 2] {
        [true, false].map(|sense| self.push(Code::Meet(sense), [condition, ALL, ALL], within, BOTH))
    }

    /// The two sides of a fork give back the mask that they came from.
    pub fn union(&mut self, masks: impl Iterator<Item = Id>) -> Id {
        let mut open: BTreeSet<Id> = masks.collect();
        let mut members: Vec<Id> = Vec::new();
        while let Some(mask) = open.pop_last() {
            let is_alone = open.is_empty();
            match self.members.get(&mask) {
                Some(parts) if !is_alone => open.extend(parts),
                _ if self.all[mask].code == Code::Meet(false) && open.remove(&(mask - 1)) => {
                    open.insert(self.all[mask].guard);
                }
                _ => members.push(mask),
            }
        }
        if let [only] = members[..] {
            return only;
        }
        open.extend(&members);
        while let Some(mask) = open.last().copied().filter(|_| open.len() > 1) {
            open.remove(&mask);
            open.insert(self.all[mask].guard);
        }
        let parts: Vec<_> = members.iter().map(|&mask| (mask, ALL)).collect();
        let union = self.gather([Code::Union, Code::Join], open.pop_first().unwrap_or(ALL), &parts);
        self.members.insert(union, members);
        union
    }

    /// Takes each column under its mask.
    pub fn variable(&mut self, guard: Id, parts: &[(Id, Id)]) -> Id {
        let parts: Vec<_> = parts.iter().map(|&(mask, id)| (mask, self.for_each_pixel(id))).collect();
        self.gather([Code::Variable, Code::Assign], guard, &parts)
    }

    fn gather(&mut self, [whole, part]: [Code; 2], guard: Id, parts: &[(Id, Id)]) -> Id {
        let target = self.all.len() + parts.len();
        let mut time = self.all[guard].time;
        for &(mask, from) in parts {
            let id = self.push(part, [from, ALL, ALL], mask, BOTH);
            self.all[id].target = target;
            time = time.max(self.all[id].time);
        }
        self.push(whole, [ALL; 3], guard, BOTH);
        self.all[target].time = (time.0, time.1 + 1);
        target
    }

    /// Returns the mask of each turn's pixels.
    pub fn begin_loop(&mut self, entry: Id) -> Id {
        self.push_last(Code::Loop, [ALL; 3], entry, BOTH)
    }

    /// A variable of that loop's, which has this column in its first turn.
    pub fn carried(&mut self, turning: Id, first: Id) -> Id {
        self.variable(turning, &[(self.all[turning].guard, first)])
    }

    /// Ends a loop, and gives each of its variables the next column. Returns the pixels that use up all the turns.
    pub fn repeat(&mut self, turning: Id, going_on: Id, columns: &[[Id; 2]], turns: Option<usize>) -> Id {
        let mut sources = Vec::new();
        for &[variable, next] in columns.iter().filter(|[variable, next]| variable != next) {
            // As in `a, b = b, a`.
            let is_overwritten = columns.iter().any(|&[other, _]| other == next);
            let next = if is_overwritten { self.variable(going_on, &[(going_on, next)]) } else { next };
            sources.push([variable, self.for_each_pixel(next)]);
        }
        for [variable, next] in sources {
            let id = self.push_last(Code::Carry, [next, ALL, ALL], going_on, BOTH);
            self.all[id].target = variable;
        }
        self.push_last(Code::Repeat(turns), [turning, ALL, ALL], going_on, BOTH);
        self.push_last(Code::Meet(true), [ALL; 3], going_on, BOTH)
    }

    /// All the pixels that have been in a mask of the loop that has just ended.
    pub fn in_any_turn(&mut self, entry: Id, mask: Id) -> Id {
        let union = self.gather([Code::Union, Code::Join], entry, &[(mask, ALL)]);
        self.all[union].time = (union, 0);
        union
    }

    /// What the steps from this one on cost for each pixel.
    pub fn cost_from(&self, first: Id) -> usize {
        self.all[first..].iter().filter(|step| step.varies == BOTH).map(|step| step.code.cost()).sum()
    }

    pub fn undecided(&mut self) -> Id {
        self.push(Code::Undecided, [ALL; 3], self.guard, BOTH)
    }

    pub fn note(&mut self, mask: Id, results: SingleResults) {
        self.push(Code::Note(results), [ALL; 3], mask, BOTH);
    }

    pub fn fall_back(&mut self, mask: Id, error: Error) {
        self.push(Code::Fallback(self.fallbacks.len()), [ALL; 3], mask, BOTH);
        self.fallbacks.push(error);
    }
}
