//! An API function's declaration, and one call of it: reads its arguments, and words what is wrong with them.

use std::fmt::Display;

use adit_engine::canvas::Canvas;
use adit_engine::error::{printable, suggest};
use mlua::{Error as LuaError, Function, IntoLuaMulti, Lua, MultiValue, Result, Table, Value};

use super::class::{Class, typed_names};
use crate::host::Host;

const LONGEST_QUOTE: usize = 60;

pub(crate) struct Section {
    pub title: &'static str,
    pub about: &'static str,
    pub functions: &'static [Declaration],
}

pub(crate) struct Declaration {
    pub name: &'static str,
    /// `name: type`, joined by commas. An optional one's name ends in `?`.
    pub parameters: &'static str,
    /// As `parameters`.
    pub returns: &'static str,
    pub help: &'static str,
    pub(super) call: fn(&Call) -> Result<MultiValue>,
}

pub(super) struct Call<'a> {
    pub lua: &'a Lua,
    pub host: &'a Host,
    pub declaration: &'static Declaration,
    pub arguments: MultiValue,
}

/// Reads a value, or ends the sentence that begins with its name.
pub(super) type Parsed<T> = std::result::Result<T, String>;

impl Call<'_> {
    pub fn error(&self, message: impl Display) -> LuaError {
        LuaError::runtime(format!("{}: {message}", self.declaration.name))
    }

    pub fn reply(&self, values: impl IntoLuaMulti) -> Result<MultiValue> {
        values.into_lua_multi(self.lua)
    }

    pub fn argument<T>(&self, index: usize, read: impl FnOnce(&Value) -> Parsed<T>) -> Result<T> {
        read(self.arguments.get(index).unwrap_or(&Value::Nil)).map_err(|why| {
            let (name, _) = typed_names(self.declaration.parameters).nth(index).unwrap_or_default();
            self.error(format!("{} {why}", name.trim_end_matches('?')))
        })
    }

    pub fn optional<T>(&self, index: usize, read: impl FnOnce(&Value) -> Parsed<T>) -> Result<Option<T>> {
        self.argument(index, |value| (!value.is_nil()).then(|| read(value)).transpose())
    }

    /// The first arguments.
    pub fn numbers<const N: usize>(&self) -> Result<[f64; N]> {
        let mut numbers = [0.0; N];
        for (index, slot) in numbers.iter_mut().enumerate() {
            *slot = self.argument(index, number)?;
        }
        Ok(numbers)
    }

    /// The first argument, which has no field that the class lacks.
    pub fn settings(&self, class: &Class) -> Result<Table> {
        self.settings_at(0, class)
    }

    pub fn settings_at(&self, index: usize, class: &Class) -> Result<Table> {
        let settings = self.optional(index, table)?.map_or_else(|| self.lua.create_table(), Ok)?;
        let names = || class.fields.iter().map(|field| field.name);
        settings.for_each(|key: Value, _: Value| match string(&key) {
            Ok(key) if names().any(|name| name == key) => Ok(()),
            Ok(key) if key == "every" => Err(self.error("every goes inside a list: { \"cave\", \"star\", every = 4 }")),
            Ok(key) => Err(self.error(format!("there is no field {}{}", quoted(&key), suggest(&key, names())))),
            Err(_) => Err(self.error(format!("each value needs a field's name{}", suggest("", names())))),
        })?;
        Ok(settings)
    }

    pub fn field<T>(&self, settings: &Table, name: &str, read: impl FnOnce(&Value) -> Parsed<T>) -> Result<Option<T>> {
        let value: Value = settings.get(name)?;
        (!value.is_nil()).then(|| read(&value)).transpose().map_err(|why| self.error(format!("{name} {why}")))
    }

    pub fn number_or(&self, settings: &Table, name: &str, default: f64) -> Result<f64> {
        Ok(self.field(settings, name, number)?.unwrap_or(default))
    }

    /// Whether the numbers are finite. If not, the script hears of it once.
    pub fn finite(&self, numbers: &[f64]) -> bool {
        let finite = numbers.iter().all(|number| number.is_finite());
        if !finite {
            self.warn_of_geometry();
        }
        finite
    }

    pub fn warn_of_geometry(&self) {
        self.host.warn(self.lua, format!("{}: skipped, since a number is NaN or infinite", self.declaration.name));
    }

    /// Draws, if the geometry is finite.
    pub fn draw(&self, geometry: &[f64], draw: impl FnOnce(&mut Canvas)) -> Result<MultiValue> {
        if self.finite(geometry) {
            draw(&mut self.host.context.canvas.borrow_mut());
        }
        Ok(MultiValue::new())
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!("'{}'", printable(text, LONGEST_QUOTE))
}

pub(super) fn expected<T>(what: &str, value: &Value) -> Parsed<T> {
    let found = match value {
        Value::Nil => "nil".into(),
        Value::Boolean(value) => value.to_string(),
        Value::Integer(value) => value.to_string(),
        Value::Number(value) => format!("{value:?}"),
        Value::String(text) => format!("the string {}", quoted(&text.to_string_lossy())),
        Value::UserData(data) if let Ok(name) = data.metatable().and_then(|it| it.get::<String>("__name")) => {
            format!("a {name}")
        }
        Value::Table(table) if let Some(Ok(name)) = table.metatable().map(|it| it.raw_get::<String>("__name")) => {
            format!("a {}", printable(&name, LONGEST_QUOTE))
        }
        other => format!("a {}", other.type_name()),
    };
    Err(format!("must be {what}, not {found}"))
}

pub(super) fn number(value: &Value) -> Parsed<f64> {
    match *value {
        Value::Integer(value) => Ok(value as f64),
        Value::Number(value) => Ok(value),
        _ => expected("a number", value),
    }
}

/// Floors, so that a knob can give a count.
pub(super) fn count(value: &Value, least: usize, most: usize) -> Parsed<usize> {
    let count = number(value)?.floor();
    match count {
        _ if count >= least as f64 && count as usize <= most => Ok(count as usize),
        _ if most == usize::MAX => expected(&format!("at least {least}"), value),
        _ => expected(&format!("within the limit of {least} to {most}"), value),
    }
}

pub(super) fn boolean(value: &Value) -> Parsed<bool> {
    value.as_boolean().map_or_else(|| expected("true or false", value), Ok)
}

pub(super) fn string(value: &Value) -> Parsed<String> {
    value.as_string().map_or_else(|| expected("a string", value), |text| Ok(text.to_string_lossy()))
}

pub(super) fn table(value: &Value) -> Parsed<Table> {
    value.as_table().cloned().map_or_else(|| expected("a table", value), Ok)
}

pub(super) fn function(value: &Value) -> Parsed<Function> {
    value.as_function().cloned().map_or_else(|| expected("a function", value), Ok)
}

/// One number for both axes, or a pair.
pub(super) fn scale(value: &Value) -> Parsed<[f64; 2]> {
    if value.is_table() { pair(value) } else { number(value).map(|scale| [scale; 2]) }
}

/// `{x, y}` or `{x = x, y = y}`.
pub(super) fn pair(value: &Value) -> Parsed<[f64; 2]> {
    let coordinate = |index: usize, name: &str| {
        let table = value.as_table()?;
        number(&table.raw_get(index).ok()?).or(number(&table.raw_get(name).ok()?)).ok()
    };
    match (coordinate(1, "x"), coordinate(2, "y")) {
        (Some(x), Some(y)) => Ok([x, y]),
        _ if value.is_table() => Err("must hold two numbers, {x, y}".into()),
        _ => expected("{x, y}", value),
    }
}

pub(super) fn choice<T: Copy>(value: &Value, choices: &[(&str, T)]) -> Parsed<T> {
    let word = string(value)?;
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word)).map(|&(_, choice)| choice);
    found.ok_or_else(|| format!("cannot be {}{}", quoted(&word), suggest(&word, choices.iter().map(|(name, _)| name))))
}
