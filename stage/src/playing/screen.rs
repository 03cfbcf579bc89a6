//! The effect's picture in the window's pixels, mixed with the one that is fading out.

use adit_engine::color::cross_fade;
use adit_engine::display::WindowBuffer;
use adit_engine::geometry::Size;

use crate::runner::Picture;

#[derive(Default)]
pub(super) struct Screen {
    fading: Vec<u32>,
    /// Pictures that are smaller than the window were reduced, and are enlarged smoothly.
    pub is_adaptive: bool,
}

impl Screen {
    pub fn fade_from(&mut self, picture: Option<&Picture>, size: Size) {
        self.fading.resize(size.pixel_count(), 0);
        paint(picture, self.is_adaptive, &mut WindowBuffer { pixels: &mut self.fading, size });
    }

    /// A fade that is cut short goes on from the mixture that it had reached.
    pub fn fade_from_mixture(&mut self, picture: Option<&Picture>, old_part: f64, size: Size) {
        let mut pixels = vec![0; size.pixel_count()];
        self.compose(picture, old_part, &mut WindowBuffer { pixels: &mut pixels, size });
        self.fading = pixels;
    }

    pub fn compose(&self, picture: Option<&Picture>, old_part: f64, target: &mut WindowBuffer) {
        paint(picture, self.is_adaptive, target);
        if old_part > 0.0 && self.fading.len() == target.pixels.len() {
            cross_fade(target.pixels, &self.fading, old_part as f32);
        }
    }
}

fn paint(picture: Option<&Picture>, is_adaptive: bool, target: &mut WindowBuffer) {
    let is_reduced = |picture: &Picture| {
        let size = picture.size();
        is_adaptive && !picture.is_fixed() && size.width() < target.size.width() && size.height() < target.size.height()
    };
    match picture {
        Some(picture) if is_reduced(picture) => picture.with_pixels(|pixels| target.enlarge(pixels, picture.size())),
        Some(picture) => picture.with_pixels(|pixels| target.fit(pixels, picture.size())),
        None => target.pixels.fill(0),
    }
}
