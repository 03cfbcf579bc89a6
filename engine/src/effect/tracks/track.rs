//! Keys, and the curve through them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub type Tracks = BTreeMap<String, Track>;

/// In the order of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Curve {
    Step,
    Linear,
    Smooth,
    Ramp,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub(super) value: f32,
    /// On to the next key.
    pub(super) curve: Curve,
}

impl Key {
    pub fn new(value: f32, curve: u8) -> Result<Self, String> {
        let known = [Curve::Step, Curve::Linear, Curve::Smooth, Curve::Ramp].get(usize::from(curve)).copied();
        Ok(Self { value, curve: known.ok_or_else(|| format!("there is no interpolation number {curve}"))? })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Track {
    /// By row.
    pub keys: BTreeMap<i32, Key>,
}

impl Track {
    /// Whether the keys are the same, but for the digits that an editor's XML leaves out.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_near = |one: f32, other: f32| (one - other).abs() <= 1e-5 * one.abs().max(1.0);
        self.keys.keys().eq(other.keys.keys())
            && self.keys.values().zip(other.keys.values()).all(|(a, b)| a.curve == b.curve && is_near(a.value, b.value))
    }

    pub fn value(&self, row: f64) -> f64 {
        let whole = row.floor() as i32;
        let after = self.keys.range(whole..).find(|&(&at, _)| at > whole);
        match (self.keys.range(..=whole).next_back(), after) {
            (None, None) => 0.0,
            (Some((_, key)), None) | (None, Some((_, key))) => key.value.into(),
            (Some((&start, from)), Some((&end, to))) => {
                let part = (row - f64::from(start)) / (f64::from(end) - f64::from(start));
                let part = match from.curve {
                    Curve::Step => return from.value.into(),
                    Curve::Linear => part,
                    Curve::Smooth => part * part * (3.0 - 2.0 * part),
                    Curve::Ramp => part * part,
                };
                // The difference is in single precision, as in Rocket's own library.
                f64::from(from.value) + f64::from(to.value - from.value) * part
            }
        }
    }
}
