//! How far apart two pictures are.

use adit_dweet::internal::Dweet;

pub(super) const PAGE: [usize; 2] = [1920, 1080];
/// Pictures are averaged down to about this width, so that anti-aliasing counts for little.
const THUMBNAIL: usize = 240;
/// A picture that deviates less than this from its background, of 255, shows nothing.
const BLANK: f64 = 0.05;

/// Opaque RGBA8.
#[derive(Clone, PartialEq)]
pub struct Picture {
    pub width: usize,
    pub pixels: Vec<u32>,
}

fn gaps(a: u32, b: u32) -> [u8; 3] {
    let [a, b] = [a, b].map(u32::to_ne_bytes);
    [0, 1, 2].map(|channel| a[channel].abs_diff(b[channel]))
}

impl Picture {
    pub(crate) fn of(dweet: &mut Dweet) -> Self {
        let mut pixels = vec![0; PAGE[0] * PAGE[1]];
        dweet.show(&mut pixels, PAGE[0]);
        Self { width: PAGE[0], pixels }
    }

    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// With no tolerance, whether no level is more than one apart, which rounding can cause.
    pub(crate) fn looks_like(&self, other: &Self, tolerance: Option<f64>) -> bool {
        let is_close = |(&a, &b): (&u32, &u32)| a == b || gaps(a, b).iter().all(|&gap| gap <= 1);
        match tolerance {
            _ if self == other => true,
            Some(tolerance) => self.distance(other) <= tolerance,
            None => self.pixels.iter().zip(&other.pixels).all(is_close),
        }
    }

    /// The mean error, over the mean deviation of the fuller picture from its background. It is 0 for
    /// the same picture, and 1 or more against a blank one.
    pub fn distance(&self, other: &Self) -> f64 {
        self.distance_at(other, THUMBNAIL, 0.0)
    }

    /// The same at half the detail, and blind to a rounding. In a picture with little in it, such as a line of text or
    /// the start of a fade, half a pixel or one level is much of what there is.
    pub(crate) fn rough_distance(&self, other: &Self) -> f64 {
        self.distance_at(other, THUMBNAIL / 2, 1.0)
    }

    fn distance_at(&self, other: &Self, width: usize, slack: f64) -> f64 {
        let [a, b] = [self, other].map(|picture| picture.thumbnail(width));
        let error = mean(a.iter().flatten().zip(b.iter().flatten()).map(|(a, b)| ((a - b).abs() - slack).max(0.0)));
        error / content(&a).max(content(&b)).max(BLANK)
    }

    fn thumbnail(&self, width: usize) -> [Vec<f64>; 3] {
        let side = (self.width / width).max(1);
        let mut planes = [const { Vec::new() }; 3];
        for band in self.pixels.chunks(side * self.width) {
            let mut sums = vec![[0; 4]; self.width.div_ceil(side)];
            for row in band.chunks(self.width) {
                for (sum, cell) in sums.iter_mut().zip(row.chunks(side)) {
                    for [r, g, b, _] in cell.iter().map(|pixel| pixel.to_ne_bytes().map(u32::from)) {
                        *sum = [sum[0] + r, sum[1] + g, sum[2] + b, sum[3] + 1];
                    }
                }
            }
            for (channel, plane) in planes.iter_mut().enumerate() {
                plane.extend(sums.iter().map(|sum| f64::from(sum[channel]) / f64::from(sum[3])));
            }
        }
        planes
    }

    /// This picture, the other, and their difference: grey where they agree, and yellow to red where they do not.
    pub fn beside(&self, other: &Self) -> Self {
        let marked = |(&a, &b): (&u32, &u32)| {
            let [r, g, blue, _] = a.to_ne_bytes().map(u32::from);
            let grey = ((r + 2 * g + blue) / 16) as u8;
            u32::from_ne_bytes(match gaps(a, b).into_iter().max() {
                Some(gap @ 2..) => [255, 255 - gap, 0, 255],
                _ => [grey, grey, grey, 255],
            })
        };
        let mut pixels = Vec::with_capacity(3 * self.pixels.len());
        for (a, b) in self.pixels.chunks(self.width).zip(other.pixels.chunks(self.width)) {
            pixels.extend(a.iter().chain(b).copied().chain(a.iter().zip(b).map(marked)));
        }
        Self { width: 3 * self.width, pixels }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}

fn content(planes: &[Vec<f64>; 3]) -> f64 {
    mean(planes.iter().flat_map(|plane| {
        let median = *plane.clone().select_nth_unstable_by(plane.len() / 2, f64::total_cmp).1;
        plane.iter().map(move |level| (level - median).abs())
    }))
}
