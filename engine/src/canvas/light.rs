//! Blur and bloom. Both cost much the same at any radius, since a wide Gaussian is worked out on a smaller `plane`.

use rayon::prelude::*;

use super::plane::{FRACTION_BITS, Levels, Plane, WIDEST_DEVIATION, widen};
use super::{Canvas, Wrap};
use crate::color::Pixel;
use crate::geometry::{Area, Size};
use crate::simd::*;

/// Past this, all is one colour.
const LARGEST_RADIUS: f64 = 4.0 * Size::MAX_SIDE as f64;
/// A glow is a core, a halo and a haze. Each has this part of the radius, and of the light.
const GLOW: [Gaussian; 3] = [
    Gaussian { deviation: 1.0 / 9.0, share: 0.3 },
    Gaussian { deviation: 1.0 / 3.0, share: 0.3 },
    Gaussian { deviation: 1.0, share: 0.4 },
];
/// A glow is worked out on no more pixels than this, unless they would be over four times as large.
const GLOW_PIXELS: usize = 480 * 270;
/// In a plane's own pixels. A glow goes on to a smaller plane sooner than a blur does, since its faults show less.
const WIDEST_GLOW: f64 = 4.0;
const STRONGEST: f64 = 100.0;
/// Added before levels are rounded down, in 32nds of a level, so that a faint glow shows no bands. It stays
/// clear of 0 and 32 by more than the sums round, so that an even colour is kept.
const DITHER: [[u16; 2]; 2] = [[7, 19], [25, 13]];
const BAND_ROWS: usize = 32;

#[derive(Clone, Copy)]
struct Gaussian {
    /// In the canvas's pixels.
    deviation: f64,
    share: f64,
}

#[derive(Clone, Copy)]
pub struct Bloom {
    /// What is no brighter than this, from 0 to 1, does not glow.
    pub threshold: f64,
    pub radius: Option<f64>,
    pub strength: f64,
}

impl Default for Bloom {
    fn default() -> Self {
        Self { threshold: 0.6, radius: None, strength: 1.0 }
    }
}

impl Canvas {
    /// `radius` is the Gaussian's standard deviation, as in CSS.
    pub fn blur(&mut self, radius: f64) {
        if radius > 0.0 && !self.clip_area.is_empty() {
            let halvings = u32::from(radius >= 3.0) + u32::from(radius >= 8.0);
            let plane = self.gather(halvings, None);
            let blurred = spread(
                &plane,
                halvings,
                &[Gaussian { deviation: radius.min(LARGEST_RADIUS), share: 1.0 }],
                WIDEST_DEVIATION,
            );
            self.scatter(&blurred, halvings, 1.0, |_, blurred| blurred);
        }
    }

    pub fn bloom(&mut self, Bloom { threshold, radius, strength }: Bloom) {
        if self.clip_area.is_empty() || threshold >= 1.0 || strength <= 0.0 {
            return;
        }
        let radius = radius.unwrap_or(self.size.height() as f64 / 20.0).clamp(0.0, LARGEST_RADIUS);
        let halvings = [1, 4].into_iter().filter(|times| self.size.pixel_count() > times * GLOW_PIXELS).count() as u32;
        let plane = self.gather(halvings, Some((threshold * 255.0).min(254.0) as u8));
        let glow = spread(
            &plane,
            halvings,
            &GLOW.map(|part| Gaussian { deviation: part.deviation * radius, ..part }),
            WIDEST_GLOW,
        );
        self.scatter(&glow, halvings, strength.min(STRONGEST), screen);
    }

    /// The clip area, halved up to twice. With a floor, it is only the light above that.
    fn gather(&mut self, halvings: u32, floor: Option<u8>) -> Plane {
        let Area { left, top, right, bottom } = self.clip_area;
        let stride = self.size.width();
        let pixels = self.sampler(Wrap::None).pixels;
        let side = 1 << halvings;
        let width = right - left;
        Plane::by_rows(
            width.div_ceil(side),
            (bottom - top).div_ceil(side),
            #[inline(always)]
            |y, row, sums| {
                let rows =
                    [0, 1, 2, 3].map(|step| &pixels[(top + y * side + step).min(bottom - 1) * stride..][left..right]);
                sums.resize(width.next_multiple_of(LANES), [0; 4]);
                dispatch!(level(), simd => sum_rows(simd, &rows[..side], floor, sums));
                let last = sums[width - 1];
                sums[width..].fill(last);
                for (levels, sums) in row.iter_mut().zip(sums.chunks_exact(side)) {
                    let total = sums.iter().fold(0_u64, |total, &sum| total.wrapping_add(bytemuck::cast(sum)));
                    let [r, b, g, a]: Levels = bytemuck::cast(total << (FRACTION_BITS - 2 * halvings));
                    *levels = [r, g, b, a];
                }
            },
        )
    }

    /// Enlarges a plane to the clip area. `combine` gets each channel of the canvas, and the plane's times `gain`.
    fn scatter(&mut self, plane: &Plane, halvings: u32, gain: f64, combine: impl Fn(u8, u8) -> u8 + Sync) {
        let Area { left, top, right, bottom } = self.clip_area;
        let stride = self.size.width();
        let side = 1_isize << halvings;
        let dither = DITHER.map(|row| (left..right).flat_map(|x| [row[x % 2] * 8; 4]).collect::<Vec<u16>>());
        let gain = (gain * 256.0).round() as u32;
        let rows = &mut self.pixels_to_draw(false)[top * stride..bottom * stride];
        rows.par_chunks_mut(BAND_ROWS * stride).enumerate().for_each(|(band, rows)| {
            let mut upper = WideRow::default();
            let mut lower = WideRow::default();
            widest(
                #[inline(always)]
                || {
                    for (y, row) in (band * BAND_ROWS..).zip(rows.chunks_exact_mut(stride)) {
                        // In eighths of the plane's rows, from the middle of its first.
                        let place = (2 * y as isize + 1 - side) * 4 / side;
                        if lower.y == Some(place >> 3) {
                            std::mem::swap(&mut upper, &mut lower);
                        }
                        let upper = upper.of(plane, place >> 3, halvings, gain);
                        let lower = lower.of(plane, (place >> 3) + 1, halvings, gain);
                        let down = (place & 7) as u16;
                        let channels: &mut [u8] = bytemuck::cast_slice_mut(&mut row[left..right]);
                        for (((channel, &upper), &lower), &dither) in
                            channels.iter_mut().zip(upper).zip(lower).zip(&dither[(top + y) % 2])
                        {
                            let level = upper
                                .wrapping_mul(8 - down)
                                .wrapping_add(lower.wrapping_mul(down))
                                .wrapping_add(dither);
                            *channel = combine(*channel, (level >> 8) as u8);
                        }
                    }
                },
            );
        });
    }
}

/// Adds light to the room that a channel has left. A plain sum would turn orange to yellow, and burn out detail.
#[inline(always)]
fn screen(level: u8, light: u8) -> u8 {
    level.wrapping_add((u16::from(!level).wrapping_mul(u16::from(light) + 1) >> 8) as u8)
}

/// Each sum is red, blue, green and alpha.
#[inline(always)]
fn sum_rows<S: Simd>(simd: S, rows: &[&[Pixel]], floor: Option<u8>, sums: &mut [Levels]) {
    for (block, sums) in sums.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let mut sum = Wide::of(u32x16::splat(simd, 0));
        for row in rows {
            let pixels = load(simd, &row[block * LANES..]);
            sum = sum.plus(if let Some(floor) = floor { excess(pixels, floor) } else { Wide::of(pixels) });
        }
        let [even, odd]: [u32x16<S>; 2] = [sum.0.bitcast(), sum.1.bitcast()];
        *sums = bytemuck::cast([even.zip_low(odd).to_array(), even.zip_high(odd).to_array()]);
    }
}

/// The pixels, dimmed by how near their brightest channel is to the floor, which is below 255. That keeps their hue.
#[inline(always)]
fn excess<S: Simd>(pixels: u32x16<S>, floor: u8) -> Wide<S> {
    let simd = pixels.simd;
    let brightest =
        pixels.bitcast::<u8x64<S>>().max((pixels >> 8).bitcast::<u8x64<S>>()).max((pixels >> 16).bitcast::<u8x64<S>>());
    let above = (brightest.max(u8x64::splat(simd, floor)) - floor).bitcast::<u32x16<S>>() & 0xff;
    let part = (above.bitcast::<u16x32<S>>() * (u16::MAX / u16::from(!floor))) >> 8;
    Wide::of(pixels).times(Wide::even(part.bitcast())).shifted(255, 8)
}

/// The sum of Gaussians of a plane that has been halved so many times. There is at least one, and the narrowest is first.
fn spread(plane: &Plane, halvings: u32, gaussians: &[Gaussian], widest: f64) -> Plane {
    let side = f64::from(1 << halvings);
    let (here, wider) = gaussians.split_at(gaussians.partition_point(|it| it.deviation < widest * side));
    // Halving and doubling blur too.
    let remaining = |deviation: f64| (deviation.powi(2) - (side * side - 1.0) / 3.0).max(0.0).sqrt() / side;
    let narrow = here.iter().map(|it| plane.smoothed(remaining(it.deviation), it.share));
    let wide = (!wider.is_empty())
        .then(|| spread(&plane.halved(), halvings + 1, wider, widest).doubled(plane.width, plane.height));
    narrow.chain(wide).reduce(|sum, next| sum.plus(&next)).unwrap_or_else(|| plane.smoothed(0.0, 0.0))
}

/// A row of a plane at the canvas's width, in 32nds of a pixel's level. It is kept, since several rows need it.
#[derive(Default)]
struct WideRow {
    y: Option<isize>,
    levels: Vec<Levels>,
    narrower: Vec<Levels>,
}

impl WideRow {
    /// `gain` is in 256ths.
    #[inline(always)]
    fn of(&mut self, plane: &Plane, y: isize, halvings: u32, gain: u32) -> &[u16] {
        if self.y.replace(y) != Some(y) {
            let [mut from, mut to] = [&mut self.levels, &mut self.narrower];
            if halvings % 2 == 1 {
                std::mem::swap(&mut from, &mut to);
            }
            for buffer in [&mut *from, &mut *to] {
                buffer.resize(plane.width << halvings, [0; 4]);
            }
            for (scaled, &level) in from.as_flattened_mut().iter_mut().zip(plane.row(y).as_flattened()) {
                *scaled = (u32::from(level).wrapping_mul(gain) >> (8 + FRACTION_BITS - 5)).min(255 << 5) as u16;
            }
            for done in 0..halvings {
                widen(&from[..plane.width << done], &mut to[..plane.width << (done + 1)]);
                std::mem::swap(&mut from, &mut to);
            }
        }
        self.levels.as_flattened()
    }
}
