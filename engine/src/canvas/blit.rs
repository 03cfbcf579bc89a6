//! Draws one picture on another, transformed and blended.

use rayon::prelude::*;
use vello_cpu::kurbo::Affine;

use super::sampler::{SUBPIXELS, Sampler, Wrap};
use super::{Canvas, Picture};
use crate::color::{Blend, Color, Pixel};
use crate::geometry::{Point, Rect};
use crate::simd::*;

const BAND_ROWS: usize = 8;
const UPRIGHT_BAND_ROWS: usize = 48;

#[derive(Clone, Copy)]
pub struct Blit {
    /// The part of the source to draw. Without one, it is all.
    pub from: Option<Rect>,
    /// From the source's pixels, counted from the middle of that part, to the target's.
    pub transform: Affine,
    /// Multiplies the source.
    pub tint: Color,
    pub blend: Blend,
    pub is_smooth: bool,
}

impl Canvas {
    /// As `blit`, but from a smaller copy if the picture is shrunk to half or less.
    pub fn blit_picture(&mut self, picture: &Picture, wrap: Wrap, blit: Blit) {
        let [a, b, c, d, ..] = self.moved(blit.transform).as_coeffs();
        let wanted = if blit.is_smooth { -a.hypot(b).max(c.hypot(d)).log2() as u32 } else { 0 };
        // A part's edges must stay between pixels, or its neighbours would show.
        let edges = blit.from.iter().flat_map(|from| [from.x0, from.y0, from.x1, from.y1]);
        let sides = [picture.size().width(), picture.size().height()].map(|side| side as f64);
        let allowed =
            edges.chain(blit.from.iter().flat_map(|_| sides)).map(|edge| (edge as i64).trailing_zeros()).min();
        let smaller = picture.halved(wanted.min(allowed.unwrap_or(u32::MAX)));
        let shrink = Affine::scale_non_uniform(
            smaller.size().width() as f64 / sides[0],
            smaller.size().height() as f64 / sides[1],
        );
        let from = blit.from.map(|from| shrink.transform_rect_bbox(from));
        self.blit(smaller.sampler(wrap), Blit { from, transform: blit.transform * shrink.inverse(), ..blit });
    }

    pub fn blit(&mut self, source: Sampler, blit: Blit) {
        let whole = source.size.area();
        let from = blit.from.unwrap_or(whole.rect());
        let part = whole.within(from.expand());
        if !part.is_empty() && from.area() > 0.0 {
            let transform = self.moved(blit.transform.pre_translate(part.rect().origin() - from.center()));
            self.draw_source(source.part(part), Blit { transform, ..blit });
        }
    }

    /// The transform is from the source's top left corner.
    fn draw_source(&mut self, source: Sampler, blit: Blit) {
        let back = blit.transform.inverse();
        let clip = self.clip_area();
        let stride = self.size.width();
        let reach = blit.transform.transform_rect_bbox(source.size.area().rect().inset(1.0)).expand();
        let area = if source.wrap == Wrap::None && blit.blend != Blend::Copy { clip.within(reach) } else { clip };
        if !back.is_finite() || area.is_empty() {
            return;
        }
        let rows = &mut self.pixels_to_draw(blit.blend == Blend::Copy)[area.top * stride..area.bottom * stride];
        // The half subpixel rounds what the sampler floors.
        let start_of = |y: usize| {
            back * Point::new(area.left as f64 + 0.5, y as f64 + 0.5) - (0.5, 0.5) + (0.5 / SUBPIXELS, 0.5 / SUBPIXELS)
        };
        let is_upright = blit.is_smooth && matches!(back.as_coeffs(), [_, 0.0, 0.0, down, ..] if down.abs() <= 1.0);
        let band_rows = if is_upright { UPRIGHT_BAND_ROWS } else { BAND_ROWS };
        rows.par_chunks_mut(band_rows * stride).enumerate().for_each(|(band, rows)| {
            let rows = (area.top + band * band_rows..).zip(rows.chunks_exact_mut(stride));
            let rows = rows.map(|(y, row)| (start_of(y), &mut row[area.left..area.right]));
            if is_upright {
                dispatch!(level(), simd => blit.draw_upright(simd, rows, source, back));
            } else {
                dispatch!(level(), simd => blit.draw_rows(simd, rows, source, back));
            }
        });
    }
}

/// A row of the target, and the place in the source of its first pixel.
type Row<'a> = (Point, &'a mut [Pixel]);

/// A coordinate in the source, for each pixel of a block.
#[inline(always)]
fn places<S: Simd>(simd: S, start: f64, step: f64, block: usize) -> f32x16<S> {
    counting(simd) * step as f32 + (start + (block * LANES) as f64 * step) as f32
}

impl Blit {
    pub fn is_finite(&self) -> bool {
        self.transform.is_finite() && self.from.is_none_or(|from| from.is_finite())
    }

    #[inline(always)]
    fn draw_rows<'a, S: Simd>(&self, simd: S, rows: impl Iterator<Item = Row<'a>>, source: Sampler, back: Affine) {
        let [step_x, step_y, ..] = back.as_coeffs();
        let tint = self.tint(simd);
        for (start, row) in rows {
            for (block, pixels) in row.chunks_mut(LANES).enumerate() {
                let x = places(simd, start.x, step_x, block);
                let y = places(simd, start.y, step_y, block);
                let taken = if self.is_smooth { source.smooth(x, y) } else { source.nearest(x, y) };
                self.put(Wide::of(taken), tint, pixels);
            }
        }
    }

    /// The same pixels, for a source that is not turned or shrunk. Each of its rows is brought to the target's width
    /// once, however many of the target's rows lie on it.
    #[inline(always)]
    fn draw_upright<'a, S: Simd>(&self, simd: S, rows: impl Iterator<Item = Row<'a>>, source: Sampler, back: Affine) {
        let [step_x, ..] = back.as_coeffs();
        let tint = self.tint(simd);
        let mut columns = Vec::new();
        let mut widened: [(Option<u32>, Vec<Wide<S>>); 2] = Default::default();
        for (start, row) in rows {
            for block in columns.len()..row.len().div_ceil(LANES) {
                columns.push(source.taps(places(simd, start.x, step_x, block), source.size.width()));
            }
            let taps = source.taps(f32x16::splat(simd, start.y as f32), source.size.height());
            if widened[1].0 == Some(taps[0].0[0])
                || widened[0].0 == Some(taps[1].0[0]) && widened[0].0 != Some(taps[0].0[0])
            {
                widened.swap(0, 1);
            }
            for ((number, blocks), (wanted, _)) in widened.iter_mut().zip(taps) {
                if number.replace(wanted[0]) != Some(wanted[0]) {
                    blocks.clear();
                    for &columns in &columns {
                        blocks.push(source.between_columns(columns, wanted));
                    }
                }
            }
            for ((pixels, &upper), &lower) in row.chunks_mut(LANES).zip(&widened[0].1).zip(&widened[1].1) {
                self.put(upper.times(taps[0].1).plus(lower.times(taps[1].1)).shifted(128, 8), tint, pixels);
            }
        }
    }

    /// In 256ths.
    #[inline(always)]
    fn tint<S: Simd>(&self, simd: S) -> Wide<S> {
        let [r, g, b, a] = self.tint.levels().to_array().map(|level| (level * (256.0 / 255.0)).round() as u32);
        Wide(u32x16::splat(simd, r | b << 16).bitcast(), u32x16::splat(simd, g | a << 16).bitcast())
    }

    #[inline(always)]
    fn put<S: Simd>(&self, taken: Wide<S>, tint: Wide<S>, pixels: &mut [Pixel]) {
        // The tint rounds down, so that a trail fades all the way.
        let above = taken.times(tint).shifted(0, 8).pixels();
        if self.blend == Blend::Copy {
            store(above, pixels);
        } else {
            store(self.blend.apply(above, load(above.simd, pixels)), pixels);
        }
    }
}

impl Blend {
    #[inline(always)]
    fn apply<S: Simd>(self, above: u32x16<S>, below: u32x16<S>) -> u32x16<S> {
        let above_clear = Wide::even(!above >> 24);
        let below_clear = Wide::even(!below >> 24);
        match self {
            Self::Copy => above,
            Self::Over => saturating_sum(above, scaled(below, above_clear)),
            Self::Add => saturating_sum(above, below),
            Self::Screen => saturating_sum(above, scaled(below, Wide::of(!above))),
            Self::Multiply => {
                let lets_through = Wide::of(saturating_sum(above, above_clear.pixels()));
                saturating_sum(scaled(above, below_clear), scaled(below, lets_through))
            }
        }
    }
}

/// By parts of 255, rounded.
#[inline(always)]
fn scaled<S: Simd>(pixels: u32x16<S>, parts: Wide<S>) -> u32x16<S> {
    let product = Wide::of(pixels).times(parts).shifted(128, 0);
    product.plus(product.shifted(0, 8)).shifted(0, 8).pixels()
}
