//! Runs bytecode on all pixels at once. The path that is furthest behind goes first, so paths meet as soon as they can.
//! A Lua function is traced in its turn, so each call is expanded.

use std::ops::Range;

use adit_formula::internal::{Facts, Kinds};

use crate::bytecode;
use crate::code::Code;
use crate::error::Error;
use crate::execute::Next;
use crate::path::{Frame, LAST, Path, Queue};
use crate::script::{Callee, Known, Object};
use crate::steps::{ALL, Id};
use crate::tracer::{Outcome, Stop, Tracer};
use crate::values::{Closure, NIL, Number, Traced, Upvalue};

const MOST_WORK: usize = 200_000;
const DEEPEST: usize = 32;
/// A loop with no count is written out this far.
const MOST_TURNS: usize = 1024;

impl Tracer<'_> {
    /// Returns the step that gives the colour.
    pub fn pixel(&mut self, wrapper: Object, function: Object, area: &[Range<usize>; 2]) -> Result<Id, Error> {
        let mut stack = [wrapper, function].map(|object| Traced::Known(Known::Object(object))).to_vec();
        for (code, range) in [Code::X, Code::Y].into_iter().zip(area) {
            let facts = Facts::whole(Kinds::INT, range.start as f64, range.end as f64 - 1.0);
            let number = Number::new(self.steps.derived(code, ALL), facts, false);
            self.steps.all[number.id].magnitude = facts.magnitude();
            stack.push(self.traced(number));
        }
        let mut path = Path { guard: ALL, top: stack.len(), stack };
        let result = self.call(&mut path, 0).and_then(|()| self.slot(&path, 0)).and_then(|traced| self.number(traced));
        match result {
            Ok(number) => {
                let bits = self.bits(number);
                Ok(self.steps.for_each_pixel(bits))
            }
            Err(Stop::Aborted(error)) => Err(error),
            Err(Stop::Unsupported(why)) => Err(self.error(&why)),
            Err(_) => Err(self.steps.fallbacks.pop().unwrap_or_else(|| self.error("gives no colour"))),
        }
    }

    /// The function and its arguments lie from `at` to the path's top, and so will its results.
    fn call(&mut self, path: &mut Path, at: usize) -> Outcome<()> {
        let callee = self.slot(path, at)?;
        if self.call_for_each_part(callee, path, at)? {
            return Ok(());
        }
        let closure = match callee {
            _ if let handler @ (Traced::Closure(_) | Traced::Known(Known::Object(_))) =
                self.metamethod(callee, "__call")? =>
            {
                self.refuse_metamethod(handler, "__call")?;
                // If the call splits, it is tried again with the stack as it was.
                let mut shifted = path.clone();
                shifted.put(at, [handler].iter().chain(&path.stack[at..path.top]).copied());
                return self.call(&mut shifted, at).map(|()| *path = shifted);
            }
            Traced::Closure(index) => self.closures[index].clone(),
            Traced::Known(Known::Object(function)) => {
                let known = |traced: &Traced| if let Traced::Known(known) = *traced { Some(known) } else { None };
                let arguments: Option<Vec<Known>> = path.stack[at + 1..path.top].iter().map(known).collect();
                match self.script.callee(function, arguments.as_deref())? {
                    Callee::Lua(function) => self.closure_of(function)?,
                    Callee::Returned(results) => {
                        path.put(at, results.into_iter().map(Traced::Known));
                        return Ok(());
                    }
                    Callee::Doubtful(why) => {
                        (at + 1..path.top).try_for_each(|slot| self.slot(path, slot).map(drop))?;
                        return Err(Stop::Lost(why));
                    }
                    Callee::Failed => return Err(Stop::Fails),
                    Callee::Intrinsic(intrinsic) => {
                        let arguments =
                            (at + 1..path.top).map(|slot| self.slot(path, slot)).collect::<Outcome<Vec<_>>>()?;
                        path.put(at, [self.intrinsic(intrinsic, &arguments)?]);
                        return Ok(());
                    }
                }
            }
            Traced::Picked(..) => return Err(Stop::Unsupported("calls a table".into())),
            _ => return Err(Stop::Fails),
        };
        if closure.is_stale {
            return Err(Stop::Unsupported("calls a function that has outlived its locals".into()));
        }
        *path = self.run(&closure, std::mem::take(path), at + 1)?;
        Ok(())
    }

    /// Makes such a call as `abs(v)`. Returns whether it was one.
    fn call_for_each_part(&mut self, callee: Traced, path: &mut Path, at: usize) -> Outcome<bool> {
        let Traced::Known(Known::Object(function)) = callee else { return Ok(false) };
        if path.stack[at + 1..path.top].iter().all(|it| it.is_number()) || !self.script.takes_parts(function) {
            return Ok(false);
        }
        let arguments = (at + 1..path.top).map(|slot| self.slot(path, slot)).collect::<Outcome<Vec<_>>>()?;
        let vector = self.for_each_part(&arguments, |tracer, parts| {
            path.put(at, [callee].iter().chain(parts).copied());
            tracer.call_for(path, at, Some(1)).and_then(|()| tracer.slot(path, at))
        })?;
        if vector.is_some() {
            path.put(at, vector);
        }
        Ok(vector.is_some())
    }

    fn closure_of(&mut self, function: Object) -> Outcome<Closure> {
        if let Some(closure) = self.loaded.get(&function) {
            return Ok(closure.clone());
        }
        let (dump, upvalues) = self.script.dump(function)?;
        let prototype = bytecode::read(&dump, &mut |bytes| self.script.text(bytes).ok())
            .ok_or("has bytecode that cannot be read".to_owned())?;
        let upvalues = upvalues.into_iter().map(|known| Upvalue::Fixed(Traced::Known(known))).collect();
        let closure = Closure { prototype, upvalues, guard: ALL, is_stale: false };
        Ok(self.loaded.entry(function).or_insert(closure).clone())
    }

    fn call_for(&mut self, path: &mut Path, at: usize, results: Option<usize>) -> Outcome<()> {
        self.call(path, at)?;
        let missing = results.map_or(0, |count| (at + count).saturating_sub(path.top));
        path.put(path.top, std::iter::repeat_n(NIL, missing));
        Ok(())
    }

    /// The arguments lie from `base`, and the results are put one slot before it.
    fn run(&mut self, closure: &Closure, mut path: Path, base: usize) -> Outcome<Path> {
        let prototype = &closure.prototype;
        let length = path.stack.len();
        if self.calls.len() > DEEPEST {
            return Err(Stop::Unsupported(format!("nests more than {DEEPEST} calls")));
        }
        path.stack.truncate(path.top.min(base + prototype.parameters));
        path.stack.resize(base + prototype.registers, NIL);
        let mut frame = Frame::new(closure, base, path);
        self.calls.push((prototype.clone(), 0));
        self.follow(&mut frame, LAST)?;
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

    /// Moves the paths on, until all wait in that queue or a later one.
    pub fn follow(&mut self, frame: &mut Frame, until: Queue) -> Outcome<()> {
        while let Some((queue @ (waited_at, rank), (mut place, paths))) = frame.next_before(until) {
            self.reach(place);
            let mut path = self.meet(paths);
            frame.forget_loops_before(waited_at);
            if rank > 0
                && let Some(last) = frame.arrive(waited_at, &path, self.steps.all.len())
            {
                if last.turns + 1 >= MOST_TURNS && !frame.is_counted(&path, waited_at) {
                    self.give_up_on_loop(path.guard, MOST_TURNS);
                    continue;
                } else if self.keep_loop(frame, &path, (queue, place), &last)? {
                    continue;
                }
            }
            // A path that is still the furthest behind need not wait.
            while let Some(next) = self.attempt(frame, &mut path, place)? {
                if !frame.is_first(place, next) {
                    frame.go(path, place, next);
                    break;
                }
                place = next;
                self.reach(place);
                frame.forget_loops_before(place);
            }
        }
        Ok(())
    }

    pub fn give_up_on_loop(&mut self, mask: Id, turns: usize) {
        self.fall_back(mask, &format!("has a loop with no count that turns over {turns} times; use for and break"));
    }

    fn reach(&mut self, place: usize) {
        if let Some((_, reached)) = self.calls.last_mut() {
            *reached = place;
        }
    }

    /// Executes one instruction, with any call that it makes, and returns the next.
    fn advance(&mut self, frame: &mut Frame, path: &mut Path, place: usize) -> Outcome<usize> {
        match self.execute(frame, path, place)? {
            Next::Instruction(next) => Ok(next),
            Next::Call { at, results } => {
                self.call_for(path, at, results)?;
                Ok(place + 1)
            }
            Next::Metamethod { slot, call } => {
                let at = frame.base + frame.closure.prototype.registers;
                path.stack.resize(at, NIL);
                path.put(at, call);
                self.call_for(path, at, Some(1))?;
                path.stack[slot] = path.stack[at];
                path.stack.truncate(at);
                path.top = at;
                Ok(place + 1)
            }
        }
    }

    /// Returns where the path goes on, unless it has ended or split.
    fn attempt(&mut self, frame: &mut Frame, path: &mut Path, place: usize) -> Outcome<Option<usize>> {
        self.steps.guard = path.guard;
        self.work += 1;
        let outcome = match self.work.max(self.steps.all.len()) {
            ..MOST_WORK => self.advance(frame, path, place),
            _ => Err(Stop::Unsupported(format!(
                "has over {MOST_WORK} operations, once its loops and calls are written out; leave a long loop by break"
            ))),
        };
        match outcome {
            Ok(next) => return Ok(Some(next)),
            Err(Stop::Ends) => {}
            Err(Stop::Fails) => self.fall_back(path.guard, "raises an error"),
            Err(Stop::Lost(why)) => self.steps.fall_back(path.guard, Error { is_untraced: true, ..self.error(&why) }),
            Err(Stop::Unsupported(why)) => return Err(Stop::Aborted(self.error(&why))),
            Err(Stop::Splits(mixture)) => {
                let variants = self.variants(mixture)?;
                let mut rest = path.guard;
                for (index, &(mask, traced)) in variants.iter().enumerate() {
                    [path.guard, rest] =
                        if index + 1 < variants.len() { self.steps.fork(rest, mask) } else { [rest; 2] };
                    let mut split = path.clone();
                    for slot in &mut split.stack {
                        if *slot == Traced::Mixture(mixture) {
                            *slot = traced;
                        }
                    }
                    if let Some(next) = self.attempt(frame, &mut split, place)? {
                        frame.go(split, place, next);
                    }
                }
            }
            Err(aborted) => return Err(aborted),
        }
        Ok(None)
    }
}
