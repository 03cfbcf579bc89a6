//! Knobs' values, saved beside their effect.

mod edit;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use toml::Value;

use super::files::{Wanted, source_text};
use super::{Problem, Turn, Turns};
use crate::saving::save;
use edit::edited;

const VERSION: u32 = 1;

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
    read(path).and_then(|bytes| parse(&bytes)).map_err(|problem| problem.in_file(path.display()))
}

fn read(path: &Path) -> Result<Arc<[u8]>, Problem> {
    Ok(Wanted::Script(path.into()).read().map_err(Problem::new)?.unwrap_or_default())
}

fn parse(bytes: &[u8]) -> Result<Turns, Problem> {
    let text = source_text(bytes).map_err(Problem::new)?;
    let misread = |error: toml::de::Error| {
        let before = text.get(..error.span().unwrap_or_default().start).unwrap_or_default();
        Problem::new(error.message()).at_line(before.matches('\n').count() + 1, &text)
    };
    let version = text.parse::<toml::Table>().map_err(misread)?.get("version").and_then(Value::as_integer);
    if let Some(version) = version.filter(|&version| version > VERSION.into()) {
        return Err(Problem::new(format!("this is version {version} of the format, which needs a later adit")));
    }
    let entry = |(name, entry): (String, Value)| match turn(&entry) {
        Some(turn) => Ok((name, turn)),
        None => Err(Problem::new(format!("'{name}' must be a number, or like {{ value = 6, default = 4 }}"))),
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

/// Changes these knobs' values, and keeps all else: other knobs, comments, order, line ends and encoding. A file that
/// cannot be read is left as it is.
pub(crate) fn write_knobs(path: &Path, turns: &Turns) -> Result<(), Problem> {
    let write = |bytes: Vec<u8>| save(path, &bytes).map_err(|error| Problem::new(format!("cannot write: {error}")));
    read(path)
        .and_then(|bytes| edited(&bytes, turns))
        .and_then(write)
        .map_err(|problem| problem.in_file(path.display()))
}
