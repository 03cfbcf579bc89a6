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
        let lightness = lightness.clamp(0.0, 1.0);
        let reach = saturation.clamp(0.0, 1.0) * lightness.min(1.0 - lightness);
        let channel = |primary: f64| {
            let turns_away = ((hue - primary + 0.5).rem_euclid(1.0) - 0.5).abs();
            lightness + reach * (3.0 - 12.0 * turns_away).clamp(-1.0, 1.0)
        };
        Self::rgb(channel(0.0), channel(1.0 / 3.0), channel(2.0 / 3.0))
    }

    /// The same colour with this alpha, from 0 to 1.
    pub const fn alpha(self, alpha: f64) -> Self {
        let [r, g, b, _] = self.0;
        Self([r, g, b, alpha as f32])
    }
}
