//! Four rows of 16 pixels, while they are mixed.
//!
//! They are rounded once, since hundreds of faint halos overlap at the far end.

use super::paint::Paint;
use crate::color::{Levels, Pixel};
use crate::simd::*;

pub(super) const ROWS: usize = 4;

/// A part, from 0 to 1, for each pixel of a tile.
pub(super) type Shares<S> = [f32x16<S>; ROWS];

/// The rows that are drawn together. At the bottom of the picture, some are empty.
pub(super) type Strip<'a> = [&'a mut [Pixel]; ROWS];

/// Each row's premultiplied channels, from 0 to 255.
pub(super) struct Tile<S: Simd>([[f32x16<S>; 4]; ROWS]);

impl<S: Simd> Tile<S> {
    #[inline(always)]
    pub fn even(simd: S, levels: Levels) -> Self {
        let splat = |channel: usize| f32x16::splat(simd, levels[channel]);
        Self([[splat(0), splat(1), splat(2), splat(3)]; ROWS])
    }

    #[inline(always)]
    pub fn load(simd: S, strip: &Strip, left: usize) -> Self {
        let mut tile = Self::even(simd, four_of(0.0));
        for (channels, row) in tile.0.iter_mut().zip(strip) {
            let pixels = load(simd, row.get(left..).unwrap_or_default());
            for (shift, levels) in [0, 8, 16, 24].into_iter().zip(channels) {
                *levels = (pixels >> shift & 255).bitcast::<i32x16<S>>().to_float();
            }
        }
        tile
    }

    #[inline(always)]
    pub fn store(&self, strip: &mut Strip, left: usize) {
        for (&[r, g, b, a], row) in self.0.iter().zip(strip) {
            let pixels = byte(r) | byte(g) << 8 | byte(b) << 16 | byte(a) << 24;
            store(pixels, row.get_mut(left..).unwrap_or_default());
        }
    }

    #[inline(always)]
    pub fn paint(&mut self, paint: &Paint) {
        for channels in &mut self.0 {
            for (channel, below) in channels.iter_mut().enumerate() {
                *below = paint.apply_to_channel(channel, *below);
            }
        }
    }

    #[inline(always)]
    pub fn paint_partly(&mut self, paint: &Paint, shares: Shares<S>) {
        for (channels, share) in self.0.iter_mut().zip(shares) {
            for (channel, below) in channels.iter_mut().enumerate() {
                *below += (paint.apply_to_channel(channel, *below) - *below) * share;
            }
        }
    }

    #[inline(always)]
    pub fn add(&mut self, levels: Levels, shares: Shares<S>) {
        for (channels, share) in self.0.iter_mut().zip(shares) {
            for (channel, below) in channels.iter_mut().enumerate() {
                *below += share * levels[channel];
            }
        }
    }

    #[inline(always)]
    pub fn cover(&mut self, levels: Levels, shares: Shares<S>) {
        let alpha = levels[3] / 255.0;
        for (channels, share) in self.0.iter_mut().zip(shares) {
            for (channel, below) in channels.iter_mut().enumerate() {
                let lit = below.min(255.0);
                *below = lit + (levels[channel] - lit * alpha) * share;
            }
        }
    }
}

/// It rounds as `color::pack` does, so that a tile shows no seam beside an even run.
#[inline(always)]
fn byte<S: Simd>(levels: f32x16<S>) -> u32x16<S> {
    nearest(levels.min(255.0)).bitcast()
}
