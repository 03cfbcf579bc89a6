//! `fillText`, `strokeText` and `measureText`.

use std::sync::Arc;

use kurbo::{Affine, Vec2};

use super::{Align, Baseline, Canvas};
use crate::raster::{Edge, Image, Paint, Rule, Shape};
use crate::record::{Arguments, listed};
use crate::text::Line;

const LONGEST: usize = 16_384;
/// Chromium fits smaller text to whole rows of pixels, and to quarters of columns.
const LARGEST_SNAPPED: f64 = 256.0;

impl Canvas {
    /// The text in the current font, and how far its start lies from the point that it is drawn at.
    fn line(&self, text: &str, hinted: Option<f32>) -> (Line, Vec2) {
        let shown = &text[..text.floor_char_boundary(LONGEST)];
        if shown.len() < text.len() {
            self.shared.warn(format!("a text is cut after {LONGEST} bytes"), None);
        }
        let line = Line::new(shown, &self.state.font, self.state.letter_spacing, hinted);
        let size = self.state.font.size;
        let right = match self.state.align {
            Align::Start | Align::Left => 0.0,
            Align::Center => -line.width / 2.0,
            Align::End | Align::Right => -line.width,
        };
        let down = match self.state.baseline {
            Baseline::Alphabetic => 0.0,
            Baseline::Top => line.em_top,
            Baseline::Hanging => line.ascent * 0.8,
            Baseline::Middle => line.em_top - size / 2.0,
            Baseline::Ideographic => -line.descent,
            Baseline::Bottom => line.em_top - size,
        };
        (line, Vec2::new(right, down))
    }

    /// The width; the ink's reach to the left, the right, up and down; and the font's, up and down.
    pub fn measure(&self, text: &str) -> [f64; 7] {
        let (line, offset) = self.line(text, None);
        let ink = line.bounds() + offset;
        [line.width, -ink.x0, ink.x1, -ink.y0, ink.y1, line.ascent - offset.y, line.descent + offset.y]
    }

    pub fn write_text(&mut self, text: &str, [x, y]: [f64; 2], widest: Option<f64>, is_stroke: bool) {
        let [_, b, c, d, ..] = self.state.transform.as_coeffs();
        let size = self.state.font.size * d.abs();
        let is_hinted = [b, c] == [0.0; 2] && (1.0..LARGEST_SNAPPED).contains(&size) && !is_stroke;
        let (line, offset) = self.line(text, is_hinted.then_some(size as f32));
        let squeeze = widest.map_or(1.0, |widest| (widest / line.width).min(1.0));
        if squeeze <= 0.0 {
            return;
        }
        let mut place = self.state.transform * Affine::new([squeeze, 0.0, 0.0, 1.0, x, y]).pre_translate(offset);
        let magnification = place.spectral_norm();
        if let [a, 0.0, c, d, e, f] = place.as_coeffs()
            && self.state.font.size * magnification < LARGEST_SNAPPED
        {
            place = Affine::new([a, 0.0, c, d, (e * 4.0).round() / 4.0, f.round()]);
        }
        let name = if is_stroke { "strokeText" } else { "fillText" };
        let arguments =
            || Arguments::Other(format!("{:?}, {}", &text[..text.floor_char_boundary(60)], listed(&[x, y])));
        let paint = self.state.paint(if is_stroke { &self.state.stroke } else { &self.state.fill });
        let alpha = if let Paint::Solid(pixel) = paint { (pixel >> 24) as u8 } else { self.state.alpha_level() };

        let outline = Arc::new(place * line.outline);
        let shape =
            if is_stroke { Shape::Stroke(outline, self.state.pen()) } else { Shape::Fill(outline, Rule::NonZero) };
        self.draw(name, arguments, shape, paint);
        for (sprite, rect) in line.sprites {
            let is_sharp = |bitmap: &&Arc<crate::raster::Bitmap>| bitmap.width as f64 >= rect.width() * magnification;
            let bitmap = sprite.sizes.iter().rfind(is_sharp).unwrap_or(&sprite.sizes[0]).clone();
            let stretch =
                Affine::scale_non_uniform(rect.width() / bitmap.width as f64, rect.height() / bitmap.height as f64);
            let inverse = (place * stretch.then_translate(rect.origin().to_vec2())).inverse();
            let image =
                Image { bitmap, source: sprite.id.into(), inverse, edges: [Edge::Extend; 2], is_smooth: true, alpha };
            self.draw(name, arguments, Shape::rect(rect, place), Paint::Image(image.into()));
        }
    }
}
