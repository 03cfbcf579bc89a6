//! Noise, after Ken Perlin's simplex noise. adit's `words.lua` explains it, and has the same operations in the same
//! order. All of it is inlined and free of branches, so that a loop over it is vectorised.

use crate::words::{fract, positive, step};

const KEY_I: f64 = 0.754_877_666_247;
const KEY_J: f64 = 0.569_840_290_998;
const KEY_K: f64 = 0.414_213_562_373;

/// Both give the same numbers. Without SSE4.1, `floor` is a call, and a cast is not.
pub struct Simplex<const HAS_FLOOR: bool>;

impl<const HAS_FLOOR: bool> Simplex<HAS_FLOOR> {
    /// On a line.
    #[inline(always)]
    pub fn noise(x: f64) -> f64 {
        let i = x.floor();
        limited(3.0 * (Self::corner1(i, x - i) + Self::corner1(i + 1.0, x - i - 1.0)))
    }

    /// On a plane.
    #[inline(always)]
    pub fn noise2(x: f64, y: f64) -> f64 {
        // Skewed, the grid of triangles is one of squares.
        let skew = (x + y) * 0.2562;
        let skewed = [x * 0.7 + skew, y * 0.7 + skew];
        let [i, j] = skewed.map(f64::floor);
        let [u, v] = skewed.map(fract);
        let unskew = (u + v) * 0.2113;
        let [dx, dy] = [u - unskew, v - unskew];
        let di = step(v, u);
        let sum = Self::corner2(i, j, dx, dy)
            + Self::corner2(i + di, j + 1.0 - di, dx - di + 0.2113, dy + di - 0.7887)
            + Self::corner2(i + 1.0, j + 1.0, dx - 0.5774, dy - 0.5774);
        limited(20.0 * sum)
    }

    /// In space.
    #[inline(always)]
    pub fn noise3(x: f64, y: f64, z: f64) -> f64 {
        // This skew also turns z onto the grid's diagonal, so that a picture with the time as z has no stripes.
        let rise = z * 0.8083;
        let skew = rise - (x + y) * 0.1479;
        let skewed = [x * 0.7 + skew, y * 0.7 + skew, rise - (x + y) * 0.4041];
        let [i, j, k] = skewed.map(f64::floor);
        let [u, v, w] = skewed.map(fract);
        let unskew = (u + v + w) / 6.0;
        let [dx, dy, dz] = [u - unskew, v - unskew, w - unskew];
        // The way to the far corner goes along the largest of u, v and w first.
        let [uv, vw, uw] = [step(v, u), step(w, v), step(w, u)];
        let sum = Self::corner3([i, j, k], [dx, dy, dz])
            + Self::between([i, j, k], [dx, dy, dz], [uv * uw, (1.0 - uv) * vw, (1.0 - vw) * (1.0 - uw)], 1.0 / 6.0)
            + Self::between([i, j, k], [dx, dy, dz], [uv.max(uw), (1.0 - uv).max(vw), 1.0 - vw * uw], 1.0 / 3.0)
            + Self::corner3([i + 1.0, j + 1.0, k + 1.0], [dx - 0.5, dy - 0.5, dz - 0.5]);
        limited(22.0 * sum)
    }

    #[inline(always)]
    fn corner1(i: f64, x: f64) -> f64 {
        let hashed = Self::hash(i * KEY_I);
        let fade = 1.0 - x * x;
        fade * fade * ((hashed - 0.5) * x + Self::digits(hashed, 97.0) / 2.0)
    }

    #[inline(always)]
    fn corner2(i: f64, j: f64, x: f64, y: f64) -> f64 {
        let hashed = Self::hash(i * KEY_I + j * KEY_J);
        let fade = positive(0.5 - x * x - y * y);
        fade * fade * ((hashed - 0.5) * x + Self::digits(hashed, 97.0) * y + Self::digits(hashed, 7919.0) / 4.0)
    }

    #[inline(always)]
    fn corner3([i, j, k]: [f64; 3], [x, y, z]: [f64; 3]) -> f64 {
        let hashed = Self::hash(i * KEY_I + j * KEY_J + k * KEY_K);
        let fade = positive(0.5 - x * x - y * y - z * z);
        let slope = (hashed - 0.5) * x + Self::digits(hashed, 97.0) * y + Self::digits(hashed, 7919.0) * z;
        fade * fade * (slope + Self::digits(hashed, 611_953.0) / 4.0)
    }

    #[inline(always)]
    fn between([i, j, k]: [f64; 3], [dx, dy, dz]: [f64; 3], [di, dj, dk]: [f64; 3], skewed: f64) -> f64 {
        Self::corner3([i + di, j + dj, k + dk], [dx - di + skewed, dy - dj + skewed, dz - dk + skewed])
    }

    /// From 0 to 1.
    #[inline(always)]
    fn hash(key: f64) -> f64 {
        let first = fract(key) + 2.9;
        let second = Self::positive_fract(first * first * 7919.0) + 9.0;
        Self::positive_fract(second * second * 7919.0)
    }

    /// Another random number from a hash's later digits, from -0.5 to 0.5.
    #[inline(always)]
    fn digits(hashed: f64, factor: f64) -> f64 {
        Self::positive_fract(hashed * factor) - 0.5
    }

    /// For a small number that is not negative.
    #[inline(always)]
    fn positive_fract(x: f64) -> f64 {
        if HAS_FLOOR { fract(x) } else { x - f64::from(x as i32) }
    }
}

/// Bends any number smoothly into -1 to 1.
#[inline(always)]
fn limited(sum: f64) -> f64 {
    sum / (1.0 + sum * sum).sqrt()
}
