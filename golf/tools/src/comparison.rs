//! When two values count as the same.

use adit_formula::internal::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Comparison {
    /// By numeric value: true is 1, -0 is 0, and NaN equals NaN.
    #[default]
    Exact,
    /// As a switcher is read.
    Truth,
    Absolute(f64),
    Relative(f64),
    Ulps(f64),
}

impl Comparison {
    /// `1e-9`, `abs:1e-9`, `rel:1e-9`, `1%`, `ulp:4` or `4ulp`.
    pub fn tolerance(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase();
        let unit: String =
            text.split(|c: char| c.is_ascii_digit()).filter(|part| part.len() > 2 || *part == "%").collect();
        let unit = unit.trim_matches(|c: char| !c.is_alphabetic() && c != '%');
        let amount = text
            .replace(unit, "")
            .trim_matches([':', '=', ' '])
            .parse()
            .ok()
            .filter(|amount| (0.0..f64::INFINITY).contains(amount));
        match (unit, amount) {
            ("" | "abs" | "absolute", Some(amount)) => Ok(Self::Absolute(amount)),
            ("rel" | "relative", Some(amount)) => Ok(Self::Relative(amount)),
            ("%", Some(amount)) => Ok(Self::Relative(amount / 100.0)),
            ("ulp" | "ulps", Some(amount)) => Ok(Self::Ulps(amount)),
            _ => Err("a tolerance is absolute (1e-9), relative (rel:1e-9) or in last places (ulp:4)".into()),
        }
    }

    /// Two errors agree, and an error agrees with nothing else.
    #[inline(always)]
    pub fn agrees(self, a: Value, b: Value) -> bool {
        let x = a.number();
        let y = b.number();
        match (self, a, b) {
            (_, Value::Error, _) | (_, _, Value::Error) => a == b,
            (Self::Truth, ..) => a.is_on() == b.is_on(),
            // A large integer is not the float nearest to it.
            (Self::Exact, Value::Int(_), _) | (Self::Exact, _, Value::Int(_)) if x.abs() > 9e15 => {
                a.integer() == b.integer()
            }
            (Self::Absolute(most), Value::Int(_), _) | (Self::Absolute(most), _, Value::Int(_)) if x.abs() > 9e15 => {
                distance(a, b) <= most
            }
            _ if x == y || x.is_nan() && y.is_nan() => true,
            _ if !(x.is_finite() && y.is_finite()) => false,
            (Self::Exact, ..) => false,
            (Self::Absolute(most), ..) => (x - y).abs() <= most,
            (Self::Relative(most), ..) => (x - y).abs() <= most * x.abs().max(y.abs()),
            (Self::Ulps(most), ..) => rank(x).abs_diff(rank(y)) as f64 <= most,
        }
    }
}

/// It is exact for integers that are too large for a float.
pub(crate) fn distance(a: Value, b: Value) -> f64 {
    match (a, b, a.integer().zip(b.integer())) {
        (Value::Int(_), _, Some((x, y))) | (_, Value::Int(_), Some((x, y))) => x.abs_diff(y) as f64,
        _ => (a.number() - b.number()).abs(),
    }
}

/// Numbers the floats in order, with both zeros at 0.
pub(crate) fn rank(number: f64) -> i64 {
    let magnitude = number.abs().to_bits() as i64;
    if number < 0.0 { -magnitude } else { magnitude }
}

pub(crate) fn unrank(rank: i64) -> f64 {
    f64::from_bits(rank.unsigned_abs()).copysign(rank as f64)
}
