//! Text as outlines and emoji: `fonts` finds a face for each character, and a [`Line`] is shaped in them.

mod face;
mod fonts;

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use kurbo::{Affine, BezPath, Rect, Shape};
use unicode_segmentation::UnicodeSegmentation;

use crate::css::Font;
pub(crate) use face::Sprite;
use face::{Face, Glyph};
use fonts::Fonts;

/// How far a face with no italic leans.
const SLANT: f64 = 0.25;

static FONTS: LazyLock<Mutex<Fonts>> = LazyLock::new(Mutex::default);

/// Text that starts at the origin, on the alphabetic baseline, in pixels.
#[derive(Default)]
pub(crate) struct Line {
    pub outline: BezPath,
    /// Each with the rectangle that it fills.
    pub sprites: Vec<(Arc<Sprite>, Rect)>,
    pub width: f64,
    pub ascent: f64,
    pub descent: f64,
    /// The part of the em square that is above the baseline.
    pub em_top: f64,
}

impl Line {
    /// `hinted` is the font's size on the canvas, to fit it to rows of pixels.
    pub fn new(text: &str, font: &Font, spacing: f64, hinted: Option<f32>) -> Self {
        let mut fonts = FONTS.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(first) = fonts.primary(font) else { return Self::default() };
        let Face { ascent, descent, em_top, .. } = fonts.faces[first];
        let [ascent, descent] = [ascent, descent].map(|part| (part * font.size).round());
        let mut line = Self { ascent, descent, em_top: em_top * font.size, ..Self::default() };

        let text = text.replace(['\t', '\n', '\x0b', '\x0c', '\r'], " ");
        let clusters: Vec<_> = text.graphemes(true).map(|cluster| (fonts.face_for(cluster, first), cluster)).collect();
        for run in clusters.chunk_by(|a, b| a.0 == b.0) {
            let face = &mut fonts.faces[run[0].0];
            let slant = if font.is_italic && !face.is_italic { -SLANT } else { 0.0 };
            for (id, offset, advance) in face.shape(&run.iter().map(|(_, cluster)| *cluster).collect::<String>()) {
                let place = Affine::translate(offset).then_scale(font.size).then_translate((line.width, 0.0).into());
                match face.glyph(id, hinted) {
                    Glyph::Outline(path) => {
                        line.outline.extend(path.iter().map(|element| place * Affine::skew(slant, 0.0) * element))
                    }
                    Glyph::Sprite(sprite) => {
                        line.sprites.push((sprite.clone(), place.transform_rect_bbox(sprite.place)))
                    }
                }
                line.width += advance * font.size + spacing;
            }
        }
        line
    }

    /// The rectangle that the ink is in.
    pub fn bounds(&self) -> Rect {
        let outline = (!self.outline.is_empty()).then(|| self.outline.bounding_box());
        self.sprites.iter().map(|(_, rect)| *rect).chain(outline).reduce(|a, b| a.union(b)).unwrap_or_default()
    }
}
