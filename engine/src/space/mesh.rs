//! Triangles that share their corners, with a normal and a place on a texture at each.

use std::collections::HashMap;

use glam::{DVec2, DVec3};

/// Where a file gives no normals, faces that meet at more than 60° keep their edge.
const CREASE_COSINE: f64 = 0.499;
/// With more faces than this round a point, it is smooth, since comparing them all would take long.
const MOST_COMPARED: usize = 32;

/// As a file gives it.
#[derive(Clone, Copy)]
pub struct MeshCorner {
    pub at: DVec3,
    pub normal: Option<DVec3>,
    /// From 0 to 1, from the top left.
    pub on_texture: Option<DVec2>,
}

pub(super) struct Triangle {
    pub points: [usize; 3],
    pub normals: [DVec3; 3],
    pub on_texture: [DVec2; 3],
}

pub struct Mesh {
    pub(super) points: Vec<DVec3>,
    pub(super) triangles: Vec<Triangle>,
    /// The least and the greatest coordinates.
    pub bounds: [DVec3; 2],
    pub has_texture_coordinates: bool,
    /// It has no holes, and its faces all turn one way. From outside, those that face away are then hidden.
    pub(super) is_closed: bool,
}

impl Mesh {
    pub(crate) fn bytes_for(triangles: usize) -> usize {
        triangles * (size_of::<Triangle>() + 3 * size_of::<DVec3>())
    }

    pub fn new(given: &[[MeshCorner; 3]]) -> Self {
        let mut points = Vec::new();
        let mut numbers = HashMap::new();
        // Adding 0 makes -0 the same point.
        let mut number = |at: DVec3| {
            *numbers.entry((at + 0.0).to_array().map(f64::to_bits)).or_insert_with(|| {
                points.push(at);
                points.len() - 1
            })
        };
        let faces: Vec<[usize; 3]> = given.iter().map(|corners| corners.map(|corner| number(corner.at))).collect();
        let fans = Fans::new(&points, &faces);
        let triangles = faces.iter().zip(given).map(|(&face, corners)| Triangle {
            points: face,
            normals: [0, 1, 2].map(|index| corners[index].normal.unwrap_or_else(|| fans.normal_at(face[index], face))),
            on_texture: corners.map(|corner| corner.on_texture.unwrap_or_default()),
        });
        let bound = |pick| points.iter().copied().reduce(pick).unwrap_or_default();
        Self {
            triangles: triangles.collect(),
            bounds: [bound(DVec3::min as fn(_, _) -> _), bound(DVec3::max)],
            has_texture_coordinates: given.as_flattened().iter().any(|corner| corner.on_texture.is_some()),
            is_closed: is_closed(&faces) && all_face_outwards(&points, &faces),
            points,
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }
}

/// The faces round each point.
struct Fans<'a> {
    points: &'a [DVec3],
    /// Each face's normal, and its angle at that point.
    faces: Vec<Vec<(DVec3, f64)>>,
    sums: Vec<DVec3>,
}

impl<'a> Fans<'a> {
    fn new(points: &'a [DVec3], faces: &[[usize; 3]]) -> Self {
        let mut fans = Self { points, faces: vec![Vec::new(); points.len()], sums: vec![DVec3::ZERO; points.len()] };
        for &[a, b, c] in faces {
            let normal = fans.normal_of([a, b, c]);
            for [at, next, last] in [[a, b, c], [b, c, a], [c, a, b]].into_iter().filter(|_| normal != DVec3::ZERO) {
                // Weighing by angle makes the result the same however a face is cut up.
                let angle = (points[next] - points[at]).angle_between(points[last] - points[at]);
                fans.faces[at].push((normal, angle));
                fans.sums[at] += normal * angle;
            }
        }
        fans
    }

    fn normal_of(&self, face: [usize; 3]) -> DVec3 {
        let [a, b, c] = face.map(|index| self.points[index]);
        (b - a).cross(c - a).normalize_or_zero()
    }

    fn normal_at(&self, point: usize, face: [usize; 3]) -> DVec3 {
        let own = self.normal_of(face);
        if self.faces[point].len() > MOST_COMPARED && self.sums[point].normalize_or_zero().dot(own) > CREASE_COSINE {
            return self.sums[point].normalize_or(own);
        }
        let alike = self.faces[point].iter().take(MOST_COMPARED).filter(|(normal, _)| normal.dot(own) > CREASE_COSINE);
        alike.map(|&(normal, angle)| normal * angle).sum::<DVec3>().normalize_or(own)
    }
}

/// Whether each side is gone along as often one way as the other.
fn is_closed(faces: &[[usize; 3]]) -> bool {
    let mut balances = HashMap::<_, i64>::new();
    for [from, to] in faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        *balances.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i64;
    }
    balances.values().all(|&balance| balance == 0)
}

/// Whether every connected part has a positive volume. A modeller's mirrored part is often inside out.
fn all_face_outwards(points: &[DVec3], faces: &[[usize; 3]]) -> bool {
    let mut parents: Vec<usize> = (0..points.len()).collect();
    fn root(parents: &mut [usize], mut point: usize) -> usize {
        while parents[point] != point {
            parents[point] = parents[parents[point]];
            point = parents[point];
        }
        point
    }
    for &[a, b, c] in faces {
        for other in [b, c] {
            let [kept, joined] = [a, other].map(|point| root(&mut parents, point));
            parents[joined] = kept;
        }
    }
    let mut volumes = vec![0.0; points.len()];
    for &[a, b, c] in faces {
        volumes[root(&mut parents, a)] += points[a].dot(points[b].cross(points[c]));
    }
    volumes.iter().all(|&volume| volume >= 0.0)
}
