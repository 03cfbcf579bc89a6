//! Lines, ellipses and the flood fill.

use super::Machine;
use super::screen::{Clip, WIDTH};

/// Past it, the error of an ellipse would not fit 64 bits.
const LARGEST_RADIUS: i32 = 1 << 18;

impl Machine {
    /// It takes unit steps along the longer axis, and adds up the slope as it goes.
    pub fn line(&mut self, from: [f32; 2], to: [f32; 2], ink: u8) {
        let is_steep = (from[0] - to[0]).abs() < (from[1] - to[1]).abs();
        let turned = |[x, y]: [f32; 2]| if is_steep { [y, x] } else { [x, y] };
        let (from, to) = (turned(from), turned(to));
        let ([mut along, mut across], last) = if from[0] > to[0] { (to, from) } else { (from, to) };
        let slope = (last[1] - across) / (last[0] - along);
        if along < 0.0 {
            across -= along * slope;
            along = 0.0;
        }
        let Clip { left, top, right, bottom } = self.clip;
        let [low, high] = [[left, top], [right, bottom]].map(|corner| turned(corner.map(|place| place as f32)));
        // A place is cut towards zero, so all above -1 is on the screen.
        let low = low.map(|place| if place > 0.0 { place } else { (-1f32).next_up() });
        let strides = turned([1.0, WIDTH as f32]).map(|stride| stride as usize);
        let mut pen = self.memory.pen(ink);
        let mut plot = |[along, across]: [f32; 2]| {
            if (low[0]..high[0]).contains(&along) && (low[1]..high[1]).contains(&across) {
                pen(small_whole(along) * strides[0] + small_whole(across) * strides[1]);
            }
        };
        if left < right && top < bottom {
            while along < last[0] && along < high[0] {
                plot([along, across]);
                along += 1.0;
                across += slope;
            }
            plot(last);
        }
    }

    pub fn frame_ellipse(&mut self, [x, y]: [i32; 2], radii: [i32; 2], ink: u8) {
        if self.may_show([x, y], radii) {
            quarter(radii, |reach, rise| {
                for [x, y] in
                    [[x - reach, y - rise], [x + reach, y - rise], [x - reach, y + rise], [x + reach, y + rise]]
                {
                    self.plot(x, y, ink);
                }
            });
        }
    }

    pub fn fill_ellipse(&mut self, [x, y]: [i32; 2], radii: [i32; 2], ink: u8) {
        if self.may_show([x, y], radii) {
            let mut next_rise = 0;
            quarter(radii, |reach, rise| {
                if rise == next_rise {
                    next_rise += 1;
                    for y in [y - rise, y + rise] {
                        if (self.clip.top..self.clip.bottom).contains(&y) {
                            self.span(x - reach, x + reach + 1, y, ink);
                        }
                    }
                }
            });
        }
    }

    fn may_show(&self, center: [i32; 2], radii: [i32; 2]) -> bool {
        radii.iter().all(|radius| (0..=LARGEST_RADIUS).contains(radius))
            && !self
                .clip
                .misses([0, 1].map(|axis| center[axis].saturating_sub(radii[axis])), radii.map(|it| 2 * it + 1))
    }

    /// Fills the pixels of one colour that touch this one, or with a `border` all up to that.
    pub fn flood(&mut self, [x, y]: [i32; 2], ink: u8, border: Option<u8>) {
        let old = self.pixel(x, y);
        let mut open = vec![[x, y]];
        while let Some([x, y]) = open.pop() {
            let found = self.pixel(x, y);
            if self.clip.holds(x, y) && found != ink && border.map_or(found == old, |border| found != border) {
                self.plot(x, y, ink);
                open.extend([[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]);
            }
        }
    }
}

/// Of a number between -1 and 256, towards zero. A cast would spend longer on the ends of its range.
#[inline(always)]
fn small_whole(number: f32) -> usize {
    /// In a sum with this, the lowest bit of a double stands for 2 to the -32.
    const SHIFTER: f64 = (1 << 20) as f64;
    usize::from(((f64::from(number.abs()) + SHIFTER).to_bits() >> 32) as u8)
}

/// Visits the pixels of an ellipse's quarter from its side to its top, by Alois Zingl's method in "A Rasterizing
/// Algorithm for Drawing Curves".
#[inline(always)]
fn quarter(radii: [i32; 2], mut visit: impl FnMut(i32, i32)) {
    let [width, height] = radii.map(|radius| 2 * i64::from(radius));
    let mut sideways_change = 4 * (1 - width) * height * height;
    let mut upward_change = 4 * width * width;
    let mut error = sideways_change + upward_change;
    let mut reach = radii[0];
    let mut rise = 0;
    while reach >= 0 {
        visit(reach, rise);
        let before = 2 * error;
        if before <= upward_change {
            rise += 1;
            upward_change += 8 * width * width;
            error += upward_change;
        }
        if before >= sideways_change || 2 * error > upward_change {
            reach -= 1;
            sideways_change += 8 * height * height;
            error += sideways_change;
        }
    }
    // The tips of a thin one.
    for rise in rise..radii[1] {
        visit(0, rise);
    }
}
