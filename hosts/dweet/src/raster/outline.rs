//! Shapes as straight edges, cut to the area that can be seen.

use kurbo::{BezPath, CubicBez, ParamCurve, PathEl, PathSeg, Point, Rect, Stroke, StrokeOpts, Vec2};

use super::bitmap::Area;
use super::shape::{Pen, Rule, Shape};

const TOLERANCE: f64 = 0.08;
/// A larger curve is split first, so that its parts off the canvas cost nothing.
const LARGEST_CURVE: f64 = 4096.0;
const DEEPEST_SPLIT: u32 = 48;
/// As in Chromium, a stroke with more dashes is drawn solid.
const MOST_DASHES: f64 = 1e6;
/// A length that shows nothing, but has caps.
const SPECK: f64 = 1e-4;
/// Coordinates are kept within this, so that no product of them overflows.
const FARTHEST: f64 = 1e15;

pub(super) type Edge = [f32; 4];

pub(crate) struct Outline {
    pub(super) area: Area,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Rect([f32; 4]),
    Fill(Vec<Edge>, Rule),
    /// Lines one pixel thick, and their strength. Chromium draws every thinner stroke so.
    Hair(Vec<Edge>, f32),
}

impl Outline {
    pub(super) fn of(shape: &Shape, within: Area) -> Self {
        let view = within.rect();
        match shape {
            Shape::Rect(rect) => {
                let seen = rect.intersect(view);
                let area = if seen.is_zero_area() { Area::default() } else { within.touched(seen) };
                Self { area, kind: Kind::Rect([seen.x0, seen.y0, seen.x1, seen.y1].map(|edge| edge as f32)) }
            }
            Shape::Fill(path, rule) => Self::filled(path.iter(), *rule, within),
            Shape::Stroke(path, pen) => {
                let [a, b, c, d, ..] = pen.transform.as_coeffs();
                let [across, down] =
                    [(a, b), (c, d)].map(|(x, y)| (x.abs().max(y.abs()) + x.abs().min(y.abs()) / 2.0) * pen.width);
                if across > 1.0 || down > 1.0 {
                    return Self::filled(stroked(path, pen).iter(), Rule::NonZero, within);
                }
                let mut cutter = Cutter::new(view.inflate(1.0, 1.0), false);
                match pen.dashes.is_empty() {
                    true => cutter.path(path.iter()),
                    false => cutter.path((pen.transform * dashed(pen.transform.inverse() * &**path, pen)).iter()),
                }
                let area = within.touched(cutter.bounds.inflate(1.0, 1.0));
                Self { area, kind: Kind::Hair(cutter.edges, ((across + down) / 2.0) as f32) }
            }
        }
    }

    fn filled(path: impl Iterator<Item = PathEl>, rule: Rule, within: Area) -> Self {
        let mut cutter = Cutter::new(within.rect(), true);
        cutter.path(path);
        Self { area: within.touched(cutter.bounds), kind: Kind::Fill(cutter.edges, rule) }
    }

    /// Whether a shape holds a point.
    pub fn contains(shape: &Shape, point: Point) -> bool {
        let (winding, rule) = match shape {
            Shape::Rect(rect) => return rect.overlaps(Rect::from_points(point, point)),
            Shape::Fill(path, rule) => (winding(path, point), *rule),
            Shape::Stroke(path, pen) => (winding(&stroked(path, pen), point), Rule::NonZero),
        };
        if rule == Rule::EvenOdd { winding % 2 != 0 } else { winding != 0 }
    }
}

fn winding(path: &BezPath, point: Point) -> i32 {
    let mut cutter = Cutter::new(Rect::new(-1.0, -1e-3, 1.0, 1e-3), true);
    cutter.path(path.iter().map(|element| kurbo::Affine::translate(-point.to_vec2()) * element));
    let crossing = |&[x0, y0, x1, y1]: &Edge| match (y0 <= 0.0, y1 <= 0.0) {
        (above, other) if above == other || x0 - y0 * (x1 - x0) / (y1 - y0) > 0.0 => 0,
        (above, _) => 2 * i32::from(above) - 1,
    };
    cutter.edges.iter().map(crossing).sum()
}

fn near(point: Point) -> Point {
    let near = |value: f64| if value.is_nan() { 0.0 } else { value.clamp(-FARTHEST, FARTHEST) };
    Point::new(near(point.x), near(point.y))
}

fn tamed(element: PathEl) -> PathEl {
    match element {
        PathEl::MoveTo(a) => PathEl::MoveTo(near(a)),
        PathEl::LineTo(a) => PathEl::LineTo(near(a)),
        PathEl::QuadTo(a, b) => PathEl::QuadTo(near(a), near(b)),
        PathEl::CurveTo(a, b, c) => PathEl::CurveTo(near(a), near(b), near(c)),
        PathEl::ClosePath => PathEl::ClosePath,
    }
}

fn stroked(path: &BezPath, pen: &Pen) -> BezPath {
    let inverse = pen.transform.inverse();
    let scale = pen.transform.spectral_norm();
    let line: BezPath = path.iter().map(|element| tamed(inverse * element)).collect();
    let width = pen.width.min(FARTHEST / 1e6);
    let style = Stroke::new(width).with_caps(pen.cap).with_join(pen.join).with_miter_limit(pen.miter_limit);
    let bounds = line.control_box();
    // No closer than doubles can tell, which bounds the work.
    let tolerance = (TOLERANCE / scale).max((bounds.width() + bounds.height() + width) * 1e-7).min(FARTHEST);
    pen.transform * kurbo::stroke(dashed(line, pen), &style, &StrokeOpts::default(), tolerance)
}

fn dashed(line: BezPath, pen: &Pen) -> BezPath {
    let period: f64 = pen.dashes.iter().sum();
    let hull = |segment: PathSeg| {
        let CubicBez { p0, p1, p2, p3 } = segment.to_cubic();
        p0.distance(p1) + p1.distance(p2) + p2.distance(p3)
    };
    let count = || line.segments().map(hull).sum::<f64>() / period * (pen.dashes.len() / 2) as f64;
    if period > 0.0 && period.is_finite() && count() <= MOST_DASHES {
        let dashes: Vec<f64> = pen.dashes.iter().map(|dash| dash.max(SPECK.min(period / 100.0))).collect();
        return kurbo::dash(line.iter(), pen.dash_offset.rem_euclid(period), &dashes).collect();
    }
    line
}

struct Cutter {
    view: Rect,
    /// A fill is closed, and keeps what lies to the sides, as edges on the border.
    is_fill: bool,
    edges: Vec<Edge>,
    bounds: Rect,
}

impl Cutter {
    fn new(view: Rect, is_fill: bool) -> Self {
        Self { view, is_fill, edges: Vec::new(), bounds: Rect::new(f64::MAX, f64::MAX, f64::MIN, f64::MIN) }
    }

    fn path(&mut self, path: impl Iterator<Item = PathEl>) {
        let mut start = Point::ZERO;
        let mut at = Point::ZERO;
        for element in path.map(tamed).chain([PathEl::MoveTo(Point::ZERO)]) {
            match element {
                PathEl::MoveTo(to) => {
                    if self.is_fill {
                        self.line(at, start);
                    }
                    start = to;
                }
                PathEl::LineTo(to) => self.line(at, to),
                PathEl::QuadTo(a, to) => self.curve(kurbo::QuadBez::new(at, a, to).raise(), 0),
                PathEl::CurveTo(a, b, to) => self.curve(CubicBez::new(at, a, b, to), 0),
                PathEl::ClosePath => self.line(at, start),
            }
            at = element.end_point().unwrap_or(start);
        }
    }

    fn curve(&mut self, curve: CubicBez, depth: u32) {
        let CubicBez { p0, p1, p2, p3 } = curve;
        let hull = Rect::from_points(p0, p1).union(Rect::from_points(p2, p3));
        if !hull.overlaps(self.view) || depth == DEEPEST_SPLIT {
            return self.line(p0, p3);
        }
        if hull.width().max(hull.height()) > LARGEST_CURVE {
            let (first, second) = curve.subdivide();
            self.curve(first, depth + 1);
            return self.curve(second, depth + 1);
        }
        // Wang's formula.
        let bend = ((p2 - p1) - (p1 - p0)).hypot2().max(((p3 - p2) - (p2 - p1)).hypot2()).sqrt();
        let count = (0.75 * bend / TOLERANCE).sqrt() as usize + 1;
        let mut from = p0;
        for step in 1..=count {
            let to = if step == count { p3 } else { curve.eval(step as f64 / count as f64) };
            self.line(std::mem::replace(&mut from, to), to);
        }
    }

    fn line(&mut self, from: Point, to: Point) {
        let view = self.view;
        if view.contains(from) && view.contains(to) {
            return self.push(from, to);
        }
        let Some([from, to]) = between(from, to, view.y0, view.y1) else { return };
        let flip = |point: Point| Point::new(point.y, point.x);
        let clamped = |point: Point| Point::new(point.x.clamp(view.x0, view.x1), point.y);
        match between(flip(from), flip(to), view.x0, view.x1).map(|ends| ends.map(flip)) {
            Some([a, b]) if self.is_fill => {
                self.push(clamped(from), a);
                self.push(a, b);
                self.push(b, clamped(to));
            }
            Some([a, b]) => self.push(a, b),
            None if self.is_fill => self.push(clamped(from), clamped(to)),
            None => {}
        }
    }

    #[inline]
    fn push(&mut self, from: Point, to: Point) {
        let edge = [from.x, from.y, to.x, to.y].map(|value| value as f32);
        if edge[1] != edge[3] || !self.is_fill && edge[0] != edge[2] {
            let [x0, y0, x1, y1] = edge.map(f64::from);
            self.bounds = self.bounds.union_pt((x0, y0)).union_pt((x1, y1));
            self.edges.push(edge);
        }
    }
}

/// The part of a line whose y is from `low` to `high`.
fn between(from: Point, to: Point, low: f64, high: f64) -> Option<[Point; 2]> {
    let Vec2 { x: run, y: rise } = to - from;
    // Measuring from the nearer end keeps the precision when the other is very far.
    let base = if from.y.abs() < to.y.abs() { from } else { to };
    let cut = |end: Point| match end.y.clamp(low, high) {
        y if y == end.y => end,
        y => Point::new((base.x + (y - base.y) / rise * run).clamp(from.x.min(to.x), from.x.max(to.x)), y),
    };
    (from.y.max(to.y) >= low && from.y.min(to.y) <= high).then(|| [cut(from), cut(to)])
}
