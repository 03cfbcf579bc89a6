//! The shapes that one camera sees.

use glam::{DVec2, DVec3};

use super::camera::{Lens, Sight, Sort, sight};
use super::clip::Plane;
use super::face::{Face, Paint};
use super::shading::SHADOW;
use super::stroke::{Pen, Stroke};
use super::{Camera, Pose};
use crate::canvas::Canvas;
use crate::color::Color;
use crate::geometry::{Area, sides};

/// The most corners of one polygon.
pub const MAX_CORNERS: usize = 1024;
/// The most corners and ends of all the shapes in sight.
const MAX_POINTS: usize = 1 << 20;
/// Coordinates are clamped here, so that their products cannot overflow.
const HUGE: f64 = 1e60;
/// A quadrilateral whose corner is off its plane by this part of its size is drawn as two triangles.
const WARPED: f64 = 1e-6;

pub(super) enum Shape {
    Face(Face),
    Stroke(Stroke),
}

pub struct Space {
    pub(super) camera: Camera,
    pub(super) lens: Lens,
    pub(super) area: Area,
    pub(super) background: Option<Color>,
    /// Each with the depth that it is sorted by.
    pub(super) shapes: Vec<(f64, Shape)>,
    /// The axes in which shapes are given.
    pub place: Pose,
    points: usize,
    has_skipped: bool,
}

impl Space {
    pub fn new(camera: Camera, canvas: &Canvas) -> Self {
        let lens = Lens::new(&camera, canvas.size());
        let area = canvas.clip_area();
        let background = camera.background.color(!canvas.is_drawn());
        Self { camera, lens, area, background, shapes: Vec::new(), place: Pose::ORIGIN, points: 0, has_skipped: false }
    }

    /// Whether a shape was left out as not finite since this was last asked, or else that there are too many.
    pub fn report(&mut self) -> Result<bool, String> {
        if self.is_full() {
            return Err(format!("the shapes in sight are past the limit of {MAX_POINTS} corners and ends"));
        }
        Ok(std::mem::take(&mut self.has_skipped))
    }

    /// The pixel at which a point shows, and its depth.
    pub fn project(&self, point: DVec3) -> Option<(DVec2, f64)> {
        self.seen(point).filter(|seen| seen.z >= self.camera.near).map(|seen| (self.lens.pixel(sight(seen)), seen.z))
    }

    fn seen(&self, point: DVec3) -> Option<DVec3> {
        let seen = self.camera.pose.to_local(self.place.to_world(point));
        seen.is_finite().then(|| seen.clamp_length_max(HUGE))
    }

    fn is_full(&self) -> bool {
        self.points > MAX_POINTS
    }

    pub(super) fn all_seen(&mut self, points: &[DVec3]) -> Option<Vec<DVec3>> {
        let seen: Option<Vec<DVec3>> = points.iter().map(|&point| self.seen(point)).collect();
        self.has_skipped |= seen.is_none();
        seen.filter(|_| !self.is_full())
    }

    /// Equal ends make a point.
    pub fn line(&mut self, ends: [DVec3; 2], pen: Pen) {
        self.leading_line(ends, pen, 0.0);
    }

    /// A line that is sorted as if it were `lead` nearer.
    pub(super) fn leading_line(&mut self, ends: [DVec3; 2], pen: Pen, lead: f64) {
        if pen.color.alpha() > 0.0
            && let Some(&[a, b]) = self.all_seen(&ends).as_deref()
        {
            self.stroke([a, b], pen, (a.z + b.z) / 2.0 - lead);
        }
    }

    fn stroke(&mut self, ends: [DVec3; 2], pen: Pen, depth: f64) {
        self.has_skipped |= !pen.width.is_finite();
        if let Some(ends) = Plane::near(self.camera.near).clip_line(ends).filter(|_| pen.width.is_finite()) {
            for stroke in Stroke::pieces(ends.map(sight), pen, &self.lens, self.area) {
                self.points += 2;
                self.shapes.push((depth, Shape::Stroke(stroke)));
            }
        }
    }

    pub fn polygon(&mut self, corners: &[DVec3], color: Color, outline: Option<Pen>) {
        if color.alpha() == 0.0 && outline.is_none() {
            return;
        }
        let Some(corners) = self.all_seen(corners).filter(|corners| corners.len() >= 3) else { return };
        let depth = corners.iter().map(|corner| corner.z).sum::<f64>() / corners.len() as f64;
        let normal = normal(&corners);
        let color = self.lit(color, normal, corners[0]);
        match corners[..] {
            _ if color.alpha() == 0.0 => {}
            [a, b, c, d] if (b - a).dot(normal).abs() > WARPED * a.distance(c) => {
                [[a, b, c], [a, c, d]].iter().for_each(|half| self.face(half, color, depth));
            }
            _ => self.face(&corners, color, depth),
        }
        if let Some(pen) = outline {
            sides(&corners).for_each(|ends| self.stroke(ends, pen, depth));
        }
    }

    fn face(&mut self, corners: &[DVec3], color: Color, depth: f64) {
        if let Some(face) = self.cut_face(corners, || Paint::Flat(color)) {
            self.add_face(face, depth);
        }
    }

    /// The part that is past the near plane, if any of it is in sight.
    pub(super) fn cut_face(&self, corners: &[DVec3], paint: impl FnOnce() -> Paint) -> Option<Face> {
        let normal = normal(corners);
        let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let face = |outline: &[Sight]| Face::new(outline, normal / normal.dot(middle), paint, &self.lens, self.area);
        match *corners {
            // Most of a mesh needs no cut, and so no memory.
            [a, b, c] if a.z.min(b.z).min(c.z) >= self.camera.near => face(&[a, b, c].map(sight)),
            _ => face(&Plane::near(self.camera.near).clip_polygon(corners).into_iter().map(sight).collect::<Vec<_>>()),
        }
    }

    pub(super) fn add_face(&mut self, face: Face, depth: f64) {
        self.points += face.corners;
        self.shapes.push((depth, Shape::Face(face)));
    }

    /// The side that is lit is the one that the camera sees, so the order of the corners does not matter.
    fn lit(&self, color: Color, normal: DVec3, corner: DVec3) -> Color {
        let Some(sun) = self.camera.sun.and_then(DVec3::try_normalize) else { return color };
        let facing = (self.camera.pose.axes * normal).dot(sun) * -normal.dot(corner).signum();
        let [r, g, b, a] = color.channels();
        let light = SHADOW + (1.0 - SHADOW) * (facing as f32 + 1.0) / 2.0;
        Color::new([r * light, g * light, b * light, a])
    }

    /// Puts the shapes in drawing order. The sort is stable, so an outline follows its face.
    pub(super) fn sort(&mut self) {
        let goes_first =
            |shape: &Shape| self.camera.sort == Sort::Depth && matches!(shape, Shape::Face(face) if face.is_opaque());
        self.shapes.sort_by(|(a_depth, a), (b_depth, b)| match [a, b].map(goes_first) {
            // In the effect's order, so that a face drawn on another in the same plane stays on top.
            [true, true] => std::cmp::Ordering::Equal,
            [a_first, b_first] => b_first.cmp(&a_first).then(b_depth.total_cmp(a_depth)),
        });
    }
}

/// By Newell's method, which takes any polygon.
fn normal(corners: &[DVec3]) -> DVec3 {
    sides(corners).map(|[a, b]| (a - corners[0]).cross(b - corners[0])).sum::<DVec3>().normalize_or_zero()
}
