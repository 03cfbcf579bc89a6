//! One row of pixels while it is drawn: four samples to a pixel, each with a colour and a depth.
//!
//! Every sample belongs to exactly one of two faces that meet, so panels show no seam, as they would
//! if each were blended by its coverage. Pixels go in blocks, which keep one colour each until an edge splits them.

use crate::color::Pixel;
use crate::simd::*;

/// Where a pixel's samples lie, from its top left: a rotated grid.
pub(super) const ACROSS: [f32; 4] = [0.375, 0.875, 0.125, 0.625];
pub(super) const DOWN: [f32; 4] = [0.125, 0.375, 0.625, 0.875];

#[derive(Clone, Copy)]
pub(super) struct Block<S: Simd> {
    colors: [u32x16<S>; 4],
    /// `1 / z` of the nearest opaque face, or 0.
    pub nearness: [f32x16<S>; 4],
    /// Until it is, the first colours stand for all.
    is_split: bool,
}

/// Keeps `kept` 256ths of each pixel, and adds a colour.
#[inline(always)]
fn blended<S: Simd>(below: u32x16<S>, colors: u32x16<S>, kept: u32x16<S>) -> u32x16<S> {
    // Alpha rounds up, so that what is opaque stays so.
    let rounding = Wide::of(u32x16::splat(below.simd, 0xff00_0000));
    saturating_sum(Wide::of(below).times(Wide::even(kept)).plus(rounding).shifted(0, 8).pixels(), colors)
}

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { colors: [u32x16::splat(simd, 0); 4], nearness: [f32x16::splat(simd, 0.0); 4], is_split: false }
    }

    /// All samples.
    #[inline(always)]
    pub fn set(&mut self, colors: u32x16<S>) {
        self.colors[0] = colors;
        self.is_split = false;
    }

    /// All samples keep `kept` 256ths of what is there, and add `colors`.
    #[inline(always)]
    pub fn blend(&mut self, colors: u32x16<S>, kept: u32x16<S>) {
        self.colors[0] = blended(self.colors[0], colors, kept);
        if self.is_split {
            for below in &mut self.colors[1..] {
                *below = blended(*below, colors, kept);
            }
        }
    }

    /// As `blend`, for some of each pixel's samples. Without `kept`, the colours replace what is there.
    #[inline(always)]
    pub fn blend_some(&mut self, which: [mask32x16<S>; 4], colors: u32x16<S>, kept: Option<u32x16<S>>) {
        let [a, b, c, d] = which;
        let every = a & b & c & d;
        let any = a | b | c | d;
        if kept.is_none() && every.all_true() {
            return self.set(colors);
        }
        if !self.is_split && (every ^ any).any_true() {
            self.colors = [self.colors[0]; 4];
            self.is_split = true;
        }
        for (below, which) in self.colors.iter_mut().zip(which) {
            *below = which.select(if let Some(kept) = kept { blended(*below, colors, kept) } else { colors }, *below);
            if !self.is_split {
                break;
            }
        }
    }

    #[inline(always)]
    pub fn resolve(&self, hard_edges: bool) -> u32x16<S> {
        let [a, b, c, d] = self.colors;
        if hard_edges || !self.is_split {
            return a;
        }
        Wide::of(a).plus(Wide::of(b)).plus(Wide::of(c)).plus(Wide::of(d)).shifted(2, 2).pixels()
    }
}

/// A row, and the directions in which its samples look.
pub(super) struct Row<'a, S: Simd> {
    pub simd: S,
    pub y: f32,
    /// From the canvas's left edge. What is drawn outside the clip is thrown away.
    pub blocks: &'a mut [Block<S>],
    /// Whether each block has been drawn on. The others still hold an earlier row.
    pub is_used: &'a mut [bool],
    /// What the row starts as: one colour, or else the canvas's pixels.
    pub solid: Option<Pixel>,
    pub below: &'a [Pixel],
    pub slopes_across: &'a [[[f32; LANES]; 4]],
    pub slopes_down: [f64; 4],
    pub has_depth: bool,
    pub hard_edges: bool,
}

impl<S: Simd> Row<'_, S> {
    /// To draw on.
    #[inline(always)]
    pub fn block(&mut self, index: usize) -> &mut Block<S> {
        let simd = self.simd;
        let block = &mut self.blocks[index];
        if !std::mem::replace(&mut self.is_used[index], true) {
            block.set(if let Some(pixel) = self.solid {
                u32x16::splat(simd, pixel)
            } else {
                load(simd, &self.below[index * LANES..])
            });
            if self.has_depth {
                block.nearness = [f32x16::splat(simd, 0.0); 4];
            }
        }
        block
    }

    /// The blocks that hold these columns and all between.
    #[inline(always)]
    pub fn blocks_between(&self, left: f32, right: f32) -> std::ops::Range<usize> {
        let block = |x: f32| (x as i32).max(0) as usize / LANES;
        block(left)..(block(right) + 1).min(self.blocks.len())
    }
}
