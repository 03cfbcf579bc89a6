//! One row of pixels while it is drawn: four samples to a pixel, each with a colour and a depth.
//!
//! Every sample belongs to exactly one of two faces that meet, so panels show no seam, as they would
//! if each were blended by its coverage.

use bytemuck::cast;
use wide::{f32x4, i16x8, u8x16, u16x8};

use crate::color::Pixel;

/// Where a pixel's samples lie, from its top left: a rotated grid.
pub(super) const ACROSS: [f32; 4] = [0.375, 0.875, 0.125, 0.625];
pub(super) const DOWN: [f32; 4] = [0.125, 0.375, 0.625, 0.875];

#[derive(Clone, Copy)]
pub(super) struct Samples {
    colors: u8x16,
    /// `1 / z` of the nearest opaque face, or 0.
    pub nearness: f32x4,
}

impl Samples {
    #[inline]
    pub fn new(pixel: Pixel) -> Self {
        Self { colors: cast([pixel; 4]), nearness: f32x4::ZERO }
    }

    #[inline(always)]
    pub fn set(&mut self, which: f32x4, color: [Pixel; 4]) {
        self.colors = cast(which.select(cast(color), cast::<_, f32x4>(self.colors)));
    }

    /// Keeps `1 - cover` of what is there, and adds `color`.
    #[inline(always)]
    pub fn blend(&mut self, which: f32x4, color: [Pixel; 4], cover: f32) {
        let kept = u16x8::splat(256 - (cover * 256.0) as u16);
        let [low, high] = self.widened().map(|half| cast::<_, i16x8>((half * kept) >> 8));
        self.set(which, cast(u8x16::narrow_i16x8(low, high).saturating_add(cast(color))));
    }

    #[inline(always)]
    fn widened(&self) -> [u16x8; 2] {
        [u8x16::interleave_low, u8x16::interleave_high].map(|interleave| cast(interleave(self.colors, u8x16::ZERO)))
    }

    #[inline(always)]
    pub fn resolve(&self, hard_edges: bool) -> Pixel {
        let [first, second, third, fourth]: [Pixel; 4] = cast(self.colors);
        if hard_edges || (first == second && third == fourth && first == third) {
            return first;
        }
        let [low, high] = self.widened();
        let sums = (low + high).to_array();
        Pixel::from_ne_bytes(std::array::from_fn(|channel| ((sums[channel] + sums[channel + 4] + 2) / 4) as u8))
    }
}

/// A row, and the directions in which its samples look.
pub(super) struct Row<'a> {
    pub y: usize,
    /// From the canvas's left edge to the right edge of the clip area.
    pub samples: &'a mut [Samples],
    pub left: usize,
    pub slopes_across: &'a [f32x4],
    pub slopes_down: [f64; 4],
    pub has_depth: bool,
    pub hard_edges: bool,
}
