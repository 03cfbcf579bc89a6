//! Monospaced text: Hack's outlines, or an 8×8 bitmap font on a fixed canvas.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use font8x8::UnicodeFonts;
use skrifa::instance::{LocationRef, Size as FontSize};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use vello_cpu::kurbo::{self, Affine, BezPath, PathEl};

use super::Canvas;
use super::shapes::{TOLERANCE, corners};
use crate::color::Color;
use crate::geometry::{Point, Rect};

static HACK: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::new(epaint_default_fonts::HACK_REGULAR).expect("the embedded font is valid"));
/// By code point. Each is traced once, when it is first drawn.
static OUTLINES: LazyLock<HashMap<u32, (GlyphId, OnceLock<BezPath>)>> =
    LazyLock::new(|| HACK.charmap().mappings().map(|(code, id)| (code, (id, OnceLock::new()))).collect());

// Hack's metrics, as parts of the size.
const ADVANCE: f64 = 1233.0 / 2048.0;
const LINE_HEIGHT: f64 = 1.25;

const BITMAP_SIDE: f64 = 8.0;
const LARGEST_SIZE: f64 = 1e5;
const TAB: &str = "    ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    pub text: &'a str,
    /// The top of the first line, at the side or middle that `align` names.
    pub at: Point,
    pub size: f64,
    pub align: Align,
    pub color: Color,
}

impl Text<'_> {
    /// Below the top, as a part of the size.
    pub(crate) const BASELINE: f64 = 0.85;
}

impl Canvas {
    /// The width of a character and the height of a line.
    pub(crate) fn text_cell(&self, size: f64) -> (f64, f64) {
        let size = size.clamp(0.0, LARGEST_SIZE);
        if self.fixed {
            let side = (size / BITMAP_SIDE).round().max(1.0) * BITMAP_SIDE;
            (side, side)
        } else {
            (size * ADVANCE, size * LINE_HEIGHT)
        }
    }

    pub fn default_text_size(&self) -> f64 {
        if self.fixed { BITMAP_SIDE } else { (self.size.height() as f64 / 24.0).max(12.0) }
    }

    /// The first character of `text` that the font lacks.
    pub fn missing_glyph(&self, text: &str) -> Option<char> {
        let known = |c: char| if self.fixed { bitmap(c).is_some() } else { OUTLINES.contains_key(&c.into()) };
        text.chars().find(|&c| c == char::REPLACEMENT_CHARACTER || !(c.is_whitespace() || known(c)))
    }

    /// Returns the width of the longest line.
    pub fn text(&mut self, text: Text) -> f64 {
        let (advance, line_height) = self.text_cell(text.size);
        let visible = self.clip_area().rect().inset(line_height);
        let mut widest: f64 = 0.0;
        for (row, line) in text.text.replace('\t', TAB).lines().enumerate() {
            let width = line.chars().count() as f64 * advance;
            widest = widest.max(width);
            let left = match text.align {
                Align::Left => text.at.x,
                Align::Center => text.at.x - width / 2.0,
                Align::Right => text.at.x - width,
            };
            for (column, character) in line.chars().enumerate() {
                let at = Point::new(left + column as f64 * advance, text.at.y + row as f64 * line_height);
                if visible.contains(at) && !character.is_whitespace() {
                    let glyph = if self.fixed {
                        bitmap_glyph(character, at.floor(), advance / BITMAP_SIDE)
                    } else {
                        outline_glyph(character, at, advance / ADVANCE)
                    };
                    self.fill(&glyph, text.color);
                }
            }
        }
        widest
    }
}

fn bitmap(character: char) -> Option<[u8; 8]> {
    font8x8::BASIC_FONTS
        .get(character)
        .or_else(|| font8x8::LATIN_FONTS.get(character))
        .or_else(|| font8x8::GREEK_FONTS.get(character))
        .or_else(|| font8x8::BLOCK_FONTS.get(character))
        .or_else(|| font8x8::BOX_FONTS.get(character))
}

fn bitmap_glyph(character: char, at: Point, scale: f64) -> Vec<Vec<Point>> {
    let rows = bitmap(character).or_else(|| bitmap('?')).unwrap_or_default();
    let dot = |x: u8, y: u8| Rect::from_origin_size(at + (f64::from(x) * scale, f64::from(y) * scale), (scale, scale));
    (0..64)
        .map(|index| (index % 8, index / 8))
        .filter(|&(x, y)| rows[usize::from(y)] >> x & 1 == 1)
        .map(|(x, y)| corners(dot(x, y)).into())
        .collect()
}

/// In the font's units.
fn trace(id: GlyphId) -> BezPath {
    let mut pen = Pen(BezPath::new());
    let unit_size = (FontSize::unscaled(), LocationRef::default());
    let is_drawn = HACK.outline_glyphs().get(id).is_some_and(|glyph| glyph.draw(unit_size, &mut pen).is_ok());
    if is_drawn { pen.0 } else { BezPath::new() }
}

fn outline_glyph(character: char, at: Point, size: f64) -> Vec<Vec<Point>> {
    static MISSING: LazyLock<BezPath> = LazyLock::new(|| trace(GlyphId::NOTDEF));
    let outline = match OUTLINES.get(&character.into()) {
        Some((id, outline)) => outline.get_or_init(|| trace(*id)),
        None => &*MISSING,
    };
    let scale = size / 2048.0;
    let to_pixels = Affine::new([scale, 0.0, 0.0, -scale, at.x, at.y + size * Text::BASELINE]);
    let mut contours: Vec<Vec<Point>> = Vec::new();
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
