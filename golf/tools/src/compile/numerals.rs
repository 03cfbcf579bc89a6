//! Numbers in the fewest characters.

use std::f64::consts::PI;

use adit_formula::internal::{Language, shortest_float};

const LARGEST_DIVISOR: u32 = 1000;

/// A number with no sign.
pub(super) enum Numeral {
    Digits(String),
    Pi,
    /// A product or a quotient, in which `PI` stands for itself.
    Term(String),
}

impl Numeral {
    pub fn of(number: f64) -> Self {
        let digits = |number: f64| shortest_float(Language::Js, number);
        if !number.is_finite() {
            return Self::Term(if number.is_nan() { "0/0" } else { "1/0" }.into());
        }
        let plain = digits(number);
        // No quotient is shorter than these.
        if number == PI || plain.len() < 5 {
            return if number == PI { Self::Pi } else { Self::Digits(plain) };
        }
        let whole_near = |near: f64| Some(near.round()).filter(|whole| (1.0..1e6).contains(whole));
        let quotient = (2..=LARGEST_DIVISOR).map(f64::from).find_map(|divisor| {
            let dividend = whole_near(number * divisor).filter(|dividend| dividend / divisor == number)?;
            Some(format!("{}/{}", digits(dividend), digits(divisor)))
        });
        let terms = [
            quotient,
            whole_near(1.0 / number).filter(|it| 1.0 / it == number).map(|it| format!("1/{}", digits(it))),
            whole_near(number / PI).filter(|it| PI * it == number).map(|it| format!("PI*{}", digits(it))),
            whole_near(PI / number).filter(|it| PI / it == number).map(|it| format!("PI/{}", digits(it))),
        ];
        // It may need brackets.
        let shorter = terms.into_iter().flatten().min_by_key(String::len).filter(|term| term.len() + 2 < plain.len());
        shorter.map_or(Self::Digits(plain), Self::Term)
    }
}

pub(super) fn length(number: f64) -> usize {
    usize::from(number < 0.0)
        + match Numeral::of(number.abs()) {
            Numeral::Pi => 2,
            Numeral::Digits(text) => text.len(),
            Numeral::Term(text) => text.len() + 1,
        }
}

/// The shortest number that is at most `error` away.
pub(super) fn rounded(number: f64, error: f64) -> f64 {
    let with_digits = |count: usize| format!("{number:.count$e}").parse().unwrap_or(number);
    let candidates = [0.0].into_iter().chain((0..15).map(with_digits));
    candidates
        .filter(|near: &f64| (near - number).abs() <= error)
        .chain([number])
        .min_by_key(|&it| length(it))
        .unwrap_or(number)
}
