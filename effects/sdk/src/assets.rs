//! Pictures and fonts, and the calls that draw them.
//!
//! A path is under the plugin's crate, or beside its library, or under the folder of the script that uses it. Each file
//! is read once, so it may be named in every frame. If it cannot be read, the effect stops with an error.
#![allow(unsafe_code)]

use crate::abi;
use crate::color::Color;
use crate::frame::{Align, Frame, host};

/// A picture that has been read, or the canvas itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Image {
    pub(crate) number: u64,
    size: [u32; 2],
}

impl Image {
    /// In pixels.
    pub fn width(self) -> usize {
        self.size[0] as usize
    }

    /// In pixels.
    pub fn height(self) -> usize {
        self.size[1] as usize
    }
}

/// A font that has been read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font(u64);

impl Font {
    /// The one that [`Frame::text`] uses.
    pub const MONOSPACED: Self = Self(0);
}

/// How an image is mixed with what is under it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum BlitBlend {
    Add = 0,
    Over = 1,
    Screen = 2,
    Multiply = 3,
    Copy = 4,
}

/// What is drawn beyond an image's edges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Wrap {
    None = 0,
    Clamp = 1,
    Repeat = 2,
    Mirror = 3,
}

/// How to draw an image, with the settings and defaults of Lua's `blit`.
pub struct Blit(abi::Blit);

impl Blit {
    /// With the image's middle at this point.
    pub fn at(at: [f64; 2]) -> Self {
        Self(abi::Blit {
            size: size_of::<abi::Blit>(),
            at,
            scale: [1.0; 2],
            angle: 0.0,
            from: [0.0; 4],
            color: Color::WHITE.0,
            has_from: 0,
            blend: BlitBlend::Over as u32,
            wrap: Wrap::None as u32,
            smooth: 0,
        })
    }

    /// Draws only `[x, y, width, height]` of the image.
    pub fn from(self, from: [f64; 4]) -> Self {
        Self(abi::Blit { from, has_from: 1, ..self.0 })
    }

    /// Across and down. A negative number mirrors.
    pub fn scale(self, scale: [f64; 2]) -> Self {
        Self(abi::Blit { scale, ..self.0 })
    }

    /// Clockwise, in radians.
    pub fn angle(self, angle: f64) -> Self {
        Self(abi::Blit { angle, ..self.0 })
    }

    /// Multiplies each pixel. A translucent colour fades the image.
    pub fn color(self, color: Color) -> Self {
        Self(abi::Blit { color: color.0, ..self.0 })
    }

    /// The way of mixing.
    pub fn blend(self, blend: BlitBlend) -> Self {
        Self(abi::Blit { blend: blend as u32, ..self.0 })
    }

    /// What lies beyond the edges.
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self(abi::Blit { wrap: wrap as u32, ..self.0 })
    }

    /// Whether to smooth between pixels. By default it does, unless the canvas's size is fixed.
    pub fn smooth(self, is_smooth: bool) -> Self {
        Self(abi::Blit { smooth: 1 + u32::from(is_smooth), ..self.0 })
    }
}

impl Frame<'_> {
    /// Reads a PNG, JPEG or GIF.
    pub fn image(&self, path: &str) -> Image {
        let mut size = [0; 2];
        let number = host!(self.image(path.as_ptr(), path.len(), &mut size));
        Image { number, size }
    }

    /// The canvas, as it is whenever it is read.
    pub fn screen(&self) -> Image {
        Image { number: 0, size: [self.width() as u32, self.height() as u32] }
    }

    /// Draws an image, scaled and turned about its middle.
    pub fn blit(&mut self, image: Image, blit: Blit) {
        host!(self.blit(image.number, &blit.0))
    }

    /// Red, green and blue as they look over black, and alpha. It smooths between pixels, and the image repeats.
    pub fn sample(&self, image: Image, [x, y]: [f64; 2]) -> [f32; 4] {
        let mut levels = [0.0; 4];
        host!(self.sample(image.number, x, y, &mut levels));
        levels
    }

    /// Reads a TTF or OTF file.
    pub fn font(&self, path: &str) -> Font {
        Font(host!(self.font(path.as_ptr(), path.len())))
    }

    /// As [`text`](Self::text), in a font.
    pub fn text_in(&mut self, font: Font, text: &str, [x, y]: [f64; 2], color: Color, size: f64, align: Align) -> f64 {
        host!(self.text_in_font(font.0, text.as_ptr(), text.len(), &[x, y, size], &color.0, align as u32))
    }

    /// The width and the height that a text would take.
    pub fn measure(&self, font: Font, text: &str, size: f64) -> [f64; 2] {
        let mut sides = [0.0; 2];
        host!(self.measure(font.0, text.as_ptr(), text.len(), size, &mut sides));
        sides
    }
}
