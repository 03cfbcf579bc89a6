//! Shares a space's rows among threads. No row depends on another, so any split gives the same bytes.

use std::ops::Range;

use rayon::prelude::*;
use wide::f32x4;

use super::camera::Sort;
use super::face::Crossings;
use super::samples::{ACROSS, DOWN, Row, Samples};
use super::scene::{Shape, Space};
use crate::canvas::Canvas;
use crate::color::Color;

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
        let slopes_across: Vec<f32x4> = (0..=area.right)
            .map(|x| f32x4::from_array(ACROSS.map(|within| slope(x, within, lens.middle.x) as f32)))
            .collect();

        let covers = solid.is_some() && area == canvas.clip_area();
        let rows = &mut canvas.pixels_to_draw(covers)[area.top * stride..area.bottom * stride];
        let workspace = || (vec![Samples::new(0); area.right], Crossings::default());
        rows.par_chunks_mut(BAND_ROWS * stride).enumerate().for_each_init(
            workspace,
            |(samples, crossings), (band, rows)| {
                let top = area.top + band * BAND_ROWS;
                let in_band = |shape: &&Shape| shape.rows().start < top + BAND_ROWS && shape.rows().end > top;
                let shapes: Vec<&Shape> = self.shapes.iter().map(|(_, shape)| shape).filter(in_band).collect();
                for (y, pixels) in (top..).zip(rows.chunks_exact_mut(stride)) {
                    match solid {
                        Some(pixel) => samples.fill(Samples::new(pixel)),
                        None => samples
                            .iter_mut()
                            .zip(&*pixels)
                            .for_each(|(samples, &pixel)| *samples = Samples::new(pixel)),
                    }
                    let slopes_down = DOWN.map(|within| slope(y, within, lens.middle.y));
                    let slopes_across = &slopes_across;
                    let mut row =
                        Row { y, samples, left: area.left, slopes_across, slopes_down, has_depth, hard_edges };
                    for shape in shapes.iter().filter(|shape| shape.rows().contains(&y)) {
                        match shape {
                            Shape::Face(face) => face.draw(&mut row, lens, fog, crossings),
                            Shape::Stroke(stroke) => stroke.draw(&mut row),
                        }
                    }
                    let drawn = pixels.iter_mut().zip(&*samples).skip(area.left);
                    drawn.for_each(|(pixel, samples)| *pixel = samples.resolve(hard_edges));
                }
            },
        );
    }
}
