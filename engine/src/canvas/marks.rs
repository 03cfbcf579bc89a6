//! Rectangles, discs and lines, whose coverage has a formula, and so needs no outline.

use rayon::prelude::*;
use vello_cpu::kurbo::Vec2;

use super::slabs::{BAND_ROWS, Hidden, Slab};
use crate::color::{Color, Pixel};
use crate::geometry::{Area, Point, Rect};
use crate::simd::*;

/// This bounds the memory that a band's plan takes.
const PLANNED_AT_ONCE: usize = 2048;
/// Fewer pixels than this are not worth waking a thread for.
const WORTH_SHARING: usize = 100_000;

#[derive(Clone, Copy)]
pub(super) enum Form {
    Rect(Rect),
    Disc {
        center: Point,
        radius: f64,
        is_hard: bool,
    },
    /// A turned rectangle: `along` is a unit, and `halves` are half its length and width.
    Bar {
        center: Point,
        along: Vec2,
        halves: [f64; 2],
    },
}

pub(super) struct Mark {
    form: Form,
    /// All that it may touch, within the clip.
    area: Area,
    ink: Pixel,
    alpha: f32,
}

impl Mark {
    pub fn new(form: Form, clip: Area, color: Color) -> Option<Self> {
        let bounds = match form {
            Form::Rect(rect) => rect,
            Form::Disc { center, radius, .. } => Rect::from_points(center, center).inflate(radius + 0.5, radius + 0.5),
            Form::Bar { center, along, halves: [long, wide] } => {
                let [x, y] = [along.x.abs(), along.y.abs()];
                Rect::from_points(center, center).inflate(long * x + wide * y, long * y + wide * x)
            }
        };
        let area = clip.touched_by(bounds);
        (!area.is_empty()).then(|| Self { form, area, ink: color.with_alpha(1.0).to_pixel(), alpha: color.alpha() })
    }

    /// Where a row may be touched, and where it is covered as evenly as the number says.
    #[inline(always)]
    fn spans(&self, y: f64) -> ([f64; 2], [f64; 2], f32) {
        match self.form {
            Form::Rect(rect) => {
                ([rect.x0, rect.x1], [rect.x0, rect.x1], (rect.y1.min(y + 1.0) - rect.y0.max(y)) as f32)
            }
            Form::Disc { center, radius, .. } => {
                let chord = |radius: f64| (radius.max(0.0).powi(2) - (y + 0.5 - center.y).powi(2)).max(0.0).sqrt();
                let [outer, inner] = [chord(radius + 0.5), chord(radius - 0.5)];
                ([center.x - outer, center.x + outer], [center.x - inner, center.x + inner], 1.0)
            }
            Form::Bar { center, along, halves: [_, wide] } => {
                let middle = center.x + (y + 0.5 - center.y) * along.x / along.y;
                let reach = (wide + 0.71) / along.y.abs();
                (if reach < 1e6 { [middle - reach, middle + reach] } else { [0.0, f64::MAX] }, [0.0; 2], 1.0)
            }
        }
    }

    #[inline(always)]
    fn coverage<S: Simd>(&self, simd: S, left: f64, y: f64, row_part: f32) -> f32x16<S> {
        let from = |x: f64| counting(simd) + (left + 0.5 - x) as f32;
        match self.form {
            Form::Rect(rect) => {
                (within(from(rect.x0) + 0.5, 0.0, 1.0) - within(from(rect.x1) + 0.5, 0.0, 1.0)) * row_part
            }
            Form::Disc { center, radius, is_hard } => {
                let across = from(center.x);
                let down = (y + 0.5 - center.y) as f32;
                // The rim curves away within a pixel, which so holds a little less.
                let inside = -(across * across + down * down).sqrt() + (radius - 1.0 / (24.0 * radius)) as f32;
                within(if is_hard { inside * 1e9 } else { inside + 0.5 }, 0.0, 1.0)
            }
            Form::Bar { center, along, halves: [long, wide] } => {
                let across = from(center.x);
                let down = (y + 0.5 - center.y) as f32;
                let [x, y] = [along.x as f32, along.y as f32];
                let slants = [x.abs().max(y.abs()), x.abs().min(y.abs()).max(1e-4)];
                between(across * x + down * y, long as f32, slants)
                    * between(across * y - down * x, wide as f32, slants)
            }
        }
    }

    #[inline(always)]
    fn as_opaque_rect(&self) -> Option<Rect> {
        if let (Form::Rect(rect), 1.0) = (self.form, self.alpha) { Some(rect) } else { None }
    }

    #[inline(always)]
    fn draw_row<S: Simd>(&self, simd: S, y: usize, row: &mut [Pixel]) {
        let (outer, inner, row_part) = self.spans(y as f64);
        let column = |x: f64| (x as usize).clamp(self.area.left, self.area.right);
        let start = column(outer[0].floor());
        let end = column(outer[1].ceil());
        let even_start = column(inner[0].ceil());
        let even_end = column(inner[1].floor());
        let mut x = start;
        while x < end {
            if x >= even_start && x + LANES <= even_end {
                let even = &mut row[x..even_end];
                if row_part * self.alpha == 1.0 {
                    for pixels in even.as_chunks_mut::<LANES>().0 {
                        *pixels = [self.ink; LANES];
                    }
                } else {
                    let kept = u32x16::splat(simd, ((1.0 - row_part * self.alpha) * 256.0).round() as u32);
                    for pixels in even.as_chunks_mut::<LANES>().0 {
                        store(veiled(load(simd, pixels), self.ink, kept), pixels);
                    }
                }
                x += even.len() / LANES * LANES;
            } else {
                let covered = self.coverage(simd, x as f64, y as f64, row_part) * self.alpha;
                let covered = counting(simd).simd_lt((end - x) as f32).select(covered, f32x16::splat(simd, 0.0));
                let pixels = &mut row[x..];
                store(veiled(load(simd, pixels), self.ink, whole(covered * -256.0 + 256.0, 256.0)), pixels);
                x += LANES;
            }
        }
    }
}

/// The part of a pixel that lies within `half` of a line, from the line's slants and its distance from the pixel's
/// centre.
#[inline(always)]
fn between<S: Simd>(distance: f32x16<S>, half: f32, slants: [f32; 2]) -> f32x16<S> {
    behind(-distance + half, slants) - behind(-distance - half, slants)
}

#[inline(always)]
fn behind<S: Simd>(distance: f32x16<S>, [long, short]: [f32; 2]) -> f32x16<S> {
    let gone = distance + (long + short) / 2.0;
    let per_short = 0.5 / short;
    let first = within(gone, 0.0, short);
    let last = within(gone - long, 0.0, short);
    ((first * first - last * last) * per_short + within(gone - short, 0.0, long)) * (1.0 / long)
}

/// Keeps `kept` 256ths of the gap to the ink. It rounds towards the ink, so that repeated fades leave no ghost.
#[inline(always)]
fn veiled<S: Simd>(below: u32x16<S>, ink: Pixel, kept: u32x16<S>) -> u32x16<S> {
    let ink = u32x16::splat(below.simd, ink);
    let kept = Wide::even(kept);
    let least: u32x16<S> = below.bitcast::<u8x64<S>>().min(ink.bitcast::<u8x64<S>>()).bitcast();
    ink + Wide::of(below - least).times(kept).shifted(0, 8).pixels()
        - Wide::of(ink - least).times(kept).shifted(0, 8).pixels()
}

pub(super) fn draw(marks: &[Mark], pixels: &mut [Pixel], width: usize) {
    // Each band looks through all of these, so they are kept small.
    let reaches: Vec<_> = marks.iter().map(|mark| [mark.area.top as u16, mark.area.bottom as u16]).collect();
    let Some([top, bottom]) = reaches.iter().copied().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else { return };
    let [top, bottom] = [top, bottom].map(usize::from);
    let pixels = &mut pixels[top * width..bottom * width];
    let draw_band = |band: &mut Band, (index, pixels): (usize, &mut [Pixel])| {
        for (marks, reaches) in marks.chunks(PLANNED_AT_ONCE).zip(reaches.chunks(PLANNED_AT_ONCE)) {
            dispatch!(level(), simd => band.draw(simd, marks, reaches, pixels, [top + index * BAND_ROWS, width]));
        }
    };
    let new_band = || Band { hidden: Hidden::new(width), plan: Vec::new() };
    if marks.iter().map(|mark| mark.area.rect().area() as usize).sum::<usize>().min(pixels.len()) < WORTH_SHARING {
        let mut band = new_band();
        pixels.chunks_mut(BAND_ROWS * width).enumerate().for_each(|rows| draw_band(&mut band, rows));
    } else {
        pixels.par_chunks_mut(BAND_ROWS * width).enumerate().for_each_init(new_band, draw_band);
    }
}

struct Band {
    hidden: Hidden,
    /// The number of each mark to draw, topmost first. An opaque rectangle comes once for each slab that shows.
    plan: Vec<(u16, Option<Slab>)>,
}

impl Band {
    #[inline(always)]
    fn draw<S: Simd>(
        &mut self,
        simd: S,
        marks: &[Mark],
        reaches: &[[u16; 2]],
        pixels: &mut [Pixel],
        [top, width]: [usize; 2],
    ) {
        let bottom = top + pixels.len() / width;
        self.hidden.clear();
        for (index, &[first, end]) in reaches.iter().enumerate().rev() {
            if (usize::from(first) < bottom) & (usize::from(end) > top) {
                match marks[index].as_opaque_rect() {
                    Some(rect) => self.hidden.cut(rect, top, |slab| self.plan.push((index as u16, Some(slab)))),
                    None => self.plan.push((index as u16, None)),
                }
            }
        }
        while let Some((index, slab)) = self.plan.pop() {
            let mark = &marks[usize::from(index)];
            if let (Form::Rect(rect), Some(slab)) = (mark.form, slab) {
                slab.draw(simd, rect, mark.ink, pixels, [top, width]);
            } else {
                for y in top.max(mark.area.top)..bottom.min(mark.area.bottom) {
                    mark.draw_row(simd, y, &mut pixels[(y - top) * width..][..width]);
                }
            }
        }
    }
}
