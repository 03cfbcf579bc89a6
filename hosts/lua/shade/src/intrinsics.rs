//! The functions that the compiler knows, and turns into steps without tracing them.

use adit_formula::internal::{Facts, Kinds, Language, Op, Syntax, Value};

use crate::script::{Intrinsic, Known};
use crate::steps::Code;
use crate::tracer::{Outcome, Stop, Tracer};
use crate::values::{NIL, Number, Traced};

impl Tracer<'_> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Traced]) -> Outcome<Traced> {
        let number = match (intrinsic, arguments) {
            (Intrinsic::Maths(name), _) => self.maths(name, arguments)?,
            (Intrinsic::Type, &[traced, ..]) => {
                let name = match traced {
                    _ if traced == NIL => "nil",
                    _ if traced.is_number() => "number",
                    Traced::Known(Known::Value(_)) => "boolean",
                    Traced::Known(Known::Object(object)) => self.script.type_name(object),
                    Traced::Closure(_) => "function",
                    _ => "table",
                };
                return Ok(Traced::Known(Known::Object(self.script.text(name.as_bytes())?)));
            }
            (Intrinsic::Pack, &[r, g, b, Traced::Known(Known::Value(Value::Int(added)))]) => {
                let channels = [self.number(r)?, self.number(g)?, self.number(b)?].map(|channel| self.floats(channel));
                let facts = Facts::whole(Kinds::INT, added as f64, (added + 0xff_ffff) as f64);
                Number::new(self.steps.add(Code::Pack(added), &channels), facts, true)
            }
            (Intrinsic::Sample, &[Traced::Known(Known::Object(canvas)), x, y]) => {
                let place = [self.number(x)?, self.number(y)?].map(|coordinate| self.floats(coordinate));
                let id = self.steps.add(Code::Sample(self.script.picture(canvas)?), &place);
                Number::new(id, Facts::whole(Kinds::INT, 0.0, u32::MAX.into()), true)
            }
            (Intrinsic::Channel, &[Traced::Number(bytes), Traced::Known(Known::Value(Value::Int(shift)))]) => {
                let id = self.steps.add(Code::Channel(shift as u32), &[self.numbers[bytes].id]);
                self.steps.all[id].magnitude = 1.0;
                Number::new(id, Facts { may_have_fraction: true, ..Facts::whole(Kinds::FLOAT, 0.0, 1.0) }, false)
            }
            _ => return Err(Stop::Fails),
        };
        Ok(self.traced(number))
    }

    fn maths(&mut self, name: &str, arguments: &[Traced]) -> Outcome<Number> {
        let rows = Language::Lua.operators().iter().filter_map(|&(op, syntax)| match syntax {
            Syntax::Call(known, count) if known == name => Some((count, op)),
            _ => None,
        });
        let given = arguments.iter().rposition(|&traced| traced != NIL).map_or(0, |last| last + 1);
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
