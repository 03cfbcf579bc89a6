//! The window's pixels, as `0xRRGGBB`, and the boxes and text that go over the picture.

use adit_pixel::mix;

use super::glyphs::{Glyphs, LANES};
use crate::canvas::{enlarge, scale};
use crate::color::{Pixel, hex_of};
use crate::geometry::Size;
use crate::simd::widest;

const SHADE: u32 = 0x0b0d16;
const SHADE_OPACITY: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextStyle {
    Plain,
    Quiet,
    Warning,
    Error,
}

impl TextStyle {
    pub fn ink(self) -> u32 {
        match self {
            Self::Plain => 0xf4f4f4,
            Self::Quiet => 0x94b0c2,
            Self::Warning => 0xffcd75,
            Self::Error => 0xff6b6b,
        }
    }
}

pub struct WindowBuffer<'a> {
    pub pixels: &'a mut [u32],
    pub size: Size,
}

impl WindowBuffer<'_> {
    /// From a picture of the same size.
    pub fn copy(&mut self, picture: &[Pixel]) {
        widest(
            #[inline(always)]
            || self.pixels.iter_mut().zip(picture).for_each(|(pixel, &own)| *pixel = hex_of(own)),
        );
    }

    /// Scales a picture as large as fits, between black bars.
    pub fn fit(&mut self, picture: &[Pixel], size: Size) {
        if size == self.size {
            return self.copy(picture);
        }
        scale::fit(picture, size, self.pixels, self.size);
        self.reorder_channels();
    }

    /// Fills the window smoothly with a smaller picture.
    pub fn enlarge(&mut self, picture: &[Pixel], size: Size) {
        enlarge(picture, size, self.pixels, self.size);
        self.reorder_channels();
    }

    fn reorder_channels(&mut self) {
        widest(
            #[inline(always)]
            || self.pixels.iter_mut().for_each(|pixel| *pixel = hex_of(*pixel)),
        );
    }

    /// A dark ground for text.
    pub fn shade(&mut self, at: [usize; 2], sides: [usize; 2]) {
        self.veil(at, sides, SHADE, SHADE_OPACITY);
    }

    pub fn veil(&mut self, [x, y]: [usize; 2], [width, height]: [usize; 2], ink: u32, opacity: f32) {
        let stride = self.size.width();
        let part = (opacity * 256.0) as u32;
        let columns = x.min(stride)..(x + width).min(stride);
        widest(
            #[inline(always)]
            || {
                for row in self.pixels.chunks_exact_mut(stride).skip(y).take(height) {
                    for pixel in &mut row[columns.clone()] {
                        *pixel = mix(*pixel, ink, part);
                    }
                }
            },
        );
    }

    pub fn text(&mut self, glyphs: &mut Glyphs, [x, y]: [usize; 2], text: &str, ink: u32) {
        for (column, character) in text.chars().enumerate().take(self.size.width()) {
            self.character(glyphs, [x + column * glyphs.cell[0], y], character, ink);
        }
    }

    pub fn character(&mut self, glyphs: &mut Glyphs, [x, y]: [usize; 2], character: char, ink: u32) {
        let stride = self.size.width();
        if character == ' ' || x >= stride {
            return;
        }
        let glyph = glyphs.get(character);
        let rows = self.pixels.chunks_exact_mut(stride).skip(y + glyph.top);
        widest(
            #[inline(always)]
            || {
                for (row, coverage) in rows.zip(glyph.coverage.chunks_exact(glyph.width)) {
                    for (pixels, coverage) in
                        row[x..].as_chunks_mut::<LANES>().0.iter_mut().zip(coverage.as_chunks::<LANES>().0)
                    {
                        let parts = coverage.map(|level| u32::from(level) + u32::from(level >> 7));
                        *pixels = std::array::from_fn(|lane| mix(pixels[lane], ink, parts[lane]));
                    }
                }
            },
        );
    }
}
