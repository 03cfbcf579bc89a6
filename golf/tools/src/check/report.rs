//! A verdict with its caveats: what a reader would wrongly take it to promise.

use std::fmt;

use super::last_bit::LastBit;
use super::verdict::{Difference, Sides, Verdict, grouped};
use crate::domain::describe;

#[derive(Clone, Debug)]
pub struct Report {
    pub verdict: Verdict,
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Debug)]
pub enum Caveat {
    /// Where they agree only in that both raise an error.
    Errors(Difference),
    /// Neither ever gives a number.
    NoNumbers,
    LastBit(LastBit),
}

impl Caveat {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Errors(_) => "errors",
            Self::NoNumbers => "no_numbers",
            Self::LastBit(_) => "last_bit",
        }
    }

    pub fn describe(&self, sides: Sides) -> String {
        match self {
            Self::Errors(errors) => {
                let extent = match errors.is_exhaustive {
                    _ if errors.differing == errors.tried => "on every input tried, so no value was compared".into(),
                    true => format!("on {} of the inputs", grouped(errors.differing.into())),
                    false => format!("on {} of the domain", errors.percent()),
                };
                format!(
                    "both raise an error {extent}; at {}:{}",
                    describe(&errors.inputs),
                    sides.raising(&errors.errors)
                )
            }
            Self::NoNumbers => "both give NaN or nothing on every input tried, so no number was compared".into(),
            Self::LastBit(last_bit) => last_bit.describe(sides),
        }
    }
}

impl Report {
    pub(crate) fn last_bit(&self) -> Option<&LastBit> {
        self.caveats
            .iter()
            .find_map(|caveat| if let Caveat::LastBit(last_bit) = caveat { Some(last_bit) } else { None })
    }

    pub fn describe(&self, sides: Sides) -> String {
        let verdict = self.verdict.difference().map_or(self.verdict.to_string(), |it| it.describe(sides));
        self.caveats.iter().fold(verdict, |text, caveat| format!("{text}\nbut {}", caveat.describe(sides)))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.describe(Sides::Unnamed))
    }
}
