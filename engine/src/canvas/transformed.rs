//! Shapes under a transform. Each becomes a plain shape in the canvas's own pixels.
//!
//! The half pixel by which lines and ellipses are placed is not scaled, so shapes may be given in any unit.

use vello_cpu::kurbo::Ellipse;

use super::Canvas;
use super::shapes::corners;
use crate::color::Color;
use crate::geometry::{Affine, Point, Rect, Vec2};

/// A transform past this counts as infinite, so that its products cannot overflow.
const HUGE: f64 = 1e30;

/// Scales, turns clockwise, and then moves the origin to `at`.
pub fn placement(at: [f64; 2], angle: f64, scale: [f64; 2]) -> Affine {
    Affine::scale_non_uniform(scale[0], scale[1]).then_rotate(angle).then_translate((at[0], at[1]).into())
}

/// How much a line's width grows.
pub(crate) fn growth(transform: Affine) -> f64 {
    transform.determinant().abs().sqrt()
}

fn is_upright(transform: Affine) -> bool {
    matches!(transform.as_coeffs(), [_, 0.0, 0.0, ..])
}

impl Canvas {
    /// Adds a transform inside the present one. It fails, and changes nothing, if the two together are not finite.
    pub fn add_transform(&mut self, inner: Affine) -> bool {
        let both = self.moved(inner);
        let is_finite = both.as_coeffs().iter().all(|number| number.abs() < HUGE);
        if is_finite {
            self.transform = Some(both).filter(|&both| both != Affine::IDENTITY);
        }
        is_finite
    }

    /// The transform, after `inner`.
    pub fn moved(&self, inner: Affine) -> Affine {
        self.transform.map_or(inner, |outer| outer * inner)
    }

    pub(super) fn untransformed(&mut self, draw: impl FnOnce(&mut Self)) {
        let transform = self.transform.take();
        draw(self);
        self.transform = transform;
    }

    /// With a `border` of that width, or else filled.
    pub(super) fn transformed_rect(&mut self, transform: Affine, rect: Rect, border: Option<f64>, color: Color) {
        let outline = |rect| corners(rect).map(|corner| transform * corner);
        match border.map(|width| width.max(0.0)).filter(|width| 2.0 * width < rect.width().min(rect.height())) {
            Some(width) => {
                let mut hole = outline(rect.inset(-width));
                hole.reverse();
                self.fill(&[outline(rect), hole], color);
            }
            None if is_upright(transform) => {
                self.untransformed(|canvas| canvas.rect(transform.transform_rect_bbox(rect), color));
            }
            None => self.fill(&[outline(rect)], color),
        }
    }

    pub(super) fn transformed_polygon(
        &mut self,
        transform: Affine,
        points: &[Point],
        border: Option<f64>,
        color: Color,
    ) {
        let points: Vec<Point> = points.iter().map(|&point| transform * point).collect();
        self.untransformed(|canvas| match border {
            Some(width) => canvas.polygon_border(&points, width * growth(transform), color),
            None => canvas.polygon(&points, color),
        });
    }

    pub(super) fn transformed_line(&mut self, transform: Affine, ends: [Point; 2], width: f64, color: Color) {
        self.untransformed(|canvas| canvas.line(ends.map(|end| transform * end), width * growth(transform), color));
    }

    pub(super) fn transformed_ellipse(
        &mut self,
        transform: Affine,
        center: Point,
        radii: Vec2,
        border: Option<f64>,
        color: Color,
    ) {
        if !(radii.x >= 0.0 && radii.y >= 0.0) {
            return;
        }
        let [a, b, c, d, ..] = transform.as_coeffs();
        let is_even = a == d && b == -c || a == -d && b == c;
        let center = transform * center;
        if is_even && (radii.x == radii.y || is_upright(transform)) {
            let scale = a.hypot(b);
            return self.untransformed(|canvas| match border {
                Some(width) => canvas.ellipse_border(center, radii * scale, width * scale, color),
                None => canvas.ellipse(center, radii * scale, color),
            });
        }
        let outline = |growth: f64| {
            let radii = Vec2::new((radii.x + growth).max(0.0), (radii.y + growth).max(0.0));
            let (radii, angle) = (transform * Ellipse::new(Point::ZERO, radii, 0.0)).radii_and_rotation();
            self.flatten_turned_ellipse(center + (0.5, 0.5), radii, angle)
        };
        let half = border.map(|width| width.max(0.0) / 2.0);
        let mut hole = half.map(|half| outline(-half)).unwrap_or_default();
        hole.reverse();
        self.fill(&[outline(half.unwrap_or(0.0)), hole], color);
    }
}
