//! Colours and pixels.

use adit_pixel::EVEN;
pub(crate) use adit_pixel::{Pixel, mix};

/// A colour with straight alpha, each channel from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rgba(pub [f32; 4]);

impl Rgba {
    pub const BLACK: Self = Self([0.0, 0.0, 0.0, 1.0]);
    pub const WHITE: Self = Self([1.0; 4]);

    pub fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(bytes.map(|byte| f32::from(byte) / 255.0))
    }

    pub fn of(pixel: Pixel) -> Self {
        let [r, g, b, a] = pixel.to_le_bytes().map(f32::from);
        let scale = 1.0 / a.max(1.0);
        Self([r * scale, g * scale, b * scale, a / 255.0])
    }

    pub fn bytes(self) -> [u8; 4] {
        self.0.map(|channel| (channel * 255.0 + 0.5) as u8)
    }

    pub fn faded(self, factor: f32) -> Self {
        let [r, g, b, a] = self.0;
        Self([r, g, b, a * factor])
    }

    pub fn pixel(self) -> Pixel {
        Self::premultiplied(self.bytes())
    }

    pub fn premultiplied([r, g, b, a]: [u8; 4]) -> Pixel {
        times(u32::from_le_bytes([r, g, b, 255]), a.into())
    }
}

/// Multiplies by `weight` / 256, rounding down.
#[inline(always)]
pub(crate) fn scale(pixel: Pixel, weight: u32) -> Pixel {
    let part = |even: u32| (even & EVEN).wrapping_mul(weight);
    (part(pixel) >> 8 & EVEN) | (part(pixel >> 8) & !EVEN)
}

/// Multiplies by `level` / 255, to the nearest.
#[inline(always)]
pub(crate) fn times(pixel: Pixel, level: u32) -> Pixel {
    let part = |even: u32| {
        let product = (even & EVEN).wrapping_mul(level).wrapping_add(0x0080_0080);
        product.wrapping_add(product >> 8 & EVEN)
    };
    (part(pixel) >> 8 & EVEN) | (part(pixel >> 8) & !EVEN)
}

/// Source-over, rounded down as Chromium rounds it, which is what lets a faint fade reach black.
#[inline(always)]
pub(crate) fn over(source: Pixel, below: Pixel) -> Pixel {
    source.wrapping_add(scale(below, 256 - (source >> 24)))
}
