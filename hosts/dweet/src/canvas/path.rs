//! The path of a canvas, and `Path2D`. Each point is transformed as it is added.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};
use std::sync::Arc;

use kurbo::{Affine, BezPath, PathEl, Point, Rect, Vec2};
use svgtypes::{SimplePathSegment, SimplifyingPathParser};

use crate::memory::{Charge, MemoryCounter};

#[derive(Clone)]
pub(crate) struct Path {
    pub elements: Arc<BezPath>,
    /// Where the last subpath began.
    start: Point,
    charge: Charge,
}

impl Path {
    pub fn new(memory: &MemoryCounter) -> Self {
        Self { elements: Arc::default(), start: Point::ZERO, charge: memory.charge(0) }
    }

    pub fn clear(&mut self) {
        self.elements = Arc::default();
    }

    fn end(&self) -> Option<Point> {
        self.elements.elements().last().map(|last| last.end_point().unwrap_or(self.start))
    }

    /// Adds an element that is already in place.
    fn push(&mut self, element: PathEl) {
        let elements = Arc::make_mut(&mut self.elements);
        match (elements.elements().last(), element) {
            (Some(PathEl::MoveTo(_)), PathEl::MoveTo(_)) => drop(elements.pop()),
            (None | Some(PathEl::ClosePath), PathEl::ClosePath) => return,
            (Some(PathEl::ClosePath), PathEl::LineTo(_) | PathEl::QuadTo(..) | PathEl::CurveTo(..)) => {
                elements.move_to(self.start)
            }
            (None, PathEl::LineTo(first) | PathEl::QuadTo(first, _) | PathEl::CurveTo(first, ..)) => {
                elements.move_to(first);
                self.start = first;
            }
            _ => {}
        }
        if let PathEl::MoveTo(start) = element {
            self.start = start;
        }
        elements.push(element);
        // Twice over, for the room that it grows into.
        self.charge.set(2 * size_of::<PathEl>() * (elements.elements().len() & !15));
    }

    pub fn add(&mut self, transform: Affine, element: PathEl) {
        let element = transform * element;
        if element.is_finite() {
            self.push(element);
        }
    }

    /// As much as parses.
    pub fn add_svg(&mut self, text: &str) {
        for segment in SimplifyingPathParser::from(text).map_while(Result::ok) {
            let element = match segment {
                SimplePathSegment::MoveTo { x, y } => PathEl::MoveTo((x, y).into()),
                SimplePathSegment::LineTo { x, y } => PathEl::LineTo((x, y).into()),
                SimplePathSegment::Quadratic { x1, y1, x, y } => PathEl::QuadTo((x1, y1).into(), (x, y).into()),
                SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                    PathEl::CurveTo((x1, y1).into(), (x2, y2).into(), (x, y).into())
                }
                SimplePathSegment::ClosePath => PathEl::ClosePath,
            };
            self.add(Affine::IDENTITY, element);
        }
    }

    pub fn rect(&mut self, transform: Affine, [x, y, width, height]: [f64; 4]) {
        let rect = Rect::new(x, y, x + width, y + height);
        kurbo::Shape::path_elements(&rect, 0.0).for_each(|element| self.add(transform, element));
    }

    /// The radii are those of the corners, clockwise from the one at `x, y`.
    pub fn round_rect(&mut self, transform: Affine, [x, y, width, height]: [f64; 4], radii: [Vec2; 4]) {
        let transform = transform * Affine::new([width.signum(), 0.0, 0.0, height.signum(), x, y]);
        let [a, b, c, d] = radii;
        let width = width.abs();
        let height = height.abs();
        let room = [width / (a.x + b.x), height / (b.y + c.y), width / (c.x + d.x), height / (a.y + d.y)];
        let [a, b, c, d] = radii.map(|radius| radius * room.into_iter().fold(1.0, f64::min));
        self.add(transform, PathEl::MoveTo((a.x, 0.0).into()));
        let corners = [(b, width - b.x, b.y), (c, width - c.x, height - c.y), (d, d.x, height - d.y), (a, a.x, a.y)];
        for (quarter, (radius, x, y)) in (-1..).zip(corners) {
            let frame = Affine::new([radius.x, 0.0, 0.0, radius.y, x, y]);
            self.turn(transform * frame, f64::from(quarter) * FRAC_PI_2, FRAC_PI_2);
        }
        self.push(PathEl::ClosePath);
    }

    /// `frame` takes the unit circle to the ellipse.
    pub fn ellipse(&mut self, frame: Affine, from: f64, to: f64, is_reversed: bool) {
        // Chromium keeps angles in single precision, which shows when they are large.
        let [from, to] = [from, to].map(|angle| f64::from((angle as f32).clamp(f32::MIN, f32::MAX)));
        let sweep = match if is_reversed { from - to } else { to - from } {
            sweep if sweep >= 0.0 => sweep.min(TAU),
            sweep => TAU - (-sweep) % f64::from(TAU as f32),
        };
        self.turn(frame, from % f64::from(TAU as f32), if is_reversed { -sweep } else { sweep });
    }

    /// A line to the start of an arc of the unit circle, and the arc.
    fn turn(&mut self, frame: Affine, from: f64, sweep: f64) {
        let mut radius = Vec2::from_angle(from);
        let start = radius.to_point();
        self.add(
            frame,
            if self.elements.elements().is_empty() { PathEl::MoveTo(start) } else { PathEl::LineTo(start) },
        );
        if frame.as_coeffs()[..4] == [0.0; 4] {
            return;
        }
        let is_small = frame.frobenius_norm_squared() - frame.translation().hypot2() < 1e4;
        let count = (sweep.abs() / if is_small { FRAC_PI_2 } else { FRAC_PI_4 } - 1e-9).ceil();
        let handle = 4.0 / 3.0 * (sweep / count / 4.0).tan();
        for step in 1..=count as u32 {
            let next = Vec2::from_angle(from + sweep * f64::from(step) / count);
            let [a, b, c] =
                [radius + radius.turn_90() * handle, next - next.turn_90() * handle, next].map(Vec2::to_point);
            self.add(frame, PathEl::CurveTo(a, b, c));
            radius = next;
        }
    }

    pub fn arc_to(&mut self, transform: Affine, corner: Point, toward: Point, radius: f64) {
        let Some(end) = self.end() else { return self.add(transform, PathEl::MoveTo(corner)) };
        let back = (transform.inverse() * end - corner).normalize();
        let on = (toward - corner).normalize();
        let bend = back.cross(on);
        if radius == 0.0 || bend.is_nan() || bend.abs() < 1.0 / 4096.0 {
            return self.add(transform, PathEl::LineTo(corner));
        }
        let angle = bend.abs().atan2(back.dot(on));
        let center = corner + (back + on).normalize() * (radius / (angle / 2.0).sin());
        let first = corner + back * (radius / (angle / 2.0).tan()) - center;
        let frame = Affine::scale(radius).then_translate(center.to_vec2());
        self.turn(transform * frame, first.atan2(), (PI - angle) * -bend.signum());
    }
}
