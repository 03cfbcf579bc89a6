//! Finds how much of each pixel an outline covers, as runs.

use super::bitmap::{Area, BAND};
use super::outline::{Edge, Kind, Outline};
use super::shape::Rule;

/// Takes a row, the ends of a run in it, and the run's coverage out of 255.
pub(super) trait Runs: FnMut(usize, usize, usize, u8) {}
impl<T: FnMut(usize, usize, usize, u8)> Runs for T {}

/// For each pixel of a band, how much more of it is covered than of the one to its left. All is
/// zero between shapes.
#[derive(Default)]
pub(super) struct Cells {
    changes: Vec<f32>,
    /// A bit for each cell in use, so that a large thin shape costs only its length.
    marks: Vec<u64>,
    words: usize,
}

impl Cells {
    /// `area` is the outline's, or some of its rows.
    #[inline]
    pub fn cover(&mut self, outline: &Outline, area: Area, runs: &mut impl Runs) {
        match &outline.kind {
            _ if area.is_empty() => {}
            Kind::Rect(rect) => cover_rect(*rect, area, runs),
            Kind::Hair(edges, strength) => edges.iter().for_each(|&edge| cover_hair(edge, *strength, area, runs)),
            Kind::Fill(edges, rule) => {
                self.words = (area.width() + 2).div_ceil(64);
                self.marks.resize(self.marks.len().max(self.words * BAND), 0);
                self.changes.resize(self.marks.len() * 64, 0.0);
                for top in (area.top..area.bottom).step_by(BAND) {
                    let band = Area { top, bottom: area.bottom.min(top + BAND), ..area };
                    edges.iter().for_each(|&edge| self.add(edge, band));
                    self.sweep(*rule, band, runs);
                }
            }
        }
    }

    #[inline]
    fn add(&mut self, [x0, y0, x1, y1]: Edge, band: Area) {
        let (sign, [x0, y0, x1, y1]) = if y0 < y1 { (1.0, [x0, y0, x1, y1]) } else { (-1.0, [x1, y1, x0, y0]) };
        let mut y = y0.max(band.top as f32);
        let end = y1.min(band.bottom as f32);
        if y >= end {
            return;
        }
        let slope = (x1 - x0) / (y1 - y0);
        let left = band.left as f32;
        let width = band.width() as f32;
        let x_at = |y: f32| (x0 - left + (y - y0) * slope).max(0.0).min(width);
        let mut x = x_at(y);
        let mut row = y as u32;
        while y < end {
            let next_y = end.min((row + 1) as f32);
            let next_x = x_at(next_y);
            self.cross((row as usize - band.top) * self.words * 64, x.min(next_x), x.max(next_x), (next_y - y) * sign);
            x = next_x;
            y = next_y;
            row += 1;
        }
    }

    /// An edge goes between `x` and `end` within one row, and spans `height` of it.
    #[inline]
    fn cross(&mut self, row: usize, mut x: f32, end: f32, height: f32) {
        let mut column = x as u32;
        let mut step = |column: u32, from: f32, to: f32, height: f32| {
            let cell = row + column as usize;
            let beyond = (from + to) * 0.5 - column as f32;
            self.changes[cell] += height * (1.0 - beyond);
            self.changes[cell + 1] += height * beyond;
            self.marks[cell / 64] |= 1 << (cell % 64);
            self.marks[(cell + 1) / 64] |= 1 << ((cell + 1) % 64);
        };
        if end <= (column + 1) as f32 {
            return step(column, x, end, height);
        }
        let rate = height / (end - x);
        while x < end {
            let next = end.min((column + 1) as f32);
            step(column, x, next, (next - x) * rate);
            x = next;
            column += 1;
        }
    }

    fn sweep(&mut self, rule: Rule, band: Area, runs: &mut impl Runs) {
        for (row, y) in (band.top..band.bottom).enumerate() {
            let mut winding = 0.0f32;
            let mut start = 0;
            let mut level = 0;
            for word in 0..self.words {
                let mut marks = std::mem::take(&mut self.marks[row * self.words + word]);
                while marks != 0 {
                    let x = word * 64 + marks.trailing_zeros() as usize;
                    marks &= marks - 1;
                    winding += std::mem::take(&mut self.changes[row * self.words * 64 + x]);
                    let whole = (winding.abs() * 255.0 + 0.5) as u32;
                    let next = match rule {
                        Rule::NonZero => whole.min(255) as u8,
                        Rule::EvenOdd => 255 - (whole % 510).abs_diff(255) as u8,
                    };
                    if next != level {
                        if level != 0 && start < band.width() {
                            runs(y, band.left + start, band.right.min(band.left + x), level);
                        }
                        start = x;
                        level = next;
                    }
                }
            }
        }
    }
}

#[inline(always)]
pub(super) fn cover_rect([x0, y0, x1, y1]: [f32; 4], area: Area, mut runs: impl Runs) {
    // Chromium keeps 8 bits of a coordinate's fraction.
    let [x0, y0, x1, y1] = [x0, y0, x1, y1].map(|edge| (edge * 256.0 + 0.5) as u32 as usize);
    let part = |pixel: usize, low: usize, high: usize| high.min(pixel * 256 + 256).saturating_sub(low.max(pixel * 256));
    let first = area.left;
    let last = area.right - 1;
    // It also takes a step off a side that lies within one pixel.
    let is_one_row = y0 / 256 == y1.saturating_sub(1) / 256;
    let x1 = x1.saturating_sub(usize::from(first == last && !is_one_row && x1 - x0 < 256));
    let y1 = y1.saturating_sub(usize::from(is_one_row && y1 - y0 < 256));
    let first_part = part(first, x0, x1);
    let last_part = part(last, x0, x1);
    let inner = (first + usize::from(first_part < 256), area.right - usize::from(last_part < 256));
    for y in area.top..area.bottom {
        let height = part(y, y0, y1);
        let level = |width: usize| (width * height / 256).min(255) as u8;
        if first_part < 256 {
            runs(y, first, first + 1, level(first_part));
        }
        if inner.0 < inner.1 {
            runs(y, inner.0, inner.1, level(256));
        }
        if last_part < 256 && last > first {
            runs(y, last, last + 1, level(last_part));
        }
    }
}

/// Wu's line: each step along the longer axis shares one pixel's worth between two neighbours.
fn cover_hair([x0, y0, x1, y1]: Edge, strength: f32, area: Area, runs: &mut impl Runs) {
    let top = area.top as f32;
    let bottom = area.bottom as f32;
    if y0.max(y1) < top - 1.0 || y0.min(y1) > bottom + 1.0 {
        return;
    }
    let is_steep = (y1 - y0).abs() >= (x1 - x0).abs();
    let [u0, v0, u1, v1] = if is_steep { [y0, x0, y1, x1] } else { [x0, y0, x1, y1] };
    let slope = (v1 - v0) / (u1 - u0);
    let start = u0.min(u1);
    let end = u0.max(u1);
    let [a, b] = if is_steep { [top, bottom] } else { [top - 2.0, bottom + 2.0].map(|y| u0 + (y - v0) / slope) };
    for u in start.max(a.min(b)) as u32..=end.min(a.max(b)) as u32 {
        let length = end.min(u as f32 + 1.0) - start.max(u as f32);
        // One is added, so that the cast rounds down at the border too.
        let v = v0 + (u as f32 + 0.5 - u0) * slope + 1.5;
        let second = (v as u32 as usize).wrapping_sub(1);
        let share = v - v as u32 as f32;
        for (v, share) in [(second.wrapping_sub(1), 1.0 - share), (second, share)] {
            let (x, y) = if is_steep { (v, u as usize) } else { (u as usize, v) };
            if (area.left..area.right).contains(&x) && (area.top..area.bottom).contains(&y) {
                runs(y, x, x + 1, (share * length * strength * 255.0 + 0.5) as u8);
            }
        }
    }
}
