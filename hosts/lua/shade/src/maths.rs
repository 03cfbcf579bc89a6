//! The maths library without branches, so that loops over it are vectorised.
//!
//! Each function is within a few units of the last place for the arguments that its `takes_` twin accepts. None
//! but `fmod` fuses a multiply with an add, which a processor may lack, and that one is exact.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2};

/// Below this, adding `MAGIC` rounds a float and leaves the integer in its low bits.
pub(crate) const SMALL: f64 = (1u64 << 51) as f64;
const MAGIC: f64 = 3.0 * SMALL;

/// π/2 in parts of 22 bits, and the rest, so that multiples of up to 2^31 are exact.
const HALF_PI: [f64; 4] = [1.570796012878418, 3.139164164167596e-07, 6.223371969669989e-14, 2.0222662487959506e-21];
const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() >> 21 << 21);
const LN_2_LOW: f64 = 1.9082149292705877e-10;
const ATAN_HALF: f64 = 0.463_647_609_000_806_1;

/// Taylor's coefficients, for the powers `first`, `first + step` and so on.
const fn series<const N: usize>(first: u32, step: u32, sign: f64, has_factorials: bool) -> [f64; N] {
    let mut terms = [0.0; N];
    let mut index = 0;
    let mut signed = sign;
    while index < N {
        let power = first + step * index as u32;
        let mut divisor = power as f64;
        let mut factor = power - 1;
        while has_factorials && factor > 1 {
            divisor = divisor * factor as f64;
            factor = factor - 1;
        }
        terms[index] = signed / divisor;
        index = index + 1;
        signed = signed * sign;
    }
    terms
}

#[inline(always)]
fn polynomial<const N: usize>(x: f64, terms: [f64; N]) -> f64 {
    let mut sum = terms[N - 1];
    for index in (0..N - 1).rev() {
        sum = sum * x + terms[index];
    }
    sum
}

#[inline(always)]
pub(crate) fn to_int(small: f64) -> i64 {
    (small + MAGIC).to_bits().wrapping_sub(MAGIC.to_bits()) as i64
}

#[inline(always)]
pub(crate) fn to_float(small: i64) -> f64 {
    f64::from_bits(MAGIC.to_bits().wrapping_add(small as u64)) - MAGIC
}

/// Exactly `byte / 255`, with no division.
#[inline(always)]
pub(crate) fn from_byte(byte: i64) -> f64 {
    const HIGH: f64 = f64::from_bits((1.0_f64 / 255.0).to_bits() >> 16 << 16);
    to_float(byte) * HIGH + to_float(byte) * ((1.0 - HIGH * 255.0) / 255.0)
}

#[inline(always)]
fn flipped(number: f64, if_odd: u64) -> f64 {
    f64::from_bits(number.to_bits() ^ if_odd << 63)
}

#[inline(always)]
pub(crate) fn takes_sine(x: f64) -> bool {
    x.abs() < 3e9
}

/// With one quarter turn added, it is the cosine.
#[inline(always)]
pub(crate) fn sine(x: f64, quarters_added: u64) -> f64 {
    let shifted = x * FRAC_2_PI + MAGIC;
    let count = shifted - MAGIC;
    let quarter = shifted.to_bits().wrapping_add(quarters_added);
    let rest = x - count * HALF_PI[0] - count * HALF_PI[1] - count * HALF_PI[2] - count * HALF_PI[3];
    let square = rest * rest;
    let sine = (rest + rest * square * polynomial(square, const { series::<7>(3, 2, -1.0, true) })).copysign(rest);
    let cosine = 1.0 + square * polynomial(square, const { series::<8>(2, 2, -1.0, true) });
    flipped(if quarter & 1 == 0 { sine } else { cosine }, quarter >> 1)
}

/// `sin(turns * π)`, within 6e-7, by the odd polynomial of degree 7 whose worst error is least.
#[inline(always)]
pub(crate) fn rough_sine(turns: f64) -> f64 {
    const TERMS: [f64; 4] = [3.141_582_022, -5.167_142_804, 2.541_899_093, -0.554_636_359];
    let shifted = turns + MAGIC;
    let rest = turns - (shifted - MAGIC);
    let square = rest * rest;
    // In two halves, which the processor works on at once.
    let [low, high] = [TERMS[0] + TERMS[1] * square, TERMS[2] + TERMS[3] * square];
    flipped(rest, shifted.to_bits()) * (low + high * (square * square))
}

#[inline(always)]
pub(crate) fn takes_atan2(y: f64, x: f64) -> bool {
    (1e-290..1e290).contains(&(x.abs() + y.abs()))
}

/// Twelve terms give all digits, and four give seven.
#[inline(always)]
pub(crate) fn atan2<const TERMS: usize>(y: f64, x: f64) -> f64 {
    let is_steep = y.abs() > x.abs();
    let (low, high) = if is_steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    let (slope, angle) = if low > 0.25 * high { (0.5, ATAN_HALF) } else { (0.0, 0.0) };
    let (slope, angle) = if low > 0.72 * high { (1.0, FRAC_PI_4) } else { (slope, angle) };
    let rest = (low - slope * high) / (high + slope * low);
    let angle =
        angle + (rest + rest * (rest * rest) * polynomial(rest * rest, const { series::<TERMS>(3, 2, -1.0, false) }));
    let angle = if is_steep { FRAC_PI_2 - angle } else { angle };
    (if x < 0.0 { PI - angle } else { angle }).copysign(y)
}

/// Far below this range it is 0, which `exp` gives too.
#[inline(always)]
pub(crate) fn takes_exp(x: f64) -> bool {
    (x.abs() < 700.0) | (x < -750.0)
}

#[inline(always)]
pub(crate) fn exp(x: f64) -> f64 {
    let shifted = x * LOG2_E + MAGIC;
    let rest = x - (shifted - MAGIC) * LN_2_HIGH - (shifted - MAGIC) * LN_2_LOW;
    let near_one = 1.0 + rest * polynomial(rest, const { series::<13>(1, 1, 1.0, true) });
    if x < -750.0 { 0.0 } else { f64::from_bits(near_one.to_bits().wrapping_add(shifted.to_bits() << 52)) }
}

#[inline(always)]
pub(crate) fn takes_log(x: f64) -> bool {
    (f64::MIN_POSITIVE..f64::MAX).contains(&x)
}

#[inline(always)]
pub(crate) fn log(x: f64) -> f64 {
    let exponent = (x.to_bits().wrapping_sub((SQRT_2 / 2.0).to_bits()) as i64) >> 52;
    let near_one = f64::from_bits(x.to_bits().wrapping_sub((exponent as u64) << 52));
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    let exponent = to_float(exponent);
    let tail = ratio * (ratio * ratio) * polynomial(ratio * ratio, const { series::<10>(3, 2, 1.0, false) });
    exponent * LN_2_HIGH + (2.0 * (ratio + tail) + exponent * LN_2_LOW)
}

/// A result that may be exact is left out, since it may be floored.
#[inline(always)]
pub(crate) fn takes_pow(x: f64, power: f64) -> bool {
    let is_in_reach = (1e-18..1e18).contains(&x) & (power.abs() < 16.0) & (power.floor() != power);
    let parts = pow(x, power) * 1024.0;
    is_in_reach & ((parts - (parts + 0.5).floor()).abs() > parts * 1e-12) | (x.to_bits() == 0) & (power > 0.0)
}

/// It loses a place for each doubling of the result's logarithm.
#[inline(always)]
pub(crate) fn pow(x: f64, power: f64) -> f64 {
    let result = exp(log(x) * power);
    if x == 0.0 { 0.0 } else { result }
}

#[inline(always)]
pub(crate) fn takes_fmod(a: f64, b: f64) -> bool {
    (a.abs() < b.abs() * SMALL) & (b.abs() < 1e290)
}

#[inline(always)]
pub(crate) fn fmod(a: f64, b: f64) -> f64 {
    let rest = (a.abs() / b.abs()).floor().mul_add(-b.abs(), a.abs());
    (if rest < 0.0 { rest + b.abs() } else { rest }).copysign(a)
}

/// Lua's `%`.
#[inline(always)]
pub(crate) fn modulo(a: f64, b: f64) -> f64 {
    let rest = fmod(a, b);
    if (rest != 0.0) & ((rest < 0.0) != (b < 0.0)) { rest + b } else { rest }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_function_agrees_with_the_c_library() {
        let mut seed = 1_u64;
        let mut random = |decades: f64| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            flipped(10_f64.powf(((seed >> 11) as f64 / SMALL / 2.0 - 1.0) * decades), seed >> 10)
        };
        for _ in 0..200_000 {
            // MinGW's own sine loses digits on large angles.
            let wide = random(if cfg!(all(windows, target_env = "gnu")) { 3.0 } else { 9.4 });
            let x = random(2.8);
            let y = random(1.2);
            let close = |found: f64, expected: f64, units: f64| {
                (found - expected).abs() <= expected.abs() * units * f64::EPSILON
            };
            assert!((sine(wide, 0) - wide.sin()).abs() < 3e-16 && (sine(wide, 1) - wide.cos()).abs() < 3e-16, "{wide}");
            assert!((rough_sine(wide / PI) - wide.sin()).abs() < 2e-6 && (atan2::<4>(y, x) - y.atan2(x)).abs() < 3e-8);
            assert!(close(atan2::<12>(y, x), y.atan2(x), 3.0) && close(exp(x), x.exp(), 2.0), "{x} {y}");
            assert!(close(log(wide.abs()), wide.abs().ln(), 3.0) && close(pow(x.abs(), y), x.abs().powf(y), 256.0));
            assert_eq!(fmod(wide, y), wide % y);
        }
        for (y, x) in [-7.0, -0.0, 0.0, 7.0].into_iter().flat_map(|y| [(y, 7.0), (y, -7.0), (7.0, y)]) {
            assert_eq!(atan2::<12>(y, x).to_bits(), f64::atan2(y, x).to_bits());
        }
        assert!((0..256).all(|byte| from_byte(byte) == byte as f64 / 255.0));
        assert_eq!([sine(FRAC_PI_2, 0), sine(0.0, 1), sine(0.0, 0), exp(0.0), log(1.0)], [1.0, 1.0, 0.0, 1.0, 0.0]);
    }
}
