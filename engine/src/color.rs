//! Colours, and the pixels that store them.

use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4, u8x16};

/// A pixel's channels while they are mixed: premultiplied, from 0 to 255.
pub(crate) type Levels = f32x4;

/// Premultiplied RGBA8, in that order in memory.
pub type Pixel = u32;

/// An sRGB colour with straight alpha. Each channel is within 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color([f32; 4]);

impl Color {
    pub const BLACK: Self = Self::hex(0x000000);
    pub const CLEAR: Self = Self([0.0; 4]);
    pub const WHITE: Self = Self::hex(0xffffff);

    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self([r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, 1.0])
    }

    pub fn new(channels: [f32; 4]) -> Self {
        Self(channels.map(unit))
    }

    pub fn channels(self) -> [f32; 4] {
        self.0
    }

    pub fn alpha(self) -> f32 {
        self.0[3]
    }

    pub fn with_alpha(self, alpha: f32) -> Self {
        let [r, g, b, _] = self.0;
        Self([r, g, b, unit(alpha)])
    }

    pub fn faded(self, factor: f32) -> Self {
        self.with_alpha(self.alpha() * factor)
    }

    pub fn to_hex(self) -> u32 {
        hex_of(self.with_alpha(1.0).to_pixel())
    }

    pub fn to_pixel(self) -> Pixel {
        pack(self.levels())
    }

    pub(crate) fn levels(self) -> Levels {
        let [r, g, b, a] = self.0;
        Levels::from_array([r, g, b, 1.0]) * (a * 255.0)
    }

    pub(crate) fn over(self, below: Pixel) -> Pixel {
        pack(self.levels() + unpack(below) * (1.0 - self.alpha()))
    }
}

/// How a tunnel's fill meets what is already there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blend {
    Add,
    Over,
    Screen,
}

/// Clamps to 0..1, with NaN as 0.
pub(crate) fn unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// The pixel as it looks over black, as `0xRRGGBB`.
pub(crate) fn hex_of(pixel: Pixel) -> u32 {
    pixel.to_be() >> 8
}

/// From `0xRRGGBB` in the low bits.
#[inline(always)]
pub(crate) fn opaque(hex: u32) -> Pixel {
    Pixel::from_be(hex << 8 | 0xff)
}

#[inline]
pub(crate) fn unpack(pixel: Pixel) -> Levels {
    let widen = |bytes: u8x16| u8x16::interleave_low(bytes, u8x16::ZERO);
    cast::<_, i32x4>(widen(widen(cast([pixel, 0, 0, 0])))).round_float()
}

#[inline]
pub(crate) fn pack(levels: Levels) -> Pixel {
    pack_four([levels; 4])[0]
}

/// Rounds and saturates. Levels must fit an `i32`.
#[inline]
pub(crate) fn pack_four(pixels: [Levels; 4]) -> [Pixel; 4] {
    let [a, b, c, d] = pixels.map(Levels::fast_round_int);
    let narrow = |pair: [i32x4; 2]| i16x8::from_i32x8_saturate(cast(pair));
    cast(u8x16::narrow_i16x8(narrow([a, b]), narrow([c, d])))
}

/// Moves each pixel `part` of the way to its twin in `other`.
pub(crate) fn cross_fade(pixels: &mut [Pixel], other: &[Pixel], part: f32) {
    let weight = (unit(part) * 256.0) as u16;
    let (levels, others): (&mut [u8], &[u8]) = (bytemuck::cast_slice_mut(pixels), bytemuck::cast_slice(other));
    for (level, &other) in levels.iter_mut().zip(others) {
        *level = ((u16::from(*level) * (256 - weight) + u16::from(other) * weight) >> 8) as u8;
    }
}
