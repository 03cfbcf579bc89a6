//! The spectrum, as an effect reads it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpectrumValue {
    Now,
    Smooth,
    Integral,
}

/// Without bins, it is silence.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Spectrum {
    /// In the order of [`SpectrumValue`].
    pub bins: Vec<[f64; 3]>,
    /// The level that counts as 1.
    pub peak: f32,
}

impl Spectrum {
    /// The sum over the bins from `first` to `last`, both included. If `last` is below `first`, it is bin `first`.
    pub fn read(&self, value: SpectrumValue, first: f64, last: f64) -> f64 {
        let (first, last) = (first.floor(), last.max(first).floor());
        let bins = self.bins.iter().take((last + 1.0) as usize).skip(first as usize);
        if first <= last { bins.fold(0.0, |sum, bin| sum + bin[value as usize]) } else { 0.0 }
    }
}
