//! One instruction, on one path.

use adit_formula::internal::{Op, Value};

use crate::bytecode::{Instruction, Source};
use crate::path::{Frame, Path};
use crate::script::Known;
use crate::tracer::{Outcome, Stop, Tracer};
use crate::values::{Closure, Condition, NIL, Table, Traced, Upvalue};

/// What a path does after an instruction.
pub(crate) enum Next {
    Instruction(usize),
    /// It calls the function in this slot, and then goes on with the following instruction.
    Call {
        at: usize,
        results: Option<usize>,
    },
    /// The same, for a function with two arguments whose result goes in this slot.
    Metamethod {
        slot: usize,
        call: [Traced; 3],
    },
}

impl Tracer<'_> {
    fn locate(frame: &Frame, source: Source) -> Upvalue {
        match source {
            Source::Register(register) => Upvalue::Slot(frame.base + register),
            Source::Upvalue(index) => frame.closure.upvalues[index],
            Source::Constant(known) => Upvalue::Fixed(Traced::Known(known)),
        }
    }

    fn unread(frame: &Frame, path: &Path, source: Source) -> Traced {
        match Self::locate(frame, source) {
            Upvalue::Slot(slot) => path.stack[slot],
            Upvalue::Fixed(traced) => traced,
        }
    }

    fn read(&mut self, frame: &Frame, path: &Path, source: Source) -> Outcome<Traced> {
        match Self::locate(frame, source) {
            Upvalue::Slot(slot) => self.slot(path, slot),
            Upvalue::Fixed(traced) => Ok(traced),
        }
    }

    fn test(&mut self, op: Op, a: Traced, b: Traced) -> Outcome<Condition> {
        if op != Op::Eq || a.is_number() && b.is_number() {
            let a = self.number(a)?;
            let b = self.number(b)?;
            return Ok(self.compare(op, a, b));
        }
        let is_plain = |traced| match traced {
            Traced::Known(Known::Object(object)) => self.script.is_plain(object),
            Traced::Table(index) => self.tables[index].metatable == NIL,
            _ => !matches!(traced, Traced::Picked(..) | Traced::Vector(_)),
        };
        let has_value = [a, b].iter().any(|it| matches!(it, Traced::Known(Known::Value(_)) | Traced::Number(_)));
        if a == b || has_value || is_plain(a) && is_plain(b) {
            Ok(Condition::Always(a == b))
        } else {
            Err(Stop::Unsupported("compares tables".into()))
        }
    }

    /// Returns where this path goes on. If a test splits it, the part for which that is false waits.
    fn branch(&mut self, frame: &mut Frame, path: &mut Path, test: Condition, [place, yes, no]: [usize; 3]) -> Next {
        if let Condition::Within(mask) = test {
            let [taken, guard] = self.steps.fork(path.guard, mask);
            frame.go(Path { guard, ..path.clone() }, place, no);
            path.guard = taken;
        }
        Next::Instruction(if test == Condition::Always(false) { no } else { yes })
    }

    /// It reads all that may split the path before it changes anything.
    pub fn execute(&mut self, frame: &mut Frame, path: &mut Path, place: usize) -> Outcome<Next> {
        use Instruction as I;
        let base = frame.base;
        let next = place + 1;
        match frame.closure.prototype.code[place] {
            I::Nothing | I::Operands { .. } => {}
            I::Unsupported { why, .. } => return Err(Stop::Unsupported(why.into())),
            I::Jump(to) => return Ok(Next::Instruction(to)),
            I::Copy { to, from, skips } => {
                path.stack[base + to] = Self::unread(frame, path, from);
                return Ok(Next::Instruction(next + usize::from(skips)));
            }
            I::Clear { first, last } => path.stack[base + first..=base + last].fill(NIL),
            I::SetUpvalue { index, from } => match frame.closure.upvalues[index] {
                Upvalue::Slot(slot) => path.stack[slot] = path.stack[base + from],
                Upvalue::Fixed(_) => {
                    return Err(Stop::Unsupported(
                        "sets a variable from outside, or one that a closure has kept".into(),
                    ));
                }
            },
            instruction @ (I::Get { to, table, key } | I::Method { to, object: table, key }) => {
                let table = self.read(frame, path, table)?;
                let key = self.read(frame, path, key)?;
                let answer = self.look_up(table, key)?;
                if let I::Method { .. } = instruction {
                    path.stack[base + to + 1] = table;
                }
                return Ok(answer.put(&mut path.stack, base + to, next));
            }
            I::Set { table: Source::Upvalue(_), .. } => {
                return Err(Stop::Unsupported("sets a global; make that local".into()));
            }
            I::Set { table, key, value } => {
                let table = self.read(frame, path, table)?;
                let key = self.read(frame, path, key)?;
                self.set(table, key, Self::unread(frame, path, value))?;
            }
            I::SetList { table, count, before } => {
                let first = base + table + 1;
                for (key, slot) in (before as i64 + 1..).zip(first..count.map_or(path.top, |count| first + count)) {
                    self.set(path.stack[first - 1], Traced::of(Value::Int(key)), path.stack[slot])?;
                }
            }
            I::NewTable { to } => {
                path.stack[base + to] = Traced::Table(self.tables.len());
                self.tables.push(Table { guard: path.guard, fields: Vec::new(), metatable: NIL });
            }
            I::Length { to, of } => {
                path.stack[base + to] = self.read(frame, path, of).and_then(|of| self.length(of))?
            }
            I::Apply { to, op: Op::Not, operands: [of, _] } => {
                path.stack[base + to] = Traced::of(Value::Bool(!self.read(frame, path, of)?.is_true()));
            }
            I::Apply { to, mut op, operands } => {
                let mut values = [self.read(frame, path, operands[0])?, self.read(frame, path, operands[1])?];
                if !values.iter().all(|value| value.is_number())
                    && let Some(&I::Operands { op: written, operands }) = frame.closure.prototype.code.get(next)
                {
                    op = written;
                    values = [self.read(frame, path, operands[0])?, self.read(frame, path, operands[1])?];
                }
                return Ok(self.operate(op, values[0], values[1])?.put(&mut path.stack, base + to, next));
            }
            I::Compare { op, operands: [a, b], wanted } => {
                let a = self.read(frame, path, a)?;
                let b = self.read(frame, path, b)?;
                let test = self.test(op, a, b)?;
                let if_true = next + usize::from(!wanted);
                let if_false = next + usize::from(wanted);
                return Ok(self.branch(frame, path, test, [place, if_true, if_false]));
            }
            I::Test { to, from, wanted } => match self.slot(path, base + from)? {
                traced if traced.is_true() == wanted => path.stack[base + to] = traced,
                _ => return Ok(Next::Instruction(next + 1)),
            },
            I::Call { at, arguments, results } => {
                path.top = arguments.map_or(path.top, |count| base + at + 1 + count);
                return Ok(Next::Call { at: base + at, results });
            }
            I::CallIterator { at, results } => {
                let triple = path.stack[base + at..][..3].to_vec();
                self.slot(path, base + at)?;
                path.put(base + at + 4, triple);
                return Ok(Next::Call { at: base + at + 4, results: Some(results) });
            }
            I::Iterate { at, body } => {
                path.stack[base + at + 2] = self.slot(path, base + at + 4)?;
                return Ok(Next::Instruction(if path.stack[base + at + 2] == NIL { next } else { body }));
            }
            I::Return { first, count } => {
                let results = path.stack[base + first..count.map_or(path.top, |count| base + first + count)].to_vec();
                self.fix_upvalues(path, base);
                path.put(base - 1, results);
                frame.returned.push(std::mem::take(path));
                return Err(Stop::Ends);
            }
            I::Count { at, is_turn, body, exit } => {
                let test = self.count(path, base + at, is_turn)?;
                return Ok(self.branch(frame, path, test, [place, body, exit]));
            }
            I::Closure { to, index } => {
                let prototype = frame.closure.prototype.inner[index].clone();
                let upvalues = prototype.captures.iter().map(|&source| Self::locate(frame, source)).collect();
                path.stack[base + to] = Traced::Closure(self.closures.len());
                self.open_closures.push(self.closures.len());
                self.closures.push(Closure { prototype, upvalues, guard: path.guard, is_stale: false });
            }
            I::Close { first } => {
                self.fix_upvalues(path, base + first);
                self.close(base + first);
            }
        }
        Ok(Next::Instruction(next))
    }

    /// Starts or turns a numeric `for`, and tests whether it goes on.
    fn count(&mut self, path: &mut Path, at: usize, is_turn: bool) -> Outcome<Condition> {
        let values = [self.slot(path, at)?, self.slot(path, at + 1)?, self.slot(path, at + 2)?];
        let [mut counter, limit, step] = [self.number(values[0])?, self.number(values[1])?, self.number(values[2])?];
        if step.facts.may_be_zero() {
            return Err(Stop::Unsupported("has a loop whose step may be 0".into()));
        }
        if is_turn || !step.is_int() {
            let added = if is_turn { step } else { self.constant(Value::Float(0.0)) };
            counter = self.arithmetic(Op::Add, counter, added)?;
        }
        path.stack[at] = self.traced(counter);
        path.stack[at + 3] = path.stack[at];
        Ok(if step.facts.low > 0.0 {
            self.compare(Op::Le, counter, limit)
        } else {
            self.compare(Op::Le, limit, counter)
        })
    }
}
