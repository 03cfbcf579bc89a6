//! Characters, rasterised once for each size.

use std::collections::HashMap;

use crate::canvas::{Align, Canvas, Text};
use crate::color::Color;
use crate::geometry::{Point, Size};

/// Rows are padded to whole vectors.
pub(super) const LANES: usize = 8;
/// Below 1, strokes thicken, which helps at a distance and over a busy picture.
const WEIGHT: f32 = 0.72;
const MOST_KEPT: usize = 4096;

pub(super) struct Glyph {
    /// The first row that has ink.
    pub top: usize,
    pub width: usize,
    pub coverage: Vec<u8>,
}

pub struct Glyphs {
    /// The font's size.
    pub size: usize,
    /// The width of a character, and the height of a line.
    pub cell: [usize; 2],
    drawn: HashMap<char, Glyph>,
}

impl Default for Glyphs {
    fn default() -> Self {
        Self { size: 0, cell: [1; 2], drawn: HashMap::new() }
    }
}

impl Glyphs {
    pub fn set_size(&mut self, size: usize) {
        if size != self.size {
            let (advance, line_height) = Canvas::new(Size::clamped(1, 1)).text_cell(size as f64);
            *self = Self {
                size,
                cell: [advance, line_height].map(|side| side.round().max(1.0) as usize),
                drawn: HashMap::new(),
            };
        }
    }

    pub(super) fn get(&mut self, character: char) -> &Glyph {
        if self.drawn.len() > MOST_KEPT {
            self.drawn.clear();
        }
        self.drawn.entry(character).or_insert_with(|| {
            let width = self.cell[0].next_multiple_of(LANES);
            let size = self.size as f64;
            let mut canvas = Canvas::new(Size::clamped(width, self.cell[1]));
            // The baseline lies between two rows, which keeps it sharp.
            let at = Point::new(0.0, (size * 0.96).round() - size * Text::BASELINE);
            canvas.text(Text {
                text: &character.to_string(),
                at,
                size,
                align: Align::Left,
                color: Color::WHITE,
                font: None,
            });
            let level = |pixel: &u32| ((f32::from(pixel.to_ne_bytes()[0]) / 255.0).powf(WEIGHT) * 255.0).round() as u8;
            let levels: Vec<u8> = canvas.pixels().iter().map(level).collect();
            let top = levels.iter().position(|&level| level > 0).unwrap_or(0) / width;
            let bottom = levels.iter().rposition(|&level| level > 0).map_or(top, |last| last / width + 1);
            Glyph { top, width, coverage: levels[top * width..bottom * width].into() }
        })
    }
}
