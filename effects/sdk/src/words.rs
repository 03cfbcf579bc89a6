//! The small words of shader languages. Each gives exactly what a script's function of that name gives.

use crate::simplex::Simplex;

/// Goes from `a` to `b` as `t` goes from 0 to 1, and on past them.
#[inline]
pub fn mix(a: f64, b: f64, t: f64) -> f64 {
    a * (1.0 - t) + b * t
}

/// `x`, but at least `low` and at most `high`. Unlike [`f64::clamp`], it never panics: `high` wins over `low`.
#[inline]
pub fn clamp(x: f64, low: f64, high: f64) -> f64 {
    let raised = if x < low { low } else { x };
    if high < raised { high } else { raised }
}

/// 0 if `x` is below `edge`, or else 1.
#[inline]
pub fn step(edge: f64, x: f64) -> f64 {
    if x < edge { 0.0 } else { 1.0 }
}

/// Eases from 0 to 1 as `x` goes from `from` to `to`.
#[inline]
pub fn smoothstep(from: f64, to: f64, x: f64) -> f64 {
    let t = positive((x - from) / (to - from)).min(1.0);
    t * t * (3.0 - 2.0 * t)
}

/// `x - x.floor()`. Unlike [`f64::fract`], it is never negative.
#[inline]
pub fn fract(x: f64) -> f64 {
    x - x.floor()
}

/// -1, 0 or 1. Unlike [`f64::signum`], it gives 0 for 0.
#[inline]
pub fn sign(x: f64) -> f64 {
    f64::from(i8::from(x > 0.0) - i8::from(x < 0.0))
}

/// Smooth noise from -1 to 1, with about one hill or valley to a unit. It is a script's `noise(x)`.
pub fn noise(x: f64) -> f64 {
    Simplex::<false>::noise(x)
}

/// [`noise`] on a plane. It is a script's `noise(x, y)`.
pub fn noise2(x: f64, y: f64) -> f64 {
    Simplex::<false>::noise2(x, y)
}

/// [`noise`] in space. It is a script's `noise(x, y, z)`.
pub fn noise3(x: f64, y: f64, z: f64) -> f64 {
    Simplex::<false>::noise3(x, y, z)
}

/// NaN counts as 0.
#[inline]
pub(crate) fn positive(x: f64) -> f64 {
    if x > 0.0 { x } else { 0.0 }
}
