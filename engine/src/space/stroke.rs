//! Lines and points, with their halos, shaded by their distance from each pixel's centre.

use std::ops::Range;

use glam::{DVec2, Vec2};

use super::camera::{Lens, Sight};
use super::clip::Plane;
use super::samples::Row;
use crate::color::Color;
use crate::geometry::Area;
use crate::simd::*;

/// Anything thinner is drawn at this radius, but fainter, so that it does not flicker.
const THINNEST: f32 = 0.6;
const THICKEST: f64 = 1e4;
/// A halo's reach, in radii.
const HALO_REACH: f32 = 7.0;
const HALO_PEAK: f32 = 0.5;
/// The larger, the faster a halo falls off near its line.
const HALO_FOCUS: f32 = 14.0;
const STRONGEST_GLOW: f32 = 100.0;
/// How far a piece may stray from the bent line, in pixels, and from the fog.
const STRAY: [f64; 2] = [0.15, 0.02];
const MOST_HALVINGS: u32 = 10;

#[derive(Clone, Copy, Debug)]
pub struct Pen {
    pub color: Color,
    /// In the space's units. With 0, it is a hairline at any distance.
    pub width: f64,
    pub glow: f32,
}

#[derive(Clone, Copy)]
struct End {
    at: Vec2,
    radius: f32,
    nearness: f32,
    clarity: f32,
    /// Where two pieces meet, they are cut square to this direction, so that their halos do not add up.
    onward: Vec2,
}

/// A straight piece of a line.
pub(super) struct Stroke {
    pub rows: Range<usize>,
    ends: [End; 2],
    reach: f32,
    color: Color,
    halo_peak: f32,
    is_point: bool,
    /// Across for each row down, and half its width along a row. A level piece has an endless width.
    lean: f32,
    half_width: f32,
}

impl Stroke {
    pub fn pieces(ends: [Sight; 2], pen: Pen, lens: &Lens, area: Area) -> Vec<Self> {
        let halo_peak = if pen.glow > 0.0 { pen.glow.min(STRONGEST_GLOW) * HALO_PEAK } else { 0.0 };
        let radius = |sight| {
            if pen.width == 0.0 {
                THINNEST
            } else {
                (pen.width.abs() / 2.0 * lens.magnification(sight)).min(THICKEST) as f32
            }
        };
        let reach = |radii: [f32; 2]| {
            radii[0].max(radii[1]).max(THINNEST) * if halo_peak > 0.0 { HALO_REACH } else { 1.0 } + 0.5
        };

        let around = area.rect().inset(f64::from(reach(ends.map(radius))));
        let mut bounds = [(0, around.x0, 1.0), (0, around.x1, -1.0), (1, around.y0, 1.0), (1, around.y1, -1.0)]
            .map(|(axis, pixel, inward)| Plane { axis, at: lens.slope(pixel - lens.middle[axis]), inward })
            .into_iter();
        let Some(shown) = bounds.try_fold(ends, |ends, plane| plane.clip_line(ends)) else { return Vec::new() };
        let mut joints = vec![shown[0]];
        halve(shown, lens, MOST_HALVINGS, &mut joints);

        let end = |index: usize| {
            let sight = joints[index];
            let onward = match (index.checked_sub(1), joints.get(index + 1)) {
                (Some(before), Some(&after)) => (lens.pixel(after) - lens.pixel(joints[before])).normalize_or_zero(),
                _ => DVec2::ZERO,
            };
            // Moved by half a pixel, so that pixel centres have whole coordinates.
            let at = (lens.pixel(sight) - 0.5).as_vec2();
            End {
                at,
                radius: radius(sight),
                nearness: sight.z as f32,
                clarity: lens.clarity(sight),
                onward: onward.as_vec2(),
            }
        };
        let piece = |[from, to]: [End; 2]| {
            let reach = reach([from.radius, to.radius]);
            let row = |y: f32| (y.ceil() as usize).clamp(area.top, area.bottom);
            let rows = row(from.at.y.min(to.at.y) - reach)..row(from.at.y.max(to.at.y) + reach);
            let is_shown = from.clarity + to.clarity > 0.0 && from.at.is_finite() && to.at.is_finite();
            let along = to.at - from.at;
            let (lean, half_width) = match along.y.abs() > 0.01 {
                true => (along.x / along.y, reach * along.length() / along.y.abs()),
                false => (0.0, f32::INFINITY),
            };
            is_shown.then_some(Self {
                lean,
                half_width,
                rows,
                ends: [from, to],
                reach,
                color: pen.color,
                halo_peak,
                is_point: ends[0] == ends[1],
            })
        };
        (1..joints.len()).filter_map(|index| piece([end(index - 1), end(index)])).collect()
    }

    #[inline(always)]
    pub fn draw<S: Simd>(&self, row: &mut Row<S>) {
        let [from, to] = &self.ends;
        let Row { simd, y, has_depth, hard_edges, .. } = *row;
        let [r, g, b, a] = self.color.levels().to_array();
        let along = to.at - from.at;
        let down = y - from.at.y;
        let zero = f32x16::splat(simd, 0.0);
        let per_pixel = along / along.length_squared().max(1e-12);
        let middle = from.at.x + down * self.lean;
        let left = (middle - self.half_width).max(from.at.x.min(to.at.x) - self.reach);
        for index in row.blocks_between(left + 1.0, (middle + self.half_width).min(from.at.x.max(to.at.x) + self.reach))
        {
            let block = row.block(index);
            let x = counting(simd) + (index * LANES) as i32 as f32;
            let across = x - from.at.x;
            let part = within(across * per_pixel.x + down * per_pixel.y, 0.0, 1.0);
            let off_x = part * along.x - across;
            let off_y = part * along.y - down;
            let distance = (off_x * off_x + off_y * off_y).sqrt();

            let radius = part * (to.radius - from.radius) + from.radius;
            let thinness = (radius * (1.0 / THINNEST)).min(1.0);
            let mut strength = (part * (to.clarity - from.clarity) + from.clarity)
                * if self.is_point { thinness * thinness } else { thinness };
            if from.onward != Vec2::ZERO {
                strength = from.is_passed_by(x, y).select(strength, zero);
            }
            strength = to.is_passed_by(x, y).select(zero, strength);

            let radius = radius.max(THINNEST);
            let inside = within(radius + 0.5 - distance, 0.0, 1.0);
            let cover = strength * if hard_edges { (inside + 0.5).floor() } else { inside };
            let mut light = cover;
            if self.halo_peak > 0.0 {
                let out = distance / (radius * HALO_REACH);
                let taper = within(-out * out + 1.0, 0.0, 1.0);
                light += strength * self.halo_peak * taper * taper / (out * out * HALO_FOCUS + 1.0);
            }
            let colors = pixels([light * r, light * g, light * b, light * a]);
            let kept = whole(cover * (-256.0 * self.color.alpha()) + 256.0, 256.0);
            if has_depth {
                let nearness = part * (to.nearness - from.nearness) + from.nearness;
                block.blend_some(shows(nearness, distance, block.nearness), colors, Some(kept));
            } else {
                block.blend(colors, kept);
            }
        }
    }
}

impl End {
    /// Whether each pixel lies past this end, along the line.
    #[inline(always)]
    fn is_passed_by<S: Simd>(&self, x: f32x16<S>, y: f32) -> mask32x16<S> {
        ((x - self.at.x) * self.onward.x + (y - self.at.y) * self.onward.y).simd_gt(0.0)
    }
}

/// The depth test. A face that holds the line is nearer on one side of it, by its slope times the
/// distance, and must not hide it there. The slope is read from the pixel's own samples.
#[inline(always)]
fn shows<S: Simd>(nearness: f32x16<S>, distance: f32x16<S>, [a, b, c, d]: [f32x16<S>; 4]) -> [mask32x16<S>; 4] {
    let nearest = nearness * 1.001 + ((a - d).abs() + (b - c).abs()) * (distance + 1.0) * 1.3;
    [nearest.simd_ge(a), nearest.simd_ge(b), nearest.simd_ge(c), nearest.simd_ge(d)]
}

/// Adds the joints after the first, until each piece is straight and its fog is linear.
fn halve([from, to]: [Sight; 2], lens: &Lens, halvings: u32, joints: &mut Vec<Sight>) {
    let start = lens.pixel(from);
    let end = lens.pixel(to);
    let strays = |part: f64| {
        let sight = from.lerp(to, part);
        let gone = (lens.pixel(sight) - start).dot(end - start) / start.distance_squared(end);
        let clarity = f64::from(lens.clarity(from)) * (1.0 - gone) + f64::from(lens.clarity(to)) * gone;
        start.lerp(end, gone).distance(lens.pixel(sight)) > STRAY[0]
            || (clarity - f64::from(lens.clarity(sight))).abs() > STRAY[1]
    };
    if halvings > 0 && start.distance(end) > 4.0 && [0.5, 0.15, 0.85].into_iter().any(strays) {
        let middle = from.midpoint(to);
        halve([from, middle], lens, halvings - 1, joints);
        halve([middle, to], lens, halvings - 1, joints);
    } else {
        joints.push(to);
    }
}
