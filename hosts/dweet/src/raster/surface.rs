//! A canvas's pixels, and the draws that wait to be made on them.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::bitmap::{Area, BAND, Bitmap};
use super::blend::Blend;
use super::cover::{Cells, cover_rect};
use super::draw::Draw;
use super::layer;
use super::outline::{Kind, Outline};
use super::paint::Paint;
use super::pixel::{Pixel, over, scale, times};
use super::shape::Shape;
use crate::memory::MemoryCounter;

/// The queue is drawn once it holds about this many bytes.
const FULL: usize = 16 << 20;
/// The edges that an element of a path may come to, in bytes.
const ELEMENT: usize = 256;
/// Fewer pixels than this are not worth waking a thread for.
const SMALL_JOB: usize = 1 << 15;

pub(crate) struct Surface {
    pub area: Area,
    /// Of the wrong size until it is first wanted.
    bitmap: Arc<Bitmap>,
    queue: Vec<Draw>,
    weight: usize,
    memory: MemoryCounter,
}

impl Surface {
    pub fn new(memory: MemoryCounter) -> Self {
        Self { area: Area::default(), bitmap: Arc::default(), queue: Vec::new(), weight: 0, memory }
    }

    /// The pixels count from now on, though they are made only when wanted.
    pub fn resize(&mut self, area: Area) {
        if area != self.area {
            let charge = self.memory.charge(area.width() * area.height() * size_of::<Pixel>());
            self.area = area;
            self.bitmap = Bitmap { charge, ..Bitmap::default() }.into();
        }
    }

    #[inline]
    pub fn push(&mut self, draw: Draw) {
        if draw.hides(self.area) {
            self.queue.clear();
            self.weight = 0;
        }
        let pixels = |area: Area| area.width() * area.height();
        self.weight += size_of::<Draw>() + size_of::<Outline>();
        if let Shape::Fill(path, _) | Shape::Stroke(path, _) = &draw.shape {
            self.weight += path.elements().len() * ELEMENT;
        }
        if let Paint::Gradient(gradient) = &draw.paint {
            self.weight += size_of_val(&*gradient.ramp);
        }
        if let Paint::Image(image) = &draw.paint {
            // Draws that share a bitmap share its weight.
            self.weight += pixels(image.bitmap.area()) * size_of::<Pixel>() / Arc::strong_count(&image.bitmap);
        }
        if let Some(mask) = draw.clip.as_ref().filter(|&mask| !self.last_clip_is(mask)) {
            self.weight += pixels(mask.area);
        }
        if layer::is_needed(&draw) {
            let reach = draw
                .effects
                .iter()
                .flat_map(|effects| effects.filters.iter())
                .map(|filter| filter.reach())
                .sum::<f64>()
                + 16.0;
            let size =
                draw.shape.bounds().inflate(reach, reach).size().min(self.area.rect().inflate(reach, reach).size());
            self.weight += (size.area() as usize).min(FULL) * size_of::<Pixel>();
        }
        self.queue.push(draw);
        if self.weight > FULL {
            self.bitmap();
        }
    }

    fn last_clip_is<T>(&self, mask: &Arc<T>) -> bool {
        let last = self.queue.last().and_then(|draw| draw.clip.as_ref());
        last.is_some_and(|last| std::ptr::addr_eq(Arc::as_ptr(last), Arc::as_ptr(mask)))
    }

    /// The picture so far.
    pub fn bitmap(&mut self) -> &Arc<Bitmap> {
        if self.bitmap.area() != self.area {
            self.bitmap = Arc::default();
            let mut bitmap = Bitmap::new(self.area.width(), self.area.height());
            bitmap.charge = self.memory.charge(size_of_val(&bitmap.pixels[..]));
            self.bitmap = bitmap.into();
        }
        if self.queue.iter().any(layer::is_needed) {
            let area = self.area;
            let resolve = |draw: &Draw| layer::resolve(draw, area, render).collect::<Vec<_>>();
            self.queue = self.queue.par_iter().flat_map_iter(resolve).collect();
        }
        if !self.queue.is_empty() {
            render(Arc::make_mut(&mut self.bitmap), &self.queue);
            self.queue.clear();
        }
        self.weight = 0;
        &self.bitmap
    }
}

fn render(bitmap: &mut Bitmap, draws: &[Draw]) {
    let area = bitmap.area();
    let width = bitmap.width;
    let outline = |draw: &Draw| Outline::of(&draw.shape, draw.clip.as_ref().map_or(area, |mask| mask.area));
    let outlines: Vec<Outline> = match draws.iter().filter(|draw| !matches!(draw.shape, Shape::Rect(_))).count() {
        0 | 1 => draws.iter().map(outline).collect(),
        _ => draws.par_iter().map(outline).collect(),
    };
    let mut bands: Vec<Vec<u32>> = vec![Vec::new(); bitmap.height.div_ceil(BAND)];
    let mut work = 0;
    for (index, Outline { area, .. }) in outlines.iter().enumerate().filter(|(_, outline)| !outline.area.is_empty()) {
        bands[area.top / BAND..area.bottom.div_ceil(BAND)].iter_mut().for_each(|band| band.push(index as u32));
        work += (area.width() + 16) * area.height();
    }
    let draw_band = |scratch: &mut Scratch, (band, pixels): (usize, &mut [Pixel])| {
        for &index in &bands[band] {
            scratch.draw(&draws[index as usize], &outlines[index as usize], pixels, width, band * BAND);
        }
    };
    match work {
        0 => {}
        1..SMALL_JOB => {
            let mut scratch = Scratch::default();
            bitmap.pixels.chunks_mut(BAND * width).enumerate().for_each(|band| draw_band(&mut scratch, band));
        }
        _ => bitmap.pixels.par_chunks_mut(BAND * width).enumerate().for_each_init(Scratch::default, draw_band),
    }
}

#[derive(Default)]
struct Scratch {
    cells: Cells,
    colors: Vec<Pixel>,
    coverage: Vec<u8>,
}

impl Scratch {
    /// `pixels` are the rows of the band that starts at `top`.
    fn draw(&mut self, draw: &Draw, outline: &Outline, pixels: &mut [Pixel], width: usize, top: usize) {
        let area = Area { top: outline.area.top.max(top), bottom: outline.area.bottom.min(top + BAND), ..outline.area };
        let place = |y: usize, left: usize, right: usize| (y - top) * width + left..(y - top) * width + right;
        match (&draw.paint, draw.blend, &draw.clip) {
            _ if area.is_empty() => {}
            (&Paint::Solid(color), Blend::Over, None) if let Kind::Rect(rect) = outline.kind => {
                dispatch!(Level::new(), _simd => cover_rect(rect, area, #[inline(always)] |y, left, right, level| {
                    cover_run(&mut pixels[place(y, left, right)], color, level)
                }))
            }
            (&Paint::Solid(color), Blend::Over, None) => {
                let mut run = |y, left, right, level| cover_run(&mut pixels[place(y, left, right)], color, level);
                self.cells.cover(outline, area, &mut run)
            }
            (_, Blend::Clear, None) => self.cells.cover(outline, area, &mut |y, left, right, level| match level {
                255 => pixels[place(y, left, right)].fill(0),
                _ => pixels[place(y, left, right)].iter_mut().for_each(|pixel| *pixel = times(*pixel, (!level).into())),
            }),
            (paint, blend, clip) => {
                self.colors.resize(width, 0);
                self.coverage.resize(width, 0);
                self.cells.cover(outline, area, &mut |y, left, right, level| {
                    let colors = &mut self.colors[left..right];
                    let coverage = &mut self.coverage[left..right];
                    paint.shade(left, y, colors);
                    match clip {
                        None => coverage.fill(level),
                        Some(mask) => {
                            let both = |&through: &u8| times(through.into(), level.into()) as u8;
                            coverage
                                .iter_mut()
                                .zip(mask.run(y, left, right))
                                .for_each(|(to, through)| *to = both(through));
                        }
                    }
                    blend.run(&mut pixels[place(y, left, right)], colors, coverage);
                });
            }
        }
    }
}

/// An opaque run is whole blocks, of which the last overlaps, since an exact end costs more than all the rest.
#[inline(always)]
fn cover_run(run: &mut [Pixel], color: Pixel, level: u8) {
    const BLOCK: usize = 16;
    let color = scale(color, u32::from(level) + 1);
    match run {
        [pixel] => *pixel = over(color, *pixel),
        _ if color >> 24 < 255 => run.iter_mut().for_each(|pixel| *pixel = over(color, *pixel)),
        _ if run.len() < BLOCK => run.fill(color),
        _ => {
            run.last_chunk_mut().into_iter().for_each(|last| *last = [color; BLOCK]);
            run.as_chunks_mut().0.iter_mut().for_each(|block| *block = [color; BLOCK]);
        }
    }
}

#[cfg(test)]
mod tests {
    use kurbo::Rect;

    use super::*;
    use crate::raster::Mask;

    /// A clip that lets all through makes a draw take the general path.
    #[test]
    fn a_solid_rectangle_is_the_same_by_either_path() {
        let area = Area::sized(90, 70);
        let memory = MemoryCounter::default();
        let open = Arc::new(Mask::new(&Shape::Rect(area.rect()), None, area, 0, &memory));
        for step in 0..500 {
            let [x, y, width, height] = [7.13, 3.71, 11.37, 5.93].map(|rate| f64::from(step) * rate % 80.0);
            let rect = Shape::Rect(Rect::new(x - 9.0, y - 9.0, x - 9.0 + width, y - 9.0 + height));
            let quick = Draw::plain(rect, Paint::Solid([0xff10_80f0, 0x8008_4078][step as usize % 2]), Blend::Over);
            let [quick, general] = [quick.clone(), Draw { clip: Some(open.clone()), ..quick }].map(|draw| {
                let mut bitmap = Bitmap::new(90, 70);
                bitmap.pixels.fill(0xff60_4020);
                render(&mut bitmap, &[draw]);
                bitmap.pixels.into_iter().flat_map(u32::to_le_bytes)
            });
            assert!(quick.zip(general).all(|(quick, general)| quick.abs_diff(general) <= 2), "{step}");
        }
    }
}
