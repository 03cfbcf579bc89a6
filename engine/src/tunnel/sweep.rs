//! Walks a row from left to right, writing each run of equal pixels once.

use std::ops::Range;

use super::cells::{Cell, Cells, FULL};
use super::paint::Paint;
use super::scene::Scene;
use crate::color::{Blend, Levels, Pixel, pack, pack_four, unpack};
use crate::simd::*;

/// A scene's fills, prepared once for all rows.
pub(super) struct Fills {
    single: Vec<Paint>,
    /// `stacked[n]` is the background under the nearest `n` layers.
    stacked: Vec<Paint>,
    /// What each of those gives over an opaque background.
    solid: Vec<(Levels, Pixel)>,
    /// The background hides what was on the canvas.
    pub opaque: bool,
    clip: bool,
    /// The windings up to which a layer misses a pixel, and from which it covers it wholly.
    missing: i32,
    whole: i32,
}

impl Fills {
    pub fn new(scene: &Scene, hard_edges: bool) -> Self {
        let single: Vec<Paint> = scene.layers.iter().map(|layer| Paint::new(layer.fill, layer.blend)).collect();
        let mut stacked = vec![scene.background.map_or(Paint::none(), |color| Paint::new(color, Blend::Over))];
        for (depth, fill) in single.iter().enumerate() {
            stacked.push(stacked[depth].then(fill));
        }
        let opaque = scene.background.is_some_and(|color| color.alpha() == 1.0);
        let (missing, whole) = if hard_edges { (FULL / 2 - 1, FULL / 2) } else { (0, FULL) };
        let solid =
            stacked.iter().map(|paint| paint.apply(four_of(0.0))).map(|levels| (levels, pack(levels))).collect();
        Self { single, stacked, solid, opaque, clip: scene.clip, missing, whole }
    }

    fn coverage(&self, winding: i32) -> f32 {
        match winding.abs() {
            area if area <= self.missing => 0.0,
            area if area >= self.whole => 1.0,
            area => area as f32 / FULL as f32,
        }
    }
}

/// Pixels that lie alike in every layer that shows.
struct Run {
    end: u32,
    /// The layers up to this one are not clipped at all.
    depth: u32,
    /// Where `Sweep::shares` says how much shows of the layers after that. The rest are hidden.
    shares: Range<u32>,
}

pub(super) struct Sweep {
    windings: Vec<i32>,
    /// At least this many of the nearest layers cover the current pixel wholly.
    depth: usize,
    runs: Vec<Run>,
    shares: Vec<f32>,
}

impl Sweep {
    pub fn new(layers: usize) -> Self {
        Self { windings: vec![0; layers], depth: 0, runs: Vec::new(), shares: Vec::new() }
    }

    #[inline(always)]
    pub fn fill_row(&mut self, cells: &mut Cells, fills: &Fills, row: &mut [Pixel]) {
        self.windings.fill(0);
        self.depth = 0;
        self.runs.clear();
        self.shares.clear();
        let mut done = 0;
        cells.drain(
            #[inline(always)]
            |x, column| match column.only() {
                Some(cell) => self.cross(fills, row, &mut done, x, std::iter::once(cell)),
                None => self.cross(fills, row, &mut done, x, column),
            },
        );
        self.write(fills, row, done..row.len());
    }

    /// Writes up to and including pixel `x`, unless a nearer layer hides all of its cells.
    #[inline(always)]
    fn cross<'a>(
        &mut self,
        fills: &Fills,
        row: &mut [Pixel],
        done: &mut usize,
        x: usize,
        cells: impl Iterator<Item = &'a Cell> + Clone,
    ) {
        let at_wall = self.is_at_wall(fills);
        if at_wall && cells.clone().all(|cell| cell.layer as usize > self.depth) {
            return cells.for_each(|cell| self.windings[cell.layer as usize] += cell.here + cell.beyond);
        }
        if *done < x {
            if at_wall && fills.opaque {
                self.runs.push(Run { end: x as u32, depth: self.depth as u32, shares: 0..0 });
                fill_from(&mut row[*done..], x - *done, fills.solid[self.depth].1);
            } else {
                self.write(fills, row, *done..x);
            }
        }
        cells.clone().for_each(|cell| self.wind(cell.layer, cell.here));
        if fills.clip && fills.opaque {
            self.write_edge(fills, row, x);
        } else {
            self.write(fills, row, x..x + 1);
        }
        cells.for_each(|cell| self.wind(cell.layer, cell.beyond));
        self.deepen(fills);
        *done = x + 1;
    }

    /// Whether nothing shows here beyond the layers that cover wholly.
    fn is_at_wall(&self, fills: &Fills) -> bool {
        fills.clip && self.windings.get(self.depth).is_none_or(|winding| winding.abs() <= fills.missing)
    }

    /// [`Sweep::write`] for the commonest case: one pixel, clipped, over an opaque background.
    #[inline(always)]
    fn write_edge(&mut self, fills: &Fills, row: &mut [Pixel], x: usize) {
        let first_share = self.shares.len() as u32;
        let mut levels = fills.solid[self.depth].0;
        let mut share = 1.0;
        for (&winding, fill) in self.windings[self.depth..].iter().zip(&fills.single[self.depth..]) {
            if winding.abs() <= fills.missing {
                break;
            }
            share *= fills.coverage(winding);
            levels = fill.apply_partly(levels, share);
            self.shares.push(share);
        }
        row[x] = pack(levels);
        self.runs.push(Run {
            end: x as u32 + 1,
            depth: self.depth as u32,
            shares: first_share..self.shares.len() as u32,
        });
    }

    fn wind(&mut self, layer: u32, change: i32) {
        self.windings[layer as usize] += change;
        self.depth = self.depth.min(layer as usize);
    }

    fn deepen(&mut self, fills: &Fills) {
        self.depth += self.windings[self.depth..].iter().take_while(|winding| winding.abs() >= fills.whole).count();
    }

    #[inline(always)]
    fn write(&mut self, fills: &Fills, row: &mut [Pixel], columns: Range<usize>) {
        self.deepen(fills);
        let first_share = self.shares.len();
        let mut share = 1.0;
        for &winding in &self.windings[self.depth..] {
            if fills.clip && winding.abs() <= fills.missing {
                break;
            }
            share = fills.coverage(winding) * if fills.clip { share } else { 1.0 };
            self.shares.push(share);
        }
        let depth = if fills.clip { self.depth as u32 } else { u32::MAX };
        self.runs.push(Run { end: columns.end as u32, depth, shares: first_share as u32..self.shares.len() as u32 });

        let stack = &fills.stacked[self.depth];
        let rest = fills.single[self.depth..].iter().zip(&self.shares[first_share..]);
        let shade =
            |below| rest.clone().fold(stack.apply(below), |below, (fill, &share)| fill.apply_partly(below, share));
        match &mut row[columns] {
            pixels if fills.opaque => pixels.fill(pack(shade(four_of(0.0)))),
            pixels if rest.clone().all(|(_, &share)| share == 0.0 || share == 1.0) => {
                let paint = rest.filter(|&(_, &share)| share == 1.0).fold(*stack, |paint, (fill, _)| paint.then(fill));
                repaint(pixels, |below| paint.apply(below));
            }
            pixels => repaint(pixels, shade),
        }
    }

    /// The parts of `columns` where the nearer layers let `layer` show, with how much shows.
    #[inline]
    pub fn visible(&self, layer: u32, columns: Range<usize>) -> impl Iterator<Item = (Range<usize>, f32)> {
        let mut runs =
            self.runs[self.runs.partition_point(|run| run.end as usize <= columns.start)..].iter().peekable();
        let mut end = columns.start;
        std::iter::from_fn(move || {
            while end < columns.end {
                let start = end;
                let mut run = runs.next()?;
                let share = match layer.checked_sub(run.depth.saturating_add(1)) {
                    Some(behind) => run.shares.clone().nth(behind as usize).map(|index| self.shares[index as usize]),
                    None => {
                        while (run.end as usize) < columns.end
                            && let Some(next) = runs.next_if(|next| layer <= next.depth)
                        {
                            run = next;
                        }
                        Some(1.0)
                    }
                };
                end = columns.end.min(run.end as usize);
                if let Some(share) = share {
                    return Some((start..end, share));
                }
            }
            None
        })
    }
}

fn repaint(pixels: &mut [Pixel], shade: impl Fn(Levels) -> Levels) {
    let (fours, rest) = pixels.as_chunks_mut::<4>();
    fours.iter_mut().for_each(|four| *four = pack_four(four.map(|pixel| shade(unpack(pixel)))));
    rest.iter_mut().for_each(|pixel| *pixel = pack(shade(unpack(*pixel))));
}

/// Sets the first `count` pixels, and maybe a few more, which later runs overwrite. Whole blocks
/// spare the mispredicted branches of an exact end.
#[inline(always)]
fn fill_from(pixels: &mut [Pixel], count: usize, pixel: Pixel) {
    const BLOCK: usize = 16;
    match pixels.as_chunks_mut::<BLOCK>().0.get_mut(..count.div_ceil(BLOCK)) {
        Some(blocks) => blocks.fill([pixel; BLOCK]),
        None => pixels.fill(pixel),
    }
}
