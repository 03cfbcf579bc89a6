//! Text, in a `Font` or else monospaced: Hack's outlines, or an 8×8 bitmap font on a fixed canvas.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use skrifa::{FontRef, GlyphId, MetadataProvider};
use vello_cpu::kurbo::BezPath;

use super::font::Line;
use super::glyph::{self, bitmap, trace};
use super::{Canvas, Font};
use crate::color::Color;
use crate::geometry::{Affine, Point, Rect};

static HACK: LazyLock<FontRef> = LazyLock::new(|| FontRef::new(&adit_fonts::HACK).expect("the embedded font is valid"));
/// By code point. Each is traced once, when it is first drawn.
static OUTLINES: LazyLock<HashMap<u32, (GlyphId, OnceLock<BezPath>)>> =
    LazyLock::new(|| HACK.charmap().mappings().map(|(code, id)| (code, (id, OnceLock::new()))).collect());

// Hack's metrics, as parts of the size.
const HACK_UNITS: f64 = 2048.0;
const ADVANCE: f64 = 1233.0 / HACK_UNITS;
const LINE_HEIGHT: f64 = 1.25;

const BITMAP_SIDE: f64 = 8.0;
const LARGEST_SIZE: f64 = 1e5;
/// In pixels. A glyph that is blown up further is left out, since flattening it would take without end.
const LARGEST_GLYPH: f64 = 1e7;
const TAB: &str = "    ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub text: &'a str,
    /// The top of the first line, at the side or middle that `align` names.
    pub at: Point,
    pub size: f64,
    pub align: Align,
    pub color: Color,
    pub font: Option<&'a Font>,
}

impl Text<'_> {
    /// That of monospaced text, below the top, as a part of the size.
    pub(crate) const BASELINE: f64 = 0.85;

    fn left_of_line(&self, width: f64) -> f64 {
        match self.align {
            Align::Left => self.at.x,
            Align::Center => self.at.x - width / 2.0,
            Align::Right => self.at.x - width,
        }
    }
}

impl Canvas {
    /// The width of a monospaced character and the height of a line.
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

    /// The first character of `text` that no font has, or that stands for bytes which were not UTF-8.
    pub fn missing_glyph(&self, text: &str, font: Option<&Font>) -> Option<char> {
        let is_known = |c: char| c.is_whitespace() || self.has_monospaced(c) || Font::built_in(c).is_some();
        text.chars().find(|&c| c == char::REPLACEMENT_CHARACTER).or_else(|| match font {
            Some(font) => text.replace('\t', TAB).lines().find_map(|line| font.line(line).missing),
            None => text.chars().find(|&c| !is_known(c)),
        })
    }

    fn has_monospaced(&self, character: char) -> bool {
        if self.fixed { bitmap(character).is_some() } else { OUTLINES.contains_key(&character.into()) }
    }

    /// The width of the longest line, and the height of all.
    pub fn measure(&self, text: &str, size: f64, font: Option<&Font>) -> [f64; 2] {
        let (advance, line_height) = self.text_cell(size);
        let size = size.clamp(0.0, LARGEST_SIZE);
        let text = text.replace('\t', TAB);
        let width = |line: &str| {
            font.map_or_else(|| line.chars().count() as f64 * advance, |font| font.line(line).width * size)
        };
        let line_height = font.map_or(line_height, |font| font.line_height * size);
        [text.lines().map(width).fold(0.0, f64::max), text.lines().count().max(1) as f64 * line_height]
    }

    /// Returns the width of the longest line.
    pub fn text(&mut self, text: Text) -> f64 {
        let mut widest: f64 = 0.0;
        for (row, line) in text.text.replace('\t', TAB).lines().enumerate() {
            widest = widest.max(match text.font {
                Some(font) => self.line_in_font(&text, font, line, row as f64),
                None => self.monospaced_line(&text, line, row as f64),
            });
        }
        widest
    }

    fn line_in_font(&mut self, text: &Text, font: &Font, line: &str, row: f64) -> f64 {
        let size = text.size.clamp(0.0, LARGEST_SIZE);
        let line = font.line(line);
        let start =
            Point::new(text.left_of_line(line.width * size), text.at.y + (row * font.line_height + font.ascent) * size);
        // A pixel font stays crisp only if it starts on a whole pixel.
        let start = if self.fixed { start.round() } else { start };
        self.glyphs(&line, Affine::scale(size).then_translate(start.to_vec2()), text.color);
        line.width * size
    }

    /// `from_ems` places the start of the baseline.
    fn glyphs(&mut self, line: &Line, from_ems: Affine, color: Color) {
        for (outline, at) in &line.glyphs {
            let to_pixels = self.moved(from_ems.pre_translate(*at));
            if self.shows(to_pixels.transform_rect_bbox(outline.bounds)) {
                self.fill(&glyph::flatten(&outline.path, to_pixels), color);
            }
        }
    }

    fn shows(&self, bounds: Rect) -> bool {
        bounds.overlaps(self.clip_area().rect()) && bounds.width() + bounds.height() < LARGEST_GLYPH
    }

    fn monospaced_line(&mut self, text: &Text, line: &str, row: f64) -> f64 {
        let (advance, line_height) = self.text_cell(text.size);
        let width = line.chars().count() as f64 * advance;
        let left = text.left_of_line(width);
        for (column, character) in line.chars().enumerate() {
            let at = Point::new(left + column as f64 * advance, text.at.y + row * line_height);
            let cell = Rect::from_origin_size(if self.fixed { at.floor() } else { at }, (advance, line_height));
            let reach = self.moved(Affine::IDENTITY).transform_rect_bbox(cell.inset(advance));
            if self.shows(reach) && !character.is_whitespace() {
                self.monospaced_character(character, cell.origin(), advance, text.color);
            }
        }
        width
    }

    fn monospaced_character(&mut self, character: char, at: Point, advance: f64, color: Color) {
        static MISSING: LazyLock<BezPath> = LazyLock::new(|| trace(&HACK, GlyphId::NOTDEF));
        let size = if self.fixed { advance } else { advance / ADVANCE };
        let baseline = at.y + size * Text::BASELINE;
        if !self.has_monospaced(character)
            && let Some(line) = Font::built_in(character)
        {
            // It is shrunk to fit its cell, about the middle of a capital.
            let bounds = line.glyphs.first().map_or(Rect::ZERO, |(outline, _)| outline.bounds);
            let scale = size.min(advance / bounds.width());
            let sinks = (size - scale) * bounds.center().y;
            let start = (at.x + advance / 2.0 - bounds.center().x * scale, baseline + sinks);
            self.glyphs(&line, Affine::scale(scale).then_translate(start.into()), color);
        } else if self.fixed {
            let to_pixels = self.moved(Affine::scale(advance / BITMAP_SIDE).then_translate(at.to_vec2()));
            self.fill(&glyph::dots(bitmap(character).or(bitmap('?')).unwrap_or_default(), to_pixels), color);
        } else {
            let outline = match OUTLINES.get(&character.into()) {
                Some((id, outline)) => outline.get_or_init(|| trace(&HACK, *id)),
                None => &*MISSING,
            };
            let scale = size / HACK_UNITS;
            self.fill(
                &glyph::flatten(outline, self.moved(Affine::new([scale, 0.0, 0.0, -scale, at.x, baseline]))),
                color,
            );
        }
    }
}
