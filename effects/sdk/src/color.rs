//! Colours.

use crate::abi::Rgba;

/// An sRGB colour with alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub(crate) Rgba);

impl Color {
    /// Black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// White.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Draws nothing.
    pub const CLEAR: Self = Self([0.0; 4]);

    /// From `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb(r as f64 / 255.0, g as f64 / 255.0, b as f64 / 255.0)
    }

    /// From red, green and blue, each 0 to 1.
    pub const fn rgb(r: f64, g: f64, b: f64) -> Self {
        Self([r as f32, g as f32, b as f32, 1.0])
    }

    /// From hue, saturation and lightness, each 0 to 1. The hue wraps.
    pub fn hsl(hue: f64, saturation: f64, lightness: f64) -> Self {
        let [saturation, lightness] = [saturation, lightness].map(|part| part.clamp(0.0, 1.0) as f32);
        let [r, g, b] = hsl_to_rgb(((hue - hue.floor()) * 12.0) as f32, saturation, lightness);
        Self([r, g, b, 1.0])
    }

    /// The same colour with this alpha, from 0 to 1.
    pub const fn alpha(self, alpha: f64) -> Self {
        let [r, g, b, _] = self.0;
        Self([r, g, b, alpha as f32])
    }
}

/// The formula of CSS Color 4, for a hue from 0 to 12. Dweets need it in single precision, to round as a browser does.
#[inline]
pub fn hsl_to_rgb(twelfths: f32, saturation: f32, lightness: f32) -> [f32; 3] {
    let reach = saturation * lightness.min(1.0 - lightness);
    let channel = |offset: f32| {
        let place = if offset + twelfths >= 12.0 { offset + twelfths - 12.0 } else { offset + twelfths };
        lightness - reach * (place - 3.0).min(9.0 - place).clamp(-1.0, 1.0)
    };
    [channel(0.0), channel(8.0), channel(4.0)]
}
