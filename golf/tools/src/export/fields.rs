//! A tunnel's settings as JavaScript.

use adit_formula::internal::{Error as FormulaError, Formula, Id, Language, Node, Op, Script, Setting, Value};
use adit_sdk::defaults;

use super::shorten::{Code, Shortener, Use};
use super::surroundings::Surroundings;
use crate::error::{Error, Result};
use crate::source::{Source, shown};

const NAMES: &str = "t shape lights layers sides arc length clip background center roll color opacity blend gate \
    gate_color gate_width light_color light_size light_glow";
/// The ranges that formulas are ported for hold for this many seconds.
const LONGEST_RUN: f64 = 3600.0;
const MOST_COUNTED: f64 = 1024.0;

pub(super) struct Fields<'a> {
    pub script: &'a Script,
    /// Its file's name, and its text.
    source: [&'a str; 2],
    surroundings: &'a dyn Surroundings,
    shortener: Shortener,
    /// Where `p` wraps, and whether the viewer may be behind 0.
    length: Option<f64>,
    goes_back: bool,
    pub parts: Vec<(&'static str, String)>,
}

impl<'a> Fields<'a> {
    pub fn new(
        script: &'a Script,
        source: [&'a str; 2],
        surroundings: &'a dyn Surroundings,
        is_quick: bool,
    ) -> Result<Self> {
        let shortener = Shortener::new(script.length.unwrap_or(LONGEST_RUN), is_quick)?;
        let mut fields =
            Self { script, source, surroundings, shortener, length: None, goes_back: false, parts: Vec::new() };
        if let Some((name, ..)) =
            script.fields.iter().find(|(name, ..)| NAMES.split_whitespace().all(|known| known != name))
        {
            return Err(fields.refuse(name, &format!("an entry's tunnel has no field '{name}'")));
        }
        fields.length =
            fields.constant("length")?.map(|length| length.number().floor()).filter(|&length| length >= 1.0);
        Ok(fields)
    }

    pub fn refuse(&self, name: &str, message: &str) -> Error {
        let span = self.script.fields.iter().find(|field| field.0 == name).map(|field| field.2.clone());
        shown(
            &FormulaError { message: message.into(), span: span.unwrap_or_default() },
            self.source[1],
            Some(self.source[0]),
        )
    }

    pub fn get(&self, name: &str) -> Option<&'a Setting> {
        self.script.fields.iter().find(|field| field.0 == name).map(|field| &field.1)
    }

    pub fn constant(&self, name: &str) -> Result<Option<Value>> {
        match self.get(name) {
            None => Ok(None),
            Some(Setting::Numbers(ids)) if let Some(value) = self.script.graph.value_of(ids[0]) => Ok(Some(value)),
            _ => Err(self.refuse(name, &format!("in an entry, {name} is a constant"))),
        }
    }

    /// `change` may add to the graph.
    pub fn formula(&self, id: Id, change: impl FnOnce(&mut dyn FnMut(Op, Id, f64) -> Id, Id) -> Id) -> Formula {
        let mut graph = self.script.graph.clone();
        let mut apply = |op, left, right| {
            let right = graph.constant(Value::Float(right));
            graph.add(Node::Apply(Language::Lua, op, [left, right]))
        };
        let id = change(&mut apply, id);
        Formula::new(Language::Lua, &graph, &[id], &self.script.variables)
    }

    pub fn code(&mut self, name: &str, formula: Formula, kind: Use) -> Result<Code> {
        if kind == Use::Whole && formula.variables.iter().any(|variable| variable.name != "w") {
            return Err(self.refuse(name, &format!("{name} cannot be a function")));
        }
        self.shortener.code(formula, kind).map_err(|error| self.refuse(name, &format!("{name}: {error}")))
    }

    pub fn noted(&mut self, name: &'static str, code: Code) -> Code {
        self.parts.push((name, code.code.replace("Math.", "")));
        code
    }

    fn one(&self, name: &str) -> Result<Option<Id>> {
        match self.get(name) {
            None => Ok(None),
            Some(Setting::Numbers(ids)) => Ok(Some(ids[0])),
            _ => Err(self.refuse(name, &format!("{name} must be a number"))),
        }
    }

    pub fn number(&mut self, name: &'static str, kind: Use, default: f64) -> Result<Code> {
        let code = match self.get(name) {
            Some(Setting::Js(text)) => self.in_js(name, text, kind)?,
            _ if let Some(id) = self.one(name)? => self.code(name, self.formula(id, |_, id| id), kind)?,
            _ => return Ok(Code::of(default)),
        };
        Ok(self.noted(name, code))
    }

    pub fn count(&mut self, name: &'static str, default: f64) -> Result<Code> {
        let Some(id) = self.one(name)? else { return Ok(Code::of(default)) };
        let code = self.code(name, self.formula(id, |apply, id| apply(Op::FloorDiv, id, 1.0)), Use::Whole)?;
        Ok(self.noted(name, code))
    }

    /// `t`, which also tells the ranges of all that follows from it.
    pub fn position(&mut self) -> Result<String> {
        let given = self.one("t")?;
        let length = self.length;
        let formula = self.formula(given.unwrap_or(self.script.time), |apply, id| {
            let id = if given.is_none() { apply(Op::Mul, id, defaults::LAYERS_A_SECOND) } else { id };
            length.map_or(id, |length| apply(Op::Rem, id, length))
        });
        let code = self.code("t", formula.clone(), Use::Whole)?;
        let [low, high] = self.shortener.reach(&formula);
        if high.max(-low) > 1e9 {
            return Err(self.refuse("t", "t is NaN, or goes too far"));
        }
        self.goes_back = low < 0.0;
        let [low, high] = length.map_or([low.floor().min(0.0), high.ceil() + MOST_COUNTED], |length| [0.0, length]);
        self.shortener.declare(&[format!("t={low:?}..{high:?}"), format!("p={low}..{}", high - 1.0)])?;
        Ok(self.noted("t", code).code)
    }

    pub fn set_points(&mut self, sides: &Code, arc: &Code) -> Result<()> {
        let angle = match (sides.value, arc.value) {
            (Some(sides), Some(arc)) => format!("u=(j+.5-{sides}/2)*{arc:e}/{sides}"),
            _ => "u=-1e3..1e3".into(),
        };
        self.shortener
            .declare(&[format!("j=0..{}", sides.value.unwrap_or(MOST_COUNTED).clamp(1.0, MOST_COUNTED) - 1.0), angle])
    }

    /// Sets `p` and `x` for layer `Z`.
    pub fn layer(&self) -> String {
        match self.length {
            Some(length) => format!("p=(t+Z)%{length}|0;x=Z-t%1;"),
            None if self.goes_back => "p=floor(t)+Z;x=p-t;".into(),
            None => "p=t+Z|0;x=p-t;".into(),
        }
    }

    /// The composite operation, which is empty for source-over.
    pub fn blend(&self) -> Result<&'static str> {
        match self.get("blend") {
            None => Ok("lighter"),
            Some(Setting::Text(name))
                if let Some(known) = ["add", "over", "screen"].iter().position(|it| it.eq_ignore_ascii_case(name)) =>
            {
                Ok(["lighter", "", "screen"][known])
            }
            _ => Err(self.refuse("blend", "in an entry, blend is \"add\", \"over\" or \"screen\" for all layers")),
        }
    }

    pub fn clips(&self) -> Result<bool> {
        Ok(self.constant("clip")? != Some(Value::Bool(false)))
    }

    pub fn center(&mut self) -> Result<[Code; 2]> {
        let ids = match self.get("center") {
            None => return Ok([0.0; 2].map(Code::of)),
            Some(Setting::Numbers(ids)) if ids.len() >= 2 => ids,
            _ => return Err(self.refuse("center", "center must be two numbers")),
        };
        let mut axis =
            |name, id| self.code("center", self.formula(id, |_, id| id), Use::Layer).map(|code| self.noted(name, code));
        Ok([axis("center's x", ids[0])?, axis("center's y", ids[1])?])
    }

    pub fn chosen(&mut self, name: &str, condition: Id, kind: Use, [yes, no]: [String; 2]) -> Result<String> {
        Ok(format!("({})?({yes}):({no})", self.code(name, self.formula(condition, |_, id| id), kind)?.code))
    }

    fn in_js(&mut self, name: &str, text: &str, kind: Use) -> Result<Code> {
        let source = Source::new(Language::Js, text).map_err(|error| self.refuse(name, &error.to_string()))?;
        self.of_points(name, source, kind)
    }

    /// A formula of `j`, `p`, `t` and `a`.
    fn of_points(&mut self, name: &str, source: Source, kind: Use) -> Result<Code> {
        let mut formula = Formula::new(
            source.formula.language,
            &source.formula.graph,
            &source.formula.outputs[..1],
            &source.formula.variables,
        );
        for variable in &mut formula.variables {
            let by_name = ["j", "p", "t", "a"]
                .iter()
                .position(|known| *known == variable.name && formula.language == Language::Js);
            let known = by_name.or(variable.position).and_then(|place| ["j", "p", "t", "u"].get(place));
            let message = format!("'{}' is not one of j, p, t and a", variable.name);
            variable.name =
                known.ok_or_else(|| source.refuse(&FormulaError { message, span: variable.span.clone() }))?.to_string();
        }
        self.code(name, formula, kind)
    }

    /// `shape` or `lights`.
    pub fn turns(&mut self, name: &'static str) -> Result<Option<String>> {
        let code = self.get(name).map(|setting| self.turn(name, setting)).transpose()?;
        Ok(code.map(|code| format!("({})", self.noted(name, Code { code, value: None }).code)))
    }

    fn turn(&mut self, name: &str, setting: &Setting) -> Result<String> {
        let (folder, kind, usual) = if name == "shape" {
            ("shapeshifters", Use::Layer, defaults::LAYERS_A_SHAPE as f64)
        } else {
            ("switchers", Use::Brightness, defaults::LAYERS_A_SWITCHER as f64)
        };
        Ok(match setting {
            Setting::Numbers(ids) => self.code(name, self.formula(ids[0], |_, id| id), kind)?.code,
            Setting::Js(text) => self.in_js(name, text, kind)?.code,
            Setting::Choice(condition, sides) => {
                let codes = [self.turn(name, &sides[0])?, self.turn(name, &sides[1])?];
                self.chosen(name, *condition, Use::Layer, codes)?
            }
            Setting::Text(named) => {
                let missing = || {
                    self.refuse(name, &format!("there is no {folder}/{named}.lua, and a native one cannot be exported"))
                };
                let (file, text) = self.surroundings.formula(folder, named).ok_or_else(missing)?;
                self.of_points(name, Source::in_file(Language::Lua, text, Some(file))?, kind)?.code
            }
            Setting::List(entries, every) if !entries.is_empty() => {
                let codes = entries
                    .iter()
                    .map(|entry| Ok(format!("({})", self.turn(name, entry)?)))
                    .collect::<Result<Vec<_>>>()?;
                let every = every.unwrap_or(usual).floor().max(1.0);
                let count = codes.len();
                let index = match (every as u64, self.goes_back && self.length.is_none()) {
                    (_, true) => format!("(floor(p/{every})%{count}+{count})%{count}"),
                    (1, _) => format!("p%{count}"),
                    _ if count.is_power_of_two() => format!("p/{every}&{}", count - 1),
                    _ => format!("p/{every}%{count}|0"),
                };
                format!("[{}][{index}]", codes.join(","))
            }
            _ => return Err(self.refuse(name, &format!("{name} must be a function, a name or a list of those"))),
        })
    }
}
