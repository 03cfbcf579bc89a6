//! Gates and lights, shaded by their distance from each pixel's centre.

use std::ops::Range;

use super::scene::{Gate, Light, Scene};
use super::tile::{ROWS, Shares};
use crate::color::{Color, Levels};
use crate::geometry::{Area, Point, clip_segment};
use crate::simd::*;

/// Anything thinner is drawn at this radius, but fainter, so that it does not flicker.
const THINNEST: f64 = 0.6;
/// With hard edges, a disc of this radius always holds a pixel's centre.
const THINNEST_HARD: f64 = 0.71;
const THICKEST: f64 = 1e6;
/// A halo's radius, in radii of its light.
const HALO_REACH: f32 = 7.0;
const HALO_PEAK: f32 = 0.75;
/// The larger, the faster a halo falls off near its light.
const HALO_FOCUS: f32 = 45.0;

#[derive(Clone, Copy)]
enum Form {
    Light {
        halo_peak: f32,
    },
    /// A segment of a gate, from the ornament's point.
    Segment {
        dx: f32,
        dy: f32,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Ornament {
    top: f32,
    bottom: f32,
    x: f32,
    y: f32,
    radius: f32,
    /// How far from the point or segment it has any effect.
    reach: f32,
    form: Form,
    pub levels: Levels,
    pub layer: usize,
}

/// The ornaments in drawing order, placed relative to `area`.
pub(super) fn prepare(scene: &Scene, area: Area, hard_edges: bool) -> Vec<Ornament> {
    let thinnest = if hard_edges { THINNEST_HARD } else { THINNEST };
    let mut all = Vec::new();
    for (index, layer) in scene.layers.iter().enumerate().rev() {
        all.extend(layer.gate.iter().flat_map(|gate| segments(gate, index, area)));
        all.extend(layer.lights.iter().filter_map(|light| disc(light, index, area, thinnest)));
    }
    all
}

fn segments(gate: &Gate, layer: usize, area: Area) -> impl Iterator<Item = Ornament> {
    let radius = (gate.width / 2.0).clamp(0.5, THICKEST);
    let color = gate.color.faded((gate.width / 2.0 / radius).min(1.0) as f32);
    let shown = if gate.width > 0.0 { &gate.segments[..] } else { &[] };
    shown.iter().filter_map(move |&ends| {
        let [a, b] = clip_segment(ends, area.rect().inset(radius + 1.0))?;
        let dx = (b.x - a.x) as f32;
        let dy = (b.y - a.y) as f32;
        let start = Ornament::new(a, area, radius as f32, radius as f32 + 0.5, color, layer);
        let top = start.top + dy.min(0.0);
        let bottom = start.bottom + dy.max(0.0);
        Some(Ornament { top, bottom, form: Form::Segment { dx, dy }, ..start })
    })
}

fn disc(light: &Light, layer: usize, area: Area, thinnest: f64) -> Option<Ornament> {
    let radius = light.radius.clamp(thinnest, THICKEST);
    let color = light.color.faded((light.radius / radius).min(1.0).powi(2) as f32);
    let halo_peak = if light.glow > 0.0 { light.glow.min(100.0) * HALO_PEAK } else { 0.0 };
    let reach = if halo_peak > 0.0 { radius as f32 * HALO_REACH } else { radius as f32 + 0.5 };
    let shown = light.radius > 0.0 && color.alpha() > 0.0 && area.rect().inset(f64::from(reach)).contains(light.at);
    let form = Form::Light { halo_peak };
    shown.then(|| Ornament { form, ..Ornament::new(light.at, area, radius as f32, reach, color, layer) })
}

impl Ornament {
    fn new(at: Point, area: Area, radius: f32, reach: f32, color: Color, layer: usize) -> Self {
        // Moved by half a pixel, so that pixel centres have whole coordinates.
        let x = (at.x - area.left as f64 - 0.5) as f32;
        let y = (at.y - area.top as f64 - 0.5) as f32;
        let form = Form::Light { halo_peak: 0.0 };
        Self { top: y - reach, bottom: y + reach, x, y, radius, reach, form, levels: color.levels(), layer }
    }

    #[inline(always)]
    pub fn is_light(&self) -> bool {
        matches!(self.form, Form::Light { .. })
    }

    #[inline(always)]
    pub fn is_of_same_gate(&self, other: &Self) -> bool {
        !self.is_light() && !other.is_light() && self.layer == other.layer
    }

    #[inline(always)]
    pub fn touches(&self, rows: &Range<usize>) -> bool {
        (self.top < (rows.end - 1) as i32 as f32) & (self.bottom > rows.start as i32 as f32)
    }

    /// How strongly it shows in a tile.
    #[inline(always)]
    pub fn strengths<S: Simd>(&self, xs: f32x16<S>, top: usize, hard_edges: bool) -> Shares<S> {
        let across = xs - self.x;
        let downs = (four([0.0, 1.0, 2.0, 3.0]) + top as i32 as f32 - self.y).to_array();
        let mut strengths = [across; ROWS];
        match self.form {
            Form::Light { halo_peak } => {
                let per_reach_squared = 1.0 / (self.reach * self.reach);
                for (strength, down) in strengths.iter_mut().zip(downs) {
                    let squared = across * across + down * down;
                    *strength = self.coverage(squared, hard_edges);
                    if halo_peak > 0.0 {
                        let out = squared * per_reach_squared;
                        let taper = (1.0 - out).max(0.0);
                        *strength += taper * halo_peak * taper / (out * HALO_FOCUS + 1.0);
                    }
                }
            }
            Form::Segment { dx, dy } => {
                let per_length_squared = 1.0 / (dx * dx + dy * dy).max(1e-12);
                for (strength, down) in strengths.iter_mut().zip(downs) {
                    let along = ((across * dx + down * dy) * per_length_squared).max(0.0).min(1.0);
                    let off_x = across - along * dx;
                    let off_y = down - along * dy;
                    *strength = self.coverage(off_x * off_x + off_y * off_y, hard_edges);
                }
            }
        }
        strengths
    }

    #[inline(always)]
    fn coverage<S: Simd>(&self, distance_squared: f32x16<S>, hard_edges: bool) -> f32x16<S> {
        let inside = (self.radius + 0.5 - distance_squared.sqrt()).max(0.0).min(1.0);
        if hard_edges { (inside + 0.5).floor() } else { inside }
    }

    /// The columns that it can touch in these rows.
    #[inline(always)]
    pub fn columns(&self, rows: &Range<usize>) -> Range<usize> {
        let [first, last] = [rows.start, rows.end - 1].map(|y| y as i32 as f32 - self.y);
        let (left, right) = match self.form {
            Form::Light { .. } => {
                let nearest = first.max(-last).max(0.0);
                let half = (self.reach * self.reach - nearest * nearest).max(0.0).sqrt();
                (-half, half)
            }
            Form::Segment { dx, dy } => {
                let x_at = |y: f32, level: f32| if dy == 0.0 { level } else { (y / dy).clamp(0.0, 1.0) } * dx;
                let a = x_at(first - self.reach, 0.0);
                let b = x_at(last + self.reach, 1.0);
                (a.min(b) - self.reach, a.max(b) + self.reach)
            }
        };
        let after = |offset: f32| ((self.x + offset + 1.0) as i32).max(0) as usize;
        after(left)..after(right)
    }
}
