//! What a formula computes with.

use std::fmt;
use std::hash::{Hash, Hasher};

/// Below this, every whole number is a float.
pub const EXACT: f64 = (1u64 << 53) as f64;

/// Equal values are the same in type and in every bit, except that all NaNs are one.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    /// Lua's `nil` and JS's `undefined`.
    Nil,
    Bool(bool),
    /// To JS, one more number.
    Int(i64),
    Float(f64),
    /// A JS string of one UTF-16 unit.
    Char(u16),
    /// An error was raised. It spreads to whatever needs this value.
    Error,
}

impl Value {
    /// The numeric value, as JS takes it.
    #[inline(always)]
    pub fn number(self) -> f64 {
        match self {
            Self::Float(number) => number,
            Self::Int(number) => number as f64,
            Self::Bool(truth) => f64::from(u8::from(truth)),
            Self::Char(unit) => char_number(unit),
            Self::Nil | Self::Error => f64::NAN,
        }
    }

    /// As a switcher is read: false, nil, 0 and NaN are off.
    #[inline(always)]
    pub fn is_on(self) -> bool {
        self.number().abs() > 0.0
    }

    /// The integer with exactly this number's value.
    #[inline(always)]
    pub fn integer(self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(number),
            Self::Float(number) if number as i64 as f64 == number && number < i64::MAX as f64 => Some(number as i64),
            _ => None,
        }
    }

    #[inline]
    fn key(self) -> (u8, u64) {
        match self {
            Self::Nil => (0, 0),
            Self::Bool(truth) => (1, truth.into()),
            Self::Int(number) => (2, number as u64),
            Self::Float(number) => (3, if number.is_nan() { u64::MAX } else { number.to_bits() }),
            Self::Char(unit) => (4, unit.into()),
            Self::Error => (5, 0),
        }
    }
}

#[cold]
fn char_number(unit: u16) -> f64 {
    match char::from_u32(unit.into()) {
        Some(digit @ '0'..='9') => f64::from(digit as u8 - b'0'),
        Some(space) if space.is_whitespace() && space != '\u{85}' || space == '\u{feff}' => 0.0,
        _ => f64::NAN,
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Nil => f.write_str("nothing"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => f.write_str(format!("{number:?}").trim_end_matches(".0")),
            Self::Char(unit) => write!(f, "{:?}", String::from_utf16_lossy(&[unit])),
            Self::Error => f.write_str("an error"),
        }
    }
}
