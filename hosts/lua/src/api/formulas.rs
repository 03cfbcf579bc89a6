//! Shapeshifters and switchers: functions, names, and lists that take turns along the tunnel.

use adit_engine::error::{Error, suggest};
use adit_engine::files::is_plain_name;
use adit_engine::tunnel::{Place, Vertex};
use adit_plugin::{Group, NativeFormula};
use adit_sdk::defaults;
use mlua::{Error as LuaError, Function, Result, Table, Value};

use super::call::{Call, Parsed, count, expected, number, quoted};
use crate::chunks::Frame;

const MAX_ENTRIES: usize = 1024;
const MAX_NESTING: usize = 16;

struct Role {
    field: &'static str,
    noun: &'static str,
    group: Group,
    /// How many layers each entry of a list lasts, unless it says.
    every: usize,
    absent: f64,
    read: fn(&Value) -> Parsed<f64>,
}

const SHAPESHIFTER: Role = Role {
    field: "shape",
    noun: "shapeshifter",
    group: Group::Shapeshifters,
    every: defaults::LAYERS_A_SHAPE,
    absent: 1.0,
    read: number,
};
const SWITCHER: Role = Role {
    field: "lights",
    noun: "switcher",
    group: Group::Switchers,
    every: defaults::LAYERS_A_SWITCHER,
    absent: 0.0,
    read: level,
};

/// A switcher's answer, from 0 to 1.
pub(super) fn level(value: &Value) -> Parsed<f64> {
    match (value, number(value)) {
        (Value::Nil | Value::Boolean(false), _) => Ok(0.0),
        (Value::Boolean(true), _) => Ok(1.0),
        (_, Ok(level)) => Ok(if level.is_nan() { 0.0 } else { level.abs().min(1.0) }),
        _ => expected("a boolean or a number", value),
    }
}

/// The `shape` and `lights` of a tunnel or a tube.
pub(super) struct Formulas {
    shape: Formula,
    lights: Formula,
}

impl Formulas {
    pub fn read(call: &Call, settings: &Table) -> Result<Self> {
        Ok(Self {
            shape: Formula::read(call, &SHAPESHIFTER, settings)?,
            lights: Formula::read(call, &SWITCHER, settings)?,
        })
    }

    pub fn vertex(&self, call: &Call, j: usize, place: Place, angle: f64) -> Result<Vertex> {
        Ok(Vertex {
            radius: self.shape.answer(call, &SHAPESHIFTER, j, place, angle)?,
            light: self.lights.answer(call, &SWITCHER, j, place, angle)?,
        })
    }
}

enum Formula {
    Constant(f64),
    Lua(Function),
    Native(NativeFormula),
    Alternating { entries: Vec<Formula>, every: i64 },
}

impl Formula {
    fn read(call: &Call, role: &Role, settings: &Table) -> Result<Self> {
        match settings.get(role.field)? {
            Value::Nil => Ok(Self::Constant(role.absent)),
            value => Reader { call, role, entries: 0 }.formula(&value, 0),
        }
    }

    fn answer(&self, call: &Call, role: &Role, j: usize, place: Place, angle: f64) -> Result<f64> {
        match self {
            Self::Constant(value) => Ok(*value),
            Self::Alternating { entries, every } => {
                let turn = place.p.div_euclid(*every).rem_euclid(entries.len() as i64);
                entries[turn as usize].answer(call, role, j, place, angle)
            }
            Self::Native(formula) => {
                let answer = formula.answer(j, place.p, place.t, angle);
                call.finite(&[(role.read)(&Value::Number(answer)).unwrap_or(answer)]);
                Ok(answer)
            }
            Self::Lua(function) => {
                let value = function.call((j, place.p, place.t, angle))?;
                let answer = (role.read)(&value).map_err(|why| wrong_result(call, function, role.field, &why))?;
                if !answer.is_finite() {
                    let message = "points are skipped, since this shapeshifter gives NaN or infinity";
                    call.host.warn_at([Frame::of(function)], format!("{}: {message}", call.declaration.name));
                }
                Ok(answer)
            }
        }
    }
}

/// Blames the function, not the line that called `tunnel`.
pub(super) fn wrong_result(call: &Call, function: &Function, field: &str, why: &str) -> LuaError {
    let frame = Frame::of(function);
    let message = format!("what the {field} function returns {why}");
    match frame.line {
        Some(_) => LuaError::external(
            call.host.chunks.locate(Error::new(format!("{}: {message}", call.declaration.name)), [frame]),
        ),
        None => call.error(message),
    }
}

struct Reader<'a> {
    call: &'a Call<'a>,
    role: &'a Role,
    entries: usize,
}

impl Reader<'_> {
    fn wrong(&self, why: impl std::fmt::Display) -> LuaError {
        self.call.error(format!("{} {why}", self.role.field))
    }

    fn formula(&mut self, value: &Value, depth: usize) -> Result<Formula> {
        match value {
            Value::Function(function) => Ok(Formula::Lua(function.clone())),
            Value::String(name) => self.named(&name.to_string_lossy()),
            Value::Table(list) => self.alternating(list, depth),
            _ => match (self.role.read)(value) {
                Ok(constant) if !value.is_nil() => {
                    self.call.finite(&[constant]);
                    Ok(Formula::Constant(constant))
                }
                _ => expected("a function, a name or a list of those", value).map_err(|why| self.wrong(why)),
            },
        }
    }

    fn alternating(&mut self, list: &Table, depth: usize) -> Result<Formula> {
        let mut length = 0;
        list.for_each(|key: Value, _: Value| match key {
            Value::Integer(index @ 1..) => {
                length = length.max(index as usize);
                Ok(())
            }
            Value::String(name) if name == "every" => Ok(()),
            key => {
                let key = key.to_string()?;
                Err(self.wrong(format!("has no field {}{}", quoted(&key), suggest(&key, ["every"]))))
            }
        })?;
        self.entries = self.entries.saturating_add(length);
        if length == 0 {
            return Err(self.wrong("is an empty list"));
        }
        if self.entries > MAX_ENTRIES || depth >= MAX_NESTING {
            return Err(self.wrong(format!("is past the limit of {MAX_ENTRIES} entries, nested {MAX_NESTING} deep")));
        }
        let every = self.call.field(list, "every", |value| count(value, 1, usize::MAX))?.unwrap_or(self.role.every);
        let entries =
            (1..=length).map(|index| self.formula(&list.raw_get(index)?, depth + 1)).collect::<Result<_>>()?;
        Ok(Formula::Alternating { entries, every: every.try_into().unwrap_or(i64::MAX) })
    }

    fn named(&self, name: &str) -> Result<Formula> {
        let Call { lua, host, .. } = self.call;
        let Role { noun, group, .. } = self.role;
        let file = format!("{}{name}.lua", group.folder());
        if let Some(function) = host.formulas.borrow().get(&file) {
            return Ok(Formula::Lua(function.clone()));
        }
        let beside = if is_plain_name(name) { host.chunks.beside(lua, &file)? } else { None };
        let catalogs = [&host.plugins.loaded, &host.plugins.builtin];
        if let (None, Some(formula)) = (&beside, catalogs.iter().find_map(|catalog| catalog.formula(*group, name))) {
            return Ok(Formula::Native(formula));
        }
        let Some(chunk) = beside.map_or_else(|| host.chunks.builtin(lua, &file), |chunk| Ok(Some(chunk)))? else {
            let builtin = host.context.builtins.scripts_in(group.folder()).map(|(name, _)| name);
            let native = catalogs.iter().flat_map(|catalog| catalog.entries(*group)).map(|(name, _)| name);
            let mut names = host.chunks.names_beside(group.folder());
            names.extend(builtin.map(String::from).chain(native.map(String::from)));
            return Err(self.call.error(format!("there is no {noun} {}{}", quoted(name), suggest(name, names))));
        };
        let Value::Function(function) = chunk.call(())? else {
            return Err(self.call.error(format!("{file} must end in `return function(j, p, t, a) ... end`")));
        };
        host.formulas.borrow_mut().insert(file, function.clone());
        Ok(Formula::Lua(function))
    }
}
