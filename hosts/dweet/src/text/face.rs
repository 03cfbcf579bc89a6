//! One font file. Lengths are in ems, with y down.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;

use harfrust::{Buffer, ShapeOptions, ShaperFont};
use kurbo::{BezPath, Point, Rect, Vec2};
use skrifa::bitmap::{BitmapData, Origin};
use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{
    Engine, GlyphStyles, HintingInstance, HintingOptions, OutlineGlyphCollection, OutlinePen, SmoothMode,
};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};

use crate::raster::{Bitmap, Rgba};

const MOST_KEPT: usize = 1024;

/// A glyph's id, its offset, and how far it moves the pen.
type Placed = (u32, Vec2, f64);

pub(super) struct Face {
    font: FontRef<'static>,
    /// Finding each of these takes a search of the font's tables.
    charmap: Charmap<'static>,
    outlines: OutlineGlyphCollection<'static>,
    has_bitmaps: bool,
    shaper: harfrust::Font,
    units: f64,
    pub ascent: f64,
    pub descent: f64,
    pub em_top: f64,
    pub is_italic: bool,
    /// By id and hinted size.
    glyphs: HashMap<(u32, Option<u32>), Glyph>,
    hinter: Option<HintingInstance>,
    styles: Option<GlyphStyles>,
    words: HashMap<String, Vec<Placed>>,
}

pub(super) enum Glyph {
    Outline(BezPath),
    Sprite(Arc<Sprite>),
}

/// A glyph in colour.
pub(crate) struct Sprite {
    pub id: u32,
    pub(super) place: Rect,
    /// Each is half the size of the one before.
    pub sizes: Vec<Arc<Bitmap>>,
}

impl Face {
    pub fn new(bytes: &'static [u8], index: u32) -> Option<Self> {
        let font = FontRef::from_index(bytes, index).ok()?;
        let metrics = font.metrics(Size::unscaled(), LocationRef::default());
        let units = f64::from(metrics.units_per_em.max(1));
        let ascent = f64::from(metrics.ascent) / units;
        let descent = f64::from(-metrics.descent) / units;
        let typographic = font.os2().map(|os2| (f64::from(os2.s_typo_ascender()), -f64::from(os2.s_typo_descender())));
        let (above, below) = typographic.ok().filter(|(above, _)| *above > 0.0).unwrap_or((ascent, descent));
        Some(Self {
            charmap: font.charmap(),
            outlines: font.outline_glyphs(),
            has_bitmaps: !font.bitmap_strikes().is_empty(),
            shaper: harfrust::Font::new(bytes, index)?,
            is_italic: font.attributes().style != skrifa::attribute::Style::Normal,
            em_top: above / (above + below),
            glyphs: HashMap::new(),
            hinter: None,
            styles: None,
            words: HashMap::new(),
            font,
            units,
            ascent,
            descent,
        })
    }

    pub fn has(&self, character: char) -> bool {
        self.charmap.map(character).is_some()
    }

    pub fn shape(&mut self, text: &str) -> Vec<Placed> {
        if let Some(placed) = self.words.get(text) {
            return placed.clone();
        }
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.guess_segment_properties();
        if harfrust::shape(&ShaperFont::new(&self.shaper), &mut buffer, ShapeOptions::new()).is_err() {
            return Vec::new();
        }
        let ems = |units: i32| f64::from(units) / self.units;
        let glyphs = buffer.glyph_infos().iter().zip(buffer.glyph_positions());
        let placed: Vec<Placed> = glyphs
            .map(|(glyph, at)| (glyph.glyph_id, Vec2::new(ems(at.x_offset), -ems(at.y_offset)), ems(at.x_advance)))
            .collect();
        if self.words.len() >= MOST_KEPT {
            self.words.clear();
        }
        self.words.insert(text.into(), placed.clone());
        placed
    }

    /// Given its size in pixels, an outline is fitted to their rows.
    pub fn glyph(&mut self, id: u32, hinted: Option<f32>) -> &Glyph {
        let hinted = hinted.filter(|_| !self.has_bitmaps);
        let key = (id, hinted.map(f32::to_bits));
        if self.glyphs.len() >= 4 * MOST_KEPT {
            self.glyphs.clear();
        }
        if !self.glyphs.contains_key(&key) {
            let sprite = if self.has_bitmaps { sprite(&self.font, id, self.units) } else { None };
            let glyph =
                sprite.map_or_else(|| Glyph::Outline(self.outline(id, hinted)), |sprite| Glyph::Sprite(sprite.into()));
            self.glyphs.insert(key, glyph);
        }
        &self.glyphs[&key]
    }

    fn outline(&mut self, id: u32, hinted: Option<f32>) -> BezPath {
        let outlines = &self.outlines;
        if let Some(size) =
            hinted.map(Size::new).filter(|&size| self.hinter.as_ref().is_none_or(|hinter| hinter.size() != size))
        {
            let styles = self.styles.get_or_insert_with(|| GlyphStyles::new(outlines)).clone();
            let options = HintingOptions { engine: Engine::Auto(Some(styles)), target: SmoothMode::Light.into() };
            self.hinter = HintingInstance::new(outlines, size, LocationRef::default(), options).ok();
        }
        let hinter = hinted.zip(self.hinter.as_ref());
        let mut tracer = Tracer { path: BezPath::new(), units: hinter.map_or(self.units, |(size, _)| size.into()) };
        outlines.get(GlyphId::new(id)).map(|outline| match hinter {
            Some((_, hinter)) => outline.draw(hinter, &mut tracer),
            None => outline.draw(Size::unscaled(), &mut tracer),
        });
        tracer.path
    }
}

fn sprite(font: &FontRef, id: u32, units: f64) -> Option<Sprite> {
    let glyph = font.bitmap_strikes().glyph_for_size(Size::unscaled(), GlyphId::new(id))?;
    let BitmapData::Png(bytes) = glyph.data else { return None };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info().ok()?;
    let mut bytes = vec![0; reader.output_buffer_size()?];
    let info = reader.next_frame(&mut bytes).ok()?;
    let mut bitmap = Bitmap::new(info.width as usize, info.height as usize);
    for (pixel, levels) in bitmap.pixels.iter_mut().zip(bytes.chunks_exact(info.color_type.samples())) {
        *pixel = match *levels {
            [grey, alpha] => Rgba::from_bytes([grey, grey, grey, alpha]).pixel(),
            _ => Rgba::from_bytes(levels.try_into().ok()?).pixel(),
        };
    }
    let ems = |pixels: f32| f64::from(pixels / glyph.ppem_y);
    let size = (ems(info.width as f32), ems(info.height as f32));
    let lift = if matches!(glyph.placement_origin, Origin::BottomLeft) { size.1 } else { 0.0 };
    let corner = (ems(glyph.inner_bearing_x) + f64::from(glyph.bearing_x) / units, -ems(glyph.inner_bearing_y) - lift);
    let sizes = std::iter::successors(Some(Arc::new(bitmap)), |last| (last.width > 1).then(|| last.halved().into()));
    Some(Sprite { id, place: Rect::from_origin_size(corner, size), sizes: sizes.collect() })
}

struct Tracer {
    path: BezPath,
    units: f64,
}

impl Tracer {
    fn point(&self, x: f32, y: f32) -> Point {
        Point::new(f64::from(x) / self.units, f64::from(-y) / self.units)
    }
}

impl OutlinePen for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.point(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.point(x, y));
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.path.quad_to(self.point(cx, cy), self.point(x, y));
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.path.curve_to(self.point(cx0, cy0), self.point(cx1, cy1), self.point(x, y));
    }

    fn close(&mut self) {
        self.path.close_path();
    }
}
