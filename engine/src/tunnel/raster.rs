//! Shares a scene's rows among threads. No strip depends on another, so any split gives the same bytes.

use rayon::prelude::*;

use super::edges::Edge;
use super::fills::Fills;
use super::ornaments;
use super::scene::Scene;
use super::sweep::Sweep;
use super::tile::ROWS;
use crate::canvas::Canvas;
use crate::geometry::{Area, clip_polygon, sides};
use crate::simd::{dispatch, level, set_bits};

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
        let rows = &mut canvas.pixels_to_draw(fills.opaque)[area.top * stride..area.bottom * stride];
        let bands = rows.par_chunks_mut(BAND_ROWS * stride).enumerate();
        let workspace = || (Sweep::new(&fills, width), Vec::new(), Vec::new());
        bands.for_each_init(workspace, |(sweep, band_edges, band_ornaments), (band, pixels)| {
            let rows = band * BAND_ROWS..(band + 1) * BAND_ROWS;
            choose(&edges, band_edges, |edge| edge.crosses(&rows));
            choose(&ornaments, band_ornaments, |ornament| ornament.touches(&rows));
            for (top, pixels) in rows.step_by(ROWS).zip(pixels.chunks_mut(ROWS * stride)) {
                let mut rows = pixels.chunks_exact_mut(stride).map(|row| &mut row[area.left..area.right]);
                let mut strip = std::array::from_fn(|_| rows.next().unwrap_or_default());
                dispatch!(level(), simd => sweep.draw(simd, band_edges, band_ornaments, top, &mut strip));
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

/// A filter with no branch for each item, which the processor could not foresee.
fn choose<T: Copy>(all: &[T], chosen: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool) {
    chosen.clear();
    for group in all.chunks(64) {
        let wanted = group.iter().rfold(0_u64, |wanted, item| wanted << 1 | u64::from(is_wanted(item)));
        chosen.extend(set_bits(wanted).map(|index| group[index]));
    }
}
