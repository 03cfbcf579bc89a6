//! The shapes of letters: traced from a font's outlines, or from the 8×8 bitmap font.

use font8x8::UnicodeFonts;
use skrifa::instance::{LocationRef, Size as FontSize};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use vello_cpu::kurbo::{self, BezPath, PathEl};

use super::shapes::{TOLERANCE, corners};
use crate::geometry::{Affine, Point, Rect};

pub(super) type Contours = Vec<Vec<Point>>;

/// The rows of a letter of the 8×8 font.
pub fn bitmap(character: char) -> Option<[u8; 8]> {
    font8x8::BASIC_FONTS
        .get(character)
        .or_else(|| font8x8::LATIN_FONTS.get(character))
        .or_else(|| font8x8::GREEK_FONTS.get(character))
        .or_else(|| font8x8::BLOCK_FONTS.get(character))
        .or_else(|| font8x8::BOX_FONTS.get(character))
}

/// A square for each dot, of which `to_pixels` takes the column and the row.
pub(super) fn dots(rows: [u8; 8], to_pixels: Affine) -> Contours {
    let dot = |x: u8, y: u8| corners(Rect::from_origin_size((f64::from(x), f64::from(y)), (1.0, 1.0)));
    (0..64)
        .map(|index| (index % 8, index / 8))
        .filter(|&(x, y)| rows[usize::from(y)] >> x & 1 == 1)
        .map(|(x, y)| dot(x, y).map(|corner| to_pixels * corner).into())
        .collect()
}

/// In the font's units, with y up.
pub(super) fn trace(font: &FontRef, id: GlyphId) -> BezPath {
    let mut pen = Pen(BezPath::new());
    let unit_size = (FontSize::unscaled(), LocationRef::default());
    let is_drawn = font.outline_glyphs().get(id).is_some_and(|glyph| glyph.draw(unit_size, &mut pen).is_ok());
    if is_drawn { pen.0 } else { BezPath::new() }
}

pub(super) fn flatten(outline: &BezPath, to_pixels: Affine) -> Contours {
    let mut contours = Contours::new();
    kurbo::flatten(outline.iter().map(|element| to_pixels * element), TOLERANCE, |element| {
        match (element, contours.last_mut()) {
            (PathEl::MoveTo(point), _) => contours.push(vec![point]),
            (PathEl::LineTo(point), Some(contour)) => contour.push(point),
            _ => {}
        }
    });
    contours
}

struct Pen(BezPath);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.0.quad_to((cx, cy), (x, y));
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.0.curve_to((cx0, cy0), (cx1, cy1), (x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
