//! A filled polygon. Its sides are crossed among slopes, so they bend exactly as the projection bends them.

use std::ops::Range;

use fearless_simd::f64x4;
use glam::DVec3;

use super::camera::{Lens, Sight};
use super::samples::Row;
use super::shading::{RowWeights, Shading};
use crate::color::Color;
use crate::geometry::{Area, Rect, sides};
use crate::simd::*;

/// A face wins over an earlier one in the same plane, whatever the rounding.
const SAME_PLANE: f32 = 1.0 + 1e-5;

struct Side {
    top: f64,
    bottom: f64,
    /// The end that is nearer to the middle of the picture, which loses the fewest digits.
    anchor: Sight,
    lean: f64,
}

pub(super) struct Face {
    pub rows: Range<usize>,
    pub corners: usize,
    sides: Vec<Side>,
    /// Its dot product with `(x / z, y / z, 1)` is `1 / z`.
    plane: DVec3,
    /// The least and the greatest `1 / z`.
    nearness: [f64; 2],
    paint: Paint,
}

pub(super) enum Paint {
    Flat(Color),
    Shaded(Box<Shading>),
}

/// For each sample's line through a row, where the sides cross it.
pub(super) type Crossings = [Vec<f64>; 4];

impl Face {
    pub fn new(
        outline: &[Sight],
        plane: DVec3,
        paint: impl FnOnce() -> Paint,
        lens: &Lens,
        area: Area,
    ) -> Option<Self> {
        let least = outline.iter().copied().reduce(DVec3::min)?;
        let most = outline.iter().copied().reduce(DVec3::max)?;
        let top_left = lens.pixel(least).floor();
        let bottom_right = lens.pixel(most).ceil();
        let shown = area.within(Rect::new(top_left.x, top_left.y, bottom_right.x, bottom_right.y));
        let sides = sides(outline).filter(|[a, b]| a.y != b.y).map(|[a, b]| {
            let (upper, lower) = if a.y < b.y { (a, b) } else { (b, a) };
            let anchor =
                if upper.truncate().length_squared() < lower.truncate().length_squared() { upper } else { lower };
            Side { top: upper.y, bottom: lower.y, anchor, lean: (lower.x - upper.x) / (lower.y - upper.y) }
        });
        let is_shown = !shown.is_empty() && plane.is_finite() && least.is_finite() && most.is_finite();
        is_shown.then(|| Self {
            rows: shown.top..shown.bottom,
            sides: sides.collect(),
            plane,
            nearness: [least.z, most.z],
            paint: paint(),
            corners: outline.len(),
        })
    }

    pub fn is_opaque(&self) -> bool {
        match &self.paint {
            Paint::Flat(color) => color.alpha() == 1.0,
            Paint::Shaded(shading) => shading.material.is_opaque,
        }
    }

    /// Fills by the even-odd rule.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, row: &mut Row<S>, lens: &Lens, fog: Color, crossings: &mut Crossings) {
        let down = f64x4::simd_from(row.simd, row.slopes_down);
        let far = f64x4::splat(row.simd, f64::INFINITY);
        let mut starts = far;
        let mut ends = -far;
        let mut counts = f64x4::splat(row.simd, 0.0);
        for side in &self.sides {
            let crosses = down.simd_ge(side.top) & down.simd_lt(side.bottom);
            let slope = (down - side.anchor.y) * side.lean + side.anchor.x;
            starts = (crosses & slope.simd_lt(starts)).select(slope, starts);
            ends = (crosses & slope.simd_gt(ends)).select(slope, ends);
            counts = crosses.select(counts + 1.0, counts);
        }
        let spans = counts.reduce_max() as usize / 2;
        if spans > 1 {
            self.sort_crossings(row.slopes_down, crossings);
        }
        for span in 0..spans {
            if spans > 1 {
                let bound =
                    |end: usize, absent| crossings.each_ref().map(|all| *all.get(2 * span + end).unwrap_or(&absent));
                starts = bound(0, f64::INFINITY).simd_into(row.simd);
                ends = bound(1, f64::NEG_INFINITY).simd_into(row.simd);
            }
            self.fill(row, lens, fog, starts, ends);
        }
    }

    fn sort_crossings(&self, slopes_down: [f64; 4], crossings: &mut Crossings) {
        for (crossings, down) in crossings.iter_mut().zip(slopes_down) {
            let crossed = self.sides.iter().filter(|side| (side.top..side.bottom).contains(&down));
            crossings.clear();
            crossings.extend(crossed.map(|side| (down - side.anchor.y) * side.lean + side.anchor.x));
            crossings.sort_unstable_by(f64::total_cmp);
        }
    }

    /// Fills each sample's line from one slope to before another.
    #[inline(always)]
    fn fill<S: Simd>(&self, row: &mut Row<S>, lens: &Lens, fog: Color, starts: f64x4<S>, ends: f64x4<S>) {
        let simd = row.simd;
        let column = |slope: f64| (lens.middle.x + lens.offset(slope)) as f32;
        let blocks = row.blocks_between(column(starts.reduce_min()) - 0.1, column(ends.reduce_max()) + 0.1);
        let inside = starts.reduce_max() as f32..ends.reduce_min() as f32;

        let at_middle = f64x4::simd_from(simd, row.slopes_down) * self.plane.y + self.plane.z;
        let [tilt, farthest, nearest] = [self.plane.x as f32, self.nearness[0] as f32, self.nearness[1] as f32];
        let down = row.slopes_down[1] as f32;
        let thickness = (1.0 / lens.fog) as f32;
        let is_opaque = self.is_opaque();
        let mut clear_colors = (u32x16::splat(simd, 0), u32x16::splat(simd, 0));
        let mut weights = RowWeights::default();
        match &self.paint {
            Paint::Flat(color) if thickness == 0.0 => clear_colors = flat_colors(*color, fog, f32x16::splat(simd, 1.0)),
            Paint::Flat(_) => {}
            Paint::Shaded(shading) => {
                weights = shading.along_row(starts.reduce_min(), (row.slopes_down[1] + row.slopes_down[2]) / 2.0);
            }
        }
        let Row { slopes_across, has_depth, hard_edges, .. } = *row;
        for index in blocks {
            let block = row.block(index);
            let slopes = &slopes_across[index];
            let across = f32x16::simd_from(simd, slopes[1]);
            // The third sample is the leftmost, and the second the rightmost.
            let is_covered = inside.start <= slopes[2][0] && slopes[1][LANES - 1] < inside.end;
            if is_covered && !has_depth && matches!(self.paint, Paint::Flat(_)) && is_opaque && thickness == 0.0 {
                block.set(clear_colors.0);
                continue;
            }
            let mut which = [across.simd_eq(across); 4];
            let mut nearness = [across; 4];
            for sample in 0..4 {
                let across = f32x16::simd_from(simd, slopes[sample]);
                if !is_covered {
                    which[sample] = across.simd_ge(starts[sample] as f32) & across.simd_lt(ends[sample] as f32);
                }
                if has_depth {
                    nearness[sample] = within(across * tilt + at_middle[sample] as f32, farthest, nearest);
                    which[sample] &= (nearness[sample] * SAME_PLANE).simd_ge(block.nearness[sample]);
                }
            }
            if !(which[0] | which[1] | which[2] | which[3]).any_true() {
                continue;
            }
            let mut clarity = None;
            if thickness > 0.0 {
                let distance = (across * across + (down * down + 1.0)).sqrt()
                    / within(across * tilt + at_middle[1] as f32, farthest, nearest);
                let left = within(-distance * thickness + 1.0, 0.0, 1.0);
                clarity = Some(left * left);
            }
            let (colors, kept) = match (&self.paint, clarity) {
                (Paint::Flat(_), None) => clear_colors,
                (Paint::Flat(color), Some(clarity)) => flat_colors(*color, fog, clarity),
                (Paint::Shaded(shading), _) => {
                    // Half way between the second sample and the third is the pixel's centre.
                    let across = (across + f32x16::simd_from(simd, slopes[2])) * 0.5;
                    shading.colors(&weights, across, !hard_edges, clarity.map(|clarity| (fog, clarity)))
                }
            };
            if has_depth {
                for sample in 0..4 {
                    let hides = which[sample] & kept.simd_eq(0);
                    block.nearness[sample] = replaced(block.nearness[sample], nearness[sample], hides);
                }
            }
            block.blend_some(which, colors, (!is_opaque).then_some(kept));
        }
    }
}

/// For numbers that are not negative. A plain `select` becomes a masked store, which takes twice the time of the whole
/// face on AMD's processors with AVX2.
#[inline(always)]
fn replaced<S: Simd>(old: f32x16<S>, new: f32x16<S>, which: mask32x16<S>) -> f32x16<S> {
    let [none, endless] = [f32x16::splat(old.simd, 0.0), f32x16::splat(old.simd, f32::INFINITY)];
    old.max(which.select(new, none)).min(which.select(new, endless))
}

/// The colours in the fog, and the 256ths of what is behind that shows through them.
#[inline(always)]
fn flat_colors<S: Simd>(color: Color, fog: Color, clarity: f32x16<S>) -> (u32x16<S>, u32x16<S>) {
    let own = color.levels().to_array();
    let fog = fog.with_alpha(color.alpha()).levels().to_array();
    let colors = pixels([
        clarity * (own[0] - fog[0]) + fog[0],
        clarity * (own[1] - fog[1]) + fog[1],
        clarity * (own[2] - fog[2]) + fog[2],
        f32x16::splat(clarity.simd, own[3]),
    ]);
    (colors, u32x16::splat(clarity.simd, 256 - (color.alpha() * 256.0) as u32))
}
