//! The operators on whole numbers of 32 bits, many at a time. Most values in a search are such, and the rest are
//! left to `grammar::compute`.

use adit_formula::internal::{Language, Op};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x16};

pub(super) type Whole = i32;

/// As many as a number has bits.
pub(super) const AT_ONCE: usize = 64;
/// Any other number. It spreads to all results.
pub(super) const UNKNOWN: Whole = Whole::MIN;

/// The sign of a zero is lost.
#[inline(always)]
pub(super) fn whole(number: f64) -> Whole {
    // Adding this leaves a whole number in a float's low bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let low_bits = (number + ROUNDER).to_bits() as Whole;
    if f64::from(low_bits) == number { low_bits } else { UNKNOWN }
}

/// Whether an operator can tell 0 from -0.
pub(super) fn sees_sign_of_zero(op: Op) -> bool {
    matches!(op, Op::Div | Op::Pow | Op::FloorDiv)
}

/// Works out `left op right` in each place. A prefix operator reads only `left`.
pub(super) fn combine(language: Language, op: Op, [left, right]: [&[Whole]; 2], results: &mut [Whole]) {
    macro_rules! each {
        (|$a:ident, $b:pat_param| $result:expr) => {
            for (result, (&a, &b)) in results.iter_mut().zip(left.iter().zip(right)) {
                let ($a, $b) = (a, b);
                let known = $result;
                *result = if (a == UNKNOWN) | (b == UNKNOWN) { UNKNOWN } else { known };
            }
        };
    }
    let real = f64::from;
    let is_js = language == Language::Js;
    dispatch!(Level::new(), _simd => match op {
        Op::Neg => each!(|a, _| a.wrapping_neg()),
        Op::BitNot => each!(|a, _| !a),
        Op::Not => each!(|a, _| Whole::from(a == 0)),
        Op::Add => each!(|a, b| whole(real(a) + real(b))),
        Op::Sub => each!(|a, b| whole(real(a) - real(b))),
        Op::Mul => each!(|a, b| whole(real(a) * real(b))),
        Op::Div => each!(|a, b| whole(real(a) / real(b))),
        Op::FloorDiv => each!(|a, b| whole((real(a) / real(b)).floor())),
        Op::Rem if is_js => each!(|a, b| whole(real(a) - (real(a) / real(b)).trunc() * real(b))),
        Op::Rem => each!(|a, b| whole(real(a) - (real(a) / real(b)).floor() * real(b))),
        Op::BitAnd => each!(|a, b| a & b),
        Op::BitOr => each!(|a, b| a | b),
        Op::BitXor => each!(|a, b| a ^ b),
        Op::Shl if is_js => each!(|a, b| a << (b & 31)),
        Op::Shr if is_js => each!(|a, b| a >> (b & 31)),
        Op::Shl => each!(|a, b| if (b & 31 == b) & (a << (b & 31) >> (b & 31) == a) { a << (b & 31) } else { UNKNOWN }),
        Op::Shr | Op::Ushr => each!(|a, b| if (b & 31 == b) & (a >= 0) { a >> (b & 31) } else { UNKNOWN }),
        Op::Lt => each!(|a, b| Whole::from(a < b)),
        Op::Le => each!(|a, b| Whole::from(a <= b)),
        Op::Gt => each!(|a, b| Whole::from(a > b)),
        Op::Ge => each!(|a, b| Whole::from(a >= b)),
        Op::Eq => each!(|a, b| Whole::from(a == b)),
        Op::Ne => each!(|a, b| Whole::from(a != b)),
        Op::And if is_js => each!(|a, b| if a == 0 { a } else { b }),
        Op::Or if is_js => each!(|a, b| if a == 0 { b } else { a }),
        _ => results.fill(UNKNOWN),
    });
}

/// A bit for each number that is the goal, and a bit for each that is unknown.
pub(super) fn find(numbers: &[Whole; AT_ONCE], goal: Whole) -> [u64; 2] {
    dispatch!(Level::new(), simd => {
        let mut found = [0; 2];
        for &numbers in numbers.as_chunks().0.iter().rev() {
            let numbers = i32x16::simd_from(simd, numbers);
            found[0] = found[0] << 16 | numbers.simd_eq(goal).to_bitmask();
            found[1] = found[1] << 16 | numbers.simd_eq(UNKNOWN).to_bitmask();
        }
        [found[0] & !found[1], found[1]]
    })
}

#[cfg(test)]
mod tests {
    use adit_formula::internal::Syntax;

    use super::*;
    use crate::search::grammar::compute;

    #[test]
    fn a_known_result_is_the_language_s_own() {
        let sizes =
            [0.0, 0.5, 1.0, 2.0, 7.0, 30.0, 31.0, 32.0, 33.0, 64.0, 99.0, 46_341.0, 2_147_483_647.0, 2e10, f64::NAN];
        let numbers: Vec<f64> = sizes.iter().flat_map(|&size| [size, -size]).chain([-2_147_483_648.0]).collect();
        let (lefts, rights): (Vec<f64>, Vec<f64>) =
            numbers.iter().flat_map(|&a| numbers.iter().map(move |&b| (a, b))).unzip();
        let [left, right] = [&lefts, &rights].map(|side| side.iter().copied().map(whole).collect::<Vec<_>>());
        for language in [Language::Js, Language::Lua] {
            for &(op, syntax) in language.operators().iter().filter(|row| !matches!(row.1, Syntax::Call(..))) {
                let is_prefix = matches!(syntax, Syntax::Prefix(_));
                let mut results = vec![0; left.len()];
                combine(language, op, [&left, if is_prefix { &left } else { &right }], &mut results);
                for ((&a, &b), &result) in lefts.iter().zip(&rights).zip(&results) {
                    let exact = compute(language, op, a, if is_prefix { a } else { b });
                    assert!(result == UNKNOWN || f64::from(result) == exact, "{a} {op:?} {b} in {language}");
                    let [plus, minus] =
                        [[0.0, b], [-0.0, b]].map(|[a, b]| [(a, b), (b, a)].map(|(a, b)| compute(language, op, a, b)));
                    let is_same = plus.iter().zip(minus).all(|(&a, b)| a == b || a.is_nan() && b.is_nan());
                    assert!(is_same || sees_sign_of_zero(op), "{op:?} with {b} in {language}");
                }
                assert!(op != Op::Rem || results.iter().filter(|&&result| result != UNKNOWN).count() > 400);
            }
        }
    }
}
