//! Knobs' values, saved beside their effect.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::Value;

use super::files::{Wanted, source_text};
use super::{Problem, Turn, Turns};
use crate::saving::save;

const VERSION: u32 = 1;
const HEADING: &str = "# A value counts for as long as the source has the default that stands beside it.";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    knobs: BTreeMap<String, Value>,
}

/// No file means no turns.
pub fn read_knobs(path: &Path) -> Result<Turns, Problem> {
    let problem = |why: &str| Problem::new(why).in_file(path.display());
    let bytes = Wanted::Script(path.into()).read().map_err(|why| problem(&why))?.unwrap_or_default();
    let text = source_text(&bytes).map_err(|why| problem(&why))?;
    let misread = |error: toml::de::Error| {
        let before = text.get(..error.span().unwrap_or_default().start).unwrap_or_default();
        problem(error.message()).at_line(before.matches('\n').count() + 1, &text)
    };
    let version = text.parse::<toml::Table>().map_err(misread)?.get("version").and_then(Value::as_integer);
    if let Some(version) = version.filter(|&version| version > VERSION.into()) {
        return Err(problem(&format!("this is version {version} of the format, which needs a later adit")));
    }
    let entry = |(name, entry): (String, Value)| match turn(&entry) {
        Some(turn) => Ok((name, turn)),
        None => Err(problem(&format!("'{name}' must be a number, or like {{ value = 6, default = 4 }}"))),
    };
    toml::from_str::<File>(&text).map_err(misread)?.knobs.into_iter().map(entry).collect()
}

fn turn(entry: &Value) -> Option<Turn> {
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    let (value, default) = match entry {
        Value::Table(fields) if fields.keys().all(|key| key == "value" || key == "default") => {
            (fields.get("value")?, fields.get("default"))
        }
        _ => (entry, None),
    };
    Some(Turn {
        value: value.as_str().map(String::from).or(number(value).map(|number| number.to_string()))?,
        default: default.map_or(Some(None), |default| number(default).map(Some))?,
    })
}

/// A file that cannot be read is left as it is.
pub(crate) fn write_knobs(path: &Path, turns: &Turns) -> Result<(), Problem> {
    read_knobs(path)?;
    let mut text = format!("{HEADING}\nversion = {VERSION}\n\n[knobs]\n");
    for (name, Turn { value, default }) in turns {
        let value = value.parse().map_or_else(|_| Value::from(value.as_str()), Value::Float);
        let default = default.map(|default| format!(", default = {}", Value::Float(default))).unwrap_or_default();
        let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        // A JSON string is a TOML key too, and stays on one line.
        let key = if is_bare { name.clone() } else { serde_json::Value::from(name.as_str()).to_string() };
        text += &format!("{} = {{ value = {value}{default} }}\n", key.replace('\x7f', "\\u007f"));
    }
    save(path, text.as_bytes()).map_err(|error| Problem::new(format!("cannot write: {error}")).in_file(path.display()))
}
