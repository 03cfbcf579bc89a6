//! Parameters: an effect declares a [`Knob`], and the user gives it a [`KnobValue`].

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::suggest;

/// A slider's ends stay within this, so that its length is finite.
const HUGE: f64 = 1e300;

pub type KnobValues = BTreeMap<String, KnobValue>;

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
pub struct KnobValue {
    /// A number, or one of the knob's choices.
    pub value: String,
    /// The default that this value overrode. If the script gets another default, this value is ignored.
    pub default: Option<f64>,
}

impl KnobValue {
    pub fn number(&self) -> Option<f64> {
        self.value.parse().ok()
    }
}

impl Knob {
    pub fn check(&self) -> Result<(), String> {
        let Self { name, default, min, max, .. } = self;
        if default.is_finite() && (min..=max).contains(&default) {
            Ok(())
        } else {
            Err(format!("the default of '{name}', {default}, is not within {min} to {max}"))
        }
    }

    /// The value that the user asks for, which may be out of range.
    pub fn asked(&self, knob_values: &KnobValues) -> Result<f64, String> {
        let counts = |turn: &&KnobValue| turn.default.is_none_or(|default| default == self.default);
        let Some(KnobValue { value, .. }) = knob_values.get(&self.name).filter(counts) else { return Ok(self.default) };
        self.parse(value)
    }

    pub fn turned_to(&self, value: f64) -> KnobValue {
        KnobValue { value: value.clamp(self.min, self.max).to_string(), default: Some(self.default) }
    }

    /// From a number, or one of the choices.
    pub fn parse(&self, value: &str) -> Result<f64, String> {
        let choice = self.choices.iter().position(|choice| choice.eq_ignore_ascii_case(value));
        let number = || value.parse().ok().filter(|number: &f64| number.is_finite());
        choice.map(|index| index as f64).or_else(number).ok_or_else(|| match self.choices[..] {
            [] => format!("the parameter '{}' takes a number, not '{value}'", self.name),
            _ => format!("the parameter '{}' has no value '{value}'{}", self.name, suggest(value, &self.choices)),
        })
    }

    /// The ends of its slider. Where it has no limit, they lie around the default.
    fn ends(&self) -> [f64; 2] {
        let reach = self.default.abs().max(1.0);
        let [low, high] = [(self.min, -reach), (self.max, reach)];
        [low, high]
            .map(|(limit, reach)| if limit.is_finite() { limit } else { self.default + reach }.clamp(-HUGE, HUGE))
    }

    /// Where a value lies on the slider, from 0 to 1.
    pub fn part(&self, value: f64) -> f64 {
        let [low, high] = self.ends();
        if high > low { ((value - low) / (high - low)).clamp(0.0, 1.0) } else { 0.0 }
    }

    pub fn at_part(&self, part: f64) -> f64 {
        let [low, high] = self.ends();
        self.rounded(low + (high - low) * part.clamp(0.0, 1.0))
    }

    /// A step is the largest power of ten that gives the slider twenty or more, and a fine one is a tenth of that.
    pub fn stepped(&self, value: f64, steps: f64, is_fine: bool) -> f64 {
        let exponent = if self.choices.is_empty() { self.step_exponent() - i32::from(is_fine) } else { 0 };
        self.rounded(value + steps * 10f64.powi(exponent))
    }

    fn step_exponent(&self) -> i32 {
        let [low, high] = self.ends();
        ((high - low) / 20.0).log10().floor().clamp(-30.0, 300.0) as i32
    }

    /// To a fine step, so that it prints briefly.
    fn rounded(&self, value: f64) -> f64 {
        let decimals = if self.choices.is_empty() { (1 - self.step_exponent()).max(0) as usize } else { 0 };
        format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
    }
}
