//! Reads a whole script whose frame only calls `tunnel`, for the 1k export.

use std::rc::Rc;

use super::lower::Lowering;
use super::settings::{Reading, Script, Setting};
use super::state::{Closure, Field, Key, Scope, State, Thing};
use super::strings::decoded;
use super::syntax::Function;
use crate::error::{Result, Span, refuse};
use crate::graph::{Node, Variable};
use crate::value::Value;

pub(super) const FUNCTIONS: [&str; 6] = ["tunnel", "param", "demo", "rgb", "hsl", "js"];
const OF_POINTS: [&str; 4] = ["j", "p", "t", "u"];
const OF_LAYERS: [&str; 3] = ["p", "t", "x"];

impl<'a> Lowering<'a> {
    fn reading(&mut self) -> &mut Reading<'a> {
        self.script.get_or_insert_with(|| Reading::new(&|_, default, _| default))
    }

    pub fn script(mut self, program: Rc<Function>, whole: &Span) -> Result<Script> {
        self.call(&Closure { function: program, scope: Scope::default() }, Vec::new(), whole)?;
        let (Some(Thing::Closure(frame)), None) =
            (self.state.globals.get("frame").cloned(), self.reading().fields.as_ref())
        else {
            return refuse("an entry needs a `function frame(time)`, which alone calls tunnel", &(0..0));
        };
        let (time, before) = (self.input("w", None, whole), self.state.clone());
        let step = frame.function.parameters.get(1).map(|step| self.input("dt", None, &step.span));
        self.call(&frame, [time.clone()].into_iter().chain(step).collect(), whole)?;
        let first = frame.function.parameters.first().map_or(0..0, |parameter| parameter.span.clone());
        self.refuse_changes(&before, &first)?;
        let (time, length) = (self.scalar(&time, whole)?, self.reading().length);
        let Some(fields) = self.reading().fields.take() else { return refuse("this frame draws no tunnel", &first) };

        let (mut settings, mut used): (Vec<&Setting>, _) = (fields.iter().map(|field| &field.1).collect(), Vec::new());
        while let Some(setting) = settings.pop() {
            match setting {
                Setting::Numbers(ids) | Setting::Color(_, ids) => used.extend(ids),
                Setting::Choice(condition, sides) => {
                    used.push(*condition);
                    settings.extend(sides.iter());
                }
                Setting::List(entries, _) => settings.extend(entries),
                _ => {}
            }
        }
        let needed = self.graph.needed_for(&used);
        for (node, _) in self.graph.nodes().iter().zip(needed).filter(|(_, is_needed)| *is_needed) {
            if let Node::Input(index) = *node
                && let Variable { name, span, position: None } = &self.variables[index]
                && (name != "w" || span != whole)
            {
                return refuse(format!("an entry cannot use '{name}'"), span);
            }
        }
        Ok(Script { graph: self.graph, variables: self.variables, time, length, fields })
    }

    fn refuse_changes(&self, before: &State, span: &Span) -> Result<()> {
        let is_kept = before.cells.iter().all(|(cell, thing)| self.state.cells.get(cell) == Some(thing))
            && before.globals.iter().all(|(name, thing)| self.state.globals.get(name) == Some(thing));
        if is_kept { Ok(()) } else { refuse("this changes a variable from outside, and an entry keeps no state", span) }
    }

    fn known(&mut self, thing: &Thing, span: &Span) -> Result<f64> {
        let id = self.scalar(thing, span)?;
        self.graph
            .value_of(id)
            .map_or_else(|| refuse("in an entry, this must be a constant", span), |value| Ok(value.number()))
    }

    pub fn call_script_function(&mut self, name: &'static str, arguments: &[Thing], span: &Span) -> Result<Thing> {
        let nothing = Thing::Values(Vec::new());
        let fields = match arguments {
            [Thing::Record(fields)] => fields.clone(),
            _ => Rc::default(),
        };
        match (name, arguments) {
            ("js", [Thing::Text(units)]) => Ok(Thing::Js(units.clone())),
            ("rgb" | "hsl", [_, _, _] | [_, _, _, _]) => {
                Ok(Thing::Color(name, arguments.iter().map(|part| self.scalar(part, span)).collect::<Result<_>>()?))
            }
            ("param", [Thing::Text(name), given @ ..]) if given.len() <= 3 => {
                let mut numbers = [0.0, f64::NEG_INFINITY, f64::INFINITY];
                for (number, thing) in numbers.iter_mut().zip(given) {
                    *number = self.known(thing, span)?;
                }
                let value = (self.reading().knobs)(&decoded(name), numbers[0], [numbers[1], numbers[2]]);
                // As in a script, a whole value keeps the type of a whole default.
                let is_whole = matches!(given.first(), Some(&Thing::Scalar(id)) if matches!(self.graph.value_of(id), Some(Value::Int(_))));
                Ok(self.scalar_of(
                    Value::Float(value).integer().filter(|_| is_whole).map_or(Value::Float(value), Value::Int),
                ))
            }
            ("demo", [Thing::Record(_)]) => {
                for (_, thing, span) in fields.iter().filter(|field| field.0.is_named("length")) {
                    self.reading().length =
                        Some(self.known(thing, span)?).filter(|length| length.is_normal() && *length > 0.0);
                }
                Ok(nothing)
            }
            ("tunnel", _) if self.conditions > 0 || self.reading().fields.is_some() => {
                refuse("an entry draws one tunnel, under no condition", span)
            }
            ("tunnel", []) | ("tunnel", [Thing::Record(_) | Thing::List(_)]) => {
                self.reading().fields = Some(Vec::new());
                let nil = self.scalar_of(Value::Nil);
                let given = fields.iter().filter(|(_, thing, _)| *thing != nil);
                let field = |(key, thing, span): &Field| match key {
                    Key::Name(name) => Ok((
                        name.clone(),
                        self.setting(thing, matches!(&**name, "shape" | "lights"), span)?,
                        span.clone(),
                    )),
                    _ => refuse("each value needs a field's name", span),
                };
                self.reading().fields = Some(given.map(field).collect::<Result<_>>()?);
                Ok(nothing)
            }
            _ => refuse(format!("in an entry, {name} cannot take these arguments"), span),
        }
    }

    fn setting(&mut self, thing: &Thing, is_of_points: bool, span: &Span) -> Result<Setting> {
        self.deeper(span, |this| match thing {
            Thing::Closure(closure) => {
                let (names, before) = (if is_of_points { &OF_POINTS[..] } else { &OF_LAYERS }, this.state.clone());
                let inputs = names.iter().map(|name| this.input(name, Some(0), span)).collect();
                let result = this.call(closure, inputs, span)?;
                this.refuse_changes(&before, span)?;
                this.state = before;
                match this.first(result.clone()) {
                    Thing::Scalar(_)
                        if let Thing::Values(all) = &result
                            && !all.is_empty() =>
                    {
                        all.iter().map(|thing| this.scalar(thing, span)).collect::<Result<_>>().map(Setting::Numbers)
                    }
                    Thing::Closure(_) => refuse("this function returns a function", span),
                    other => this.setting(&other, false, span),
                }
            }
            Thing::Choice(condition, sides) => {
                let sides =
                    [this.setting(&sides[0], is_of_points, span)?, this.setting(&sides[1], is_of_points, span)?];
                let [yes, no] = [true, false].map(|truth| this.graph.constant(Value::Bool(truth)));
                Ok(Setting::Choice(this.graph.add(Node::Select(this.language, [*condition, yes, no])), sides.into()))
            }
            Thing::Text(units) => Ok(Setting::Text(decoded(units))),
            Thing::Js(units) => Ok(Setting::Js(decoded(units))),
            Thing::Color(space, parts) => Ok(Setting::Color(space, parts.to_vec())),
            Thing::List(ids) if is_of_points || ids.is_empty() => {
                Ok(Setting::List(ids.iter().map(|&id| Setting::Numbers(vec![id])).collect(), None))
            }
            Thing::List(ids) => Ok(Setting::Numbers(ids.to_vec())),
            Thing::Record(_) if !is_of_points => {
                let axis = |name| this.member(thing.clone(), name, span).and_then(|thing| this.scalar(&thing, span));
                ["x", "y"].into_iter().map(axis).collect::<Result<_>>().map(Setting::Numbers)
            }
            Thing::Record(fields) => {
                let (mut entries, mut every) = (Vec::new(), None);
                for (key, thing, span) in fields.iter() {
                    match key {
                        Key::Listed => entries.push(this.setting(thing, true, span)?),
                        Key::Name(name) if name == "every" => every = Some(this.known(thing, span)?),
                        Key::Name(name) => return refuse(format!("a list has no field '{name}'"), span),
                        Key::Number(_) => return refuse("a list counts from 1, with no gaps", span),
                    }
                }
                Ok(Setting::List(entries, every))
            }
            _ => this.scalar(thing, span).map(|id| Setting::Numbers(vec![id])),
        })
    }
}
