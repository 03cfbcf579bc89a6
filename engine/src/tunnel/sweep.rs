//! Walks a strip from left to right. It mixes the tiles that something crosses, and fills the runs between them.

use std::ops::Range;

use super::bins::{Bin, Bins};
use super::edges::{Edge, Piece};
use super::fills::{Cover, Fills};
use super::ornaments::Ornament;
use super::paint::Paint;
use super::tile::{ROWS, Shares, Strip, Tile};
use crate::color::{Pixel, pack};
use crate::simd::*;

pub(super) struct Sweep<'a> {
    fills: &'a Fills,
    pieces: Vec<Piece>,
    piece_bins: Bins,
    ornament_bins: Bins,
    /// Each layer's winding in each row, from the pieces that lie wholly to the left.
    windings: Vec<[i32; ROWS]>,
    /// By those, this many of the nearest layers cover wholly.
    depth: usize,
    /// In the tile being mixed, how much shows through each layer after those that cover it wholly.
    openings: Vec<[[f32; LANES]; ROWS]>,
}

impl<'a> Sweep<'a> {
    pub fn new(fills: &'a Fills, width: usize) -> Self {
        Self {
            fills,
            pieces: Vec::new(),
            piece_bins: Bins::new(width),
            ornament_bins: Bins::new(width),
            windings: vec![[0; ROWS]; fills.single.len()],
            depth: 0,
            openings: Vec::new(),
        }
    }

    /// The edges come layer by layer, and the ornaments in drawing order.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, edges: &[Edge], ornaments: &[Ornament], top: usize, strip: &mut Strip) {
        self.sort_into_bins(edges, ornaments, top);
        self.windings.fill([0; ROWS]);
        self.depth = 0;
        let tiles = strip[0].len().div_ceil(LANES);
        let mut tile = 0;
        while tile < tiles {
            let next = self.piece_bins.next_in_either(&self.ornament_bins, tile);
            if next > tile && self.fill_evenly(simd, strip, tile * LANES..next * LANES) {
                tile = next;
            } else {
                self.mix(simd, ornaments, [tile, top], strip);
                self.pass(tile);
                tile += 1;
            }
        }
    }

    #[inline(always)]
    fn sort_into_bins(&mut self, edges: &[Edge], ornaments: &[Ornament], top: usize) {
        let rows = top..top + ROWS;
        self.pieces.clear();
        self.piece_bins.clear();
        for edge in edges.iter().rev() {
            if edge.crosses(&rows) {
                let piece = edge.piece(top);
                self.piece_bins.prepend(self.pieces.len(), piece.columns.clone());
                self.pieces.push(piece);
            }
        }
        self.ornament_bins.clear();
        for (index, ornament) in ornaments.iter().enumerate().rev() {
            if ornament.touches(&rows) {
                self.ornament_bins.prepend(index, ornament.columns(&rows));
            }
        }
    }

    /// Takes in the pieces that end in this tile.
    #[inline(always)]
    fn pass(&mut self, tile: usize) {
        for piece in self.piece_bins.of(tile, &self.pieces) {
            let has_ended = i32::from(piece.columns.end <= (tile + 1) * LANES);
            let windings = &mut self.windings[piece.layer];
            *windings = std::array::from_fn(|row| windings[row] + piece.heights[row] * has_ended);
            self.depth = self.depth.min(piece.layer);
        }
        while self.windings.get(self.depth).is_some_and(|&windings| self.fills.cover(windings) == Cover::Whole) {
            self.depth += 1;
        }
    }

    /// Fills columns that nothing crosses. It cannot if a level side runs through the strip.
    #[inline(always)]
    fn fill_evenly<S: Simd>(&self, simd: S, strip: &mut Strip, columns: Range<usize>) -> bool {
        let fills = self.fills;
        let mut paint = fills.stacked[self.depth];
        for (&windings, fill) in self.windings[self.depth..].iter().zip(&fills.single[self.depth..]) {
            match fills.cover(windings) {
                Cover::Missing if fills.clip => break,
                Cover::Missing => {}
                Cover::Part => return false,
                Cover::Whole => paint = paint.then(fill),
            }
        }
        if fills.opaque {
            let pixel = if fills.clip { fills.solid[self.depth].1 } else { pack(paint.apply(four_of(0.0))) };
            fill(simd, strip, columns, pixel);
        } else {
            for left in columns.step_by(LANES) {
                let mut tile = Tile::load(simd, strip, left);
                tile.paint(&paint);
                tile.store(strip, left);
            }
        }
        true
    }

    #[inline(always)]
    fn mix<S: Simd>(&mut self, simd: S, ornaments: &[Ornament], [index, top]: [usize; 2], strip: &mut Strip) {
        let fills = self.fills;
        let left = index * LANES;
        let xs = counting(simd) + left as i32 as f32;
        let first_piece = self.piece_bins.of(index, &self.pieces).first();
        let depth = first_piece.map_or(self.depth, |piece| piece.layer.min(self.depth));
        let mut tile = Tile::even(simd, fills.solid[depth].0);
        if !fills.opaque {
            tile = Tile::load(simd, strip, left);
            tile.paint(&fills.stacked[depth]);
        }
        self.paint_layers(&mut tile, index, depth, xs);
        self.add_ornaments(&mut tile, self.ornament_bins.of(index, ornaments), depth, xs, top);
        tile.store(strip, left);
    }

    /// Paints those from `depth` on.
    #[inline(always)]
    fn paint_layers<S: Simd>(&mut self, tile: &mut Tile<S>, index: usize, depth: usize, xs: f32x16<S>) {
        let fills = self.fills;
        let mut pieces = self.piece_bins.of(index, &self.pieces);
        let mut shares = [f32x16::splat(xs.simd, 1.0); ROWS];
        // Unclipped layers that cover the tile are painted as one.
        let mut waiting: Option<Paint> = None;
        self.openings.clear();
        for (layer, fill) in fills.single.iter().enumerate().skip(depth) {
            let is_crossed = pieces.first().is_some_and(|piece| piece.layer == layer);
            match if is_crossed { Cover::Part } else { fills.cover(self.windings[layer]) } {
                Cover::Missing if fills.clip => break,
                Cover::Missing => continue,
                Cover::Whole if fills.clip => {}
                Cover::Whole => {
                    waiting = Some(waiting.map_or(*fill, |paint| paint.then(fill)));
                    continue;
                }
                Cover::Part => {
                    let coverage = coverage(fills, self.windings[layer], &mut pieces, layer, xs);
                    shares = if fills.clip { product(shares, coverage) } else { coverage };
                }
            }
            if let Some(paint) = waiting.take() {
                tile.paint(&paint);
            }
            tile.paint_partly(fill, shares);
            self.openings.push([*shares[0], *shares[1], *shares[2], *shares[3]]);
        }
        if let Some(paint) = waiting {
            tile.paint(&paint);
        }
    }

    #[inline(always)]
    fn add_ornaments<S: Simd>(
        &self,
        tile: &mut Tile<S>,
        mut all: Bin<Ornament>,
        depth: usize,
        xs: f32x16<S>,
        top: usize,
    ) {
        let Fills { clip, hard_edges, .. } = *self.fills;
        while let Some(ornament) = all.next() {
            let behind = ornament.layer.checked_sub(depth + 1).filter(|_| clip);
            if behind.is_some_and(|behind| behind >= self.openings.len()) {
                continue;
            }
            let mut shares = ornament.strengths(xs, top, hard_edges);
            // A gate is one shape, however its segments overlap.
            while let Some(segment) = all.next_if(|next| next.is_of_same_gate(ornament)) {
                for (share, other) in shares.iter_mut().zip(segment.strengths(xs, top, hard_edges)) {
                    *share = share.max(other);
                }
            }
            if let Some(behind) = behind {
                for (share, &opening) in shares.iter_mut().zip(&self.openings[behind]) {
                    *share *= f32x16::simd_from(xs.simd, opening);
                }
            }
            if ornament.is_light() { tile.add(ornament.levels, shares) } else { tile.cover(ornament.levels, shares) }
        }
    }
}

/// Takes the layer's pieces from the bin.
#[inline(always)]
fn coverage<S: Simd>(
    fills: &Fills,
    before: [i32; ROWS],
    pieces: &mut Bin<Piece>,
    layer: usize,
    xs: f32x16<S>,
) -> Shares<S> {
    let splat = |row: usize| i32x16::splat(xs.simd, before[row]);
    let mut windings = [splat(0), splat(1), splat(2), splat(3)];
    while let Some(piece) = pieces.next_if(|piece| piece.layer == layer) {
        for (row, windings) in windings.iter_mut().enumerate() {
            *windings += piece.winding(xs, row);
        }
    }
    let [a, b, c, d] = windings;
    [fills.coverage(a), fills.coverage(b), fills.coverage(c), fills.coverage(d)]
}

#[inline(always)]
fn product<S: Simd>(a: Shares<S>, b: Shares<S>) -> Shares<S> {
    [a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]]
}

#[inline(always)]
fn fill<S: Simd>(simd: S, strip: &mut Strip, columns: Range<usize>, pixel: Pixel) {
    let block = u32x16::splat(simd, pixel);
    let mut left = columns.start;
    // All rows share one loop, since the end of each loop is a surprise to the processor.
    while left < columns.end
        && let [Some(a), Some(b), Some(c), Some(d)] = strip.each_mut().map(|row| row.get_mut(left..)?.first_chunk_mut())
    {
        for pixels in [a, b, c, d] {
            block.store_array(pixels);
        }
        left += LANES;
    }
    if left < columns.end {
        for row in strip {
            let end = columns.end.min(row.len());
            row.get_mut(left..end).unwrap_or_default().fill(pixel);
        }
    }
}
