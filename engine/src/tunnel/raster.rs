//! Shares a scene's rows among threads. No row depends on another, so any split gives the same bytes.

use rayon::prelude::*;

use super::cells::{Cells, Edge, FULL};
use super::mixer::Mixer;
use super::ornaments::{self, Ornament};
use super::scene::Scene;
use super::sweep::{Fills, Sweep};
use crate::canvas::Canvas;
use crate::geometry::{Area, clip_polygon, sides};
use crate::simd::widest;

const BAND_ROWS: usize = 16;

impl Scene {
    /// Draws on the threads of the current rayon pool.
    pub fn draw(&self, canvas: &mut Canvas) {
        let area = canvas.clip_area();
        let stride = canvas.size().width();
        let hard_edges = canvas.is_fixed();
        if area.is_empty() {
            return;
        }
        let edges = self.edges(area);
        let fills = Fills::new(self, hard_edges);
        let ornaments = ornaments::prepare(self, area, hard_edges);

        let width = area.right - area.left;
        let workspace = || (Cells::new(width), Sweep::new(self.layers.len()), Mixer::new(width, hard_edges));
        let rows = &mut canvas.pixels_to_draw(fills.opaque)[area.top * stride..area.bottom * stride];
        let bands = rows.par_chunks_mut(BAND_ROWS * stride).enumerate();
        bands.for_each_init(workspace, |(cells, sweep, mixer), (band, rows)| {
            let top = band * BAND_ROWS;
            let bottom = (band + 1) * BAND_ROWS;
            let crosses = |edge: &Edge| edge.top < bottom as i32 * FULL && edge.bottom > top as i32 * FULL;
            let touches = |ornament: &Ornament| ornament.top < bottom as f32 && ornament.bottom > top as f32;
            let edges: Vec<Edge> = edges.iter().copied().filter(crosses).collect();
            let ornaments: Vec<Ornament> = ornaments.iter().copied().filter(touches).collect();
            for (y, row) in (top..).zip(rows.chunks_exact_mut(stride)) {
                let row = &mut row[area.left..area.right];
                widest(
                    #[inline(always)]
                    || cells.collect(&edges, y),
                );
                widest(
                    #[inline(always)]
                    || sweep.fill_row(cells, &fills, row),
                );
                widest(
                    #[inline(always)]
                    || mixer.draw_row(&ornaments, y, sweep, row),
                );
            }
        });
    }

    fn edges(&self, area: Area) -> Vec<Edge> {
        let origin = area.rect().origin().to_vec2();
        let mut edges = Vec::new();
        for (index, layer) in self.layers.iter().enumerate() {
            let outline = clip_polygon(&layer.outline, area.rect());
            edges.extend(sides(&outline).filter_map(|ends| Edge::new(ends.map(|end| end - origin), index)));
        }
        edges
    }
}
