//! Draws one picture on another, transformed and blended.

use rayon::prelude::*;
use vello_cpu::kurbo::Affine;

use super::{Canvas, Picture};
use super::sampler::{SUBPIXELS, Sampler, Wrap};
use crate::color::{Blend, Color, Pixel};
use crate::geometry::{Point, Rect};
use crate::simd::*;

const BAND_ROWS: usize = 8;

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
        let allowed = edges.chain(blit.from.iter().flat_map(|_| sides)).map(|edge| (edge as i64).trailing_zeros()).min();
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
        rows.par_chunks_mut(BAND_ROWS * stride).enumerate().for_each(|(band, rows)| {
            for (y, row) in (area.top + band * BAND_ROWS..).zip(rows.chunks_exact_mut(stride)) {
                // The half subpixel rounds what the sampler floors.
                let start = back * Point::new(area.left as f64 + 0.5, y as f64 + 0.5) - (0.5, 0.5)
                    + (0.5 / SUBPIXELS, 0.5 / SUBPIXELS);
                dispatch!(level(), simd => blit.draw_row(simd, &mut row[area.left..area.right], source, start, back));
            }
        });
    }
}

impl Blit {
    pub fn is_finite(&self) -> bool {
        self.transform.is_finite() && self.from.is_none_or(|from| from.is_finite())
    }

    #[inline(always)]
    fn draw_row<S: Simd>(&self, simd: S, row: &mut [Pixel], source: Sampler, start: Point, back: Affine) {
        let [step_x, step_y, ..] = back.as_coeffs();
        let [r, g, b, a] = self.tint.levels().to_array().map(|level| (level * (256.0 / 255.0)).round() as u32);
        let tint = Wide(u32x16::splat(simd, r | b << 16).bitcast(), u32x16::splat(simd, g | a << 16).bitcast());
        for (block, pixels) in row.chunks_mut(LANES).enumerate() {
            let gone = (block * LANES) as f64;
            let x = counting(simd) * step_x as f32 + (start.x + gone * step_x) as f32;
            let y = counting(simd) * step_y as f32 + (start.y + gone * step_y) as f32;
            let taken = if self.is_smooth { source.smooth(x, y) } else { source.nearest(x, y) };
            // The tint rounds down, so that a trail fades all the way.
            let above = Wide::of(taken).times(tint).shifted(0, 8).pixels();
            store(self.blend.apply(above, load(simd, pixels)), pixels);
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
