//! Composes the window's picture: the effect, what is fading out, and the panels.

use super::overlay::Panel;
use crate::canvas::Canvas;
use crate::color::{Color, Pixel, cross_fade};
use crate::geometry::Size;
use crate::runner::Picture;

pub(super) struct Screen {
    canvas: Canvas,
    /// The picture that is fading out.
    fading: Vec<Pixel>,
}

impl Screen {
    pub fn new(size: Size) -> Self {
        Self { canvas: Canvas::new(size), fading: Vec::new() }
    }

    pub fn resize(&mut self, size: Size) {
        if self.canvas.size() != size {
            *self = Self::new(size);
        }
    }

    pub fn fade_from(&mut self, picture: Option<&Picture>) {
        self.fading.resize(self.canvas.size().pixel_count(), 0);
        paint(picture, &mut self.fading, self.canvas.size());
    }

    /// A fade that is cut short goes on from the mixture that it had reached.
    pub fn fade_from_mixture(&mut self, picture: Option<&Picture>, old_part: f64) {
        self.fading = self.compose(picture, old_part, &[]).to_vec();
    }

    pub fn compose(&mut self, picture: Option<&Picture>, old_part: f64, panels: &[Panel]) -> &mut [Pixel] {
        let size = self.canvas.size();
        paint(picture, self.canvas.pixels_to_draw(true), size);
        if old_part > 0.0 {
            cross_fade(self.canvas.pixels(), &self.fading, old_part as f32);
        }
        panels.iter().for_each(|panel| panel.draw(&mut self.canvas));
        self.canvas.pixels()
    }
}

fn paint(picture: Option<&Picture>, pixels: &mut [Pixel], size: Size) {
    match picture {
        Some(picture) => picture.fit_into(pixels, size),
        None => pixels.fill(Color::BLACK.to_pixel()),
    }
}
