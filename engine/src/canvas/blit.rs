//! Draws one picture on another, transformed and blended.

use rayon::prelude::*;
use vello_cpu::kurbo::Affine;

use super::Canvas;
use super::sampler::{SUBPIXELS, Sampler, Wrap};
use crate::color::{Color, Pixel};
use crate::geometry::Point;
use crate::simd::widest;

/// The steps along a row keep this many more bits than a sampler takes.
const GUARD_BITS: u32 = 16;
/// In pixels. It keeps a row's steps inside 64 bits.
const FARTHEST: f64 = 1e7;
const BAND_ROWS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    Over,
    Add,
    Screen,
    Multiply,
    Copy,
}

#[derive(Clone, Copy)]
pub(crate) struct Blit {
    /// From the source's pixels to the target's.
    pub transform: Affine,
    /// Multiplies the source.
    pub tint: Color,
    pub mode: Mode,
    pub is_smooth: bool,
}

impl Canvas {
    pub(crate) fn blit(&mut self, source: Sampler, blit: Blit) {
        let (back, clip, stride) = (blit.transform.inverse(), self.clip_area(), self.size.width());
        let reach = blit.transform.transform_rect_bbox(source.size.area().rect().inset(1.0)).expand();
        let area = if source.wrap == Wrap::None && blit.mode != Mode::Copy { clip.within(reach) } else { clip };
        if !back.is_finite() || area.is_empty() {
            return;
        }
        let fixed = |place: f64| (place.clamp(-FARTHEST, FARTHEST) * (SUBPIXELS << GUARD_BITS) as f64).round() as i64;
        let [step_x, step_y, ..] = back.as_coeffs().map(fixed);
        let tint = blit.tint.levels().to_array().map(|level| (level * (256.0 / 255.0)).round() as u16);

        let rows = &mut self.pixels_to_draw(blit.mode == Mode::Copy)[area.top * stride..area.bottom * stride];
        let draw_row = |y: usize, row: &mut [Pixel], taken: &mut [Pixel]| {
            let start = back * Point::new(area.left as f64 + 0.5, y as f64 + 0.5) - (0.5, 0.5);
            let half = 1 << (GUARD_BITS - 1);
            let (mut x, mut y) = (fixed(start.x) + half, fixed(start.y) + half);
            widest(
                #[inline(always)]
                || {
                    for pixel in taken.iter_mut() {
                        let (across, down) = (x >> GUARD_BITS, y >> GUARD_BITS);
                        *pixel =
                            if blit.is_smooth { source.smooth(across, down) } else { source.nearest(across, down) };
                        (x, y) = (x + step_x, y + step_y);
                    }
                    blend(&mut row[area.left..area.right], taken, tint, blit.mode);
                },
            );
        };
        rows.par_chunks_mut(BAND_ROWS * stride).enumerate().for_each(|(band, rows)| {
            let mut taken = vec![0; area.right - area.left];
            let rows = (area.top + band * BAND_ROWS..).zip(rows.chunks_exact_mut(stride));
            rows.for_each(|(y, row)| draw_row(y, row, &mut taken));
        });
    }
}

#[inline(always)]
fn blend(row: &mut [Pixel], source: &[Pixel], tint: [u16; 4], mode: Mode) {
    #[inline(always)]
    fn each(row: &mut [Pixel], source: &[Pixel], tint: [u16; 4], mix: impl Fn([u32; 2], [u32; 2]) -> u32) {
        let channel = |pixel: Pixel, index: usize| u32::from_le(pixel) >> (8 * index) & 255;
        for (below, &above) in row.iter_mut().zip(source) {
            // The tint rounds down, so that a trail fades all the way.
            let tinted = |index: usize| (channel(above, index) * u32::from(tint[index])) >> 8;
            let mixed = |index| mix([tinted(index), tinted(3)], [channel(*below, index), channel(*below, 3)]).min(255);
            *below = (mixed(0) | mixed(1) << 8 | mixed(2) << 16 | mixed(3) << 24).to_le();
        }
    }
    let times = |a: u32, b: u32| ((a * b + 128) * 257) >> 16;
    match mode {
        Mode::Copy => each(row, source, tint, |[above, _], _| above),
        Mode::Over => each(row, source, tint, |[above, cover], [below, _]| above + times(below, 255 - cover)),
        Mode::Add => each(row, source, tint, |[above, _], [below, _]| above + below),
        Mode::Screen => each(row, source, tint, |[above, _], [below, _]| above + times(below, 255 - above)),
        Mode::Multiply => each(row, source, tint, |[above, cover], [below, under]| {
            times(above, 255 - under) + times(below, (255 - cover + above).min(255))
        }),
    }
}
