//! A filled polygon. Its sides are crossed among slopes, so they bend exactly as the projection bends them.

use std::ops::Range;

use glam::DVec3;
use wide::f32x4;

use super::camera::{Lens, Sight};
use super::samples::{ACROSS, Row};
use crate::color::{Color, Levels, pack_four};
use crate::geometry::{Area, Rect, sides};

/// The fog is worked out at this many pixels apart, and is linear in between.
const FOG_RUN: usize = 16;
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
    sides: Vec<Side>,
    /// Its dot product with `(x / z, y / z, 1)` is `1 / z`.
    plane: DVec3,
    /// The least and the greatest `1 / z`.
    nearness: [f64; 2],
    color: Color,
}

/// For each sample's line through a row, where the sides cross it.
pub(super) type Crossings = [Vec<f32>; 4];

impl Face {
    pub fn new(outline: &[Sight], plane: DVec3, color: Color, lens: &Lens, area: Area) -> Option<Self> {
        let (least, most) = (outline.iter().copied().reduce(DVec3::min)?, outline.iter().copied().reduce(DVec3::max)?);
        let (top_left, bottom_right) = (lens.pixel(least).floor(), lens.pixel(most).ceil());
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
            color,
        })
    }

    pub fn is_opaque(&self) -> bool {
        self.color.alpha() == 1.0
    }

    /// Fills by the even-odd rule.
    pub fn draw(&self, row: &mut Row, lens: &Lens, fog: Color, crossings: &mut Crossings) {
        let (left, right) = (row.left as f32, row.samples.len() as f32);
        for ((crossings, down), across) in crossings.iter_mut().zip(row.slopes_down).zip(ACROSS) {
            crossings.clear();
            crossings.extend(self.sides.iter().filter(|side| side.top <= down && down < side.bottom).map(|side| {
                let x = lens.middle.x + lens.offset(side.anchor.x + (down - side.anchor.y) * side.lean);
                (x as f32 - across).max(left).min(right)
            }));
            crossings.sort_unstable_by(f32::total_cmp);
        }
        let spans = crossings.iter().map(|crossings| crossings.len() / 2).max().unwrap_or(0);
        for span in 0..spans {
            let bounds = |end: usize, absent: f32| {
                f32x4::from_array(std::array::from_fn(|lane| *crossings[lane].get(2 * span + end).unwrap_or(&absent)))
            };
            self.fill(row, lens, fog, bounds(0, right), bounds(1, left));
        }
    }

    /// Fills the samples of the columns from `starts` to before `ends`.
    fn fill(&self, row: &mut Row, lens: &Lens, fog: Color, starts: f32x4, ends: f32x4) {
        let first = starts.to_array().into_iter().fold(f32::INFINITY, f32::min) as usize;
        let end = (ends.to_array().into_iter().fold(0.0, f32::max) as usize + 1).min(row.samples.len());
        if first >= end {
            return;
        }
        let (own, fog, cover) = (self.color.levels(), fog.with_alpha(self.color.alpha()).levels(), self.color.alpha());
        let (slopes, down) = (row.slopes_across, row.slopes_down[1]);
        let shade = |column: usize| -> Levels {
            let ray = DVec3::new(slopes[column].to_array()[0].into(), down, 1.0);
            fog + (own - fog)
                * lens.clarity(ray.with_z(self.plane.dot(ray).max(self.nearness[0]).min(self.nearness[1])))
        };
        let at_middle = f32x4::from_array(row.slopes_down.map(|down| (self.plane.y * down + self.plane.z) as f32));
        let [tilt, farthest, nearest] =
            [self.plane.x, self.nearness[0], self.nearness[1]].map(|value| f32x4::splat(value as f32));

        let (mut x, mut color) = (f32x4::splat(first as f32), shade(first));
        for start in (first..end).step_by(FOG_RUN) {
            let columns = start..end.min(start + FOG_RUN);
            let next = shade(columns.end);
            let change = (next - color) * (1.0 / columns.len() as f32);
            for (samples, &slope) in row.samples[columns.clone()].iter_mut().zip(&slopes[columns]) {
                let mut which = x.simd_ge(starts) & x.simd_lt(ends);
                if row.has_depth {
                    let nearness = (at_middle + tilt * slope).fast_max(farthest).fast_min(nearest);
                    which &= (nearness * SAME_PLANE).simd_ge(samples.nearness);
                    if cover == 1.0 {
                        samples.nearness = which.select(nearness, samples.nearness);
                    }
                }
                if cover == 1.0 {
                    samples.set(which, pack_four([color; 4]));
                } else {
                    samples.blend(which, pack_four([color; 4]), cover);
                }
                (x, color) = (x + 1.0, color + change);
            }
            color = next;
        }
    }
}
