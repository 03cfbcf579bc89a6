//! Sizes, pixel areas, and clipping that stays exact for coordinates of any magnitude.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
pub use vello_cpu::kurbo::{Affine, Point, Rect, Vec2};

/// The size of a canvas: from 1 to [`Size::MAX_SIDE`] pixels a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    width: u16,
    height: u16,
}

#[derive(Debug, thiserror::Error)]
pub enum SizeError {
    #[error("a canvas is limited to between 1 and {} pixels a side", Size::MAX_SIDE)]
    Limit,
    #[error("a size is written like 1920x1080")]
    Spelling,
}

impl Size {
    pub const MAX_SIDE: usize = 16_384;

    pub fn new(width: usize, height: usize) -> Result<Self, SizeError> {
        let size = Self::clamped(width, height);
        ((size.width(), size.height()) == (width, height)).then_some(size).ok_or(SizeError::Limit)
    }

    pub fn clamped(width: usize, height: usize) -> Self {
        let [width, height] = [width, height].map(|side| side.clamp(1, Self::MAX_SIDE) as u16);
        Self { width, height }
    }

    pub fn width(self) -> usize {
        self.width.into()
    }

    pub fn height(self) -> usize {
        self.height.into()
    }

    pub fn pixel_count(self) -> usize {
        self.width() * self.height()
    }

    pub fn area(self) -> Area {
        Area { left: 0, top: 0, right: self.width(), bottom: self.height() }
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X', '×']).ok_or(SizeError::Spelling)?;
        let side = |text: &str| text.trim().parse().map_err(|_| SizeError::Spelling);
        Self::new(side(width)?, side(height)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Whole pixels. The right and bottom ends are excluded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Area {
    /// The pixels of this area whose centres lie in `rect`.
    pub fn within(self, rect: Rect) -> Self {
        let column = |x: f64| (x.round() as usize).clamp(self.left, self.right);
        let row = |y: f64| (y.round() as usize).clamp(self.top, self.bottom);
        let left = column(rect.x0);
        let top = row(rect.y0);
        Self { left, top, right: column(rect.x1).max(left), bottom: row(rect.y1).max(top) }
    }

    /// The pixels of this area that `rect` reaches into. It avoids `floor` and `ceil`, which are calls on plain x86-64.
    #[inline]
    pub fn touched_by(self, rect: Rect) -> Self {
        let span = |from: f64, to: f64, least: usize, most: usize| {
            let [first, last] = [from, to].map(|end| (end as u32 as usize).clamp(least, most));
            [first, if from < to { most.min(last + usize::from(to > f64::from(last as u32))) } else { first }]
        };
        let [left, right] = span(rect.x0, rect.x1, self.left, self.right);
        let [top, bottom] = span(rect.y0, rect.y1, self.top, self.bottom);
        Self { left, top, right, bottom }
    }

    /// Of an area that is not empty.
    pub fn size(self) -> Size {
        Size::clamped(self.right - self.left, self.bottom - self.top)
    }

    pub fn is_empty(self) -> bool {
        self.left == self.right || self.top == self.bottom
    }

    pub fn rect(self) -> Rect {
        Rect::new(self.left as f64, self.top as f64, self.right as f64, self.bottom as f64)
    }
}

/// One side of a rectangle, as the half-plane that it keeps.
#[derive(Clone, Copy)]
struct Boundary {
    horizontal: bool,
    at: f64,
    inward: f64,
}

impl Boundary {
    fn of(rect: Rect) -> [Self; 4] {
        [(false, rect.x0, 1.0), (false, rect.x1, -1.0), (true, rect.y0, 1.0), (true, rect.y1, -1.0)]
            .map(|(horizontal, at, inward)| Self { horizontal, at, inward })
    }

    /// Swaps the axes so that the boundary is vertical, or swaps them back.
    fn upright(self, point: Point) -> Point {
        if self.horizontal { Point::new(point.y, point.x) } else { point }
    }

    fn keeps(self, point: Point) -> bool {
        (self.upright(point).x - self.at) * self.inward >= 0.0
    }

    fn crossing(self, a: Point, b: Point) -> Point {
        let a = self.upright(a);
        let b = self.upright(b);
        // Halves cannot overflow, and starting from the nearest point loses the fewest digits.
        let slope = (b.y / 2.0 - a.y / 2.0) / (b.x / 2.0 - a.x / 2.0);
        let middle = Point::new(a.x / 2.0 + b.x / 2.0, a.y / 2.0 + b.y / 2.0);
        let nearer = |p: Point, q: Point| if (q.x - self.at).abs() < (p.x - self.at).abs() { q } else { p };
        let anchor = nearer(nearer(a, b), middle);
        let y = anchor.y + (self.at - anchor.x) * slope;
        self.upright(Point::new(self.at, y.max(a.y.min(b.y)).min(a.y.max(b.y))))
    }
}

/// The part of a polygon inside `rect`, with its winding numbers kept (Sutherland and Hodgman).
/// Points that are not finite are left out.
pub(crate) fn clip_polygon(points: &[Point], rect: Rect) -> Vec<Point> {
    let mut points: Vec<Point> = points.iter().copied().filter(|point| point.is_finite()).collect();
    for boundary in Boundary::of(rect) {
        if points.iter().all(|&point| boundary.keeps(point)) {
            continue;
        }
        let mut kept = Vec::with_capacity(points.len() + 2);
        for [a, b] in sides(&points) {
            if boundary.keeps(a) {
                kept.push(a);
            }
            if boundary.keeps(a) != boundary.keeps(b) {
                kept.push(boundary.crossing(a, b));
            }
        }
        points = kept;
    }
    points
}

pub(crate) fn clip_segment([mut a, mut b]: [Point; 2], rect: Rect) -> Option<[Point; 2]> {
    if !(a.is_finite() && b.is_finite()) {
        return None;
    }
    for boundary in Boundary::of(rect) {
        match (boundary.keeps(a), boundary.keeps(b)) {
            (true, true) => {}
            (true, false) => b = boundary.crossing(a, b),
            (false, true) => a = boundary.crossing(a, b),
            (false, false) => return None,
        }
    }
    Some([a, b])
}

/// Each side of a closed polygon.
pub fn sides<P: Copy>(points: &[P]) -> impl Iterator<Item = [P; 2]> {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// From x, y, width and height. As in TIC-80, a negative side gives nothing.
pub fn rectangle([x, y, w, h]: [f64; 4]) -> Rect {
    Rect::new(x, y, x + w.max(0.0), y + h.max(0.0))
}
