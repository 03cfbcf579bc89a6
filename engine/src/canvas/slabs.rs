//! Opaque rectangles, cut into slabs: in each band, a vector's width at either side, and all between.
//!
//! A slab's rows are the bits of a number. So it costs next to nothing to leave out those that later rectangles hide.

use std::ops::Range;

use crate::color::Pixel;
use crate::geometry::Rect;
use crate::simd::*;

pub(super) const BAND_ROWS: usize = Rows::BITS as usize;

type Rows = u64;

#[derive(Clone, Copy)]
pub(super) struct Slab {
    /// Its columns, in vectors.
    first: u16,
    count: u16,
    /// Those that show.
    rows: Rows,
}

/// For each vector's width of a band, the rows that are hidden.
pub(super) struct Hidden(Vec<Rows>);

impl Hidden {
    pub fn new(width: usize) -> Self {
        Self(vec![0; width.div_ceil(LANES)])
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Gives what shows of a rectangle in the band that starts at row `top`, and hides what is under it.
    #[inline(always)]
    pub fn cut(&mut self, rect: Rect, top: usize, mut shown: impl FnMut(Slab)) {
        let touched_rows = rows(touched(rect.y0, rect.y1), top);
        let covered_rows = rows(covered(rect.y0, rect.y1), top);
        let columns = touched(rect.x0, rect.x1);
        let inner = covered(rect.x0, rect.x1);
        let [first, end] = [columns.start / LANES, columns.end.div_ceil(LANES)];
        let middle = inner.start.div_ceil(LANES);
        let middle = middle..(inner.end / LANES).max(middle);
        for part in [first..middle.start, middle.clone(), middle.end..end] {
            let rows = self.0[part.clone()].iter().fold(0, |rows, hidden| rows | touched_rows & !hidden);
            if rows != 0 {
                shown(Slab { first: part.start as u16, count: part.len() as u16, rows });
            }
        }
        self.0[middle].iter_mut().for_each(|hidden| *hidden |= covered_rows);
    }
}

#[inline(always)]
fn touched(from: f64, to: f64) -> Range<usize> {
    from as u32 as usize..to.ceil() as u32 as usize
}

#[inline(always)]
fn covered(from: f64, to: f64) -> Range<usize> {
    from.ceil() as u32 as usize..to as u32 as usize
}

#[inline(always)]
fn rows(range: Range<usize>, top: usize) -> Rows {
    let before = |row: usize| ((1_u128 << row.saturating_sub(top).min(BAND_ROWS)) - 1) as Rows;
    before(range.end) & !before(range.start)
}

impl Slab {
    #[inline(always)]
    pub fn draw<S: Simd>(self, simd: S, rect: Rect, ink: Pixel, band: &mut [Pixel], [top, width]: [usize; 2]) {
        let left = usize::from(self.first) * LANES;
        let columns = left..width.min(left + usize::from(self.count) * LANES);
        let beyond = |x: f64| (counting(simd) + (left as i32 as f64 + 1.0 - x) as f32).max(0.0).min(1.0);
        let across = (beyond(rect.x0) - beyond(rect.x1)) * 256.0;
        let ink = u32x16::splat(simd, ink);
        let even_rows = self.rows & rows(covered(rect.y0, rect.y1), top);
        if across.simd_eq(256.0).all_true() {
            for row in set_bits(even_rows) {
                for pixels in band[row * width..][columns.clone()].as_chunks_mut().0 {
                    ink.store_array(pixels);
                }
            }
        } else {
            let veil = Veil::new(ink, across);
            for row in set_bits(even_rows) {
                veil.lay_on(&mut band[row * width..][columns.clone()]);
            }
        }
        for row in set_bits(self.rows & !even_rows) {
            let y = (top + row) as i32 as f64;
            let veil = Veil::new(ink, across * (rect.y1.min(y + 1.0) - rect.y0.max(y)) as f32);
            for pixels in band[row * width..][columns.clone()].chunks_mut(LANES) {
                veil.lay_on(pixels);
            }
        }
    }
}

/// Ink, and what is kept of the pixels under it, in 256ths.
struct Veil<S: Simd> {
    added: Wide<S>,
    kept: Wide<S>,
}

impl<S: Simd> Veil<S> {
    #[inline(always)]
    fn new(ink: u32x16<S>, weights: f32x16<S>) -> Self {
        let weights: u32x16<S> = nearest(weights).bitcast();
        Self { added: Wide::of(ink).times(Wide::even(weights)), kept: Wide::even(256 - weights) }
    }

    #[inline(always)]
    fn lay_on(&self, pixels: &mut [Pixel]) {
        let below = Wide::of(load(self.kept.0.simd, pixels));
        store(below.times(self.kept).plus(self.added).shifted(128, 8).pixels(), pixels);
    }
}
