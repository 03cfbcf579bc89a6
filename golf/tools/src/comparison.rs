//! When two values count as the same.

use adit_formula::internal::{Graph, Id, Language, Node, Op, Value};

const LARGEST_MODULUS: f64 = 1e15;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Comparison {
    /// By numeric value: true is 1, -0 is 0, and NaN equals NaN.
    #[default]
    Exact,
    /// As a switcher is read.
    Truth,
    /// As the `if` of each formula's own language sees it. In Lua, 0 and NaN are true.
    Condition,
    /// By the remainder after dividing by this, which is never negative.
    Modulo(f64),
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

    pub fn modulo(text: &str) -> Result<Self, String> {
        let modulus = text.trim().parse().ok().filter(|&modulus| modulus > 0.0 && modulus <= LARGEST_MODULUS);
        modulus.map(Self::Modulo).ok_or(format!("a modulus is a number above 0, and at most {LARGEST_MODULUS:e}"))
    }

    /// Whether it tells only on from off.
    pub(crate) fn is_boolean(self) -> bool {
        matches!(self, Self::Truth | Self::Condition)
    }

    /// The node that is compared in place of a formula's output. A value alone does not say which `if` will see it.
    pub(crate) fn compared(self, language: Language, graph: &mut Graph, output: Id) -> Id {
        if self != Self::Condition {
            return output;
        }
        let opposite = graph.add(Node::Apply(language, Op::Not, [output; 2]));
        graph.add(Node::Apply(language, Op::Not, [opposite; 2]))
    }

    /// Two errors agree, and an error agrees with nothing else. Conditions must have been made booleans.
    #[inline(always)]
    pub fn agrees(self, a: Value, b: Value) -> bool {
        let x = a.number();
        let y = b.number();
        match (self, a, b) {
            (_, Value::Error, _) | (_, _, Value::Error) => a == b,
            (Self::Truth | Self::Condition, ..) => a.is_on() == b.is_on(),
            (Self::Modulo(modulus), ..) => are_congruent(a, b, modulus),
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

fn are_congruent(a: Value, b: Value, modulus: f64) -> bool {
    let remainder = |value: Value| match (value.integer(), Value::Float(modulus).integer()) {
        (Some(whole), Some(modulus)) => whole.checked_rem(modulus).map_or(f64::NAN, |rest| rest as f64),
        _ if value.number().is_finite() => value.number() % modulus,
        _ => value.number(),
    };
    // Each remainder is exact, and has the sign of its value.
    let x = remainder(a);
    let y = remainder(b);
    let [low, high] = if x < y { [x, y] } else { [y, x] };
    x == y || x.is_nan() && y.is_nan() || low < high && high - modulus == low && low + modulus == high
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
