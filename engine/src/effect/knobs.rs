//! Parameters: an effect declares a [`Knob`], and the user gives it a [`Turn`].

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::suggest;

pub type Turns = BTreeMap<String, Turn>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Knob {
    pub name: String,
    pub default: f64,
    pub min: f64,
    pub max: f64,
    /// Names for the values 0, 1 and so on.
    pub choices: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// A number, or one of the knob's choices.
    pub value: String,
    /// The default that this turn overrode. Once the source has another, the turn no longer counts.
    pub default: Option<f64>,
}

impl Knob {
    pub(crate) fn check(&self) -> Result<(), String> {
        let Self { name, default, min, max, .. } = self;
        if default.is_finite() && (min..=max).contains(&default) {
            Ok(())
        } else {
            Err(format!("the default of '{name}', {default}, is not within {min} to {max}"))
        }
    }

    /// The value that the turns ask for, which may be out of range.
    pub(crate) fn asked(&self, turns: &Turns) -> Result<f64, String> {
        let counts = |turn: &&Turn| turn.default.is_none_or(|default| default == self.default);
        let Some(Turn { value, .. }) = turns.get(&self.name).filter(counts) else { return Ok(self.default) };
        let choice = self.choices.iter().position(|choice| choice.eq_ignore_ascii_case(value));
        let number = || value.parse().ok().filter(|number: &f64| number.is_finite());
        choice.map(|index| index as f64).or_else(number).ok_or_else(|| match self.choices[..] {
            [] => format!("the parameter '{}' takes a number, not '{value}'", self.name),
            _ => format!("the parameter '{}' has no value '{value}'{}", self.name, suggest(value, &self.choices)),
        })
    }
}
