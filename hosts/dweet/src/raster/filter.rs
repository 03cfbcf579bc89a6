//! The functions of W3C's Filter Effects.

use rayon::prelude::*;

use super::bitmap::Bitmap;
use super::pixel::{Pixel, over, times};

/// As in Chromium.
const WIDEST_SIGMA: f64 = 532.0;
const LANES: usize = 32;
/// A wider blur is made at half the size.
const FINEST_SIGMA: f64 = 8.0;
const CHUNK: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Filter {
    Tone(Tone),
    Blur(f64),
    Shadow(Shadow),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shadow {
    pub offset: [f64; 2],
    /// The blur's standard deviation.
    pub sigma: f64,
    pub color: Pixel,
}

/// A matrix for the straight colour, then an offset; and a factor for alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tone([[f32; 3]; 3], f32, f32);

impl Tone {
    /// The amount is a factor, or for `hue-rotate` an angle in radians.
    pub fn named(name: &str, amount: f32) -> Option<Self> {
        const LUMA: [f32; 3] = [0.213, 0.715, 0.072];
        const SEPIA: [[f32; 3]; 3] = [[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]];
        const TURN: [[f32; 3]; 3] = [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];
        let matrix = |entry: &dyn Fn(usize, usize, f32) -> f32| {
            [0, 1, 2].map(|row| [0, 1, 2].map(|column| entry(row, column, f32::from(row == column))))
        };
        let gain = |gain: f32| matrix(&|_, _, same| same * gain);
        let saturate = |amount: f32| matrix(&|_, column, same| LUMA[column] + (same - LUMA[column]) * amount);
        let part = amount.min(1.0);
        let (sin, cos) = amount.sin_cos();
        Some(match name {
            "brightness" => Self(gain(amount), 0.0, 1.0),
            "contrast" => Self(gain(amount), 0.5 - amount / 2.0, 1.0),
            "invert" => Self(gain(1.0 - 2.0 * part), part, 1.0),
            "opacity" => Self(gain(1.0), 0.0, part),
            "saturate" => Self(saturate(amount), 0.0, 1.0),
            "grayscale" => Self(saturate(1.0 - part), 0.0, 1.0),
            "sepia" => Self(matrix(&|row, column, same| same + (SEPIA[row][column] - same) * part), 0.0, 1.0),
            "hue-rotate" => {
                Self(matrix(&|row, column, _| saturate(cos)[row][column] + TURN[row][column] * sin), 0.0, 1.0)
            }
            _ => return None,
        })
    }

    /// Chromium does not round between one tone and the next.
    fn apply(tones: &[Self], pixels: &mut [Pixel]) {
        for pixels in pixels.chunks_mut(LANES) {
            let mut lanes = [0; LANES];
            lanes[..pixels.len()].copy_from_slice(pixels);
            let levels = |shift: u32| lanes.map(|pixel| (pixel >> shift & 255) as i32 as f32);
            let mut alpha = levels(24);
            let mut rgb = [0, 8, 16].map(levels).map(|levels| by_lane(|i| levels[i] / alpha[i].max(1.0)));
            for Self(matrix, offset, factor) in tones {
                let mixed =
                    |row: [f32; 3]| by_lane(|i| row[0] * rgb[0][i] + row[1] * rgb[1][i] + row[2] * rgb[2][i] + offset);
                rgb = matrix
                    .map(mixed)
                    .map(|channel| channel.map(|value| if value > 0.0 { value.min(1.0) } else { 0.0 }));
                alpha = alpha.map(|alpha| alpha * factor);
            }
            // Adding 2²³ leaves the nearest whole number in the low bits.
            let byte = |level: f32| (level + 8_388_608.0).to_bits() & 255;
            for (i, pixel) in pixels.iter_mut().enumerate() {
                *pixel = byte(rgb[0][i] * alpha[i])
                    | byte(rgb[1][i] * alpha[i]) << 8
                    | byte(rgb[2][i] * alpha[i]) << 16
                    | byte(alpha[i]) << 24;
            }
        }
    }
}

#[inline(always)]
fn by_lane(value: impl FnMut(usize) -> f32) -> [f32; LANES] {
    std::array::from_fn(value)
}

impl Filter {
    /// How far it can move a pixel's colour.
    pub fn reach(self) -> f64 {
        match self {
            Self::Tone(_) => 0.0,
            Self::Blur(sigma) => 3.0 * sigma.min(WIDEST_SIGMA),
            Self::Shadow(Shadow { offset: [x, y], sigma, .. }) => Self::Blur(sigma).reach() + x.abs().max(y.abs()),
        }
    }

    /// `scale` is the bitmap's pixels to one of the filters'.
    pub fn apply_all(filters: &[Self], bitmap: &mut Bitmap, scale: f64) {
        for group in filters.chunk_by(|a, b| matches!((a, b), (Self::Tone(_), Self::Tone(_)))) {
            let tones: Vec<Tone> = group
                .iter()
                .filter_map(|filter| if let Self::Tone(tone) = filter { Some(*tone) } else { None })
                .collect();
            match group[0] {
                Self::Tone(_) => bitmap.pixels.par_chunks_mut(CHUNK).for_each(|pixels| Tone::apply(&tones, pixels)),
                Self::Blur(sigma) => blur(bitmap, sigma.min(WIDEST_SIGMA) * scale),
                Self::Shadow(shadow) => {
                    let mut cast = bitmap.clone();
                    shadow.cast(&mut cast, scale);
                    let [right, down] = shadow.offset.map(|offset| (offset * scale).round() as i32 as isize);
                    for (index, pixel) in bitmap.pixels.iter_mut().enumerate() {
                        let x = (index % cast.width).checked_add_signed(-right).filter(|&x| x < cast.width);
                        let y = (index / cast.width).checked_add_signed(-down).filter(|&y| y < cast.height);
                        *pixel = over(*pixel, x.zip(y).map_or(0, |(x, y)| cast.row(y)[x]));
                    }
                }
            }
        }
    }
}

impl Shadow {
    /// Turns a picture into its shadow, in the same place.
    pub(super) fn cast(self, bitmap: &mut Bitmap, scale: f64) {
        Filter::apply_all(&[Filter::Blur(self.sigma)], bitmap, scale);
        bitmap.pixels.iter_mut().for_each(|pixel| *pixel = times(self.color, *pixel >> 24));
    }
}

/// Three box blurs each way, whose ends have fractional weights so that any deviation is exact.
fn blur(bitmap: &mut Bitmap, sigma: f64) {
    if sigma < 0.05 || bitmap.pixels.is_empty() {
        return;
    }
    if sigma > FINEST_SIGMA && bitmap.width.min(bitmap.height) >= 64 {
        let mut half = bitmap.halved();
        blur(&mut half, sigma / 2.0);
        return half.stretch(&mut bitmap.pixels, [bitmap.width, bitmap.height], true, 0);
    }
    let variance = sigma * sigma / 3.0;
    let radius = (((12.0 * variance + 1.0).sqrt() - 1.0) / 2.0).floor();
    let end =
        (2.0 * radius + 1.0) * (variance - radius * (radius + 1.0) / 3.0) / (2.0 * ((radius + 1.0).powi(2) - variance));
    for _ in 0..2 {
        let mut spare = vec![0; bitmap.pixels.len()];
        for _ in 0..3 {
            blur_columns(bitmap, &mut spare, radius as usize, end as f32);
            std::mem::swap(&mut bitmap.pixels, &mut spare);
        }
        spare.par_chunks_mut(bitmap.height * 16).enumerate().for_each(|(block, columns)| {
            for y in 0..bitmap.height {
                let row = bitmap.row(y)[block * 16..].iter();
                columns.chunks_mut(bitmap.height).zip(row).for_each(|(column, pixel)| column[y] = *pixel);
            }
        });
        bitmap.pixels = spare;
        std::mem::swap(&mut bitmap.width, &mut bitmap.height);
    }
}

fn blur_columns(bitmap: &Bitmap, target: &mut [Pixel], radius: usize, end: f32) {
    let blank = vec![0; bitmap.width];
    let row = |y: usize| bytemuck::cast_slice::<_, u8>(if y < bitmap.height { bitmap.row(y) } else { &blank });
    let total = (2 * radius + 1) as f32 + 2.0 * end;
    let [inner, outer] = [1.0, end].map(|weight| (weight / total * (1 << 23) as f32) as u32);
    let rows = bitmap.height.div_ceil(rayon::current_num_threads()).max(CHUNK / bitmap.width);
    target.par_chunks_mut(rows * bitmap.width).enumerate().for_each(|(block, target)| {
        let mut sums = vec![0u32; bitmap.width * 4];
        for y in (block * rows).saturating_sub(radius)..bitmap.height.min(block * rows + radius + 1) {
            sums.iter_mut().zip(row(y)).for_each(|(sum, &level)| *sum += u32::from(level));
        }
        for (y, target) in (block * rows..).zip(target.chunks_mut(bitmap.width)) {
            let [before, first, after] = [y.wrapping_sub(radius + 1), y.wrapping_sub(radius), y + radius + 1].map(row);
            let levels = bytemuck::cast_slice_mut::<_, u8>(target).iter_mut().zip(&mut sums);
            for ((level, sum), ((&before, &first), &after)) in levels.zip(before.iter().zip(first).zip(after)) {
                let ends = (u32::from(before) + u32::from(after)).wrapping_mul(outer);
                *level = (sum.wrapping_mul(inner).wrapping_add(ends).wrapping_add(1 << 22) >> 23) as u8;
                *sum = sum.wrapping_add(after.into()).wrapping_sub(first.into());
            }
        }
    });
}
