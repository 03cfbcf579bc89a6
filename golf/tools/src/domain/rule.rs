//! What follows the `=` in a variable's declaration: a range, a list or a formula.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use adit_formula::internal::{EXACT, Facts, Language, Value};

use super::range::Range;
use crate::error::{Result, fail};
use crate::source::Source;

const LONGEST_LIST: usize = 1000;

#[derive(Clone)]
pub(super) enum Rule {
    Range(Range),
    /// At least one number, none of them twice, and either all whole or all real.
    List(Arc<[Value]>),
    /// It follows from other variables.
    Derived(Source),
}

impl Rule {
    pub fn read(text: &str) -> Result<Self> {
        let items = items(text);
        // JS's comma is of use only after an assignment, as in `q=n/60,q*q`.
        if items.len() > 1 && !has_equals_sign(items[0]) && Source::is_plain_js(text) {
            return read_list(&items);
        }
        if let Some(range) = read_range(text)? {
            return Ok(Self::Range(range));
        }
        let source = Source::find(text, Path::new(""))?;
        match source.formula.outputs.len() {
            1 => Ok(Self::Derived(source)),
            _ => list_of(constants(&source)?),
        }
    }

    /// What a space counts along for this variable. For a list, that is the place in it.
    pub fn axis(&self) -> Option<Range> {
        match self {
            Self::Range(range) => Some(*range),
            Self::List(values) => Some(Range::Whole(0, values.len() as i64 - 1)),
            Self::Derived(_) => None,
        }
    }
}

fn has_equals_sign(item: &str) -> bool {
    item.replace("..=", "..").contains('=')
}

/// The parts between commas or semicolons, inside one pair of brackets if that holds all of the text.
fn items(text: &str) -> Vec<&str> {
    let bracketed = text.strip_prefix(['(', '[', '{']).and_then(|rest| rest.strip_suffix([')', ']', '}']));
    bracketed.and_then(outermost_parts).or_else(|| outermost_parts(text)).unwrap_or_default()
}

/// `None` if a bracket closes that was not opened.
fn outermost_parts(text: &str) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut open_quote = None;
    for (at, character) in text.char_indices() {
        match character {
            _ if open_quote.is_some() => open_quote = open_quote.filter(|&quote| quote != character),
            '"' | '\'' | '`' => open_quote = Some(character),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            ',' | ';' if depth == 0 => parts.push(text[std::mem::replace(&mut start, at + 1)..at].trim()),
            _ => {}
        }
    }
    parts.push(text[start..].trim());
    Some(parts)
}

fn read_list(items: &[&str]) -> Result<Rule> {
    let mut values = Vec::new();
    for item in items.strip_suffix(&[""]).unwrap_or(items) {
        if item.is_empty() {
            return fail("a list has nothing between two commas");
        }
        if has_equals_sign(item) {
            return fail(format!("a list cannot hold '{item}'; each variable needs a --var of its own"));
        }
        match read_range(item)? {
            Some(Range::Whole(low, high)) => values.extend((low..=high).take(LONGEST_LIST + 1).map(Value::Int)),
            Some(Range::Real(low, high)) if low == high => values.push(Value::Float(low)),
            Some(Range::Real(..)) => return fail(format!("a list cannot hold the real range {item}")),
            None => values.extend(constants(&Source::new(Language::Js, item)?)?.into_iter().map(whole_if_exact)),
        }
        if values.len() > LONGEST_LIST {
            break;
        }
    }
    list_of(values)
}

/// JS has only floats, and `2**8` in a list is meant as 256.
fn whole_if_exact(value: Value) -> Value {
    if Facts::of(value).is_exact() { Value::Int(value.number() as i64) } else { value }
}

fn constants(source: &Source) -> Result<Vec<Value>> {
    let constant = |&id| match source.formula.graph.value_of(id) {
        Some(value @ Value::Float(number)) if number.is_finite() => Ok(value),
        Some(value @ Value::Int(_)) if Facts::of(value).is_exact() => Ok(value),
        _ => fail(format!("a list holds finite constant numbers, and '{}' is not that", source.text.trim())),
    };
    source.formula.outputs.iter().map(constant).collect()
}

fn list_of(mut values: Vec<Value>) -> Result<Rule> {
    if values.len() > LONGEST_LIST {
        return fail(format!("a list is limited to {LONGEST_LIST} values"));
    }
    if values.iter().any(|value| matches!(value, Value::Float(_))) {
        values = values.iter().map(|value| Value::Float(value.number() + 0.0)).collect();
    }
    let mut seen = HashSet::new();
    match values.iter().find(|&&value| !seen.insert(value)) {
        Some(repeated) => fail(format!("{repeated} is in the list twice")),
        None => Ok(Rule::List(values.into())),
    }
}

/// `None` if the text is neither a range nor one number.
fn read_range(text: &str) -> Result<Option<Range>> {
    let Some((low, high)) = text.split_once("..").or(text.parse::<f64>().is_ok().then_some((text, text))) else {
        return Ok(None);
    };
    let [low, high] = [low, high.trim_start_matches('=')].map(str::trim);
    let is_whole = [low, high].iter().all(|end| end.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()));
    // `0...9` could be read in two ways.
    let number = |end: &str| end.parse::<f64>().ok().filter(|number| number.is_finite() && !text.contains("..."));
    match (number(low), number(high)) {
        (Some(from), Some(to)) if from > to => {
            fail(format!("{text} is reversed, and so empty; both ends are included"))
        }
        (Some(from), Some(to)) if is_whole && from.abs().max(to.abs()) >= EXACT => {
            fail("a whole-number range is limited to ±2^53")
        }
        (Some(from), Some(to)) if is_whole => Ok(Some(Range::Whole(from as i64, to as i64))),
        (Some(from), Some(to)) => Ok(Some(Range::Real(from + 0.0, to + 0.0))),
        _ => fail(format!("'{text}' needs a finite number at each end, as in 0..23 or 0.0..300.0")),
    }
}
