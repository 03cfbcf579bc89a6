//! Colours, and the pixels that store them.

pub use adit_pixel::Pixel;
use adit_pixel::mix;
use fearless_simd::prelude::*;
use fearless_simd::{i32x4, u8x16, u32x4};

use crate::simd::{Four, ROUNDER, baseline, four, widest};

/// GrafxKid's palette, which is TIC-80's.
pub const SWEETIE_16: [u32; 16] = [
    0x1a1c2c, 0x5d275d, 0xb13e53, 0xef7d57, 0xffcd75, 0xa7f070, 0x38b764, 0x257179, 0x29366f, 0x3b5dc9, 0x41a6f6,
    0x73eff7, 0xf4f4f4, 0x94b0c2, 0x566c86, 0x333c57,
];

/// A pixel's channels while they are mixed: premultiplied, from 0 to 255.
pub(crate) type Levels = Four;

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
        four([r, g, b, 1.0]) * (a * 255.0)
    }

    pub fn over(self, below: Pixel) -> Pixel {
        pack(self.levels() + unpack(below) * (1.0 - self.alpha()))
    }
}

/// How a fill or a picture meets what is already there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blend {
    Add,
    Over,
    Screen,
    Multiply,
    Copy,
}

impl Blend {
    pub const NAMED: [(&str, Self); 5] = [
        ("add", Self::Add),
        ("over", Self::Over),
        ("screen", Self::Screen),
        ("multiply", Self::Multiply),
        ("copy", Self::Copy),
    ];

    /// Those that a tunnel offers, in the order of their numbers in the plugin ABI.
    pub const OF_TUNNELS: [(&str, Self); 3] = [Self::NAMED[0], Self::NAMED[1], Self::NAMED[2]];
}

/// Clamps to 0..1, with NaN as 0.
pub fn unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// The pixel as it looks over black, as `0xRRGGBB`.
pub fn hex_of(pixel: Pixel) -> u32 {
    pixel.to_be() >> 8
}

/// From `0xRRGGBB` in the low bits.
#[inline(always)]
pub fn opaque(hex: u32) -> Pixel {
    Pixel::from_be(hex << 8 | 0xff)
}

#[inline(always)]
pub(crate) fn unpack(pixel: Pixel) -> Levels {
    let bytes: u8x16<_> = u32x4::simd_from(baseline(), [pixel, 0, 0, 0]).bitcast();
    bytes.widen().0.widen().0.bitcast::<i32x4<_>>().to_float()
}

#[inline(always)]
pub(crate) fn pack(levels: Levels) -> Pixel {
    pack_four([levels; 4])[0]
}

/// Rounds and saturates.
#[inline(always)]
pub(crate) fn pack_four([a, b, c, d]: [Levels; 4]) -> [Pixel; 4] {
    // Narrowing saturates signed bytes, hence the 128.
    let signed = |levels: Levels| (levels + ROUNDER).bitcast::<i32x4<_>>() - (ROUNDER.to_bits() as i32 + 128);
    let bytes = signed(a).saturating_narrow(signed(b)).saturating_narrow(signed(c).saturating_narrow(signed(d)));
    (bytes.bitcast::<u32x4<_>>() ^ 0x8080_8080).into()
}

/// Moves each pixel `part` of the way to its twin in `other`.
pub fn cross_fade(pixels: &mut [Pixel], other: &[Pixel], part: f32) {
    let weight = (unit(part) * 256.0) as u32;
    widest(
        #[inline(always)]
        || pixels.iter_mut().zip(other).for_each(|(pixel, &other)| *pixel = mix(*pixel, other, weight)),
    );
}
