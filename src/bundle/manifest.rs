//! The file in a bundle that says what to play, and keeps the flags that it was exported with.

use std::collections::BTreeMap;

use adit_engine::error::Error;
use adit_engine::files::{path_inside, source_text};
use serde::{Deserialize, Serialize};

use crate::allowance::{BPM, MEMORY, TIMEOUT};

pub const MANIFEST: &str = "adit.toml";
const VERSION: u32 = 1;

/// Paths are from the manifest's folder.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    version: u32,
    pub effect: String,
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub plugins: Vec<String>,
    pub audio: Option<String>,
    pub tracks: Option<String>,
    pub bpm: Option<f64>,
    /// In seconds.
    pub timeout: Option<f64>,
    /// In MiB.
    pub memory: Option<u32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<String, String>,
}

impl Manifest {
    pub fn of(effect: String) -> Self {
        Self { version: VERSION, effect, ..Self::default() }
    }

    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let text = source_text(bytes).map_err(Error::new)?;
        let misread = |error: toml::de::Error| {
            let before = text.get(..error.span().unwrap_or_default().start).unwrap_or_default();
            Error::new(error.message()).at_line(before.matches('\n').count() + 1, &text)
        };
        let version = text.parse::<toml::Table>().map_err(misread)?.get("version").and_then(toml::Value::as_integer);
        if let Some(version) = version.filter(|&version| version > VERSION.into()) {
            return Err(Error::new(format!("this is version {version} of the format, which needs a later adit")));
        }
        let mut manifest: Self = toml::from_str(&text).map_err(misread)?;
        let Self { effect, plugins, audio, tracks, .. } = &mut manifest;
        for path in plugins.iter_mut().chain(audio).chain(tracks).chain([effect]) {
            *path = path_inside(path).ok_or_else(|| Error::new(format!("'{path}' is not a path inside the zip")))?;
        }
        let is_in_range = manifest.bpm.is_none_or(|bpm| BPM.contains(&bpm))
            && manifest.timeout.is_none_or(|timeout| TIMEOUT.contains(&timeout))
            && manifest.memory.is_none_or(|memory| MEMORY.contains(&memory.into()));
        if is_in_range {
            Ok(manifest)
        } else {
            Err(Error::new("its bpm, timeout or memory is past what the flag takes"))
        }
    }

    pub fn text(&self) -> Result<String, toml::ser::Error> {
        Ok(format!("# Tells adit what to play.\n{}", toml::to_string(self)?))
    }
}
