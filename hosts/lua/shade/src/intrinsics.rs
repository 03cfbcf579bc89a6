//! The functions that the compiler knows, and turns into steps without tracing them.

use adit_formula::internal::{Facts, Kinds, Language, Op, Syntax, Value};

use crate::code::Code;
use crate::script::{Intrinsic, Known};
use crate::single_results::SingleResults;
use crate::steps::Id;
use crate::tracer::{Outcome, Stop, Tracer};
use crate::values::{Condition, NIL, Number, Traced};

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
            (Intrinsic::Noise, [_] | [_, _] | [_, _, _]) => self.noise(arguments)?,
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
                self.channel(self.numbers[bytes].id, shift as u32)
            }
            (Intrinsic::Vector(function), _) => return self.vector_function(function, arguments),
            (Intrinsic::IsVector, &[traced]) => return Ok(Traced::of(Value::Bool(self.vector(traced)?.is_some()))),
            (Intrinsic::SetMetatable, &[table, metatable, ..]) => return self.set_metatable(table, metatable),
            (Intrinsic::GetMetatable, &[of, ..]) => return self.get_metatable(of),
            (Intrinsic::Least, &[traced]) => return Ok(Traced::of(Value::Float(self.number(traced)?.facts.low))),
            (Intrinsic::Single, &[traced]) => {
                let number = self.number(traced)?;
                self.note_single_result(number);
                return Ok(NIL);
            }
            _ => return Err(Stop::Fails),
        };
        Ok(self.traced(number))
    }

    fn noise(&mut self, place: &[Traced]) -> Outcome<Number> {
        let place = place.iter().map(|&coordinate| self.number(coordinate)).collect::<Outcome<Vec<_>>>()?;
        let may_be_nan = place.iter().any(|coordinate| coordinate.facts.may_be_nan || !coordinate.is_small());
        let columns: Vec<Id> = place.into_iter().map(|coordinate| self.floats(coordinate)).collect();
        let id = self.steps.add(Code::Noise(columns.len()), &columns);
        self.steps.all[id].magnitude = 1.0;
        let range = Facts::whole(Kinds::FLOAT, -1.0, 1.0);
        Ok(Number::new(id, Facts { may_have_fraction: true, may_be_nan, may_be_minus_zero: true, ..range }, false))
    }

    /// One of an integer's bytes, from 0 to 1.
    pub fn channel(&mut self, bits: Id, shift: u32) -> Number {
        let id = self.steps.add(Code::Channel(shift), &[bits]);
        self.steps.all[id].magnitude = 1.0;
        Number::new(id, Facts { may_have_fraction: true, ..Facts::whole(Kinds::FLOAT, 0.0, 1.0) }, false)
    }

    /// It adds no step for a number that cannot be a fraction, and its steps are skipped from the first real colour on.
    fn note_single_result(&mut self, number: Number) {
        if !number.facts.may_have_fraction || number.facts.low >= 1.0 {
            return;
        }
        let [zero, one, color] = [0.0, 1.0, SingleResults::LEAST_COLOR].map(|it| self.constant(Value::Float(it)));
        let guard = self.steps.guard;
        self.steps.guard = self.steps.undecided();
        let is_color = self.compare(Op::Le, color, number);
        let [colors, mut rest] = self.divided(self.steps.guard, is_color);
        for (below, above) in [(zero, number), (number, one)] {
            rest = rest.and_then(|mask| {
                self.steps.guard = mask;
                let is_between = self.compare(Op::Lt, below, above);
                self.divided(mask, is_between)[0]
            });
        }
        self.steps.guard = guard;
        for (mask, results) in [(colors, SingleResults::Color), (rest, SingleResults::Fraction)] {
            if let Some(mask) = mask {
                self.steps.note(mask, results);
            }
        }
    }

    /// The pixels of the mask for which the condition holds, and the others, if there can be any.
    fn divided(&mut self, mask: Id, condition: Condition) -> [Option<Id>; 2] {
        match condition {
            Condition::Always(holds) => [holds.then_some(mask), (!holds).then_some(mask)],
            Condition::Within(test) => self.steps.fork(mask, test).map(Some),
        }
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
