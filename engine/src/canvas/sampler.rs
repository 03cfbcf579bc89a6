//! Reads a picture between its pixels.

use bytemuck::cast;
use wide::{i16x8, u8x16, u16x8};

use crate::color::Pixel;
use crate::geometry::Size;

/// Places are in these parts of a pixel, and a pixel's centre is whole.
pub(crate) const SUBPIXELS: i64 = 256;

/// What lies outside a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wrap {
    None,
    Clamp,
    Repeat,
    Mirror,
}

#[derive(Clone, Copy)]
pub(crate) struct Sampler<'a> {
    pub pixels: &'a [Pixel],
    pub size: Size,
    pub wrap: Wrap,
}

impl Sampler<'_> {
    /// As Lua's `sample` takes them. Whole numbers are pixels.
    #[inline(always)]
    pub fn at(&self, x: f64, y: f64) -> Pixel {
        let [x, y] = [x, y].map(|place| (place * SUBPIXELS as f64).floor() as i64);
        self.smooth(x, y)
    }

    #[inline(always)]
    pub fn nearest(&self, x: i64, y: i64) -> Pixel {
        self.pixel((x + SUBPIXELS / 2) >> 8, (y + SUBPIXELS / 2) >> 8)
    }

    #[inline(always)]
    pub fn smooth(&self, x: i64, y: i64) -> Pixel {
        let (column, row, width) = (x >> 8, y >> 8, self.size.width());
        let corners = if (column as u64) < width as u64 - 1 && (row as u64) < self.size.height() as u64 - 1 {
            let pixels = &self.pixels[row as usize * width + column as usize..][..width + 2];
            [pixels[0], pixels[1], pixels[width], pixels[width + 1]]
        } else {
            self.corners_at_edge(column, row)
        };
        let widened = |half: fn(u8x16, u8x16) -> u8x16| cast::<_, u16x8>(half(cast(corners), u8x16::ZERO));
        let sides = mix(widened(u8x16::interleave_low), widened(u8x16::interleave_high), y);
        let [_, right]: [u64; 2] = cast(sides);
        let mixed: i16x8 = cast(mix(sides, cast([right, 0]), x));
        cast::<_, [Pixel; 4]>(u8x16::narrow_i16x8(mixed, mixed))[0]
    }

    fn corners_at_edge(&self, column: i64, row: i64) -> [Pixel; 4] {
        let [columns, rows] = [(column, self.size.width()), (row, self.size.height())]
            .map(|(index, count)| [self.wrapped(index, count), self.wrapped(index + 1, count)]);
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| self.inside(columns[x], rows[y]))
    }

    #[inline(always)]
    fn pixel(&self, column: i64, row: i64) -> Pixel {
        self.inside(self.wrapped(column, self.size.width()), self.wrapped(row, self.size.height()))
    }

    #[inline(always)]
    fn inside(&self, column: Option<usize>, row: Option<usize>) -> Pixel {
        column.zip(row).map_or(0, |(column, row)| self.pixels[row * self.size.width() + column])
    }

    #[inline(always)]
    fn wrapped(&self, index: i64, count: usize) -> Option<usize> {
        let count = count as i64;
        let inside = match self.wrap {
            _ if (0..count).contains(&index) => index,
            Wrap::None => return None,
            Wrap::Clamp => index.clamp(0, count - 1),
            Wrap::Repeat => index.rem_euclid(count),
            Wrap::Mirror => Some(index.rem_euclid(2 * count)).map_or(0, |index| index.min(2 * count - 1 - index)),
        };
        Some(inside as usize)
    }
}

/// By the fraction of `place`. It rounds to nearest, so that feedback keeps its brightness.
#[inline(always)]
fn mix(from: u16x8, to: u16x8, place: i64) -> u16x8 {
    let part = u16x8::splat(place as u8 as u16);
    (from * (u16x8::splat(256) - part) + to * part + u16x8::splat(128)) >> 8
}
