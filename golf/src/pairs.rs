//! A TOML file of golfed formulas and their references.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::check::Check;
use crate::comparison::Comparison;
use crate::error::{Error, Result, trouble};
use crate::source::{Source, read_text};

type Variables = BTreeMap<String, Scalar>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    vars: Variables,
    #[serde(default)]
    pair: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: Option<String>,
    golfed: String,
    reference: String,
    r#as: Option<Reading>,
    tolerance: Option<Scalar>,
    #[serde(default)]
    vars: Variables,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reading {
    Exact,
    Truth,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a string or a number")]
enum Scalar {
    Text(String),
    Whole(i64),
    Real(f64),
}

impl Scalar {
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Whole(number) => number.to_string(),
            Self::Real(number) => format!("{number:?}"),
        }
    }
}

pub struct Pair {
    pub name: String,
    pub golfed: Source,
    pub reference: Source,
    pub check: Check,
}

/// What the file does not say is as in `usual`.
pub fn read_pairs(path: &Path, usual: &Check) -> Result<Vec<Pair>> {
    let in_file = |error: Error| error.within(path.display());
    let file: File = toml::from_str(&read_text(path)?)
        .map_err(|error| in_file(Error::Trouble(error.to_string().trim_end().into())))?;
    if file.pair.is_empty() {
        return trouble("there is no [[pair]] with golfed and reference").map_err(in_file);
    }
    let pairs = file.pair.iter().zip(1..).map(|(entry, number)| {
        let name = entry.name.as_ref().map_or(format!("pair {number}"), |name| name.replace(char::is_control, " "));
        let pair = entry.read(&file.vars, path.parent().unwrap_or(path), usual, name.clone());
        pair.map_err(|error| in_file(error.within(name)))
    });
    pairs.collect()
}

impl Entry {
    fn read(&self, shared: &Variables, folder: &Path, usual: &Check, name: String) -> Result<Pair> {
        let mut check = usual.clone();
        for (variable, range) in shared.iter().chain(&self.vars) {
            check.domain.declare(&format!("{variable}={}", range.text()))?;
        }
        check.comparison = match (&self.r#as, &self.tolerance) {
            (Some(_), Some(_)) => return trouble("a pair takes `as` or `tolerance`, not both"),
            (Some(Reading::Exact), _) => Comparison::Exact,
            (Some(Reading::Truth), _) => Comparison::Truth,
            (_, Some(tolerance)) => Comparison::tolerance(&tolerance.text()).map_err(Error::Trouble)?,
            _ => check.comparison,
        };
        let (golfed, reference) = (Source::find(&self.golfed, folder)?, Source::find(&self.reference, folder)?);
        check.bind(&golfed, &reference)?;
        Ok(Pair { name, golfed, reference, check })
    }
}
