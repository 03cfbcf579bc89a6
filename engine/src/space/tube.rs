//! A window of rings along a centre line, joined by rails and panels.

use std::f64::consts::TAU;

use glam::DVec3;

use super::{CenterLine, CurveError, Pen, Pose, Space};
use crate::color::{Color, unit};
use crate::tunnel::{FARTHEST, Place, Vertex, angle_of};

/// The part of the rings over which the farthest ones fade in.
const FAR_FADE: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub struct Tube {
    /// Where the viewer is.
    pub s: f64,
    pub radius: f64,
    pub spacing: f64,
    pub rings: usize,
    pub behind: usize,
    pub sides: usize,
    pub arc: f64,
    pub spin: f64,
    /// Radians for each unit of `s`.
    pub twist: f64,
}

impl Default for Tube {
    fn default() -> Self {
        Self { s: 0.0, radius: 1.0, spacing: 0.5, rings: 50, behind: 3, sides: 24, arc: TAU, spin: 0.0, twist: 0.0 }
    }
}

/// What can vary by ring. Lengths are in radii.
#[derive(Clone, Copy, Debug)]
pub struct RingLook {
    pub ring: Color,
    pub rail: Color,
    pub width: f64,
    pub glow: f32,
    pub light_color: Color,
    pub light_size: f64,
}

impl Default for RingLook {
    fn default() -> Self {
        let ring = Color::hex(0x40d0ff);
        let rail = Color::hex(0x1868c0);
        let light_color = Color::hex(0xa8d4ff);
        Self { ring, rail, width: 0.01, glow: 1.0, light_color, light_size: 0.04 }
    }
}

/// The formulas of an effect.
pub trait TubeDesign {
    type Error;

    fn look(&mut self, place: Place) -> Result<RingLook, Self::Error>;
    fn vertex(&mut self, j: usize, place: Place, angle: f64) -> Result<Vertex, Self::Error>;
    /// The panel between points `j` and `j + 1`, from this ring to the next. A clear one is a hole.
    fn panel(&mut self, j: usize, place: Place, angle: f64) -> Result<Color, Self::Error>;
    fn warn(&mut self, error: CurveError);
}

struct Ring {
    /// Its place among all rings, which does not wrap as `p` does.
    index: i64,
    pose: Pose,
    look: RingLook,
    points: Vec<(DVec3, Vertex)>,
    panels: Vec<Color>,
    fade: f32,
}

/// A tube that is laid out. It is kept apart from its space, which the effect's formulas may use too.
pub struct Rings {
    rings: Vec<Ring>,
    radius: f64,
}

impl Tube {
    pub fn check(&self) -> Result<(), String> {
        if self.spacing > 0.0 { Ok(()) } else { Err(format!("spacing must be above 0, not {}", self.spacing)) }
    }

    pub fn lay_out<L: TubeDesign>(&self, line: CenterLine, design: &mut L) -> Result<Rings, L::Error> {
        // A closed line gets a whole number of rings.
        let lap = line.period().map(|period| (period / self.spacing).round().clamp(1.0, FARTHEST));
        let spacing = line.period().zip(lap).map_or(self.spacing, |(period, lap)| period / lap);
        let t = (self.s / spacing).clamp(-FARTHEST, FARTHEST);
        let mut rings: Vec<Ring> = Vec::new();
        for step in 1 - self.behind as i64..=self.rings as i64 {
            let index = t.floor() as i64 + step;
            let s = if t.is_nan() { t } else { index as f64 * spacing };
            let pose = match line.pose(s) {
                Ok(pose) => pose.moved(DVec3::ZERO, [0.0, 0.0, self.spin + self.twist * s]),
                Err(error) => {
                    design.warn(error);
                    if error == CurveError::TooFar { break } else { continue }
                }
            };
            if rings.last().is_some_and(|last| last.index + 1 == index && self.is_tight(last.pose, pose)) {
                design.warn(CurveError::Tight);
            }
            let distance = index as f64 - t;
            let (p, t) = lap.map_or((index, t), |lap| (index.rem_euclid(lap as i64), t.rem_euclid(lap)));
            let is_whole = lap.is_some_and(|lap| (self.rings + self.behind) as f64 > lap);
            let far = (self.rings as f64 - distance) / (self.rings as f64 * FAR_FADE).max(1.0);
            let fade = if is_whole { 1.0 } else { unit(far as f32) };
            rings.push(self.ring(index, pose, Place { p, t, distance }, fade, design)?);
            // A whole lap ends where it began, and that ring is drawn once.
            if lap.is_some_and(|lap| (step + self.behind as i64) as f64 > lap) {
                if let Some(ring) = rings.last_mut() {
                    ring.fade = 0.0;
                }
                break;
            }
        }
        Ok(Rings { rings, radius: self.radius })
    }

    /// Whether κr ≥ 1, where κ is that of the circle which touches the line at both rings.
    fn is_tight(&self, from: Pose, to: Pose) -> bool {
        from.axes.z_axis.distance(to.axes.z_axis) * self.radius.abs() >= from.at.distance(to.at)
    }

    fn ring<L: TubeDesign>(
        &self,
        index: i64,
        pose: Pose,
        place: Place,
        fade: f32,
        design: &mut L,
    ) -> Result<Ring, L::Error> {
        let mut ring = Ring { index, pose, look: design.look(place)?, points: Vec::new(), panels: Vec::new(), fade };
        for j in 0..self.sides {
            let angle = angle_of(j, self.sides, self.arc);
            let vertex = design.vertex(j, place, angle)?;
            let point = pose.to_world(DVec3::new(angle.sin(), -angle.cos(), 0.0) * vertex.radius * self.radius);
            ring.points.push((point, vertex));
            ring.panels.push(design.panel(j, place, angle)?);
        }
        Ok(ring)
    }
}

impl Rings {
    pub fn add_to(&self, space: &mut Space) {
        for (at, ring) in self.rings.iter().enumerate() {
            let Ring { look, points, panels, fade, .. } = ring;
            let next = self.rings.get(at + 1).filter(|next| next.index == ring.index + 1);
            let pen = |color: Color, width: f64| Pen {
                color: color.faded(*fade),
                width: width * self.radius,
                glow: look.glow,
            };
            // The painter must draw a line after the panels on both sides of it.
            let before = self.rings[at.saturating_sub(1)].pose.at;
            let lead = ring.pose.at.distance(next.map_or(before, |next| next.pose.at));
            for (j, &(point, vertex)) in points.iter().enumerate() {
                let beside = (j + 1) % points.len();
                space.leading_line([point, points[beside].0], pen(look.ring, look.width), lead);
                let light = look.light_color.faded(unit(vertex.light.abs() as f32));
                space.leading_line([point; 2], pen(light, look.light_size), 2.0 * lead);
                if let Some(next) = next {
                    space.leading_line([point, next.points[j].0], pen(look.rail, look.width), lead);
                    space.polygon(
                        &[point, points[beside].0, next.points[beside].0, next.points[j].0],
                        panels[j].faded(*fade),
                        None,
                    );
                }
            }
        }
    }
}
