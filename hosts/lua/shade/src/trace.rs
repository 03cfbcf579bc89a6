//! Runs bytecode on all pixels at once. The path that is furthest behind goes first, so paths meet as soon as they can.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

use adit_formula::internal::{Facts, Kinds};

use crate::bytecode::{Instruction, Prototype};
use crate::calls::Closure;
use crate::numbers::Number;
use crate::steps::{ALL, Code, Id, Steps};
use crate::tables::{Listing, Owner, Question, Table};
use crate::things::{Mixture, NIL, Thing};
use crate::{Known, Object, Obstacle, World};

const MOST_WORK: usize = 200_000;
const DEEPEST: usize = 32;
/// A loop with no known end is followed this far.
const MOST_TURNS: usize = 1024;

#[derive(Clone)]
pub(crate) enum Stop {
    /// This path's pixels raise an error, which is left to Lua.
    Fails,
    /// This path cannot be followed, but it may be that no pixel takes it.
    Lost(String),
    /// All pixels are left to Lua.
    Refuses(String),
    Refused(Obstacle),
    /// The instruction must be tried for each variant of this mixture.
    Splits(usize),
    /// No pixel is left on this path.
    Ends,
}

impl From<String> for Stop {
    fn from(why: String) -> Self {
        Self::Refuses(why)
    }
}

pub(crate) type Outcome<T> = Result<T, Stop>;

/// Some pixels, which have taken the same branches since they last met others.
#[derive(Clone, Default)]
pub(crate) struct Path {
    pub guard: Id,
    pub stack: Vec<Thing>,
    pub top: usize,
}

impl Path {
    pub fn put(&mut self, at: usize, things: impl IntoIterator<Item = Thing>) {
        self.top = at;
        for thing in things {
            self.stack.resize(self.stack.len().max(self.top + 1), NIL);
            self.stack[self.top] = thing;
            self.top += 1;
        }
    }
}

/// One call.
pub(crate) struct Frame<'a> {
    pub closure: &'a Closure,
    pub base: usize,
    /// By the place where they wait, and the instruction that they go on with. A loop's paths wait at its end.
    waiting: BTreeMap<(usize, usize), (usize, Vec<Path>)>,
    /// By each loop's end.
    turns: BTreeMap<usize, usize>,
    pub returned: Vec<Path>,
}

impl Frame<'_> {
    pub fn go(&mut self, path: Path, from: usize, to: usize) {
        let key = if to > from { (to, 0) } else { (self.closure.prototype.loop_ends[to], usize::MAX - to) };
        self.waiting.entry(key).or_insert((to, Vec::new())).1.push(path);
    }
}

pub(crate) struct Tracer<'a> {
    pub world: &'a mut dyn World,
    pub steps: Steps,
    pub numbers: Vec<Number>,
    pub mixtures: Vec<Mixture>,
    pub tables: Vec<Table>,
    pub listings: Vec<Rc<Listing>>,
    pub listed: HashMap<(Owner, Question), usize>,
    pub closures: Vec<Closure>,
    pub open_closures: Vec<usize>,
    pub loaded: HashMap<Object, Closure>,
    /// Each call's function, and the instruction that it has reached.
    calls: Vec<(Rc<Prototype>, usize)>,
    work: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(world: &'a mut dyn World) -> Self {
        let (numbers, mixtures, tables, listings, listed, closures, open_closures, loaded, calls) = Default::default();
        let steps = Steps::new();
        Self {
            world,
            steps,
            numbers,
            mixtures,
            tables,
            listings,
            listed,
            closures,
            open_closures,
            loaded,
            calls,
            work: 0,
        }
    }

    pub fn pixel(
        mut self,
        wrapper: Object,
        function: Object,
        area: &[Range<usize>; 2],
    ) -> Result<(Steps, Id), Obstacle> {
        let mut stack = [wrapper, function].map(|object| Thing::Known(Known::Object(object))).to_vec();
        for (code, range) in [Code::X, Code::Y].into_iter().zip(area) {
            let facts = Facts::whole(Kinds::INT, range.start as f64, range.end as f64 - 1.0);
            let number = Number::new(self.steps.derived(code, ALL), facts, false);
            self.steps.all[number.id].magnitude = facts.magnitude();
            stack.push(self.thing(number));
        }
        let mut path = Path { guard: ALL, top: stack.len(), stack };
        let result = self.call(&mut path, 0).and_then(|()| self.slot(&path, 0)).and_then(|thing| self.number(thing));
        match result {
            Ok(number) => {
                let bits = self.bits(number);
                let output = if self.steps.all[bits].varies == crate::steps::DOWN {
                    self.steps.derived(Code::Spread, bits)
                } else {
                    bits
                };
                Ok((self.steps, output))
            }
            Err(Stop::Refused(obstacle)) => Err(obstacle),
            Err(Stop::Refuses(why)) => Err(self.obstacle(&why)),
            Err(_) => Err(self.steps.doubts.pop().unwrap_or_else(|| self.obstacle("gives no colour"))),
        }
    }

    fn obstacle(&self, why: &str) -> Obstacle {
        let stack = self.calls.iter().rev().map(|(function, place)| (function.chunk.clone(), function.lines[*place]));
        Obstacle { why: why.into(), stack: stack.collect(), is_blind: false }
    }

    pub fn doubt(&mut self, mask: Id, why: &str) {
        self.steps.doubt(mask, self.obstacle(why));
    }

    /// Never a mixture.
    pub fn slot(&mut self, path: &Path, slot: usize) -> Outcome<Thing> {
        let Thing::Mixture(index) = path.stack[slot] else { return Ok(path.stack[slot]) };
        match *self.variants(index)? {
            [(_, only)] => Ok(only),
            _ => Err(Stop::Splits(index)),
        }
    }

    /// The arguments lie from `base`, and the results are put one slot before it.
    pub fn run(&mut self, closure: &Closure, mut path: Path, base: usize) -> Outcome<Path> {
        let (prototype, length) = (&closure.prototype, path.stack.len());
        if self.calls.len() > DEEPEST {
            return Err(Stop::Refuses(format!("nests more than {DEEPEST} calls")));
        }
        path.stack.truncate(path.top.min(base + prototype.parameters));
        path.stack.resize(base + prototype.registers, NIL);
        let waiting = [((0, 0), (0, vec![path]))].into();
        let mut frame = Frame { closure, base, waiting, turns: BTreeMap::new(), returned: Vec::new() };
        self.calls.push((prototype.clone(), 0));
        while let Some(((waited_at, rank), (place, paths))) = frame.waiting.pop_first() {
            self.calls.last_mut().into_iter().for_each(|call| call.1 = place);
            let path = self.meet(paths);
            while frame.turns.first_entry().filter(|turns| *turns.key() < waited_at).map(|it| it.remove()).is_some() {}
            let is_counted = matches!(prototype.code[waited_at], Instruction::Count { at, .. }
                if matches!(path.stack[base + at..], [Thing::Known(_), Thing::Known(_), ..]));
            if rank > 0
                && !is_counted
                && *frame.turns.entry(waited_at).and_modify(|turns| *turns += 1).or_default() >= MOST_TURNS
            {
                self.doubt(path.guard, "has a loop with no known end, which turns more than 1,024 times");
                continue;
            }
            self.attempt(&mut frame, path, place)?;
        }
        self.calls.pop();
        self.close(base);
        let top = frame.returned.iter().map(|path| path.top).max().ok_or(Stop::Ends)?;
        for path in &mut frame.returned {
            path.stack.truncate(path.top);
            path.stack.resize(length.max(top), NIL);
        }
        let path = Path { top, ..self.meet(frame.returned) };
        self.steps.guard = path.guard;
        Ok(path)
    }

    fn meet(&mut self, mut paths: Vec<Path>) -> Path {
        if paths.len() == 1 {
            return paths.swap_remove(0);
        }
        let guard = self.steps.union(paths.iter().map(|path| path.guard));
        let [length, top] =
            paths.iter().fold([0, 0], |[length, top], it| [it.stack.len().max(length), it.top.max(top)]);
        let part = |path: &Path, slot: usize| (path.guard, path.stack.get(slot).copied().unwrap_or(NIL));
        let stack = (0..length).map(|slot| self.mixture(guard, paths.iter().map(|path| part(path, slot)))).collect();
        Path { guard, stack, top }
    }

    fn attempt(&mut self, frame: &mut Frame, mut path: Path, place: usize) -> Outcome<()> {
        (self.steps.guard, self.work) = (path.guard, self.work + 1);
        let outcome = match self.work.max(self.steps.all.len()) {
            ..MOST_WORK => self.execute(frame, &mut path, place),
            _ => {
                Err(Stop::Refuses(format!("takes more than {MOST_WORK} steps, once its loops and calls are expanded")))
            }
        };
        match outcome {
            Ok(next) => frame.go(path, place, next),
            Err(Stop::Ends) => {}
            Err(Stop::Fails) => self.doubt(path.guard, "raises an error"),
            Err(Stop::Lost(why)) => self.steps.doubt(path.guard, Obstacle { is_blind: true, ..self.obstacle(&why) }),
            Err(Stop::Refuses(why)) => return Err(Stop::Refused(self.obstacle(&why))),
            Err(Stop::Splits(mixture)) => {
                let (variants, mut rest) = (self.variants(mixture)?, path.guard);
                for (index, &(mask, thing)) in variants.iter().enumerate() {
                    [path.guard, rest] =
                        if index + 1 < variants.len() { self.steps.fork(rest, mask) } else { [rest; 2] };
                    let mut split = path.clone();
                    split
                        .stack
                        .iter_mut()
                        .filter(|slot| **slot == Thing::Mixture(mixture))
                        .for_each(|slot| *slot = thing);
                    self.attempt(frame, split, place)?;
                }
            }
            Err(refused) => return Err(refused),
        }
        Ok(())
    }
}
