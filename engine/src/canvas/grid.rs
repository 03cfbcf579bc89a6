//! Smooth enlargement: some of an area's pixels are known, and the others are blended from those.

use adit_pixel::mix;
use rayon::prelude::*;

use super::Canvas;
use crate::color::Pixel;
use crate::geometry::{Area, Size};
use crate::simd::widest;

const BAND_ROWS: usize = 32;

/// Evenly spread columns and rows, with the area's first and last among them.
pub struct Grid {
    pub columns: Vec<usize>,
    pub rows: Vec<usize>,
}

impl Grid {
    /// `gap` is at least 1.
    pub fn new(area: Area, gap: f64) -> Self {
        let places = |first: usize, end: usize| {
            let spread = (0..).map(|index: u32| first + (f64::from(index) * gap) as usize);
            spread.take_while(|place| place + 1 < end).chain([end - 1]).collect()
        };
        Self { columns: places(area.left, area.right), rows: places(area.top, area.bottom) }
    }
}

impl Canvas {
    /// Sets the clip area, which must be the grid's, from a pixel for each of the grid's points.
    pub fn spread(&mut self, grid: &Grid, points: &[Pixel]) {
        let area = self.clip_area;
        let width = self.size.width();
        let rows = &mut self.pixels_to_draw(true)[area.top * width..area.bottom * width];
        blend(points, [&grid.columns, &grid.rows].map(|places| Axis::through(places)), rows, [area.left, width]);
    }
}

/// The target is at least as wide and as high as the source.
pub fn enlarge(source: &[Pixel], from: Size, target: &mut [Pixel], to: Size) {
    let axes = [Axis::even(from.width(), to.width()), Axis::even(from.height(), to.height())];
    blend(source, axes, &mut target[..to.pixel_count()], [0, to.width()]);
}

/// For each pixel in one direction, the point before it, and how far it is towards the next, in 256ths.
struct Axis {
    points: usize,
    befores: Vec<u32>,
    weights: Vec<u32>,
}

impl Axis {
    fn through(places: &[usize]) -> Self {
        let gaps = places.windows(2).map(|pair| (pair[1] - pair[0]) as u32).chain([1]);
        let between = |(index, gap): (u32, u32)| (0..gap).map(move |gone| (index, (gone * 256 + gap / 2) / gap));
        let (befores, weights) = (0..).zip(gaps).flat_map(between).unzip();
        Self { points: places.len(), befores, weights }
    }

    fn even(points: usize, pixels: usize) -> Self {
        let place = |pixel: usize| ((2 * pixel + 1) * points * 128 / pixels).saturating_sub(128) as u32;
        let (befores, weights) = (0..pixels).map(place).map(|place| (place / 256, place % 256)).unzip();
        Self { points, befores, weights }
    }

    #[inline(always)]
    fn widen(&self, row: &[Pixel], wide: &mut [Pixel]) {
        let Some(last) = row.len().checked_sub(1) else { return };
        for (pixel, (&before, &weight)) in wide.iter_mut().zip(self.befores.iter().zip(&self.weights)) {
            *pixel = mix(row[(before as usize).min(last)], row[(before as usize + 1).min(last)], weight);
        }
    }
}

fn blend(points: &[Pixel], [across, down]: [Axis; 2], rows: &mut [Pixel], [left, stride]: [usize; 2]) {
    let row_of = |index: u32| &points[(index as usize).min(down.points - 1) * across.points..][..across.points];
    rows.par_chunks_mut(BAND_ROWS * stride).enumerate().for_each(|(band, rows)| {
        let mut upper = vec![0; across.befores.len()];
        let mut lower = upper.clone();
        let mut lower_index = None;
        widest(
            #[inline(always)]
            || {
                for (y, row) in (band * BAND_ROWS..).zip(rows.chunks_exact_mut(stride)) {
                    let before = down.befores[y];
                    for index in lower_index.map_or(before, |index| index + 1)..=before + 1 {
                        std::mem::swap(&mut upper, &mut lower);
                        across.widen(row_of(index), &mut lower);
                        lower_index = Some(index);
                    }
                    let weight = down.weights[y];
                    for (pixel, (&upper, &lower)) in row[left..].iter_mut().zip(upper.iter().zip(&lower)) {
                        *pixel = mix(upper, lower, weight);
                    }
                }
            },
        );
    });
}
