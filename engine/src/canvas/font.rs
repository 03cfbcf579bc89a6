//! A TrueType or OpenType font, and the built-in fonts that supply what it lacks.
//!
//! Lengths are in ems, which are parts of the text's size.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use adit_fonts::{EMOJI_ICONS, HACK, NOTO_EMOJI, UBUNTU_LIGHT};
use harfrust::{Buffer, ShapeOptions, ShaperFont};
use skrifa::instance::{LocationRef, Size as FontSize};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use vello_cpu::kurbo::{BezPath, Shape};

use super::glyph::trace;
use crate::geometry::{Affine, Rect, Vec2};

const MOST_KEPT_OUTLINES: usize = 2048;
/// The bytes of all lines that are kept laid out.
const MOST_KEPT_TEXT: usize = 32 << 10;

thread_local! {
    static BUILT_IN: Vec<Font> = [&UBUNTU_LIGHT[..], &HACK, &NOTO_EMOJI, &EMOJI_ICONS]
        .into_iter()
        .filter_map(|bytes| Font::read(Arc::new(bytes)).ok())
        .collect();
}

pub type FontBytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

pub struct Font {
    bytes: FontBytes,
    shaper: harfrust::Font,
    units_per_em: f64,
    /// From the top of a line to its baseline.
    pub(super) ascent: f64,
    pub(super) line_height: f64,
    outlines: RefCell<HashMap<u32, Rc<Outline>>>,
    lines: RefCell<HashMap<String, Rc<Line>>>,
    kept_text: Cell<usize>,
}

/// With y down, from the glyph's place on the baseline.
pub(super) struct Outline {
    pub path: BezPath,
    pub bounds: Rect,
}

#[derive(Default)]
pub(super) struct Line {
    pub glyphs: Vec<(Rc<Outline>, Vec2)>,
    pub width: f64,
    /// The first character that no font has.
    pub missing: Option<char>,
}

impl Font {
    /// Of a collection, it reads the first.
    pub fn read(bytes: FontBytes) -> Result<Self, String> {
        let data = (*bytes).as_ref();
        if data.starts_with(b"wOF") {
            return Err("this is a web font (WOFF); convert it to TTF or OTF".into());
        }
        let font = FontRef::from_index(data, 0).map_err(|_| "this is not a TTF or OTF font")?;
        let tables = font.table_directory().table_records();
        if tables.iter().any(|table| u64::from(table.offset()) + u64::from(table.length()) > data.len() as u64) {
            return Err("the font is cut off".into());
        }
        let damaged = "the font is damaged";
        let metrics = font.metrics(FontSize::unscaled(), LocationRef::default());
        if metrics.units_per_em == 0 || font.cmap().is_err() || font.hmtx().is_err() {
            return Err(damaged.into());
        }
        if font.outline_glyphs().format().is_none() {
            return Err("the font has no outlines: fonts of bitmaps are not read".into());
        }
        let units_per_em = f64::from(metrics.units_per_em);
        let [ascent, descent, gap] =
            [metrics.ascent, -metrics.descent, metrics.leading].map(|units| f64::from(units) / units_per_em);
        Ok(Self {
            shaper: harfrust::Font::new(bytes.clone(), 0).ok_or(damaged)?,
            bytes,
            units_per_em,
            ascent: if ascent > 0.0 { ascent } else { 1.0 },
            line_height: (ascent + descent.abs() + gap).max(1.0),
            outlines: RefCell::default(),
            lines: RefCell::default(),
            kept_text: Cell::new(0),
        })
    }

    /// A character from the first built-in font that has it.
    pub(super) fn built_in(character: char) -> Option<Rc<Line>> {
        BUILT_IN.with(|fonts| {
            let font = fonts.iter().find(|font| font.has(character))?;
            Some(font.line(character.encode_utf8(&mut [0; 4])))
        })
    }

    fn tables(&self) -> Option<FontRef<'_>> {
        FontRef::from_index((*self.bytes).as_ref(), 0).ok()
    }

    fn has(&self, character: char) -> bool {
        self.tables().and_then(|font| font.charmap().map(character)).is_some_and(|id| id != GlyphId::NOTDEF)
    }

    /// With kerning and ligatures.
    pub(super) fn line(&self, text: &str) -> Rc<Line> {
        if let Some(line) = self.lines.borrow().get(text) {
            return line.clone();
        }
        let line = Rc::new(self.lay_out(text));
        let mut lines = self.lines.borrow_mut();
        if self.kept_text.get() > MOST_KEPT_TEXT {
            lines.clear();
            self.kept_text.set(0);
        }
        self.kept_text.update(|bytes| bytes + text.len());
        lines.insert(text.into(), line.clone());
        line
    }

    fn lay_out(&self, text: &str) -> Line {
        let mut line = Line::default();
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.guess_segment_properties();
        if harfrust::shape(&ShaperFont::new(&self.shaper), &mut buffer, ShapeOptions::new()).is_err() {
            return line;
        }
        let ems = |units: i32| f64::from(units) / self.units_per_em;
        for (glyph, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let first = text.get(glyph.cluster as usize..).and_then(|rest| rest.chars().next());
            let lacking = first.filter(|&character| glyph.glyph_id == 0 && !self.has(character));
            if let Some(other) = lacking.and_then(Self::built_in) {
                let pen = Vec2::new(line.width, 0.0);
                line.glyphs.extend(other.glyphs.iter().map(|(outline, at)| (outline.clone(), pen + *at)));
                line.width += other.width;
                continue;
            }
            line.missing = line.missing.or(lacking);
            let at = Vec2::new(line.width + ems(place.x_offset), -ems(place.y_offset));
            line.glyphs.push((self.outline(glyph.glyph_id), at));
            line.width += ems(place.x_advance);
        }
        line
    }

    fn outline(&self, id: u32) -> Rc<Outline> {
        if let Some(outline) = self.outlines.borrow().get(&id) {
            return outline.clone();
        }
        let to_ems = Affine::scale_non_uniform(1.0 / self.units_per_em, -1.0 / self.units_per_em);
        let path = to_ems * self.tables().map(|font| trace(&font, GlyphId::new(id))).unwrap_or_default();
        let outline = Rc::new(Outline { bounds: path.bounding_box(), path });
        let mut outlines = self.outlines.borrow_mut();
        if outlines.len() >= MOST_KEPT_OUTLINES {
            outlines.clear();
        }
        outlines.insert(id, outline.clone());
        outline
    }
}
