//! What a check concludes, and how it says so.

use std::fmt;

use adit_formula::internal::Value;

use crate::domain::{Point, describe};

#[derive(Clone, Debug)]
pub enum Verdict {
    Proved(Proof),
    Tested {
        inputs: u64,
        /// The size of a domain of whole numbers that was too big to exhaust.
        too_many: Option<u128>,
    },
    Differs(Difference),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proof {
    Exhausted(u128),
    Rewrites,
}

#[derive(Clone, Debug)]
pub struct Difference {
    /// The smallest counterexample, and what each formula gives there.
    pub inputs: Vec<(String, Value)>,
    pub values: [Vec<Value>; 2],
    /// The error that each raises there.
    pub errors: [Option<String>; 2],
    pub tried: u64,
    pub differing: u64,
    /// How much of the domain differs. Unless all was tried, it is judged from even samples.
    pub share: f64,
    pub is_exhaustive: bool,
    /// The largest gap between two values that differ.
    pub widest: f64,
    pub is_rounding: bool,
    pub(crate) point: Point,
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Proved(_) => "proved",
            Self::Tested { .. } => "tested",
            Self::Differs(_) => "differs",
        }
    }

    pub fn difference(&self) -> Option<&Difference> {
        if let Self::Differs(difference) = self { Some(difference) } else { None }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Proved(Proof::Exhausted(1)) => f.write_str("proved: they agree on the only input"),
            Self::Proved(Proof::Exhausted(count)) => write!(f, "proved: they agree on all {} inputs", grouped(*count)),
            Self::Proved(Proof::Rewrites) => {
                f.write_str("proved: the same after rewrites that are exact in floating point")
            }
            Self::Tested { inputs, too_many } => {
                write!(f, "tested: no difference in {} inputs; ", grouped((*inputs).into()))?;
                match too_many {
                    Some(u128::MAX) => f.write_str("the domain is far too big to exhaust"),
                    Some(count) => write!(f, "the domain's {} are too many to exhaust (--max-inputs)", grouped(*count)),
                    None => f.write_str("a real range cannot be exhausted"),
                }
            }
            Self::Differs(difference) => f.write_str(&difference.describe(Sides::Unnamed)),
        }
    }
}

impl Difference {
    pub fn describe(&self, sides: Sides) -> String {
        let values = sides.contrast(self.values.each_ref().map(|values| shown(values)));
        let mut text = format!("differs at {}: {values}{}\n", describe(&self.inputs), sides.raising(&self.errors));
        let differing = grouped(self.differing.into());
        let tried = grouped(self.tried.into());
        let percent = self.percent();
        text += &match self.is_exhaustive {
            true => format!("{differing} of all {tried} inputs differ ({percent})"),
            false => format!("{percent} of the domain differs, going by {tried} samples"),
        };
        if self.is_rounding {
            let digit = 10f64.powf(self.widest.log10().floor() - 1.0);
            let most = (self.widest / digit).ceil() * digit;
            let enough = digit * 100.0;
            text += &format!(
                "\nthis is only rounding: the gap is at most {most:.1e}, which --tolerance {enough:.0e} allows"
            );
        }
        text
    }

    pub(super) fn percent(&self) -> String {
        match self.share * 100.0 {
            percent if percent < 0.1 => "under 0.1%".into(),
            percent => format!("{percent:.1}%"),
        }
    }
}

/// What a message calls the two formulas.
#[derive(Clone, Copy)]
pub enum Sides {
    /// The user gave them in this order.
    Unnamed,
    Named([&'static str; 2]),
}

impl Sides {
    pub(super) fn contrast(self, [a, b]: [String; 2]) -> String {
        match self {
            Self::Unnamed => format!("{a} against {b}"),
            Self::Named([first, second]) => format!("{a} ({first}) against {b} ({second})"),
        }
    }

    /// A further line for each error.
    pub(super) fn raising(self, errors: &[Option<String>; 2]) -> String {
        let names = match self {
            Self::Unnamed => ["the first", "the second"],
            Self::Named(names) => names,
        };
        names
            .iter()
            .zip(errors)
            .filter_map(|(name, error)| Some(format!("\n{name} raises: {}", error.as_ref()?)))
            .collect()
    }
}

pub(super) fn shown(values: &[Value]) -> String {
    match values {
        [only] | [only @ Value::Error, ..] => only.to_string(),
        _ => format!("({})", values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")),
    }
}

pub(super) fn grouped(count: u128) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
