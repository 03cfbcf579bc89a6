//! Keeps a loop as a loop, where pixels leave it at different turns, as rays do. Any other is written out in full.
//!
//! Two arrivals at its head show which locals change. Those become variables of which little is known, and the body is
//! traced once more. If that turn changes anything else, or costs much more, the compiler starts again and writes the
//! loop out.

use adit_formula::internal::{Facts, Kinds, Op, Value};

use crate::bytecode::Instruction;
use crate::exits::{Exit, Marks, unfit};
use crate::path::{Arrival, Frame, Path, Queue};
use crate::script::Known;
use crate::steps::{Id, MOST_UNCOUNTED_TURNS};
use crate::tracer::{Outcome, Tracer};
use crate::values::{NIL, Number, Traced, Vector};

const COUNTS_WORTH_KEEPING: std::ops::RangeInclusive<f64> = 6.0..=1e6;
/// An integer that changes is taken to stay within this, if no turn adds more than `LARGEST_STRIDE`.
const LARGEST_INTEGER: f64 = (1u64 << 33) as f64;
const LARGEST_STRIDE: f64 = (1u64 << 16) as f64;
/// What the loop's own steps may cost in each turn. Knowing less may add a quarter besides.
const OVERHEAD: usize = 12;

/// A numeric `for` whose turns are known.
#[derive(Clone, Copy)]
struct Counter {
    slot: usize,
    value: i64,
    step: i64,
    turns: usize,
}

/// A loop that is being kept.
struct Kept {
    /// The pixels that enter it.
    entry: Id,
    /// What is taken to hold at the start of each turn.
    head: Path,
    live_slots: usize,
    counter: Option<Counter>,
    marks: Marks,
}

impl Tracer<'_> {
    /// The path has come back to `place`. Returns whether all its further turns have been traced.
    pub fn keep_loop(
        &mut self,
        frame: &mut Frame,
        path: &Path,
        (queue, place): (Queue, usize),
        last: &Arrival,
    ) -> Outcome<bool> {
        let prototype = &frame.closure.prototype;
        let name = (prototype.chunk.clone(), prototype.lines[queue.0]);
        let is_tangled = || prototype.loop_ends[..place].iter().any(|end| (place..queue.0).contains(end));
        if path.guard == last.path.guard || !(self.may_keep)(&name) || is_tangled() {
            return Ok(false);
        }
        let counter = match prototype.code[queue.0] {
            Instruction::Iterate { .. } => return Ok(false),
            Instruction::Count { at, body, .. } if frame.is_counted(path, queue.0) => {
                let Some(counter) = counter(path, frame.base + at).filter(|_| body == place) else { return Ok(false) };
                Some(counter)
            }
            _ => None,
        };
        let written_out = self.steps.cost_from(last.steps);
        let Some(kept) = self.begin(path, &last.path, frame.live_slots(place), counter) else { return Ok(false) };
        let [first_step, first_fallback] = [self.steps.all.len(), self.steps.fallbacks.len()];
        self.last_kept = Some(name.clone());

        let mut body = frame.for_one_turn(kept.head.clone(), queue, place);
        let settled_tables = std::mem::replace(&mut self.settled_tables, self.tables.len());
        self.follow(&mut body, queue)?;
        self.settled_tables = settled_tables;
        self.last_kept = Some(name);
        let returning = body.waiting.remove(&queue).map(|it| it.1).filter(|it| !it.is_empty()).ok_or_else(unfit)?;
        let next = self.meet(returning);
        if self.steps.cost_from(first_step) > written_out + written_out / 4 + OVERHEAD
            || self.steps.fallbacks[first_fallback..].iter().any(|doubt| doubt.is_untraced)
        {
            return Err(unfit());
        }
        let spent = self.repeat(&kept, next)?;
        self.leave(frame, body, &kept, spent, queue.0 + 1).map(|()| true)
    }

    /// `None` if a local has changed that no variable can stand for.
    fn begin(&mut self, path: &Path, last: &Path, live_slots: usize, counter: Option<Counter>) -> Option<Kept> {
        let marks = Marks::of(self);
        let mut head = Path { guard: self.steps.begin_loop(path.guard), ..path.clone() };
        head.stack[live_slots..].fill(NIL);
        for slot in (0..live_slots).filter(|slot| counter.is_none_or(|it| !(it.slot..it.slot + 4).contains(slot))) {
            head.stack[slot] = self.carried(*last.stack.get(slot)?, path.stack[slot], head.guard)?;
        }
        if let Some(Counter { slot, value, step, turns }) = counter {
            let ends = [value, value + step * (turns as i64 - 1)].map(|end| Facts::of(Value::Int(end)));
            let first = self.constant(Value::Int(value));
            let id = self.steps.carried(head.guard, first.id);
            head.stack[slot + 3] = self.traced(Number::new(id, ends[0].or(ends[1]), false));
        }
        Some(Kept { entry: path.guard, head, live_slots, counter, marks })
    }

    /// What stands for a local in every turn, given what it was a turn ago and what it is.
    fn carried(&mut self, last: Traced, now: Traced, turning: Id) -> Option<Traced> {
        if last == now {
            return Some(now);
        }
        let [last, now] = [self.only(last).ok()?, self.only(now).ok()?];
        if let (Some(last), Some(now)) = (self.plain_vector(last), self.plain_vector(now)) {
            let part = |index: usize| self.carried(last.parts[index], now.parts[index], turning);
            let parts: Vec<_> = (0..now.size).map(part).collect::<Option<_>>().filter(|_| last.size == now.size)?;
            return Vector::of(parts).map(|vector| self.traced_vector(vector));
        }
        let first = self.number(now).ok().filter(|first| first.as_int <= LARGEST_INTEGER)?;
        let column = self.floats(first);
        let id = self.steps.carried(turning, column);
        Some(self.traced(widened(id, first)))
    }

    /// Hands each variable its value for the next turn. Returns the path of the pixels that use up all the turns.
    fn repeat(&mut self, kept: &Kept, mut next: Path) -> Outcome<Path> {
        let mut columns = Vec::new();
        self.steps.guard = next.guard;
        if let Some(Counter { slot, value, step, .. }) = kept.counter {
            if next.stack[slot] != Traced::of(Value::Int(value + step)) {
                return Err(unfit());
            }
            let [counter, step] = [self.number(kept.head.stack[slot + 3])?, self.constant(Value::Int(step))];
            let following = self.arithmetic(Op::Add, counter, step)?;
            columns.push([counter.id, following.id]);
            next.stack[slot..slot + 4].copy_from_slice(&kept.head.stack[slot..slot + 4]);
        }
        for slot in 0..kept.live_slots {
            self.carry_on(kept.head.stack[slot], next.stack[slot], &kept.marks, &mut columns)?;
        }
        let guard = self.steps.repeat(kept.head.guard, next.guard, &columns, kept.counter.map(|it| it.turns));
        Ok(Path { guard, ..kept.head.clone() })
    }

    /// Checks that a local is again what it was taken to be, and lists each variable with its next column.
    fn carry_on(&mut self, taken: Traced, next: Traced, marks: &Marks, columns: &mut Vec<[Id; 2]>) -> Outcome<()> {
        if taken == next {
            return Ok(());
        }
        let next = self.only(next)?;
        match taken {
            _ if taken == next => {}
            _ if marks.precede(taken) => return Err(unfit()),
            Traced::Vector(index) => {
                let taken = self.vectors[index];
                let next = self.plain_vector(next).filter(|next| next.size == taken.size).ok_or_else(unfit)?;
                for (taken, next) in taken.parts.into_iter().zip(next.parts) {
                    self.carry_on(taken, next, marks, columns)?;
                }
            }
            _ => {
                let [taken, next] = [self.number(taken)?, self.number(next).map_err(|_| unfit())?];
                let stride = if taken.is_int() { LARGEST_STRIDE } else { 0.0 };
                if !next.facts.kinds.is(taken.facts.kinds) || next.as_int > taken.as_int + stride {
                    return Err(unfit());
                }
                let column = self.floats(next);
                if next.as_int > taken.as_int {
                    self.below(Number::new(column, next.facts, false), LARGEST_INTEGER);
                }
                columns.push([taken.id, column]);
            }
        }
        Ok(())
    }

    /// Gives the frame a path for each way out. `after` is the instruction that follows the loop.
    fn leave(&mut self, frame: &mut Frame, body: Frame, kept: &Kept, spent: Path, after: usize) -> Outcome<()> {
        let mut rest = kept.entry;
        let mut exits: Vec<_> = body.returned.into_iter().map(|path| (None, path)).collect();
        for (queue, (place, paths)) in body.waiting {
            exits.extend(paths.into_iter().map(|path| (Some((queue, place)), path)));
        }
        if exits.is_empty() {
            return Err(unfit());
        } else if kept.counter.is_some() {
            exits.push((Some(((after, 0), after)), spent));
        } else {
            self.give_up_on_loop(spent.guard, MOST_UNCOUNTED_TURNS);
        }
        let count = exits.len();
        for (index, (waits, mut path)) in exits.into_iter().enumerate() {
            let mut exit = Exit::new(&mut self.steps, kept.entry, path.guard, &kept.marks);
            [path.guard, rest] = if index + 1 < count { self.steps.fork(rest, exit.in_any_turn) } else { [rest; 2] };
            let live_slots = waits.map_or(path.top, |(_, place)| frame.live_slots(place).max(kept.live_slots));
            path.stack[live_slots..].fill(NIL);
            for slot in 0..live_slots {
                path.stack[slot] = self.taken_out(path.stack[slot], &mut exit)?;
            }
            match waits {
                Some((queue, place)) => frame.wait(path, queue, place),
                None => frame.returned.push(path),
            }
        }
        Ok(())
    }

    /// A mixture must come down to one value. Any other stop would be taken for a failure of the call around the loop.
    fn only(&mut self, traced: Traced) -> Outcome<Traced> {
        self.unmixed(traced).map_err(|_| unfit())
    }
}

fn counter(path: &Path, slot: usize) -> Option<Counter> {
    let known = |slot: usize| if let Traced::Known(Known::Value(it)) = path.stack[slot] { Some(it) } else { None };
    let (Value::Int(value), limit, Value::Int(step)) = (known(slot)?, known(slot + 1)?.number(), known(slot + 2)?)
    else {
        return None;
    };
    let is_small = [value as f64, limit].iter().all(|end| end.abs() < LARGEST_INTEGER);
    let last = if step > 0 { limit.floor() } else { limit.ceil() };
    let turns = ((last - value as f64) / step as f64).floor() + 1.0;
    (is_small && COUNTS_WORTH_KEEPING.contains(&turns)).then_some(Counter { slot, value, step, turns: turns as usize })
}

/// Any number of the same kinds as the first.
fn widened(id: Id, first: Number) -> Number {
    if first.is_int() {
        return Number::new(id, Facts::whole(Kinds::INT, -LARGEST_INTEGER, LARGEST_INTEGER), false);
    }
    let any = Facts::whole(first.facts.kinds, f64::NEG_INFINITY, f64::INFINITY);
    let facts = Facts { may_have_fraction: true, may_be_nan: true, may_be_minus_zero: true, ..any };
    Number { as_int: first.as_int, has_doubtful_zero: true, ..Number::new(id, facts, false) }
}
