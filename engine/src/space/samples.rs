//! One row of pixels while it is drawn: four samples to a pixel, each with a colour and a depth.
//!
//! Every sample belongs to exactly one of two faces that meet, so panels show no seam, as they would
//! if each were blended by its coverage. Pixels go in blocks, which keep one colour each until an edge splits them.

use std::array::from_fn;

use crate::color::Pixel;

/// Where a pixel's samples lie, from its top left: a rotated grid.
pub(super) const ACROSS: [f32; 4] = [0.375, 0.875, 0.125, 0.625];
pub(super) const DOWN: [f32; 4] = [0.125, 0.375, 0.625, 0.875];
pub(super) const LANES: usize = 8;

/// A value for each pixel of a block.
pub(super) type Lanes<T> = [T; LANES];
/// For each sample, all ones in the pixels that are meant.
pub(super) type Which = [Lanes<u32>; 4];

const PAIRS: u32 = 0x00ff_00ff;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Block {
    colors: [Lanes<Pixel>; 4],
    /// `1 / z` of the nearest opaque face, or 0.
    pub nearness: [Lanes<f32>; 4],
    /// Until it is, the first colours stand for all.
    is_split: bool,
}

#[inline(always)]
pub(super) fn lanes<T: Copy + Default>(value: impl Fn(usize) -> T) -> Lanes<T> {
    let mut lanes = [T::default(); LANES];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = value(lane);
    }
    lanes
}

#[inline(always)]
pub(super) fn mask(is_meant: bool) -> u32 {
    u32::from(is_meant).wrapping_neg()
}

/// As `clamp`, but in two instructions. NaN gives `least`.
#[inline(always)]
pub(super) fn within(value: f32, least: f32, most: f32) -> f32 {
    let value = if value > least { value } else { least };
    if value < most { value } else { most }
}

/// Rounds a level from 0 to `most`. Adding this number leaves the whole part in the low bits.
#[inline(always)]
pub(super) fn whole(level: f32, most: f32) -> u32 {
    (within(level, 0.0, most) + 8_388_608.0).to_bits() & 0xffff
}

#[inline(always)]
pub(super) fn pixel([r, g, b, a]: [f32; 4]) -> Pixel {
    (whole(r, 255.0) | whole(g, 255.0) << 8 | whole(b, 255.0) << 16 | whole(a, 255.0) << 24).to_le()
}

/// Keeps `kept` 256ths of each pixel, and adds a colour.
#[inline(always)]
fn blended(below: Lanes<Pixel>, colors: Lanes<Pixel>, kept: Lanes<u32>) -> Lanes<Pixel> {
    let part = |pairs: u32, lane: usize| (pairs & PAIRS).wrapping_mul(kept[lane]);
    let faded = lanes(
        #[inline(always)]
        |lane| part(below[lane], lane) >> 8 & PAIRS | part(below[lane] >> 8, lane) & !PAIRS,
    );
    let [mut sums, added]: [[u8; 4 * LANES]; 2] = bytemuck::cast([faded, colors]);
    sums.iter_mut().zip(added).for_each(|(sum, level)| *sum = sum.saturating_add(level));
    bytemuck::cast(sums)
}

impl Block {
    #[inline(always)]
    pub fn reset(&mut self, pixels: Lanes<Pixel>, has_depth: bool) {
        (self.colors[0], self.is_split) = (pixels, false);
        if has_depth {
            self.nearness = Default::default();
        }
    }

    /// All samples.
    #[inline(always)]
    pub fn set(&mut self, colors: Lanes<Pixel>) {
        (self.colors[0], self.is_split) = (colors, false);
    }

    /// All samples keep `kept` 256ths of what is there, and add `colors`.
    #[inline(always)]
    pub fn blend(&mut self, colors: Lanes<Pixel>, kept: Lanes<u32>) {
        for below in &mut self.colors[..if self.is_split { 4 } else { 1 }] {
            *below = blended(*below, colors, kept);
        }
    }

    /// As `blend`, for some samples. Without `kept`, the colours replace what is there.
    #[inline(always)]
    pub fn blend_some(&mut self, which: &Which, colors: Lanes<Pixel>, kept: Option<Lanes<u32>>) {
        let [a, b, c, d] = which;
        let (every, any) =
            (lanes(|lane| a[lane] & b[lane] & c[lane] & d[lane]), lanes(|lane| a[lane] | b[lane] | c[lane] | d[lane]));
        if any == [0; LANES] {
            return;
        }
        if every == [!0; LANES] && kept.is_none() {
            return self.set(colors);
        }
        if every != any && !std::mem::replace(&mut self.is_split, true) {
            self.colors = [self.colors[0]; 4];
        }
        for (below, which) in self.colors[..if self.is_split { 4 } else { 1 }].iter_mut().zip(which) {
            let new = if let Some(kept) = kept { blended(*below, colors, kept) } else { colors };
            *below = lanes(
                #[inline(always)]
                |lane| new[lane] & which[lane] | below[lane] & !which[lane],
            );
        }
    }

    #[inline(always)]
    pub fn resolve(&self, hard_edges: bool) -> Lanes<Pixel> {
        if hard_edges || !self.is_split {
            return self.colors[0];
        }
        lanes(
            #[inline(always)]
            |lane| {
                let mean = |shift: u32| {
                    let pairs: [u32; 4] = from_fn(|sample| self.colors[sample][lane] >> shift & PAIRS);
                    ((pairs[0] + pairs[1] + pairs[2] + pairs[3] + 0x0002_0002) >> 2 & PAIRS) << shift
                };
                mean(0) | mean(8)
            },
        )
    }
}

/// A row, and the directions in which its samples look.
pub(super) struct Row<'a> {
    pub y: usize,
    /// From the canvas's left edge. What is drawn outside the columns is thrown away.
    pub blocks: &'a mut [Block],
    pub left: usize,
    pub right: usize,
    pub slopes_across: &'a [[Lanes<f32>; 4]],
    pub slopes_down: [f64; 4],
    pub has_depth: bool,
    pub hard_edges: bool,
}

/// The columns of a block.
#[inline(always)]
pub(super) fn columns(block: usize) -> Lanes<f32> {
    let first = (block * LANES) as i32 as f32;
    lanes(|lane| first + lane as f32)
}
