//! Adds a `mesh` to a space, as faces that are shaded pixel by pixel.

use std::sync::Arc;

use glam::{DMat3, DVec3};
use rayon::prelude::*;

use super::face::Paint;
use super::mesh::Triangle;
use super::shading::{Material, Shading, Texture};
use super::{Mesh, Pose, Space};
use crate::canvas::Picture;
use crate::color::Color;

const TRIANGLES_A_SHARE: usize = 512;

/// How a mesh is placed, and how it looks.
#[derive(Clone)]
pub struct Solid {
    pub pose: Pose,
    pub scale: DVec3,
    pub color: Color,
    pub texture: Option<Arc<Picture>>,
    /// The texture is a picture of a ball, and each point takes its colour from where the ball faces the same way.
    pub is_mirror: bool,
    pub is_smooth: bool,
    pub shine: f64,
}

impl Default for Solid {
    fn default() -> Self {
        Self {
            pose: Pose::ORIGIN,
            scale: DVec3::ONE,
            color: Color::WHITE,
            texture: None,
            is_mirror: false,
            is_smooth: true,
            shine: 0.0,
        }
    }
}

impl Space {
    pub fn solid(&mut self, mesh: &Mesh, solid: Solid) {
        let Solid { pose, scale, color, texture, is_mirror, is_smooth, shine } = solid;
        let placed: Vec<DVec3> = mesh.points.iter().map(|&point| pose.to_world(point * scale)).collect();
        let Some(points) = self.all_seen(&placed).filter(|_| color.alpha() > 0.0) else { return };
        let to_camera = self.camera.pose.axes.transpose();
        // These are the cofactors of the scale, which keep a normal square to its face.
        let stretch = DVec3::new(scale.y * scale.z, scale.z * scale.x, scale.x * scale.y);
        let turn_normal = to_camera * self.place.axes * pose.axes * DMat3::from_diagonal(stretch);
        let sun = self.camera.sun.and_then(DVec3::try_normalize).map(|sun| to_camera * sun);
        let texture =
            texture.filter(|_| is_mirror || mesh.has_texture_coordinates).map(|picture| Texture { picture, is_mirror });
        let material = Arc::new(Material::new(color, texture, sun, shine));

        let is_all_ahead = points.iter().all(|point| point.z >= self.camera.near);
        let hides_its_back = mesh.is_closed && material.is_opaque && is_all_ahead;
        let handedness = scale.element_product().signum();
        let face_of = |triangle: &Triangle| {
            let corners = triangle.points.map(|index| points[index]);
            let [a, b, c] = corners;
            let flat = (b - a).cross(c - a);
            if hides_its_back && flat.dot(a) * handedness > 0.0 {
                return None;
            }
            let paint = || {
                let normals = triangle
                    .normals
                    .map(|normal| if is_smooth { turn_normal * normal } else { flat }.normalize_or_zero());
                // The side that is lit is the one that the camera sees.
                let is_reversed = (flat.dot(a) > 0.0) != (normals.iter().sum::<DVec3>().dot(flat) < 0.0);
                let normals = normals.map(|normal| if is_reversed { -normal } else { normal });
                Paint::Shaded(Shading::new(corners, normals, triangle.on_texture, material.clone(), &self.lens).into())
            };
            Some((self.cut_face(&corners, paint)?, (a.z + b.z + c.z) / 3.0))
        };
        let shares = mesh.triangles.par_chunks(TRIANGLES_A_SHARE);
        let faces: Vec<Vec<_>> = shares.map(|triangles| triangles.iter().filter_map(face_of).collect()).collect();
        faces.into_iter().flatten().for_each(|(face, depth)| self.add_face(face, depth));
    }
}
