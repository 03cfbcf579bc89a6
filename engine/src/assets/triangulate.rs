//! Cuts a polygon in space into triangles, by clipping ears, so that it need not be convex.

use glam::DVec3;

use crate::geometry::sides;

/// Indices into `corners`, in their own turning order.
pub(super) fn triangulate(corners: &[DVec3]) -> Vec<[usize; 3]> {
    let normal: DVec3 = sides(corners).map(|[a, b]| (a - corners[0]).cross(b - corners[0])).sum();
    let turn = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).dot(normal);
    let mut left: Vec<usize> = (0..corners.len()).collect();
    let mut triangles = Vec::new();
    let mut place = 0;
    let mut misses = 0;
    while left.len() >= 3 {
        let ear = [0, 1, 2].map(|step| left[(place + step) % left.len()]);
        let [a, b, c] = ear.map(|index| corners[index]);
        let is_inside = |point: DVec3| {
            ![a, b, c].contains(&point)
                && [[a, b, point], [b, c, point], [c, a, point]].into_iter().all(|it| turn(it) >= 0.0)
        };
        // A polygon that crosses itself may have no ear, and is then cut anyhow.
        if misses >= left.len() || turn([a, b, c]) > 0.0 && !left.iter().any(|&index| is_inside(corners[index])) {
            triangles.push(ear);
            left.remove((place + 1) % left.len());
            misses = if misses >= left.len() { misses } else { 0 };
        } else {
            place += 1;
            misses += 1;
        }
    }
    triangles
}
