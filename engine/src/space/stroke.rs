//! Lines and points, with their halos, shaded by their distance from each pixel's centre.

use std::ops::Range;

use glam::{DVec2, Vec2};
use wide::f32x4;

use super::camera::{Lens, Sight};
use super::clip::Plane;
use super::samples::Row;
use crate::color::{Color, Levels, pack_four};
use crate::geometry::Area;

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
pub(crate) struct Pen {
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
            is_shown.then_some(Self {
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

    /// The columns that it can touch in a row.
    fn columns(&self, row: &Row) -> Range<usize> {
        let [from, to] = self.ends.map(|end| end.at);
        let (along, down) = (to - from, row.y as f32 - from.y);
        let x_at = |y: f32, level: f32| if along.y == 0.0 { level } else { (y / along.y).clamp(0.0, 1.0) } * along.x;
        let (a, b) = (x_at(down - self.reach, 0.0), x_at(down + self.reach, 1.0));
        let (mut left, mut right) = (a.min(b) - self.reach, a.max(b) + self.reach);
        if along.y.abs() > 1.0 {
            let (middle, half) = (down * along.x / along.y, self.reach * along.length() / along.y.abs());
            (left, right) = (left.max(middle - half), right.min(middle + half));
        }
        let after = |offset: f32| ((from.x + offset + 1.0) as usize).clamp(row.left, row.samples.len());
        after(left)..after(right)
    }

    pub fn draw(&self, row: &mut Row) {
        let unit = |value: f32x4| value.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
        let ([from, to], y, columns) = (self.ends, row.y as f32, self.columns(row));
        let (along, levels): (_, Levels) = (to.at - from.at, self.color.levels());
        let per_pixel = along / along.length_squared().max(1e-12);
        for (chunk, pixels) in row.samples.get_mut(columns.clone()).unwrap_or_default().chunks_mut(4).enumerate() {
            let x = f32x4::from_array([0.0, 1.0, 2.0, 3.0]) + (columns.start + chunk * 4) as i32 as f32;
            let is_past =
                |end: End| ((x - end.at.x) * end.onward.x + (y - end.at.y) * end.onward.y).simd_gt(f32x4::ZERO);
            let is_own = !is_past(to) & if from.onward == Vec2::ZERO { !f32x4::ZERO } else { is_past(from) };

            let (across, down) = (x - from.at.x, y - from.at.y);
            let part = unit(across * per_pixel.x + down * per_pixel.y);
            let between = |a: f32, b: f32| part * (b - a) + a;
            let (off_x, off_y) = (across - part * along.x, down - part * along.y);
            let distance = (off_x * off_x + off_y * off_y).sqrt();
            let radius = between(from.radius, to.radius);
            let thinness = unit(radius * (1.0 / THINNEST));
            let strength = (between(from.clarity, to.clarity)
                * if self.is_point { thinness * thinness } else { thinness })
                & is_own;

            let radius = radius.fast_max(f32x4::splat(THINNEST));
            let inside = unit(radius + 0.5 - distance);
            let cover = strength * if row.hard_edges { inside.simd_ge(f32x4::HALF) & f32x4::ONE } else { inside };
            let mut light = cover;
            if self.halo_peak > 0.0 {
                let out = distance / (radius * HALO_REACH);
                let taper = unit(1.0 - out * out);
                light += strength * self.halo_peak * taper * taper / (1.0 + HALO_FOCUS * out * out);
            }
            let [cover, light, distance, nearness] =
                [cover * self.color.alpha(), light, distance, between(from.nearness, to.nearness)].map(f32x4::to_array);
            for (lane, samples) in pixels.iter_mut().enumerate().filter(|&(lane, _)| light[lane] > 1.0 / 512.0) {
                let which =
                    if row.has_depth { shows(nearness[lane], distance[lane], samples.nearness) } else { !f32x4::ZERO };
                samples.blend(which, pack_four([levels * light[lane]; 4]), cover[lane]);
            }
        }
    }
}

/// The depth test. A face that holds the line is nearer on one side of it, by its slope times the
/// distance, and must not hide it there. The slope is read from the pixel's own samples.
#[inline(always)]
fn shows(nearness: f32, distance: f32, faces: f32x4) -> f32x4 {
    let [a, b, c, d] = faces.to_array();
    let slope = (a - d).abs() + (b - c).abs();
    f32x4::splat(nearness * 1.001 + slope * (distance + 1.0) * 1.3).simd_ge(faces)
}

/// Adds the joints after the first, until each piece is straight and its fog is linear.
fn halve([from, to]: [Sight; 2], lens: &Lens, halvings: u32, joints: &mut Vec<Sight>) {
    let (start, end) = (lens.pixel(from), lens.pixel(to));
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
