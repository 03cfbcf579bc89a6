//! Reads a whole script whose frame only calls `tunnel`, for the 1k export.

use std::rc::Rc;

use super::lower::Lowering;
use super::settings::{Reading, Script, Setting};
use super::state::{Closure, Field, Key, Lowered, Scope, State};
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
        let (Some(Lowered::Closure(frame)), None) =
            (self.state.globals.get("frame").cloned(), self.reading().fields.as_ref())
        else {
            return refuse("an entry needs a `function frame(time)`, which alone calls tunnel", &(0..0));
        };
        let time = self.input("w", None, whole);
        let before = self.state.clone();
        let step = frame.function.parameters.get(1).map(|step| self.input("dt", None, &step.span));
        self.call(&frame, [time.clone()].into_iter().chain(step).collect(), whole)?;
        let first = frame.function.parameters.first().map_or(0..0, |parameter| parameter.span.clone());
        self.refuse_changes(&before, &first)?;
        let time = self.scalar(&time, whole)?;
        let length = self.reading().length;
        let Some(fields) = self.reading().fields.take() else { return refuse("this frame draws no tunnel", &first) };

        let mut settings: Vec<&Setting> = fields.iter().map(|field| &field.1).collect();
        let mut used = Vec::new();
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
        let is_kept = before.cells.iter().all(|(cell, lowered)| self.state.cells.get(cell) == Some(lowered))
            && before.globals.iter().all(|(name, lowered)| self.state.globals.get(name) == Some(lowered));
        if is_kept { Ok(()) } else { refuse("this changes a variable from outside, and an entry keeps no state", span) }
    }

    fn known(&mut self, lowered: &Lowered, span: &Span) -> Result<f64> {
        let id = self.scalar(lowered, span)?;
        self.graph
            .value_of(id)
            .map_or_else(|| refuse("in an entry, this must be a constant", span), |value| Ok(value.number()))
    }

    pub fn call_script_function(&mut self, name: &'static str, arguments: &[Lowered], span: &Span) -> Result<Lowered> {
        let nothing = Lowered::Values(Vec::new());
        let fields = match arguments {
            [Lowered::Record(fields)] => fields.clone(),
            _ => Rc::default(),
        };
        match (name, arguments) {
            ("js", [Lowered::Text(units)]) => Ok(Lowered::Js(units.clone())),
            ("rgb" | "hsl", [_, _, _] | [_, _, _, _]) => {
                Ok(Lowered::Color(name, arguments.iter().map(|part| self.scalar(part, span)).collect::<Result<_>>()?))
            }
            ("param", [Lowered::Text(name), given @ ..]) if given.len() <= 3 => {
                let mut numbers = [0.0, f64::NEG_INFINITY, f64::INFINITY];
                for (number, lowered) in numbers.iter_mut().zip(given) {
                    *number = self.known(lowered, span)?;
                }
                let value = (self.reading().knobs)(&decoded(name), numbers[0], [numbers[1], numbers[2]]);
                // As in a script, a whole value keeps the type of a whole default.
                let is_whole = matches!(given.first(), Some(&Lowered::Scalar(id)) if matches!(self.graph.value_of(id), Some(Value::Int(_))));
                Ok(self.scalar_of(
                    Value::Float(value).integer().filter(|_| is_whole).map_or(Value::Float(value), Value::Int),
                ))
            }
            ("demo", [Lowered::Record(_)]) => {
                for (_, lowered, span) in fields.iter().filter(|field| field.0.is_named("length")) {
                    self.reading().length =
                        Some(self.known(lowered, span)?).filter(|length| length.is_normal() && *length > 0.0);
                }
                Ok(nothing)
            }
            ("tunnel", _) if self.conditions > 0 || self.reading().fields.is_some() => {
                refuse("an entry draws one tunnel, under no condition", span)
            }
            ("tunnel", []) | ("tunnel", [Lowered::Record(_) | Lowered::List(_)]) => {
                self.reading().fields = Some(Vec::new());
                let nil = self.scalar_of(Value::Nil);
                let given = fields.iter().filter(|(_, lowered, _)| *lowered != nil);
                let field = |(key, lowered, span): &Field| match key {
                    Key::Name(name) => Ok((
                        name.clone(),
                        self.setting(lowered, matches!(&**name, "shape" | "lights"), span)?,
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

    fn setting(&mut self, lowered: &Lowered, is_of_points: bool, span: &Span) -> Result<Setting> {
        self.deeper(span, |this| match lowered {
            Lowered::Closure(closure) => {
                let names = if is_of_points { &OF_POINTS[..] } else { &OF_LAYERS };
                let before = this.state.clone();
                let inputs = names.iter().map(|name| this.input(name, Some(0), span)).collect();
                let result = this.call(closure, inputs, span)?;
                this.refuse_changes(&before, span)?;
                this.state = before;
                match this.first(result.clone()) {
                    Lowered::Scalar(_)
                        if let Lowered::Values(all) = &result
                            && !all.is_empty() =>
                    {
                        all.iter()
                            .map(|lowered| this.scalar(lowered, span))
                            .collect::<Result<_>>()
                            .map(Setting::Numbers)
                    }
                    Lowered::Closure(_) => refuse("this function returns a function", span),
                    other => this.setting(&other, false, span),
                }
            }
            Lowered::Choice(condition, sides) => {
                let sides =
                    [this.setting(&sides[0], is_of_points, span)?, this.setting(&sides[1], is_of_points, span)?];
                let [yes, no] = [true, false].map(|truth| this.graph.constant(Value::Bool(truth)));
                Ok(Setting::Choice(this.graph.add(Node::Select(this.language, [*condition, yes, no])), sides.into()))
            }
            Lowered::Text(units) => Ok(Setting::Text(decoded(units))),
            Lowered::Js(units) => Ok(Setting::Js(decoded(units))),
            Lowered::Color(space, parts) => Ok(Setting::Color(space, parts.to_vec())),
            Lowered::List(ids) if is_of_points || ids.is_empty() => {
                Ok(Setting::List(ids.iter().map(|&id| Setting::Numbers(vec![id])).collect(), None))
            }
            Lowered::List(ids) => Ok(Setting::Numbers(ids.to_vec())),
            Lowered::Record(_) if !is_of_points => {
                let axis =
                    |name| this.member(lowered.clone(), name, span).and_then(|lowered| this.scalar(&lowered, span));
                ["x", "y"].into_iter().map(axis).collect::<Result<_>>().map(Setting::Numbers)
            }
            Lowered::Record(fields) => {
                let mut entries = Vec::new();
                let mut every = None;
                for (key, lowered, span) in fields.iter() {
                    match key {
                        Key::Listed => entries.push(this.setting(lowered, true, span)?),
                        Key::Name(name) if name == "every" => every = Some(this.known(lowered, span)?),
                        Key::Name(name) => return refuse(format!("a list has no field '{name}'"), span),
                        Key::Number(_) => return refuse("a list counts from 1, with no gaps", span),
                    }
                }
                Ok(Setting::List(entries, every))
            }
            _ => this.scalar(lowered, span).map(|id| Setting::Numbers(vec![id])),
        })
    }
}
