//! The functions that the compiler knows, and turns into steps without tracing them.

use adit_formula::internal::{Facts, Kinds, Language, Op, Syntax, Value};

use crate::script::{Intrinsic, Known};
use crate::steps::Code;
use crate::tracer::{Outcome, Stop, Tracer};
use crate::values::{NIL, Number, Thing};

impl Tracer<'_> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Thing]) -> Outcome<Thing> {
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
