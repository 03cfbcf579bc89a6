//! A TOML file of golfed formulas and their references.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Deserialize;

use crate::check::{Check, Sides};
use crate::comparison::Comparison;
use crate::error::{Error, Result, fail};
use crate::source::{Source, read_text};

const SIDE_NAMES: [&str; 2] = ["golfed", "reference"];

type Variables = BTreeMap<String, Values>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    vars: Variables,
    /// Each is read as an [`Entry`] by itself, so that a mistake in one spoils no other.
    #[serde(default)]
    pair: Vec<toml::Spanned<toml::Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(rename = "name")]
    _name: Option<String>,
    golfed: String,
    reference: String,
    r#as: Option<Reading>,
    tolerance: Option<Scalar>,
    modulo: Option<Scalar>,
    #[serde(default)]
    vars: Variables,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reading {
    Exact,
    Truth,
    Condition,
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

#[derive(Deserialize)]
#[serde(untagged, expecting = "a string, a number or a list of numbers")]
enum Values {
    One(Scalar),
    List(Vec<Scalar>),
}

impl Values {
    fn text(&self) -> String {
        match self {
            Self::One(scalar) => scalar.text(),
            Self::List(scalars) => scalars.iter().map(Scalar::text).collect::<Vec<_>>().join(","),
        }
    }
}

pub struct Pair {
    pub name: String,
    pub golfed: Source,
    pub reference: Source,
    pub check: Check,
}

impl Pair {
    pub const SIDES: Sides = Sides::Named(SIDE_NAMES);
}

/// A pair that cannot be checked.
#[derive(Debug)]
pub struct BadPair {
    pub name: String,
    pub file: String,
    /// Where it starts, from 1.
    pub line: usize,
    pub error: Error,
}

impl fmt::Display for BadPair {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}: {}", self.file, self.line, self.name, self.error)
    }
}

/// As [`read_each_pair`], for a file in which no pair may be bad.
pub fn read_pairs(path: &Path, usual: &Check) -> Result<Vec<Pair>> {
    read_each_pair(path, usual)?.into_iter().map(|pair| pair.or_else(fail)).collect()
}

/// What the file does not say is as in `usual`.
pub fn read_each_pair(path: &Path, usual: &Check) -> Result<Vec<std::result::Result<Pair, BadPair>>> {
    let text = read_text(path)?;
    let in_file = |error: Error| error.within(path.display());
    let file: File = toml::from_str(&text).or_else(|error| fail(error.to_string().trim_end())).map_err(in_file)?;
    if file.pair.is_empty() {
        return fail("there is no [[pair]] with golfed and reference").map_err(in_file);
    }
    let usual = with_variables(usual, &file.vars).map_err(in_file)?;
    let pairs = file.pair.into_iter().zip(1..).map(|(table, number)| {
        let start = table.span().start;
        let name = table.get_ref().get("name").and_then(toml::Value::as_str).filter(|name| !name.is_empty());
        let name = name.map_or(format!("pair {number}"), |name| name.replace(char::is_control, " "));
        let entry = Entry::deserialize(table.into_inner())
            .or_else(|error| fail(error.to_string().trim_end().replace('\n', " ")));
        entry.and_then(|entry| entry.read(path.parent().unwrap_or(path), &usual, name.clone())).map_err(|error| {
            let line = text.bytes().take(start).filter(|&byte| byte == b'\n').count() + 1;
            BadPair { name, file: path.display().to_string(), line, error }
        })
    });
    Ok(pairs.collect())
}

fn with_variables(usual: &Check, variables: &Variables) -> Result<Check> {
    let mut check = usual.clone();
    variables.iter().try_for_each(|(name, values)| check.domain.declare(&format!("{name}={}", values.text())))?;
    Ok(check)
}

impl Entry {
    fn read(&self, folder: &Path, usual: &Check, name: String) -> Result<Pair> {
        let mut check = with_variables(usual, &self.vars)?;
        check.comparison = match (&self.r#as, &self.tolerance, &self.modulo) {
            (None, None, None) => check.comparison,
            (Some(Reading::Exact), None, None) => Comparison::Exact,
            (Some(Reading::Truth), None, None) => Comparison::Truth,
            (Some(Reading::Condition), None, None) => Comparison::Condition,
            (None, Some(tolerance), None) => Comparison::tolerance(&tolerance.text()).map_err(Error::Failed)?,
            (None, None, Some(modulus)) => Comparison::modulo(&modulus.text()).map_err(Error::Failed)?,
            (_, _, None) => return fail("a pair takes `as` or `tolerance`, not both"),
            _ => return fail("a pair that has `modulo` takes neither `as` nor `tolerance`"),
        };
        let side = |argument: &str, side_name: &str| {
            let source = Source::find(argument, folder);
            source
                .and_then(|source| check.domain.bind(&[&source], &[]).map(|_| source))
                .map_err(|it| it.within(side_name))
        };
        let golfed = side(&self.golfed, SIDE_NAMES[0])?;
        let reference = side(&self.reference, SIDE_NAMES[1])?;
        check.bind(&golfed, &reference)?;
        Ok(Pair { name, golfed, reference, check })
    }
}
