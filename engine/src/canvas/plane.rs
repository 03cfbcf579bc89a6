//! A picture with finer levels than a canvas's, for blurring. It is halved, smoothed and doubled again.
//!
//! All arithmetic is on whole numbers, in plain loops that the compiler vectorises. Beyond an edge, the edge repeats.

use std::cell::RefCell;

use rayon::prelude::*;

use crate::simd::widest;

/// A level has this many bits below those of a pixel's. The sum of two levels still fits.
pub(super) const FRACTION_BITS: u32 = 7;
/// A Gaussian is cut off at this many standard deviations.
const REACH: f64 = 3.25;
/// In a plane's own pixels.
pub(super) const WIDEST_DEVIATION: f64 = 6.0;
const MOST_WEIGHTS: usize = (WIDEST_DEVIATION * REACH).ceil() as usize + 1;
/// The levels that are summed in registers.
const BLOCK: usize = 64;
/// Fewer rows than this are not worth handing to another thread.
const BAND_ROWS: usize = 16;

/// Red, green, blue and alpha.
pub(super) type Levels = [u16; 4];

pub(super) struct Plane {
    pub width: usize,
    pub height: usize,
    levels: Vec<Levels>,
}

thread_local! {
    /// The memory of planes that are gone. Fresh pages would take longer than the blur.
    static SPARE: RefCell<Vec<Vec<Levels>>> = const { RefCell::new(Vec::new()) };
}

impl Drop for Plane {
    fn drop(&mut self) {
        const MOST_KEPT: usize = 4;
        SPARE.with_borrow_mut(|spare| {
            spare.push(std::mem::take(&mut self.levels));
            spare.sort_by_key(|levels| std::cmp::Reverse(levels.len()));
            spare.truncate(MOST_KEPT);
        });
    }
}

/// With any contents, and perhaps longer than asked for.
fn room_for(count: usize) -> Vec<Levels> {
    let kept =
        SPARE.with_borrow_mut(|spare| Some(spare.remove(spare.iter().rposition(|levels| levels.len() >= count)?)));
    kept.unwrap_or_else(|| vec![[0; 4]; count])
}

/// `level * weight / 65536`, rounded down, which is one instruction.
#[inline(always)]
fn weighed(level: u16, weight: u16) -> u16 {
    ((u32::from(level) * u32::from(weight)) >> 16) as u16
}

/// A quarter of the way from `near` to `far`.
#[inline(always)]
fn quarter_way(near: u16, far: u16) -> u16 {
    let middle = near.wrapping_add(far).wrapping_add(1) >> 1;
    near.wrapping_add(middle) >> 1
}

impl Plane {
    /// `fill` gets a row's number, the row, and room to work in. It sets all of the row, and must be `#[inline(always)]`.
    pub fn by_rows(width: usize, height: usize, fill: impl Fn(usize, &mut [Levels], &mut Vec<Levels>) + Sync) -> Self {
        let mut levels = room_for(width * height);
        levels[..width * height].par_chunks_mut(width * BAND_ROWS).enumerate().for_each_init(
            Vec::new,
            |room, (band, rows)| {
                widest(
                    #[inline(always)]
                    || {
                        for (y, row) in (band * BAND_ROWS..).zip(rows.chunks_exact_mut(width)) {
                            fill(y, row, room);
                        }
                    },
                );
            },
        );
        Self { width, height, levels }
    }

    #[inline(always)]
    pub fn row(&self, y: isize) -> &[Levels] {
        &self.levels[y.clamp(0, self.height as isize - 1) as usize * self.width..][..self.width]
    }

    /// Each level is the mean of four.
    pub fn halved(&self) -> Self {
        Self::by_rows(
            self.width.div_ceil(2),
            self.height.div_ceil(2),
            #[inline(always)]
            |y, row, means| {
                means.clear();
                means.extend_from_slice(self.row(2 * y as isize));
                for (mean, &lower) in
                    means.as_flattened_mut().iter_mut().zip(self.row(2 * y as isize + 1).as_flattened())
                {
                    *mean = mean.wrapping_add(lower).wrapping_add(1) >> 1;
                }
                means.push(means[self.width - 1]);
                for (levels, [left, right]) in row.iter_mut().zip(means.as_chunks().0) {
                    *levels = std::array::from_fn(|channel| left[channel].wrapping_add(right[channel]) >> 1);
                }
            },
        )
    }

    /// To the size that it was halved from.
    pub fn doubled(&self, width: usize, height: usize) -> Self {
        Self::by_rows(
            width,
            height,
            #[inline(always)]
            |y, row, between| {
                let near = y as isize / 2;
                between.clear();
                between.extend_from_slice(self.row(near));
                let far = self.row(if y % 2 == 0 { near - 1 } else { near + 1 });
                for (level, &far) in between.as_flattened_mut().iter_mut().zip(far.as_flattened()) {
                    *level = quarter_way(*level, far);
                }
                widen(between, row);
            },
        )
    }

    /// By a Gaussian no wider than [`WIDEST_DEVIATION`], whose weights add up to `share`, which is 1 at most.
    pub fn smoothed(&self, deviation: f64, share: f64) -> Self {
        let down = half_weights(deviation, 1.0);
        let across = half_weights(deviation, share);
        let reach = down.len() - 1;
        Self::by_rows(
            self.width,
            self.height,
            #[inline(always)]
            |y, row, padded| {
                padded.resize(self.width + 2 * reach, [0; 4]);
                let (before, rest) = padded.split_at_mut(reach);
                let (column_sums, after) = rest.split_at_mut(self.width);
                convolve(column_sums, &down, |step| self.row(y as isize + step));
                before.fill(column_sums[0]);
                after.fill(column_sums[self.width - 1]);
                convolve(row, &across, |step| &padded[reach.wrapping_add_signed(step)..]);
            },
        )
    }

    /// The other has the same size.
    pub fn plus(mut self, other: &Self) -> Self {
        let pairs =
            self.levels[..self.width * self.height].as_flattened_mut().iter_mut().zip(other.levels.as_flattened());
        pairs.for_each(|(level, &other)| *level = level.saturating_add(other));
        self
    }
}

/// Doubles a row's width. `wide` may be one short of double.
#[inline(always)]
pub(super) fn widen(narrow: &[Levels], wide: &mut [Levels]) {
    let last = wide.len() - 1;
    wide[0] = narrow[0];
    wide[last] = narrow[narrow.len() - 1];
    // As one number, a pixel's levels are averaged together. None can carry into the next.
    let mean = |a: u64, b: u64, rounding: u64| a.wrapping_add(b).wrapping_add(rounding) >> 1 & 0x7fff_7fff_7fff_7fff;
    for ((pair, &left), &right) in wide[1..].as_chunks_mut().0.iter_mut().zip(narrow).zip(&narrow[1..]) {
        let [left, right]: [u64; 2] = [bytemuck::cast(left), bytemuck::cast(right)];
        let middle = mean(left, right, 0x0001_0001_0001_0001);
        *pair = [bytemuck::cast(mean(left, middle, 0)), bytemuck::cast(mean(right, middle, 0))];
    }
}

/// In 65,536ths, from the middle outwards. Each weighs the sum of two levels, so the middle one is halved.
fn half_weights(deviation: f64, share: f64) -> Vec<u16> {
    let bell = |step: usize| (-0.5 * (step as f64 / deviation.max(0.01)).powi(2)).exp();
    let steps = 1..=(deviation * REACH).ceil() as usize;
    let total = 1.0 + 2.0 * steps.clone().map(bell).sum::<f64>();
    let half = (share * 32_768.0).round();
    let mut weights: Vec<u16> = steps.map(|step| (bell(step) / total * 2.0 * half).round() as u16).collect();
    weights.insert(0, (half as u16).saturating_sub(weights.iter().sum()));
    weights
}

/// `neighbours` gives the levels that lie so many steps away.
#[inline(always)]
fn convolve<'a>(sums: &mut [Levels], weights: &[u16], neighbours: impl Fn(isize) -> &'a [Levels]) {
    let length = sums.len();
    let mut taps = [(&[][..], &[][..], 0); MOST_WEIGHTS];
    for ((step, &weight), tap) in (0..).zip(weights).zip(&mut taps) {
        *tap = (neighbours(-step)[..length].as_flattened(), neighbours(step)[..length].as_flattened(), weight);
    }
    let taps = &taps[..weights.len()];
    let (blocks, rest) = sums.as_flattened_mut().as_chunks_mut::<BLOCK>();
    for (index, block) in blocks.iter_mut().enumerate() {
        *block = weighed_sums(taps, index * BLOCK);
    }
    for (index, levels) in rest.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        *levels = weighed_sums(taps, blocks.len() * BLOCK + index * 4);
    }
}

#[inline(always)]
fn weighed_sums<const N: usize>(taps: &[(&[u16], &[u16], u16)], start: usize) -> [u16; N] {
    // Each product is rounded down, and loses a half on average.
    let mut sums = [taps.len() as u16 / 2; N];
    for &(before, after, weight) in taps {
        let (before, after) = (&before[start..][..N], &after[start..][..N]);
        for index in 0..N {
            sums[index] = sums[index].wrapping_add(weighed(before[index].wrapping_add(after[index]), weight));
        }
    }
    sums
}
