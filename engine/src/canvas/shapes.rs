//! Pixels, lines, rectangles, ellipses and polygons.
//!
//! Lines and ellipses are placed by pixel, so they run through pixel centres. Rectangles and
//! polygons are placed by the corners between pixels. Shapes that are not finite draw nothing.

use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_2;

use vello_cpu::kurbo::Vec2;

use super::Canvas;
use super::marks::Form;
use crate::color::{Color, Pixel};
use crate::geometry::{Point, Rect, clip_segment, sides};

const TO_CENTER: Vec2 = Vec2::new(0.5, 0.5);
const WIDEST_STROKE: f64 = 1e6;
/// How far a flattened curve may stray, in pixels.
pub(super) const TOLERANCE: f64 = 0.05;
const MAX_ARC_HALVINGS: u32 = 24;
/// Outside these a mark's formula is too rough, or its single precision is.
const MARK_RADII: std::ops::Range<f64> = 0.75..1e4;

impl Canvas {
    /// Fills the clip area. A translucent colour fades what is there.
    pub fn clear(&mut self, color: Color) {
        self.untransformed(|canvas| canvas.rect(canvas.clip_area().rect(), color));
    }

    /// Makes the clip area transparent.
    pub fn erase(&mut self) {
        let area = self.clip_area();
        let width = self.size.width();
        let rows = self.pixels_to_draw(true)[area.top * width..area.bottom * width].chunks_exact_mut(width);
        rows.for_each(|row| row[area.left..area.right].fill(0));
    }

    pub fn pixel(&mut self, at: Point) -> Option<Pixel> {
        let width = self.size.width();
        self.size.area().rect().contains(at).then(|| self.pixels()[at.y as usize * width + at.x as usize])
    }

    pub fn set_pixel(&mut self, at: Point, color: Color) {
        if let Some(transform) = self.transform {
            return self.transformed_rect(transform, Rect::from_origin_size(at.floor(), (1.0, 1.0)), None, color);
        }
        if self.clip_area().rect().contains(at) {
            let index = at.y as usize * self.size.width() + at.x as usize;
            if !self.painter.has_polygons() {
                let pixel = &mut self.pixels_to_draw(false)[index];
                *pixel = color.over(*pixel);
            } else {
                self.rect(Rect::from_origin_size(at.floor(), (1.0, 1.0)), color);
            }
        }
    }

    pub fn rect(&mut self, rect: Rect, color: Color) {
        if let Some(transform) = self.transform {
            return self.transformed_rect(transform, rect, None, color);
        }
        if rect.is_nan() {
            return;
        }
        let rect = self.snapped(rect).intersect(self.clip_area().rect());
        if color.alpha() == 1.0 && rect == self.size.area().rect() {
            self.forget();
        } else if rect == self.clip_area().rect() && self.painter.has_polygons() {
            self.pixels();
        }
        self.mark(Form::Rect(rect), color, |canvas| canvas.fill(&[corners(rect)], color));
    }

    /// The border lies inside the rectangle.
    pub fn rect_border(&mut self, rect: Rect, width: f64, color: Color) {
        if let Some(transform) = self.transform {
            return self.transformed_rect(transform, rect, Some(width), color);
        }
        let rect = self.snapped(rect);
        let width = width.max(0.0);
        if rect.is_nan() || 2.0 * width >= rect.width().min(rect.height()) {
            return self.rect(rect, color);
        }
        let [outer, mut hole] = [rect, rect.inset(-width)].map(|rect| corners(rect.intersect(self.clip_area().rect())));
        hole.reverse();
        self.fill(&[outer, hole], color);
    }

    pub fn polygon(&mut self, points: &[Point], color: Color) {
        if let Some(transform) = self.transform {
            return self.transformed_polygon(transform, points, None, color);
        }
        self.fill(&[points], color);
    }

    pub fn polygon_border(&mut self, points: &[Point], width: f64, color: Color) {
        if let Some(transform) = self.transform {
            return self.transformed_polygon(transform, points, Some(width), color);
        }
        self.stroke(sides(points), width, true, color);
    }

    pub fn line(&mut self, ends: [Point; 2], width: f64, color: Color) {
        if let Some(transform) = self.transform {
            return self.transformed_line(transform, ends, width, color);
        }
        let in_general = |canvas: &mut Self| canvas.stroke([ends].into_iter(), width, false, color);
        let is_thin = width > 0.0 && width <= 1.0;
        match clip_segment(ends, self.clip_area().rect().inset(width + 2.0)) {
            Some([a, b]) if self.fixed && is_thin => {
                let pixel = (color.alpha() == 1.0).then(|| color.to_pixel());
                for (y, x) in stairs(a.floor() + TO_CENTER, b.floor() + TO_CENTER) {
                    if !pixel.is_some_and(|pixel| self.put(x as usize, y as usize, pixel)) {
                        self.set_pixel(Point::new(x.into(), y.into()), color);
                    }
                }
            }
            Some([a, b]) if !self.fixed && width > 0.0 && width < MARK_RADII.end && a.distance(b) > 1.0 => {
                let halves = [a.distance(b) / 2.0 + width.min(1.0) / 2.0, width / 2.0];
                self.mark(
                    Form::Bar { center: a.midpoint(b) + TO_CENTER, along: (b - a).normalize(), halves },
                    color,
                    in_general,
                );
            }
            _ => in_general(self),
        }
    }

    pub fn ellipse(&mut self, center: Point, radii: Vec2, color: Color) {
        if let Some(transform) = self.transform {
            return self.transformed_ellipse(transform, center, radii, None, color);
        }
        let (center, radii) = self.snapped_ellipse(center, radii);
        let radii = radii + if self.fixed { TO_CENTER } else { Vec2::ZERO };
        let in_general = |canvas: &mut Self| canvas.fill(&[canvas.flatten_ellipse(center, radii)], color);
        if radii.x == radii.y && center.is_finite() && (MARK_RADII.contains(&radii.x) || self.fixed && radii.x == 0.5) {
            self.mark(Form::Disc { center, radius: radii.x, is_hard: self.fixed }, color, in_general);
        } else {
            in_general(self);
        }
    }

    pub fn ellipse_border(&mut self, center: Point, radii: Vec2, width: f64, color: Color) {
        if let Some(transform) = self.transform {
            return self.transformed_ellipse(transform, center, radii, Some(width), color);
        }
        let (center, radii) = self.snapped_ellipse(center, radii);
        if radii.x >= 0.0 && radii.y >= 0.0 {
            let half = TO_CENTER * width.max(0.0);
            let mut hole = self.flatten_ellipse(center, radii - half);
            hole.reverse();
            self.fill(&[self.flatten_ellipse(center, radii + half), hole], color);
        }
    }

    fn snapped(&self, rect: Rect) -> Rect {
        if self.fixed { Rect::new(rect.x0.floor(), rect.y0.floor(), rect.x1.floor(), rect.y1.floor()) } else { rect }
    }

    fn snapped_ellipse(&self, center: Point, radii: Vec2) -> (Point, Vec2) {
        if self.fixed { (center.floor() + TO_CENTER, radii.floor()) } else { (center + TO_CENTER, radii) }
    }

    /// All segments are one fill, so that translucent ones do not double up where they meet.
    pub(super) fn stroke(
        &mut self,
        segments: impl Iterator<Item = [Point; 2]>,
        width: f64,
        joined: bool,
        color: Color,
    ) {
        if width.is_nan() || width <= 0.0 {
            return;
        }
        let half = width.min(WIDEST_STROKE) / 2.0;
        let reach = self.clip_area().rect().inset(2.0 * half + 2.0);
        let mut contours = Vec::new();
        let mut dots = BTreeSet::new();
        for ends in segments.filter_map(|ends| clip_segment(ends, reach)) {
            let [a, b] = ends.map(|end| if self.fixed { end.floor() } else { end } + TO_CENTER);
            if self.fixed && width <= 1.0 {
                dots.extend(stairs(a, b));
                continue;
            }
            let along = if a.distance(b) > 1e-9 { (b - a).normalize() } else { Vec2::new(1.0, 0.0) };
            let cap = along * half.min(0.5);
            let across = along.turn_90() * half;
            contours.push(vec![a - cap - across, b + cap - across, b + cap + across, a - cap + across]);
            if joined && half > 1.0 {
                contours.push(self.flatten_ellipse(a, Vec2::new(half, half)));
            }
        }
        self.fill(&contours, color);
        for (y, x) in dots {
            self.set_pixel(Point::new(x.into(), y.into()), color);
        }
    }

    pub(super) fn flatten_ellipse(&self, center: Point, radii: Vec2) -> Vec<Point> {
        self.flatten_turned_ellipse(center, radii, 0.0)
    }

    /// Only arcs that can be seen are refined, so a huge ellipse costs no more than a small one.
    pub(super) fn flatten_turned_ellipse(&self, center: Point, radii: Vec2, turn: f64) -> Vec<Point> {
        let mut points = Vec::new();
        if !(radii.x > 0.0 && radii.y > 0.0 && radii.is_finite() && center.is_finite()) {
            return points;
        }
        let visible = self.clip_area().rect();
        let (sin, cos) = turn.sin_cos();
        let on_rim = |angle: f64| {
            let [along, across] = [radii.x * angle.cos(), radii.y * angle.sin()];
            let [x, y] = [center.x + (along * cos - across * sin), center.y + (along * sin + across * cos)];
            Point::new(x.clamp(f64::MIN, f64::MAX), y.clamp(f64::MIN, f64::MAX))
        };
        let mut arcs: Vec<(f64, u32)> = [3.0, 2.0, 1.0, 0.0].map(|quarter| (quarter * FRAC_PI_2, 0)).into();
        while let Some((start, halvings)) = arcs.pop() {
            let sweep = FRAC_PI_2 / f64::from(1 << halvings);
            let [from, middle, to] = [0.0, 0.5, 1.0].map(|part| on_rim(start + part * sweep));
            let curved = from.midpoint(to).distance_squared(middle) > TOLERANCE * TOLERANCE;
            // An arc of an upright ellipse stays between its ends.
            let bulge = if turn == 0.0 { 0.0 } else { 2.0 * from.midpoint(to).distance(middle) };
            if curved && halvings < MAX_ARC_HALVINGS && Rect::from_points(from, to).inset(bulge).overlaps(visible) {
                arcs.extend([(start + sweep / 2.0, halvings + 1), (start, halvings + 1)]);
            } else {
                points.extend([from, middle]);
            }
        }
        points
    }
}

pub(super) fn corners(rect: Rect) -> [Point; 4] {
    [(rect.x0, rect.y0), (rect.x1, rect.y0), (rect.x1, rect.y1), (rect.x0, rect.y1)].map(Point::from)
}

/// The row and column of one pixel for each step along a line's longer axis.
fn stairs(a: Point, b: Point) -> impl Iterator<Item = (i16, i16)> {
    let steps = (b.x - a.x).abs().max((b.y - a.y).abs());
    (0..=steps as u32).map(move |step| {
        let at = a + (b - a) * f64::from(step) / steps.max(1.0);
        (at.y.floor() as i16, at.x.floor() as i16)
    })
}
