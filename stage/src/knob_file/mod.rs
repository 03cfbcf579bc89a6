//! Knobs' values, saved beside their effect.

mod bindings;
mod edit;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use adit_engine::effect::{KnobValue, KnobValues, Spec};
use adit_engine::error::Error;
use adit_engine::files::{FileRequest, FileSource, source_text};
use serde::Deserialize;
use toml::Value;

use crate::disk::Disk;
use crate::saving::save;
pub(crate) use bindings::{Binding, Bindings};
use edit::edited;

const LATEST_VERSION: u32 = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    knobs: BTreeMap<String, Value>,
    #[serde(default)]
    midi: Bindings,
}

/// Where an effect's knobs are saved: beside it, or for a built-in in the current folder.
pub fn knob_file(spec: &Spec) -> PathBuf {
    let path = Path::new(&spec.name);
    let path = path.file_name().map_or_else(|| path.canonicalize().unwrap_or_default(), |_| path.into());
    let name = path.with_extension("knobs.toml").file_name().unwrap_or_default().to_string_lossy().into_owned();
    Disk.find_in_any_case(path.parent().unwrap_or(&path), &name)
}

/// No file means no values.
pub fn read_knobs(path: &Path) -> Result<KnobValues, Error> {
    read(path).and_then(|bytes| Ok(parse(&bytes)?.0)).map_err(|error| error.in_file(path.display()))
}

pub(crate) fn read_bindings(path: &Path) -> Result<Bindings, Error> {
    read(path).and_then(|bytes| Ok(parse(&bytes)?.1)).map_err(|error| error.in_file(path.display()))
}

fn read(path: &Path) -> Result<Arc<[u8]>, Error> {
    Ok(FileRequest::Script(path.into()).read(&Disk).map_err(Error::new)?.unwrap_or_default())
}

fn parse(bytes: &[u8]) -> Result<(KnobValues, Bindings), Error> {
    let text = source_text(bytes).map_err(Error::new)?;
    let misread = |error: toml::de::Error| {
        let before = text.get(..error.span().unwrap_or_default().start).unwrap_or_default();
        Error::new(error.message()).at_line(before.matches('\n').count() + 1, &text)
    };
    let version = text.parse::<toml::Table>().map_err(misread)?.get("version").and_then(Value::as_integer);
    if let Some(version) = version.filter(|&version| version > LATEST_VERSION.into()) {
        return Err(Error::new(format!("this is version {version} of the format, which needs a later adit")));
    }
    let entry = |(name, entry): (String, Value)| match knob_value(&entry) {
        Some(knob_value) => Ok((name, knob_value)),
        None => Err(Error::new(format!("'{name}' must be a number, or like {{ value = 6, default = 4 }}"))),
    };
    let File { knobs, midi, .. } = toml::from_str(&text).map_err(misread)?;
    if let Some((name, _)) = midi.iter().find(|(_, binding)| !binding.is_some_and(|it| it.is_valid())) {
        return Err(Error::new(format!(
            "'{name}' needs a channel from 1 to 16, a control below 120, and at most one nrpn or rpn below 16384"
        )));
    }
    Ok((knobs.into_iter().map(entry).collect::<Result<_, _>>()?, midi))
}

fn knob_value(entry: &Value) -> Option<KnobValue> {
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    let (value, default) = match entry {
        Value::Table(fields) if fields.keys().all(|key| key == "value" || key == "default") => {
            (fields.get("value")?, fields.get("default"))
        }
        _ => (entry, None),
    };
    Some(KnobValue {
        value: value.as_str().map(String::from).or(number(value).map(|number| number.to_string()))?,
        default: default.map_or(Some(None), |default| number(default).map(Some))?,
    })
}

/// Changes these knobs' values and bindings, and keeps all else: other knobs, comments, order, line ends and encoding. A file that
/// cannot be read is left as it is.
pub(crate) fn write_knobs(path: &Path, knob_values: &KnobValues, bindings: &Bindings) -> Result<(), Error> {
    let write = |bytes: Vec<u8>| save(path, &bytes).map_err(|error| Error::new(format!("cannot write: {error}")));
    read(path)
        .and_then(|bytes| edited(&bytes, knob_values, bindings))
        .and_then(write)
        .map_err(|error| error.in_file(path.display()))
}
