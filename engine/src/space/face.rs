//! A filled polygon. Its sides are crossed among slopes, so they bend exactly as the projection bends them.

use std::ops::Range;

use glam::DVec3;

use super::camera::{Lens, Sight};
use super::samples::{ACROSS, LANES, Row, Which, columns, lanes, mask, pixel, within};
use crate::color::Color;
use crate::geometry::{Area, Rect, sides};

/// A face wins over an earlier one in the same plane, whatever the rounding.
const SAME_PLANE: f32 = 1.0 + 1e-5;

struct Side {
    top: f64,
    bottom: f64,
    /// The end that is nearer to the middle of the picture, which loses the fewest digits.
    anchor: Sight,
    lean: f64,
}

impl Side {
    #[inline(always)]
    fn crossing(&self, down: f64) -> (bool, f64) {
        ((self.top <= down) & (down < self.bottom), self.anchor.x + (down - self.anchor.y) * self.lean)
    }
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
pub(super) type Crossings = [Vec<f64>; 4];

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
    #[inline(always)]
    pub fn draw(&self, row: &mut Row, lens: &Lens, fog: Color, crossings: &mut Crossings) {
        let (mut starts, mut ends, mut counts) = ([f64::INFINITY; 4], [f64::NEG_INFINITY; 4], [0u64; 4]);
        for side in &self.sides {
            for sample in 0..4 {
                let (crosses, slope) = side.crossing(row.slopes_down[sample]);
                starts[sample] = if crosses & (slope < starts[sample]) { slope } else { starts[sample] };
                ends[sample] = if crosses & (slope > ends[sample]) { slope } else { ends[sample] };
                counts[sample] += u64::from(crosses);
            }
        }
        let spans = counts.into_iter().fold(0, u64::max) as usize / 2;
        if spans > 1 {
            self.sort_crossings(row, crossings);
        }
        for span in 0..spans {
            if spans > 1 {
                let bound =
                    |end: usize, absent| crossings.each_ref().map(|all| *all.get(2 * span + end).unwrap_or(&absent));
                (starts, ends) = (bound(0, f64::INFINITY), bound(1, f64::NEG_INFINITY));
            }
            self.fill(row, lens, fog, [starts, ends]);
        }
    }

    fn sort_crossings(&self, row: &Row, crossings: &mut Crossings) {
        for (crossings, down) in crossings.iter_mut().zip(row.slopes_down) {
            crossings.clear();
            crossings
                .extend(self.sides.iter().map(|side| side.crossing(down)).filter(|it| it.0).map(|(_, slope)| slope));
            crossings.sort_unstable_by(f64::total_cmp);
        }
    }

    /// Fills each sample's line from one slope to before another.
    #[inline(always)]
    fn fill(&self, row: &mut Row, lens: &Lens, fog: Color, slopes: [[f64; 4]; 2]) {
        let mut bounds = [[0.0; 4]; 2];
        for (bounds, slopes) in bounds.iter_mut().zip(slopes) {
            for sample in 0..4 {
                let x = (lens.middle.x + lens.offset(slopes[sample])) as f32 - ACROSS[sample];
                bounds[sample] = within(x, row.left as i32 as f32, row.right as i32 as f32);
            }
        }
        let [starts, ends] = bounds;
        let least = |[a, b, c, d]: [f32; 4]| within(within(a, 0.0, b), 0.0, within(c, 0.0, d));
        let most = |[a, b, c, d]: [f32; 4]| within(within(a, b, f32::MAX), within(c, d, f32::MAX), f32::MAX);
        let blocks =
            least(starts) as i32 as usize / LANES..(most(ends) as i32 as usize / LANES + 1).min(row.blocks.len());
        let inside = most(starts)..least(ends) - (LANES - 1) as f32;

        let (own, fog) = (self.color.levels().to_array(), fog.with_alpha(self.color.alpha()).levels().to_array());
        let kept = (!self.is_opaque()).then_some([256 - (self.color.alpha() * 256.0) as u32; LANES]);
        let at_middle = row.slopes_down.map(|down| (self.plane.y * down + self.plane.z) as f32);
        let [tilt, farthest, nearest] = [self.plane.x as f32, self.nearness[0] as f32, self.nearness[1] as f32];
        let (down, thickness) = (row.slopes_down[1] as f32, (1.0 / lens.fog) as f32);
        for index in blocks {
            let (block, slopes, x) = (&mut row.blocks[index], &row.slopes_across[index], columns(index));
            let nearness =
                |sample: usize, lane: usize| within(at_middle[sample] + tilt * slopes[sample][lane], farthest, nearest);
            let colors = if thickness == 0.0 {
                [pixel(own); LANES]
            } else {
                lanes(
                    #[inline(always)]
                    |lane| {
                        let distance =
                            (slopes[1][lane] * slopes[1][lane] + down * down + 1.0).sqrt() / nearness(1, lane);
                        let left = within(1.0 - distance * thickness, 0.0, 1.0);
                        let level = |channel: usize| fog[channel] + (own[channel] - fog[channel]) * (left * left);
                        pixel([level(0), level(1), level(2), own[3]])
                    },
                )
            };
            if inside.contains(&x[0]) && !row.has_depth && kept.is_none() {
                block.set(colors);
                continue;
            }
            let mut which: Which = Default::default();
            for (sample, which) in which.iter_mut().enumerate() {
                *which = lanes(
                    #[inline(always)]
                    |lane| mask((x[lane] >= starts[sample]) & (x[lane] < ends[sample])),
                );
                if row.has_depth {
                    let (own, known) = (
                        lanes(
                            #[inline(always)]
                            |lane| nearness(sample, lane),
                        ),
                        &mut block.nearness[sample],
                    );
                    *which = lanes(
                        #[inline(always)]
                        |lane| which[lane] & mask(own[lane] * SAME_PLANE >= known[lane]),
                    );
                    if kept.is_none() {
                        *known = lanes(
                            #[inline(always)]
                            |lane| if which[lane] != 0 { own[lane] } else { known[lane] },
                        );
                    }
                }
            }
            block.blend_some(&which, colors, kept);
        }
    }
}
