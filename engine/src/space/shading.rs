//! The colours across one triangle of a mesh: its texture, lit by its normals.
//!
//! A corner's weight at a pixel is linear in the pixel's slopes, once it is divided by the sum of all three. So the
//! texture keeps its perspective under either projection, and when the near plane cuts the triangle.

use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3};

use super::camera::Lens;
use crate::canvas::{Picture, Wrap};
use crate::color::Color;
use crate::simd::*;

/// What is left of a colour on a face that turns its back on the light.
pub(super) const SHADOW: f32 = 0.35;
/// A highlight is the cosine, squared this many times.
const HIGHLIGHT_SQUARINGS: usize = 5;

pub(super) struct Texture {
    pub picture: Arc<Picture>,
    pub is_mirror: bool,
}

/// Directions are the camera's.
pub(super) struct Material {
    color: Color,
    texture: Option<Texture>,
    pub is_opaque: bool,
    towards_light: [f32; 3],
    /// The light on a face is the first of these, and the second times the cosine.
    light: [f32; 2],
    /// Half way between the directions to the light and to the camera.
    glints: [f32; 3],
    shine: f32,
}

impl Material {
    /// With a sun it is lit as a polygon is. Without one, the camera carries the light, and a mirror needs none.
    pub fn new(color: Color, texture: Option<Texture>, sun: Option<DVec3>, shine: f64) -> Self {
        let towards_light = sun.unwrap_or(DVec3::NEG_Z);
        let light = match sun {
            _ if texture.as_ref().is_some_and(|texture| texture.is_mirror) => [1.0, 0.0],
            Some(_) => [(1.0 + SHADOW) / 2.0, (1.0 - SHADOW) / 2.0],
            None => [SHADOW, 1.0 - SHADOW],
        };
        Self {
            is_opaque: color.alpha() == 1.0 && texture.as_ref().is_none_or(|texture| texture.picture.is_opaque()),
            color,
            texture,
            towards_light: singles(towards_light),
            light,
            glints: singles((towards_light + DVec3::NEG_Z).normalize_or_zero()),
            shine: shine.max(0.0) as f32,
        }
    }
}

pub(super) struct Shading {
    pub material: Arc<Material>,
    /// From `(x / z, y / z, 1)` to the corners' weights.
    weights: DMat3,
    /// By axis, and then by corner.
    normals: [[f32; 3]; 3],
    /// In the pixels of the texture, once it is halved so many times.
    texels: [[f32; 3]; 2],
    halvings: u32,
}

impl Shading {
    pub fn new(corners: [DVec3; 3], normals: [DVec3; 3], on_texture: [DVec2; 3], material: Arc<Material>, lens: &Lens) -> Self {
        let [a, b, c] = corners;
        let rows = DMat3::from_cols(b.cross(c), c.cross(a), a.cross(b));
        let volume = a.dot(rows.x_axis);
        let mut texels = [[0.0; 3]; 2];
        let mut halvings = 0;
        if let Some(Texture { picture, is_mirror: false }) = &material.texture {
            let sides = |picture: &Picture| DVec2::new(picture.size().width() as f64, picture.size().height() as f64);
            let [p, q, r] = on_texture.map(|place| place * sides(picture));
            // Its areas on the texture and on the canvas are compared, by its nearest corner if it is long.
            let depth = ((a.z + b.z + c.z) / 3.0).min(2.0 * a.z.min(b.z).min(c.z).max(0.0));
            let shown = volume.abs() / depth.powi(3) * lens.magnification(DVec3::Z).powi(2);
            halvings = (((q - p).perp_dot(r - p).abs() / shown).log2() / 2.0) as u32;
            // Near 0, single precision holds a place exactly.
            let start = on_texture[0].floor();
            let places = on_texture.map(|place| (place - start) * sides(picture.halved(halvings)) - 0.5);
            texels = [0, 1].map(|axis| places.map(|place| place[axis] as f32));
        }
        let normals = [0, 1, 2].map(|axis| normals.map(|normal| normal[axis] as f32));
        Self { material, weights: rows.transpose() / volume, normals, texels, halvings }
    }

    /// Premultiplied levels, for the pixels that look along these slopes.
    #[inline(always)]
    pub fn levels<S: Simd>(&self, across: f32x16<S>, down: f64, is_smooth: bool) -> [f32x16<S>; 4] {
        let material = &*self.material;
        let weights = self.weights_at(across, down);
        let [x, y, z] = [dot(weights, self.normals[0]), dot(weights, self.normals[1]), dot(weights, self.normals[2])];
        let per_length = f32x16::splat(across.simd, 1.0) / (x * x + y * y + z * z + 1e-12).sqrt();
        let normal = [x * per_length, y * per_length, z * per_length];
        let light = within(dot(normal, material.towards_light) * material.light[1] + material.light[0], SHADOW, 1.0);

        let mut levels = [f32x16::splat(across.simd, 255.0); 4];
        if let Some(Texture { picture, is_mirror }) = &material.texture {
            let sampler = picture.halved(self.halvings).sampler(if *is_mirror { Wrap::Clamp } else { Wrap::Repeat });
            let middle = [sampler.size.width(), sampler.size.height()].map(|side| (side - 1) as f32 / 2.0);
            let [x, y] = match is_mirror {
                true => [(normal[0] + 1.0) * middle[0], (normal[1] + 1.0) * middle[1]],
                false => [dot(weights, self.texels[0]), dot(weights, self.texels[1])],
            };
            let texels = if is_smooth { sampler.smooth(x, y) } else { sampler.nearest(x, y) };
            for (shift, level) in [0, 8, 16, 24].into_iter().zip(&mut levels) {
                *level = (texels >> shift & 0xff).bitcast::<i32x16<S>>().to_float();
            }
        }
        let mut highlight = within(dot(normal, material.glints), 0.0, 1.0);
        for _ in 0..HIGHLIGHT_SQUARINGS {
            // The tiny term keeps it from sinking among the subnormal numbers, which are slow.
            highlight = highlight * highlight + 1e-9;
        }
        let [r, g, b, a] = material.color.channels();
        let alpha = levels[3] * a;
        let highlight = highlight * alpha * material.shine;
        let light = light * a;
        [
            (levels[0] * light * r + highlight).min(alpha),
            (levels[1] * light * g + highlight).min(alpha),
            (levels[2] * light * b + highlight).min(alpha),
            alpha,
        ]
    }

    /// They add up to 1. A pixel at an edge may look just past the triangle, and gets the nearest that it has.
    #[inline(always)]
    fn weights_at<S: Simd>(&self, across: f32x16<S>, down: f64) -> [f32x16<S>; 3] {
        let first = self.weights * DVec3::new(across[0].into(), down, 1.0);
        let gone = across - across[0];
        let mut weights = [gone; 3];
        for (corner, weight) in weights.iter_mut().enumerate() {
            *weight = within(gone * self.weights.x_axis[corner] as f32 + first[corner] as f32, 1e-18, 1e18);
        }
        let per_sum = f32x16::splat(across.simd, 1.0) / (weights[0] + weights[1] + weights[2]);
        [weights[0] * per_sum, weights[1] * per_sum, weights[2] * per_sum]
    }
}

fn singles(vector: DVec3) -> [f32; 3] {
    vector.to_array().map(|number| number as f32)
}

#[inline(always)]
fn dot<S: Simd>([a, b, c]: [f32x16<S>; 3], numbers: [f32; 3]) -> f32x16<S> {
    a * numbers[0] + b * numbers[1] + c * numbers[2]
}
