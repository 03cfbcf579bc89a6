//! The sides of outlines, and the area that each leaves on its right in a pixel.

use std::array::from_fn;
use std::ops::Range;

use super::tile::ROWS;
use crate::geometry::Point;
use crate::simd::*;

/// The height of a row. Areas are whole numbers, so "inside" and "outside" are exact.
pub(super) const FULL: i32 = 1 << 12;
/// An upright side is given this slant in each row, which moves no area by a whole unit.
const NARROWEST: f32 = 1.0 / 2048.0;

/// A side of a layer's outline, from its top to its bottom.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    top: i32,
    bottom: i32,
    top_x: f32,
    x_per_unit: f32,
    winding: i32,
    layer: u32,
}

/// The part of an edge that lies in one strip. Each array has a number for each row.
pub(super) struct Piece {
    pub layer: usize,
    /// What it adds to the winding of all pixels on its right.
    pub heights: [i32; ROWS],
    pub columns: Range<usize>,
    middles: [f32; ROWS],
    widths: [f32; ROWS],
    steepness: [f32; ROWS],
}

impl Edge {
    /// Both ends must lie within the area being drawn. A level side crosses nothing.
    pub fn new([a, b]: [Point; 2], layer: usize) -> Option<Self> {
        let (upper, lower, winding) = if a.y < b.y { (a, b, 1) } else { (b, a, -1) };
        let [top, bottom] = [upper, lower].map(|end| (end.y * f64::from(FULL) + 0.5) as i32);
        let x_per_unit = ((lower.x - upper.x) / f64::from(bottom - top)) as f32;
        (top < bottom).then_some(Self { top, bottom, top_x: upper.x as f32, x_per_unit, winding, layer: layer as u32 })
    }

    #[inline(always)]
    pub fn crosses(&self, rows: &Range<usize>) -> bool {
        (self.top < rows.end as i32 * FULL) & (self.bottom > rows.start as i32 * FULL)
    }

    /// For the strip that starts at row `top`.
    #[inline(always)]
    pub fn piece(&self, top: usize) -> Piece {
        let border = |row: usize| ((top + row) as i32 * FULL).max(self.top).min(self.bottom) - self.top;
        let x_at = |below_top: i32| self.top_x + below_top as f32 * self.x_per_unit;
        let uppers: [i32; ROWS] = from_fn(border);
        let lowers: [i32; ROWS] = from_fn(|row| border(row + 1));
        let heights: [i32; ROWS] = from_fn(|row| (lowers[row] - uppers[row]) * self.winding);
        let from = four(uppers.map(x_at));
        let to = four(lowers.map(x_at));
        let widths = (to - from).abs().max(four_of(NARROWEST));
        let [first, last] = [from[0], to[ROWS - 1]].map(|x| (x as i32).max(0) as usize);
        Piece {
            layer: self.layer as usize,
            heights,
            columns: first.min(last)..first.max(last) + 1,
            middles: ((from + to) * 0.5).to_array(),
            widths: widths.to_array(),
            steepness: (four(heights.map(|height| height as f32)) / widths).to_array(),
        }
    }
}

impl Piece {
    /// What it adds to the winding of the pixels at `xs` in one row.
    #[inline(always)]
    pub fn winding<S: Simd>(&self, xs: f32x16<S>, row: usize) -> i32x16<S> {
        let width = self.widths[row];
        // How far each pixel's right side is from the piece's left end, and from its right end.
        let far = (xs - self.middles[row]) + (1.0 + width * 0.5);
        let near = far - width;
        let high = far.max(0.0).min(1.0);
        let low = near.max(0.0).min(1.0);
        let within = (high - low) * (high + low) * 0.5;
        let before = (far - 1.0).max(0.0).min(width);
        nearest((within + before) * self.steepness[row])
    }
}
