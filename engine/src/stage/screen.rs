//! The effect's picture in the window's pixels, mixed with the one that is fading out.

use crate::color::{cross_fade, hex_of};
use crate::display::Sheet;
use crate::geometry::Size;
use crate::runner::Picture;
use crate::simd::widest;

#[derive(Default)]
pub(super) struct Screen {
    fading: Vec<u32>,
}

impl Screen {
    pub fn fade_from(&mut self, picture: Option<&Picture>, size: Size) {
        self.fading.resize(size.pixel_count(), 0);
        paint(picture, &mut Sheet { pixels: &mut self.fading, size });
    }

    /// A fade that is cut short goes on from the mixture that it had reached.
    pub fn fade_from_mixture(&mut self, picture: Option<&Picture>, old_part: f64, size: Size) {
        let mut pixels = vec![0; size.pixel_count()];
        self.compose(picture, old_part, &mut Sheet { pixels: &mut pixels, size });
        self.fading = pixels;
    }

    pub fn compose(&self, picture: Option<&Picture>, old_part: f64, sheet: &mut Sheet) {
        paint(picture, sheet);
        if old_part > 0.0 && self.fading.len() == sheet.pixels.len() {
            cross_fade(sheet.pixels, &self.fading, old_part as f32);
        }
    }
}

fn paint(picture: Option<&Picture>, sheet: &mut Sheet) {
    match picture {
        Some(picture) if picture.size() == sheet.size => sheet.copy(picture.pixels()),
        Some(picture) => {
            picture.fit_into(sheet.pixels, sheet.size);
            widest(
                #[inline(always)]
                || sheet.pixels.iter_mut().for_each(|pixel| *pixel = hex_of(*pixel)),
            );
        }
        None => sheet.pixels.fill(0),
    }
}
