//! Reads a picture between its pixels. A pixel's centre has whole coordinates.

use adit_pixel::mix;

use crate::color::Pixel;
use crate::geometry::{Area, Size};
use crate::simd::*;

/// Places count to these parts of a pixel.
pub(crate) const SUBPIXELS: f64 = 256.0;

/// What lies outside a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrap {
    None,
    Clamp,
    Repeat,
    Mirror,
}

impl Wrap {
    /// In the order of their numbers in the plugin ABI.
    pub const NAMED: [(&str, Self); 4] =
        [("none", Self::None), ("clamp", Self::Clamp), ("repeat", Self::Repeat), ("mirror", Self::Mirror)];
}

#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    pub pixels: &'a [Pixel],
    pub size: Size,
    pub wrap: Wrap,
    /// From one row to the next.
    stride: usize,
}

/// A column or a row, and its weight out of 256.
pub(super) type Tap<S> = (u32x16<S>, Wide<S>);

impl<'a> Sampler<'a> {
    pub fn new(pixels: &'a [Pixel], size: Size, wrap: Wrap) -> Self {
        Self { pixels, size, wrap, stride: size.width() }
    }

    /// As a picture of its own, so that its neighbours never show. The area is inside, and not empty.
    pub(super) fn part(self, area: Area) -> Self {
        Self { pixels: &self.pixels[area.top * self.stride + area.left..], size: area.size(), ..self }
    }

    /// One place of a picture that repeats, as `smooth` gives it.
    pub fn at(&self, x: f64, y: f64) -> Pixel {
        let taps = |place: f64, count: usize| {
            let fixed = (place * SUBPIXELS).floor().rem_euclid(count as f64 * SUBPIXELS) as usize;
            ([fixed / 256, (fixed / 256 + 1) % count], fixed as u32 % 256)
        };
        let ([left, right], across) = taps(x, self.size.width());
        let ([top, bottom], down) = taps(y, self.size.height());
        let pixel = |x: usize, y: usize| self.pixels[y * self.stride + x];
        let along_row = |y| mix(pixel(left, y), pixel(right, y), across);
        mix(along_row(top), along_row(bottom), down)
    }

    /// As `at`, for whole vectors of places.
    #[inline(always)]
    pub fn all_at<S: Simd>(&self, simd: S, [xs, ys]: [&[f64]; 2], pixels: &mut [Pixel]) {
        for ((pixels, xs), ys) in pixels.chunks_mut(LANES).zip(xs.as_chunks().0).zip(ys.as_chunks().0) {
            let x = repeated(simd, xs, self.size.width());
            let y = repeated(simd, ys, self.size.height());
            store(self.smooth(x, y), pixels);
        }
    }

    #[inline(always)]
    pub fn nearest<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> u32x16<S> {
        let full = u32x16::splat(x.simd, 256);
        let (column, across) = self.tap((x + 0.5).floor(), self.size.width(), full);
        let (row, down) = self.tap((y + 0.5).floor(), self.size.height(), full);
        self.gather(row * self.stride as u32 + column).times(across).shifted(0, 8).times(down).shifted(0, 8).pixels()
    }

    /// It rounds to nearest, so that feedback keeps its brightness.
    #[inline(always)]
    pub fn smooth<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> u32x16<S> {
        let width = self.size.width() as f32;
        let height = self.size.height() as f32;
        if (x.simd_ge(0.0) & x.simd_lt(width - 1.0) & y.simd_ge(0.0) & y.simd_lt(height - 1.0)).all_true() {
            return self.smooth_inside(x, y);
        }
        let columns = self.taps(x, self.size.width());
        let [upper, lower] = self.taps(y, self.size.height());
        self.along_row(columns, upper).plus(self.along_row(columns, lower)).shifted(128, 8).pixels()
    }

    /// Away from the edges, a pixel and its neighbour are one load.
    #[inline(always)]
    fn smooth_inside<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> u32x16<S> {
        let simd = x.simd;
        let width = self.stride;
        let full = u32x16::splat(x.simd, 256);
        let (x, y): (u32x16<S>, u32x16<S>) =
            ((x * 256.0).to_int::<i32x16<S>>().bitcast(), (y * 256.0).to_int::<i32x16<S>>().bitcast());
        let mut upper = [[0; 2]; LANES];
        let mut lower = [[0; 2]; LANES];
        for (lane, index) in ((y >> 8) * width as u32 + (x >> 8)).to_array().into_iter().enumerate() {
            let square = &self.pixels[index as usize..index as usize + width + 2];
            upper[lane].copy_from_slice(&square[..2]);
            lower[lane].copy_from_slice(&square[width..]);
        }
        let across = [Wide::even(full - (x & 255)), Wide::even(x & 255)];
        let upper = mixed_pairs(simd, &upper, across);
        let lower = mixed_pairs(simd, &lower, across);
        upper.times(Wide::even(full - (y & 255))).plus(lower.times(Wide::even(y & 255))).shifted(128, 8).pixels()
    }

    #[inline(always)]
    fn along_row<S: Simd>(&self, columns: [Tap<S>; 2], (row, weight): Tap<S>) -> Wide<S> {
        self.between_columns(columns, row).times(weight)
    }

    #[inline(always)]
    pub(super) fn between_columns<S: Simd>(&self, [left, right]: [Tap<S>; 2], row: u32x16<S>) -> Wide<S> {
        let start = row * self.stride as u32;
        self.gather(start + left.0).times(left.1).plus(self.gather(start + right.0).times(right.1)).shifted(128, 8)
    }

    #[inline(always)]
    pub(super) fn taps<S: Simd>(&self, place: f32x16<S>, count: usize) -> [Tap<S>; 2] {
        let first = place.floor();
        let part: u32x16<S> = within((place - first) * 256.0, 0.0, 255.0).to_int::<i32x16<S>>().bitcast();
        [self.tap(first, count, u32x16::splat(place.simd, 256) - part), self.tap(first + 1.0, count, part)]
    }

    #[inline(always)]
    fn tap<S: Simd>(&self, index: f32x16<S>, count: usize, weight: u32x16<S>) -> Tap<S> {
        let count = count as f32;
        let none = u32x16::splat(index.simd, 0);
        let period = if self.wrap == Wrap::Mirror { 2.0 * count } else { count };
        let repeated = index - ((index + 0.5) * (1.0 / period)).floor() * period;
        let (index, weight) = match self.wrap {
            Wrap::None => (index, (index.simd_ge(0.0) & index.simd_lt(count)).select(weight, none)),
            Wrap::Clamp => (index, weight),
            Wrap::Repeat => (repeated, weight),
            Wrap::Mirror => (repeated.min(-repeated + (period - 1.0)), weight),
        };
        (within(index, 0.0, count - 1.0).to_int::<i32x16<S>>().bitcast(), Wide::even(weight))
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, indices: u32x16<S>) -> Wide<S> {
        let mut pixels = *indices;
        for pixel in &mut pixels {
            *pixel = self.pixels[*pixel as usize];
        }
        Wide::of(u32x16::simd_from(indices.simd, pixels))
    }
}

/// Brings places near the picture, where single precision holds them exactly.
#[inline(always)]
fn repeated<S: Simd>(simd: S, places: &[f64; LANES], count: usize) -> f32x16<S> {
    let mut near = [0.0; LANES];
    let count = count as f64;
    for (near, place) in near.iter_mut().zip(places) {
        let place = (place * SUBPIXELS).floor() / SUBPIXELS;
        *near = (place - (place * (1.0 / count)).floor() * count) as f32;
    }
    f32x16::simd_from(simd, near)
}

#[inline(always)]
fn mixed_pairs<S: Simd>(simd: S, pairs: &[[Pixel; 2]; LANES], [left, right]: [Wide<S>; 2]) -> Wide<S> {
    let first = load(simd, pairs.as_flattened());
    let second = load(simd, &pairs.as_flattened()[LANES..]);
    Wide::of(first.unzip_low(second)).times(left).plus(Wide::of(first.unzip_high(second)).times(right)).shifted(128, 8)
}
