//! Pixels that never change, and so can be shared. Smaller copies of them keep a shrunken picture from shimmering.

use std::sync::OnceLock;

use adit_pixel::EVEN;

use super::sampler::{Sampler, Wrap};
use crate::color::Pixel;
use crate::geometry::Size;

pub struct Picture {
    size: Size,
    pixels: Vec<Pixel>,
    half: OnceLock<Box<Picture>>,
    is_opaque: OnceLock<bool>,
}

impl Picture {
    pub fn new(size: Size, pixels: Vec<Pixel>) -> Self {
        debug_assert_eq!(pixels.len(), size.pixel_count());
        Self { size, pixels, half: OnceLock::new(), is_opaque: OnceLock::new() }
    }

    /// The bytes that a picture of this size comes to, with its smaller copies.
    pub fn bytes_for(size: Size) -> usize {
        size.pixel_count() * size_of::<Pixel>() * 4 / 3
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    pub(crate) fn into_pixels(self) -> Vec<Pixel> {
        self.pixels
    }

    pub fn sampler(&self, wrap: Wrap) -> Sampler<'_> {
        Sampler::new(&self.pixels, self.size, wrap)
    }

    pub(crate) fn is_opaque(&self) -> bool {
        *self.is_opaque.get_or_init(|| self.pixels.iter().all(|pixel| pixel.to_ne_bytes()[3] == u8::MAX))
    }

    /// Halved so many times, or until it is one pixel.
    pub(crate) fn halved(&self, times: u32) -> &Self {
        if times == 0 || self.size.pixel_count() == 1 {
            return self;
        }
        self.half.get_or_init(|| self.make_half().into()).halved(times - 1)
    }

    fn make_half(&self) -> Self {
        let [width, height] = [self.size.width(), self.size.height()];
        let size = Size::clamped(width.div_ceil(2), height.div_ceil(2));
        let pair = |index: usize, half: usize, whole: usize| {
            let first = index * whole / half;
            [first, (first + 1).min(whole - 1)]
        };
        let columns: Vec<_> = (0..size.width()).map(|x| pair(x, size.width(), width)).collect();
        let mut pixels = Vec::with_capacity(size.pixel_count());
        for y in 0..size.height() {
            let [upper, lower] = pair(y, size.height(), height).map(|y| &self.pixels[y * width..][..width]);
            pixels.extend(
                columns.iter().map(|&[left, right]| mean([upper[left], upper[right], lower[left], lower[right]])),
            );
        }
        Self::new(size, pixels)
    }
}

fn mean(pixels: [Pixel; 4]) -> Pixel {
    let two_channels =
        |shift: u32| (pixels.iter().map(|pixel| pixel >> shift & EVEN).sum::<u32>() + 0x0002_0002) >> 2 & EVEN;
    two_channels(0) | two_channels(8) << 8
}
