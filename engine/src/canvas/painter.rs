//! Queues marks, and after them polygons for vello_cpu, and draws them in batches, since each pass has a fixed cost.

use std::ops::Range;

use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{Affine, BezPath};
use vello_cpu::{PixmapMut, RasterizerSettings, RenderContext, RenderSettings, Resources, TargetInit};

use super::marks::{self, Mark};
use crate::color::{Color, Pixel};
use crate::geometry::{Area, Point, Size, clip_polygon, sides};

/// A batch ends once its outlines are this many pixels long, which bounds vello's memory.
const BATCH_LENGTH: f64 = 250_000.0;
/// Each batch fetches the picture from memory anew.
const MOST_MARKS: usize = 32_768;
/// A few marks among polygons are drawn as polygons. After this many in a row, the batch ends.
const MARKS_AMONG_POLYGONS: usize = 32;
const HALF_COVERED: u8 = 127;
// A batch is moved up to its first row. On this grid, and by whole tiles, that changes no pixel.
const SUBPIXELS: f64 = 256.0;
const TILE_ROWS: usize = 4;

#[derive(Default)]
pub(super) struct Painter {
    pub marks: Vec<Mark>,
    fills: Vec<(BezPath, Color)>,
    /// How many of the last fills could have been marks.
    pub streak: usize,
    rows: Range<usize>,
    length: f64,
    context: Option<RenderContext>,
}

impl Painter {
    pub fn is_empty(&self) -> bool {
        self.marks.is_empty() && self.fills.is_empty()
    }

    pub fn has_polygons(&self) -> bool {
        !self.fills.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.length > BATCH_LENGTH || self.marks.len() >= MOST_MARKS || self.streak >= MARKS_AMONG_POLYGONS
    }

    pub fn queue(&mut self, contours: &[impl AsRef<[Point]>], clip: Area, color: Color) {
        let mut path = BezPath::new();
        self.streak = 0;
        for contour in contours {
            let mut points = clip_polygon(contour.as_ref(), clip.rect());
            points.iter_mut().for_each(|point| *point = ((point.to_vec2() * SUBPIXELS).round() / SUBPIXELS).to_point());
            if points.len() < 3 || clip.is_empty() {
                continue;
            }
            if self.rows.is_empty() {
                self.rows = points[0].y as usize..0;
            }
            path.move_to(points[0]);
            for [from, to] in sides(&points) {
                path.line_to(to);
                self.length += 1.0 + (to.x - from.x).abs() + (to.y - from.y).abs();
                self.rows = self.rows.start.min(to.y as usize)..self.rows.end.max(to.y as usize + 1);
            }
            path.close_path();
        }
        if !path.is_empty() {
            self.fills.push((path, color));
        }
    }

    pub fn discard(&mut self) {
        self.marks.clear();
        self.fills.clear();
        self.streak = 0;
        self.rows = 0..0;
        self.length = 0.0;
    }

    #[inline]
    pub fn flush(&mut self, pixels: &mut [Pixel], size: Size, hard_edges: bool) {
        if !self.is_empty() {
            marks::draw(&self.marks, pixels, size.width());
            if self.has_polygons() {
                self.render(pixels, size, hard_edges);
            }
            self.discard();
        }
    }

    fn render(&mut self, pixels: &mut [Pixel], size: Size, hard_edges: bool) {
        let rows = self.rows.start.min(size.height() - 1) / TILE_ROWS * TILE_ROWS..self.rows.end.min(size.height());
        let width = size.width() as u16;
        let height = rows.len() as u16;
        let pixels = &mut pixels[rows.start * size.width()..rows.end * size.width()];
        let Some(target) = PixmapMut::new(width, height, bytemuck::cast_slice_mut(pixels)) else { return };

        // The default settings count the cores, which reads several files.
        let settings = || RenderSettings { num_threads: 0, ..Default::default() };
        let context = self.context.get_or_insert_with(|| RenderContext::new_with(width, height, settings()));
        context.reset_with(vello_cpu::ResetOptions { size: Some((width, height)), ..Default::default() });
        context.set_transform(Affine::translate((0.0, -(rows.start as f64))));
        context.set_aliasing_threshold(hard_edges.then_some(HALF_COVERED));
        for (path, color) in &self.fills {
            context.set_paint(AlphaColor::<Srgb>::new(color.channels()));
            context.fill_path(path);
        }
        context.flush();
        let over = RasterizerSettings { target_init: TargetInit::SrcOver, ..Default::default() };
        context.render_with(target, &mut Resources::new(), over);
    }
}

/// About how many batches these contours fill: at least one.
pub(super) fn batches_for(contours: &[impl AsRef<[Point]>], clip: Area) -> usize {
    let longest = clip.rect().width() + clip.rect().height();
    let sides = contours.iter().flat_map(|contour| sides(contour.as_ref()));
    let length: f64 = sides.map(|[from, to]| ((to.x - from.x).abs() + (to.y - from.y).abs()).min(longest)).sum();
    (length / BATCH_LENGTH) as usize + 1
}
