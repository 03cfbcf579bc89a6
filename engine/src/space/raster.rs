//! Shares a space's rows among threads. No row depends on another, so any split gives the same bytes.

use std::ops::Range;

use rayon::prelude::*;

use super::camera::Sort;
use super::face::Crossings;
use super::samples::{ACROSS, Block, DOWN, LANES, Row, lanes};
use super::scene::{Shape, Space};
use crate::canvas::Canvas;
use crate::color::Color;
use crate::simd::widest;

const BAND_ROWS: usize = 8;

impl Shape {
    fn rows(&self) -> &Range<usize> {
        match self {
            Self::Face(face) => &face.rows,
            Self::Stroke(stroke) => &stroke.rows,
        }
    }
}

impl Space {
    /// Draws on the threads of the current rayon pool.
    pub fn draw(mut self, canvas: &mut Canvas) {
        let (area, stride, hard_edges) =
            (canvas.clip_area().within(self.area.rect()), canvas.size().width(), canvas.is_fixed());
        if area.is_empty() {
            return;
        }
        self.sort();
        let (lens, fog) = (&self.lens, self.background.unwrap_or(Color::BLACK));
        let solid = self.background.filter(|color| color.alpha() == 1.0).map(Color::to_pixel);
        if let (Some(veil), None) = (self.background, solid) {
            canvas.clear(veil);
        }
        let has_faces = self.shapes.iter().any(|(_, shape)| matches!(shape, Shape::Face(_)));
        let has_depth = has_faces && self.camera.sort == Sort::Depth;
        let slope = |pixel: usize, within: f32, middle: f64| lens.slope(pixel as f64 + f64::from(within) - middle);
        let block_slopes =
            |block: usize| ACROSS.map(|within| lanes(|lane| slope(block * LANES + lane, within, lens.middle.x) as f32));
        let slopes_across: &Vec<_> = &(0..area.right.div_ceil(LANES)).map(block_slopes).collect();

        let covers = solid.is_some() && area == canvas.clip_area();
        let rows = &mut canvas.pixels_to_draw(covers)[area.top * stride..area.bottom * stride];
        let workspace = || {
            (vec![Block::default(); slopes_across.len()], vec![[0; LANES]; slopes_across.len()], Crossings::default())
        };
        let bands = rows.par_chunks_mut(BAND_ROWS * stride).enumerate();
        bands.for_each_init(workspace, |(blocks, colors, crossings), (band, rows)| {
            let top = area.top + band * BAND_ROWS;
            let in_band = |shape: &&Shape| shape.rows().start < top + BAND_ROWS && shape.rows().end > top;
            let shapes: Vec<&Shape> = self.shapes.iter().map(|(_, shape)| shape).filter(in_band).collect();
            if shapes.is_empty() && solid.is_none() {
                return;
            }
            for (y, pixels) in (top..).zip(rows.chunks_exact_mut(stride)) {
                let (left, right, slopes_down) =
                    (area.left, area.right, DOWN.map(|within| slope(y, within, lens.middle.y)));
                if solid.is_none() {
                    colors.as_flattened_mut()[left..right].copy_from_slice(&pixels[left..right]);
                }
                widest(
                    #[inline(always)]
                    || {
                        for (block, below) in blocks.iter_mut().zip(&*colors) {
                            block.reset(solid.map_or(*below, |pixel| [pixel; LANES]), has_depth);
                        }
                        let mut row = Row { y, blocks, left, right, slopes_across, slopes_down, has_depth, hard_edges };
                        for shape in &shapes {
                            match shape {
                                _ if !shape.rows().contains(&y) => {}
                                Shape::Face(face) => face.draw(&mut row, lens, fog, crossings),
                                Shape::Stroke(stroke) => stroke.draw(&mut row),
                            }
                        }
                        for (block, colors) in blocks.iter().zip(&mut *colors) {
                            *colors = block.resolve(hard_edges);
                        }
                    },
                );
                pixels[left..right].copy_from_slice(&colors.as_flattened()[left..right]);
            }
        });
    }
}
