//! Pixels, spans and rectangles, inside the clip. A `color` is what a cart gives, and an `ink` what the palette map
//! makes of it.

use super::Machine;
use super::memory::MAPPING;

pub const WIDTH: i32 = 240;
pub const HEIGHT: i32 = 136;
/// Up to this length, pixels are quicker than a fill.
const SHORT_SPAN: usize = 4;

/// If it is not empty, it lies on the screen.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Clip {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Clip {
    pub const WHOLE: Self = Self { left: 0, top: 0, right: WIDTH, bottom: HEIGHT };

    #[inline(always)]
    pub fn holds(self, x: i32, y: i32) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    pub fn misses(self, [x, y]: [i32; 2], [width, height]: [i32; 2]) -> bool {
        x >= self.right || y >= self.bottom || x.wrapping_add(width) <= self.left || y.wrapping_add(height) <= self.top
    }
}

#[inline(always)]
pub(super) fn index_of(x: i32, y: i32) -> usize {
    (y * WIDTH + x) as usize
}

impl Machine {
    pub fn set_clip(&mut self, [x, y, width, height]: [i32; 4]) {
        let right = x.wrapping_add(width).min(WIDTH);
        self.clip = Clip { left: x.max(0), top: y.max(0), right, bottom: y.wrapping_add(height).min(HEIGHT) };
    }

    #[inline(always)]
    pub fn ink(&self, color: i32) -> u8 {
        self.memory.piece(MAPPING * 2 + (color & 15) as usize, 4)
    }

    #[inline(always)]
    pub fn pixel(&self, x: i32, y: i32) -> u8 {
        if Clip::WHOLE.holds(x, y) { self.memory.piece(index_of(x, y), 4) } else { 0 }
    }

    #[inline(always)]
    pub fn plot(&mut self, x: i32, y: i32, ink: u8) {
        if self.clip.holds(x, y) {
            self.memory.set_piece(index_of(x, y), 4, ink);
        }
    }

    /// From `left` up to `right`, in a row that is inside the clip.
    #[inline(always)]
    pub(super) fn span(&mut self, left: i32, right: i32, y: i32, ink: u8) {
        let (left, right) = (left.max(self.clip.left), right.min(self.clip.right));
        if left >= right {
            return;
        }
        let (first, end) = (index_of(left, y), index_of(right, y));
        if end - first <= SHORT_SPAN {
            (first..end).for_each(self.memory.pen(ink));
        } else {
            let pair = (ink & 15) * 0x11;
            let bytes = self.memory.part(first / 2, end.div_ceil(2) - first / 2);
            let last = bytes.len() - 1;
            let [before, after] = [bytes[0], bytes[last]];
            bytes.fill(pair);
            // The bytes at the ends may each hold a pixel that stays.
            let [kept_before, kept_after] = [(first % 2) as u8 * 0x0f, (end % 2) as u8 * 0xf0];
            bytes[0] = before & kept_before | pair & !kept_before;
            bytes[last] = after & kept_after | bytes[last] & !kept_after;
        }
    }

    pub fn fill_rectangle(&mut self, [x, y, width, height]: [i32; 4], ink: u8) {
        for row in y.max(self.clip.top)..y.wrapping_add(height).min(self.clip.bottom) {
            self.span(x, x.wrapping_add(width), row, ink);
        }
    }

    /// A side is drawn even if the other is not positive.
    pub fn frame_rectangle(&mut self, [x, y, width, height]: [i32; 4], ink: u8) {
        let right = x.wrapping_add(width).wrapping_sub(1);
        let bottom = y.wrapping_add(height).wrapping_sub(1);
        for side in [[x, y, width, 1], [x, bottom, width, 1], [x, y, 1, height], [right, y, 1, height]] {
            self.fill_rectangle(side, ink);
        }
    }

    pub fn clear(&mut self, ink: u8) {
        let Clip { left, top, right, bottom } = self.clip;
        if self.clip == Clip::WHOLE {
            self.memory.part(0, index_of(0, HEIGHT) / 2).fill(ink * 0x11);
            return self.depths.clear();
        }
        for y in (top..bottom).filter(|_| left < right) {
            self.span(left, right, y, ink);
            self.depths.get_mut(index_of(left, y)..index_of(right, y)).unwrap_or_default().fill(0.0);
        }
    }
}
