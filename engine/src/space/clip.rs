//! Cuts lines and polygons where one coordinate reaches a bound.

use glam::DVec3;

use crate::geometry::sides;

/// The half of space in which `(point[axis] - at) * inward` is not negative.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub axis: usize,
    pub at: f64,
    pub inward: f64,
}

impl Plane {
    pub fn near(at: f64) -> Self {
        Self { axis: 2, at, inward: 1.0 }
    }

    fn height(self, point: DVec3) -> f64 {
        (point[self.axis] - self.at) * self.inward
    }

    /// The same for either order of the ends, so that neighbours still meet after the cut.
    fn crossing(self, a: DVec3, b: DVec3) -> DVec3 {
        let rank = |point| (self.height(point).abs(), self.height(point));
        let (close, far) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
        let mut point = close + (far - close) * (self.height(close) / (self.height(close) - self.height(far)));
        point[self.axis] = self.at;
        point
    }

    pub fn clip_line(self, [a, b]: [DVec3; 2]) -> Option<[DVec3; 2]> {
        match [a, b].map(|end| self.height(end) >= 0.0) {
            [true, true] => Some([a, b]),
            [true, false] => Some([a, self.crossing(a, b)]),
            [false, true] => Some([self.crossing(a, b), b]),
            [false, false] => None,
        }
    }

    /// Sutherland and Hodgman's method.
    pub fn clip_polygon(self, corners: &[DVec3]) -> Vec<DVec3> {
        let mut kept = Vec::with_capacity(corners.len() + 1);
        for [from, to] in sides(corners) {
            let [from_is_kept, to_is_kept] = [from, to].map(|end| self.height(end) >= 0.0);
            kept.extend(from_is_kept.then_some(from));
            kept.extend((from_is_kept != to_is_kept).then(|| self.crossing(from, to)));
        }
        kept
    }
}
