//! Pixels in memory, and rectangles of them.

use kurbo::Rect;
use rayon::prelude::*;

use super::pixel::{Pixel, mix, over};
use crate::memory::Charge;

/// The rows that a thread works on at a time.
pub(super) const BAND: usize = 32;

/// Whole pixels, with the right and bottom excluded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Area {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Area {
    pub fn sized(width: usize, height: usize) -> Self {
        Self { left: 0, top: 0, right: width, bottom: height }
    }

    pub fn width(self) -> usize {
        self.right.saturating_sub(self.left)
    }

    pub fn height(self) -> usize {
        self.bottom.saturating_sub(self.top)
    }

    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    pub fn rect(self) -> Rect {
        Rect::new(self.left as f64, self.top as f64, self.right as f64, self.bottom as f64)
    }

    /// The pixels of this area that a rectangle touches.
    pub fn touched(self, rect: Rect) -> Self {
        let up = |edge: f64| (edge as usize).saturating_add(usize::from(edge as usize as f64 != edge && edge > 0.0));
        let left = self.left.max(rect.x0 as usize);
        let top = self.top.max(rect.y0 as usize);
        Self { left, top, right: self.right.min(up(rect.x1)), bottom: self.bottom.min(up(rect.y1)) }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Bitmap {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Pixel>,
    pub charge: Charge,
}

impl Bitmap {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![0; width * height], charge: Charge::default() }
    }

    pub fn area(&self) -> Area {
        Area::sized(self.width, self.height)
    }

    pub fn row(&self, y: usize) -> &[Pixel] {
        &self.pixels[y * self.width..][..self.width]
    }

    pub fn cropped(&self, area: Area) -> Self {
        let mut pixels = Vec::with_capacity(area.width() * area.height());
        (area.top..area.bottom).for_each(|y| pixels.extend_from_slice(&self.row(y)[area.left..area.right]));
        Self { width: area.width(), height: area.height(), pixels, charge: Charge::default() }
    }

    /// Half as wide and high, rounding up.
    pub fn halved(&self) -> Self {
        let mut half = Self::new(self.width.div_ceil(2), self.height.div_ceil(2));
        for (y, row) in half.pixels.chunks_mut(half.width.max(1)).enumerate() {
            let [upper, lower] = [2 * y, (2 * y + 1).min(self.height - 1)].map(|y| self.row(y).chunks(2));
            let mean = |pair: &[Pixel]| mix(pair[0], pair[pair.len() - 1], 128);
            row.iter_mut().zip(upper.zip(lower)).for_each(|(pixel, (a, b))| *pixel = mix(mean(a), mean(b), 128));
        }
        half
    }

    /// `target` is the first rows of the bitmap at another size, over a background.
    pub fn stretch(&self, target: &mut [Pixel], [width, height]: [usize; 2], is_smooth: bool, background: Pixel) {
        if self.pixels.is_empty() {
            return target.fill(background);
        }
        if self.width >= 2 * width && is_smooth {
            return self.halved().stretch(target, [width, height], true, background);
        }
        let source = |index: usize, count: usize, source_count: usize| {
            let middle = (2 * index + 1) * source_count * 128 / count;
            let place = if is_smooth { middle.saturating_sub(128) } else { middle & !255 };
            (place / 256, (place % 256) as u32)
        };
        let (columns, weights): (Vec<usize>, Vec<u32>) = (0..width).map(|x| source(x, width, self.width)).unzip();
        let buffers = || (vec![0; self.width + 1], vec![[0; 2]; width]);
        target.par_chunks_mut(width * BAND).enumerate().for_each_init(buffers, |(line, pairs), (band, rows)| {
            for (y, row) in (band * BAND..).zip(rows.chunks_mut(width)) {
                let (upper, weight) = source(y, height, self.height);
                let [upper, lower] = [upper, upper + 1].map(|y| self.row(y.min(self.height - 1)));
                let sum = if self.width == width { &mut *row } else { &mut line[..] };
                match weight {
                    0 => sum.iter_mut().zip(upper).for_each(|(to, &a)| *to = over(a, background)),
                    _ => sum
                        .iter_mut()
                        .zip(upper.iter().zip(lower))
                        .for_each(|(to, (&a, &b))| *to = over(mix(a, b, weight), background)),
                }
                if self.width != width {
                    line[self.width] = line[self.width - 1];
                    pairs.iter_mut().zip(&columns).for_each(|(pair, &x)| pair.copy_from_slice(&line[x..x + 2]));
                    row.iter_mut()
                        .zip(pairs.iter().zip(&weights))
                        .for_each(|(to, (&[a, b], &weight))| *to = mix(a, b, weight));
                }
            }
        });
    }
}
