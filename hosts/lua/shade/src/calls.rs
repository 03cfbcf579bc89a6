//! Calls during a trace. A Lua function is traced in its turn, so each call is expanded.

use std::rc::Rc;

use adit_formula::internal::{Facts, Kinds, Language, Op, Syntax, Value};

use crate::bytecode::{self, Prototype};
use crate::numbers::Number;
use crate::steps::Code;
use crate::things::{NIL, Thing};
use crate::trace::{Outcome, Path, Stop, Tracer};
use crate::{Callee, Intrinsic, Known, Object};

#[derive(Clone, Copy)]
pub(crate) enum Upvalue {
    Known(Known),
    /// A local of a function that is being traced.
    Slot(usize),
}

#[derive(Clone)]
pub(crate) struct Closure {
    pub prototype: Rc<Prototype>,
    pub upvalues: Rc<[Upvalue]>,
    /// A local that it uses has ended.
    pub is_stale: bool,
}

impl Tracer<'_> {
    /// The function and its arguments lie from `at` to the path's top, and so will its results.
    pub fn call(&mut self, path: &mut Path, at: usize) -> Outcome<()> {
        let closure = match self.slot(path, at)? {
            Thing::Closure(index) => self.closures[index].clone(),
            Thing::Known(Known::Object(function)) => {
                let known = |thing: &Thing| if let Thing::Known(known) = *thing { Some(known) } else { None };
                let arguments: Option<Vec<Known>> = path.stack[at + 1..path.top].iter().map(known).collect();
                match self.world.callee(function, arguments.as_deref())? {
                    Callee::Lua(function) => self.closure_of(function)?,
                    Callee::Returned(results) => {
                        path.put(at, results.into_iter().map(Thing::Known));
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
            Thing::Picked(..) => return Err(Stop::Refuses("calls a table".into())),
            _ => return Err(Stop::Fails),
        };
        if closure.is_stale {
            return Err(Stop::Refuses("calls a function that has outlived its locals".into()));
        }
        *path = self.run(&closure, path.clone(), at + 1)?;
        Ok(())
    }

    fn closure_of(&mut self, function: Object) -> Outcome<Closure> {
        if let Some(closure) = self.loaded.get(&function) {
            return Ok(closure.clone());
        }
        let (dump, upvalues) = self.world.dump(function)?;
        let prototype = bytecode::read(&dump, &mut |bytes| self.world.text(bytes).ok())
            .ok_or("has bytecode that cannot be read".to_owned())?;
        let closure =
            Closure { prototype, upvalues: upvalues.into_iter().map(Upvalue::Known).collect(), is_stale: false };
        Ok(self.loaded.entry(function).or_insert(closure).clone())
    }

    /// Ends the locals from this slot up.
    pub fn close(&mut self, first: usize) {
        let closures = &mut self.closures;
        self.open_closures.retain(|&index| {
            let closure = &mut closures[index];
            closure.is_stale = closure.upvalues.iter().any(|it| matches!(*it, Upvalue::Slot(slot) if slot >= first));
            !closure.is_stale
        });
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Thing]) -> Outcome<Thing> {
        let number = match (intrinsic, arguments) {
            (Intrinsic::Maths(name), _) => self.maths(name, arguments)?,
            (Intrinsic::Type, &[thing, ..]) => {
                let name = match thing {
                    _ if thing == NIL => "nil",
                    _ if thing.is_number() => "number",
                    Thing::Known(Known::Value(_)) => "boolean",
                    Thing::Known(Known::Object(object)) => self.world.type_name(object),
                    Thing::Closure(_) => "function",
                    _ => "table",
                };
                return Ok(Thing::Known(Known::Object(self.world.text(name.as_bytes())?)));
            }
            (Intrinsic::Pack, &[r, g, b, Thing::Known(Known::Value(Value::Int(added)))]) => {
                let channels = [self.number(r)?, self.number(g)?, self.number(b)?].map(|channel| self.floats(channel));
                let facts = Facts::whole(Kinds::INT, added as f64, (added + 0xff_ffff) as f64);
                Number::new(self.steps.add(Code::Pack(added), &channels), facts, true)
            }
            (Intrinsic::Sample, &[Thing::Known(Known::Object(canvas)), x, y]) => {
                let place = [self.number(x)?, self.number(y)?].map(|coordinate| self.floats(coordinate));
                let id = self.steps.add(Code::Sample(self.world.picture(canvas)?), &place);
                Number::new(id, Facts::whole(Kinds::INT, 0.0, u32::MAX.into()), true)
            }
            (Intrinsic::Channel, &[Thing::Number(bytes), Thing::Known(Known::Value(Value::Int(shift)))]) => {
                let id = self.steps.add(Code::Channel(shift as u32), &[self.numbers[bytes].id]);
                self.steps.all[id].magnitude = 1.0;
                Number::new(id, Facts { may_have_fraction: true, ..Facts::whole(Kinds::FLOAT, 0.0, 1.0) }, false)
            }
            _ => return Err(Stop::Fails),
        };
        Ok(self.thing(number))
    }

    fn maths(&mut self, name: &str, arguments: &[Thing]) -> Outcome<Number> {
        let rows = Language::Lua.operators().iter().filter_map(|&(op, syntax)| match syntax {
            Syntax::Call(known, count) if known == name => Some((count, op)),
            _ => None,
        });
        let given = arguments.iter().rposition(|&thing| thing != NIL).map_or(0, |last| last + 1);
        let takes = |&(count, op): &(usize, Op)| count <= given || matches!(op, Op::Min | Op::Max) && given > 0;
        let (count, op) = rows.filter(takes).max_by_key(|row| row.0).ok_or(Stop::Fails)?;
        let used = if matches!(op, Op::Min | Op::Max) { arguments } else { &arguments[..count] };
        let first = self.number(used[0])?;
        if count == 1 {
            return self.arithmetic(op, first, first);
        }
        used[1..]
            .iter()
            .try_fold(first, |left, &right| self.number(right).and_then(|right| self.arithmetic(op, left, right)))
    }
}
