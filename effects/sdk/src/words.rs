//! The small words of shader languages. Each gives exactly what a script's function of that name gives.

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
    let corner = |i: f64, x: f64| {
        let hashed = hash(i * KEY_I);
        let fade = 1.0 - x * x;
        fade * fade * ((hashed - 0.5) * x + digits(hashed, 97.0) / 2.0)
    };
    let i = x.floor();
    limited(3.0 * (corner(i, x - i) + corner(i + 1.0, x - i - 1.0)))
}

/// [`noise`] on a plane. It is a script's `noise(x, y)`.
pub fn noise2(x: f64, y: f64) -> f64 {
    let corner = |i: f64, j: f64, x: f64, y: f64| {
        let hashed = hash(i * KEY_I + j * KEY_J);
        let fade = positive(0.5 - x * x - y * y);
        fade * fade * ((hashed - 0.5) * x + digits(hashed, 97.0) * y + digits(hashed, 7919.0) / 4.0)
    };
    // Skewed, the grid of triangles is one of squares.
    let skew = (x + y) * 0.2562;
    let skewed = [x * 0.7 + skew, y * 0.7 + skew];
    let [i, j] = skewed.map(f64::floor);
    let [u, v] = skewed.map(fract);
    let unskew = (u + v) * 0.2113;
    let [dx, dy] = [u - unskew, v - unskew];
    let di = step(v, u);
    let sum = corner(i, j, dx, dy)
        + corner(i + di, j + 1.0 - di, dx - di + 0.2113, dy + di - 0.7887)
        + corner(i + 1.0, j + 1.0, dx - 0.5774, dy - 0.5774);
    limited(20.0 * sum)
}

/// [`noise`] in space. It is a script's `noise(x, y, z)`.
pub fn noise3(x: f64, y: f64, z: f64) -> f64 {
    let corner = |[i, j, k]: [f64; 3], [x, y, z]: [f64; 3]| {
        let hashed = hash(i * KEY_I + j * KEY_J + k * KEY_K);
        let fade = positive(0.5 - x * x - y * y - z * z);
        let slope = (hashed - 0.5) * x + digits(hashed, 97.0) * y + digits(hashed, 7919.0) * z;
        fade * fade * (slope + digits(hashed, 611_953.0) / 4.0)
    };
    // This skew also turns z onto the grid's diagonal, so that a picture with the time as z has no stripes.
    let rise = z * 0.8083;
    let skew = rise - (x + y) * 0.1479;
    let skewed = [x * 0.7 + skew, y * 0.7 + skew, rise - (x + y) * 0.4041];
    let [i, j, k] = skewed.map(f64::floor);
    let [u, v, w] = skewed.map(fract);
    let unskew = (u + v + w) / 6.0;
    let [dx, dy, dz] = [u - unskew, v - unskew, w - unskew];
    let between = |[di, dj, dk]: [f64; 3], skewed: f64| {
        corner([i + di, j + dj, k + dk], [dx - di + skewed, dy - dj + skewed, dz - dk + skewed])
    };
    // The way to the far corner goes along the largest of u, v and w first.
    let [uv, vw, uw] = [step(v, u), step(w, v), step(w, u)];
    let sum = corner([i, j, k], [dx, dy, dz])
        + between([uv * uw, (1.0 - uv) * vw, (1.0 - vw) * (1.0 - uw)], 1.0 / 6.0)
        + between([uv.max(uw), (1.0 - uv).max(vw), 1.0 - vw * uw], 1.0 / 3.0)
        + corner([i + 1.0, j + 1.0, k + 1.0], [dx - 0.5, dy - 0.5, dz - 0.5]);
    limited(22.0 * sum)
}

// Noise follows Ken Perlin's simplex noise. adit's `words.lua` explains it, and has the same operations in the same
// order.
const KEY_I: f64 = 0.754_877_666_247;
const KEY_J: f64 = 0.569_840_290_998;
const KEY_K: f64 = 0.414_213_562_373;

/// From 0 to 1.
fn hash(key: f64) -> f64 {
    let first = fract(key) + 2.9;
    let second = positive_fract(first * first * 7919.0) + 9.0;
    positive_fract(second * second * 7919.0)
}

/// Another random number from a hash's later digits, from -0.5 to 0.5.
fn digits(hashed: f64, factor: f64) -> f64 {
    positive_fract(hashed * factor) - 0.5
}

/// For a small number that is not negative. Without SSE4.1, `floor` is a call, and a cast is not.
fn positive_fract(x: f64) -> f64 {
    x - f64::from(x as i32)
}

/// Bends any number smoothly into -1 to 1.
fn limited(sum: f64) -> f64 {
    sum / (1.0 + sum * sum).sqrt()
}

/// NaN counts as 0.
#[inline]
fn positive(x: f64) -> f64 {
    if x > 0.0 { x } else { 0.0 }
}
