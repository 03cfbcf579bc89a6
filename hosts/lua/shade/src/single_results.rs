//! One number is a colour, so a function that returns one fraction draws black.

/// What the plain numbers among a picture's single results have been. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SingleResults {
    /// None, or only such as 0.
    #[default]
    Unremarkable,
    /// Some are between 0 and 1: a level of grey was meant.
    Fraction,
    /// Some are too large for a level, so any fraction is just the dark end of a gradient.
    Color,
}

impl SingleResults {
    /// A level may overshoot 1.
    pub(crate) const LEAST_COLOR: f64 = 2.0;

    pub fn of(number: f64) -> Self {
        match number {
            _ if number >= Self::LEAST_COLOR => Self::Color,
            _ if number > 0.0 && number < 1.0 => Self::Fraction,
            _ => Self::Unremarkable,
        }
    }
}
