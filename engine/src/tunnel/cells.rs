//! Where outlines cross one row of pixels, as signed areas, kept in order of x without sorting.

use crate::geometry::Point;
use crate::simd::*;

/// The height of a row. Areas are whole numbers, so "inside" and "outside" are exact.
pub(super) const FULL: i32 = 1 << 12;

const NO_CELL: u32 = u32::MAX;

/// A side of a layer's outline, from its top to its bottom.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub top: i32,
    pub bottom: i32,
    top_x: f64,
    x_per_unit: f64,
    winding: i32,
    layer: u32,
}

impl Edge {
    /// Both ends must lie within the rows being drawn. A level side crosses nothing.
    pub fn new([a, b]: [Point; 2], layer: usize) -> Option<Self> {
        let (upper, lower, winding) = if a.y < b.y { (a, b, 1) } else { (b, a, -1) };
        let [top, bottom] = [upper, lower].map(|end| (end.y * f64::from(FULL) + 0.5) as i32);
        let x_per_unit = (lower.x - upper.x) / f64::from(bottom - top);
        (top < bottom).then_some(Self { top, bottom, top_x: upper.x, x_per_unit, winding, layer: layer as u32 })
    }

    fn x_at(&self, y: i32) -> f32 {
        (self.top_x + f64::from(y - self.top) * self.x_per_unit) as f32
    }
}

/// What one layer's outline does in one pixel.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub layer: u32,
    /// The change in the layer's winding that counts for this pixel.
    pub here: i32,
    /// The change that counts only from the next pixel on.
    pub beyond: i32,
    next: u32,
}

pub(super) struct Cells {
    cells: Vec<Cell>,
    /// For each column, the latest of its cells.
    latest: Vec<u32>,
    occupied: Bits,
}

impl Cells {
    pub fn new(width: usize) -> Self {
        Self { cells: Vec::new(), latest: vec![NO_CELL; width], occupied: Bits::new(width) }
    }

    /// Finds the cells of row `y`, once the last row's are drained. The edges come layer by layer.
    #[inline(always)]
    pub fn collect(&mut self, edges: &[Edge], y: usize) {
        self.cells.clear();
        let row_top = y as i32 * FULL;
        for edge in edges {
            let top = edge.top.max(row_top);
            let bottom = edge.bottom.min(row_top + FULL);
            if top < bottom {
                self.cross(edge, edge.x_at(top), edge.x_at(bottom), bottom - top);
            }
        }
    }

    #[inline(always)]
    fn cross(&mut self, edge: &Edge, from: f32, to: f32, height: i32) {
        let (left, right) = if from < to { (from, to) } else { (to, from) };
        let last_column = self.latest.len() as i32 - 1;
        let first = truncate(left).min(last_column);
        let last = truncate(right).min(last_column);
        let mut enter = left;
        let mut climbed = 0;
        if first < last {
            let rise = height as f32 / (right - left);
            for x in first..last {
                let leave = (x + 1) as f32;
                let reached = truncate((leave - left) * rise).min(height);
                self.add(x, edge, reached - climbed, (leave - enter) / 2.0);
                enter = leave;
                climbed = reached;
            }
        }
        self.add(last, edge, height - climbed, (last + 1) as f32 - (enter + right) / 2.0);
    }

    /// `share` is how much of the pixel's width lies to the right of the edge.
    #[inline(always)]
    fn add(&mut self, x: i32, edge: &Edge, height: i32, share: f32) {
        let x = x as usize;
        let here = truncate(height as f32 * share + 0.5);
        let (here, beyond) = (here * edge.winding, (height - here) * edge.winding);
        let next = self.latest[x];
        match self.cells.get_mut(next as usize) {
            Some(cell) if cell.layer == edge.layer => {
                cell.here += here;
                cell.beyond += beyond;
            }
            _ => {
                self.latest[x] = self.cells.len() as u32;
                self.cells.push(Cell { layer: edge.layer, here, beyond, next });
                self.occupied.insert(x);
            }
        }
    }

    /// Visits each column that has cells, from left to right.
    #[inline(always)]
    pub fn drain(&mut self, mut visit: impl FnMut(usize, Column)) {
        self.occupied.drain(
            #[inline(always)]
            |x| {
                visit(x, Column { cells: &self.cells, next: std::mem::replace(&mut self.latest[x], NO_CELL) });
            },
        );
    }
}

/// For numbers known to fit: one instruction, where `as` adds four to saturate.
#[inline(always)]
fn truncate(value: f32) -> i32 {
    four_of(value).to_int::<fearless_simd::i32x4<_>>()[0]
}

/// The cells in one pixel.
#[derive(Clone)]
pub(super) struct Column<'a> {
    cells: &'a [Cell],
    next: u32,
}

impl<'a> Column<'a> {
    pub fn only(&self) -> Option<&'a Cell> {
        self.cells.get(self.next as usize).filter(|cell| cell.next == NO_CELL)
    }
}

impl<'a> Iterator for Column<'a> {
    type Item = &'a Cell;

    fn next(&mut self) -> Option<&'a Cell> {
        self.cells.get(self.next as usize).inspect(|cell| self.next = cell.next)
    }
}

/// A set of small numbers.
pub(super) struct Bits(Vec<u64>);

impl Bits {
    pub fn new(limit: usize) -> Self {
        Self(vec![0; limit / 64 + 1])
    }

    /// Returns whether it is new.
    #[inline]
    pub fn insert(&mut self, index: usize) -> bool {
        let word = &mut self.0[index / 64];
        let bit = 1 << (index % 64);
        std::mem::replace(word, *word | bit) & bit == 0
    }

    /// Visits the members in rising order, and removes them.
    #[inline(always)]
    pub fn drain(&mut self, mut visit: impl FnMut(usize)) {
        for (index, word) in self.0.iter_mut().enumerate() {
            let mut word = std::mem::take(word);
            while word != 0 {
                visit(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}
