//! Shares a space's rows among threads. No row depends on another, so any split gives the same bytes.

use std::ops::Range;

use rayon::prelude::*;

use super::camera::Sort;
use super::face::Crossings;
use super::samples::{ACROSS, Block, DOWN, Row};
use super::scene::{Shape, Space};
use crate::canvas::Canvas;
use crate::color::{Color, Pixel};
use crate::geometry::Area;
use crate::simd::*;

const BAND_ROWS: usize = 8;

impl Shape {
    fn rows(&self) -> &Range<usize> {
        match self {
            Self::Face(face) => &face.rows,
            Self::Stroke(stroke) => &stroke.rows,
        }
    }
}

/// What all bands share.
struct Job<'a> {
    space: &'a Space,
    area: Area,
    stride: usize,
    /// The background, if it hides what is there.
    solid: Option<Pixel>,
    slopes_across: Vec<[[f32; LANES]; 4]>,
    has_depth: bool,
    hard_edges: bool,
}

impl Space {
    /// Draws on the threads of the current rayon pool.
    pub fn draw(mut self, canvas: &mut Canvas) {
        let area = canvas.clip_area().within(self.area.rect());
        let stride = canvas.size().width();
        let hard_edges = canvas.is_fixed();
        if area.is_empty() {
            return;
        }
        self.sort();
        let solid = self.background.filter(|color| color.alpha() == 1.0).map(Color::to_pixel);
        if let (Some(veil), None) = (self.background, solid) {
            canvas.clear(veil);
        }
        let has_faces = self.shapes.iter().any(|(_, shape)| matches!(shape, Shape::Face(_)));
        let has_depth = has_faces && self.camera.sort == Sort::Depth;
        let slope = |x: usize, within: f32| self.lens.slope(x as f64 + f64::from(within) - self.lens.middle.x) as f32;
        let block_slopes = |block| ACROSS.map(|within| std::array::from_fn(|lane| slope(block * LANES + lane, within)));
        let slopes_across = (0..area.right.div_ceil(LANES)).map(block_slopes).collect();
        let job = Job { space: &self, area, stride, solid, slopes_across, has_depth, hard_edges };

        let covers = solid.is_some() && area == canvas.clip_area();
        let rows = &mut canvas.pixels_to_draw(covers)[area.top * stride..area.bottom * stride];
        rows.par_chunks_mut(BAND_ROWS * stride).zip(self.by_band(area)).enumerate().for_each(
            |(band, (rows, shapes))| {
                dispatch!(level(), simd => job.draw_band(simd, area.top + band * BAND_ROWS, rows, &shapes));
            },
        );
    }

    /// The numbers of the shapes that reach each band, in drawing order.
    fn by_band(&self, area: Area) -> Vec<Vec<u32>> {
        let mut bands = vec![Vec::new(); (area.bottom - area.top).div_ceil(BAND_ROWS)];
        for (number, (_, shape)) in (0..).zip(&self.shapes) {
            let [top, bottom] = [shape.rows().start, shape.rows().end].map(|row| row.saturating_sub(area.top));
            bands.iter_mut().take(bottom.div_ceil(BAND_ROWS)).skip(top / BAND_ROWS).for_each(|band| band.push(number));
        }
        bands
    }
}

impl Job<'_> {
    #[inline(always)]
    fn draw_band<S: Simd>(&self, simd: S, top: usize, rows: &mut [Pixel], numbers: &[u32]) {
        let Self { space, area, has_depth, hard_edges, ref slopes_across, .. } = *self;
        let lens = &space.lens;
        let fog = space.background.unwrap_or(Color::BLACK);
        let shapes: Vec<&Shape> = numbers.iter().map(|&number| &space.shapes[number as usize].1).collect();
        if shapes.is_empty() && self.solid.is_none() {
            return;
        }
        let blocks = &mut vec![Block::new(simd); slopes_across.len()];
        let is_used = &mut vec![false; slopes_across.len()];
        let crossings = &mut Crossings::default();
        for (y, pixels) in (top..).zip(rows.chunks_exact_mut(self.stride)) {
            is_used.fill(false);
            let slopes_down = DOWN.map(|within| lens.slope(y as f64 + f64::from(within) - lens.middle.y));
            let mut row = Row {
                simd,
                y: y as f32,
                blocks,
                is_used,
                solid: self.solid,
                below: pixels,
                slopes_across,
                slopes_down,
                has_depth,
                hard_edges,
            };
            for shape in &shapes {
                match shape {
                    _ if !shape.rows().contains(&y) => {}
                    Shape::Face(face) => face.draw(&mut row, lens, fog, crossings),
                    Shape::Stroke(stroke) => stroke.draw(&mut row),
                }
            }
            for (index, (block, pixels)) in blocks.iter().zip(pixels[..area.right].chunks_mut(LANES)).enumerate() {
                let mut colors = match self.solid {
                    _ if is_used[index] => block.resolve(hard_edges),
                    Some(pixel) => u32x16::splat(simd, pixel),
                    None => continue,
                };
                if index * LANES < area.left {
                    colors =
                        counting(simd).simd_lt((area.left - index * LANES) as f32).select(load(simd, pixels), colors);
                }
                store(colors, pixels);
            }
        }
    }
}
