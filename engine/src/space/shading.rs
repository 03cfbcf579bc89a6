//! The colours across one triangle of a mesh: its texture, lit by its normals.
//!
//! A corner's weight at a pixel is linear in the pixel's slopes, once it is divided by the sum of all three. So the
//! texture keeps its perspective under either projection, and when the near plane cuts the triangle.

use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3};

use super::camera::Lens;
use crate::canvas::{Picture, Sampler, Wrap};
use crate::color::Color;
use crate::simd::*;

/// What is left of a colour on a face that turns its back on the light.
pub(super) const SHADOW: f32 = 0.35;
/// A triangle that the near plane cuts may start far outside the picture. Its row starts at this slope instead.
const STEEPEST: f64 = 4.0;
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
    /// Its colours are just those of its texture.
    is_plain_mirror: bool,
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
        let is_mirror = texture.as_ref().is_some_and(|texture| texture.is_mirror);
        let light = match sun {
            _ if is_mirror => [1.0, 0.0],
            Some(_) => [(1.0 + SHADOW) / 2.0, (1.0 - SHADOW) / 2.0],
            None => [SHADOW, 1.0 - SHADOW],
        };
        let is_opaque = color.alpha() == 1.0 && texture.as_ref().is_none_or(|texture| texture.picture.is_opaque());
        Self {
            is_opaque,
            is_plain_mirror: is_mirror && is_opaque && color == Color::WHITE && shine == 0.0,
            color,
            texture,
            towards_light: singles(towards_light),
            light,
            glints: singles((towards_light + DVec3::NEG_Z).normalize_or_zero()),
            shine: shine.max(0.0) as f32,
        }
    }

    /// Premultiplied levels.
    #[inline(always)]
    fn lit<S: Simd>(&self, texels: u32x16<S>, normal: [f32x16<S>; 3]) -> [f32x16<S>; 4] {
        let mut levels = [normal[0]; 4];
        for (shift, level) in [0, 8, 16, 24].into_iter().zip(&mut levels) {
            *level = (texels >> shift & 0xff).bitcast::<i32x16<S>>().to_float();
        }
        let mut highlight = within(dot(normal, self.glints), 0.0, 1.0);
        for _ in 0..HIGHLIGHT_SQUARINGS {
            // The tiny term keeps it from sinking among the subnormal numbers, which are slow.
            highlight = highlight * highlight + 1e-9;
        }
        let [r, g, b, a] = self.color.channels();
        let alpha = levels[3] * a;
        let highlight = highlight * alpha * self.shine;
        let light = within(dot(normal, self.towards_light) * self.light[1] + self.light[0], SHADOW, 1.0) * a;
        [
            (levels[0] * light * r + highlight).min(alpha),
            (levels[1] * light * g + highlight).min(alpha),
            (levels[2] * light * b + highlight).min(alpha),
            alpha,
        ]
    }
}

pub(super) struct Shading {
    pub material: Arc<Material>,
    /// From `(x / z, y / z, 1)` to the corners' weights, which are near 1 in any unit of length.
    weights: DMat3,
    /// By axis, and then by corner.
    normals: [[f32; 3]; 3],
    /// In the pixels of the texture, once it is halved so many times.
    texels: [[f32; 3]; 2],
    halvings: u32,
}

impl Shading {
    pub fn new(
        corners: [DVec3; 3],
        normals: [DVec3; 3],
        on_texture: [DVec2; 3],
        material: Arc<Material>,
        lens: &Lens,
    ) -> Self {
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
        Self { material, weights: rows.transpose() * (a.z.max(b.z).max(c.z) / volume), normals, texels, halvings }
    }

    /// `start` is a slope across that is near the triangle, so that single precision is enough from there.
    #[inline(always)]
    pub fn along_row(&self, start: f64, down: f64) -> RowWeights {
        let start = start.clamp(-STEEPEST, STEEPEST) as f32;
        RowWeights {
            start,
            first: singles(self.weights * DVec3::new(start.into(), down, 1.0)),
            steps: singles(self.weights.x_axis),
        }
    }

    /// For the pixels that look along these slopes: their colours, and the 256ths of what is behind that shows through.
    /// `fog` is its colour, and how much it leaves.
    #[inline(always)]
    pub fn colors<S: Simd>(
        &self,
        row: &RowWeights,
        across: f32x16<S>,
        is_smooth: bool,
        fog: Option<(Color, f32x16<S>)>,
    ) -> (u32x16<S>, u32x16<S>) {
        let material = &*self.material;
        let one = f32x16::splat(across.simd, 1.0);
        let weights = row.at(across);
        let [x, y, z] = [dot(weights, self.normals[0]), dot(weights, self.normals[1]), dot(weights, self.normals[2])];
        let per_length = one / (x * x + y * y + z * z + 1e-30).sqrt();
        let normal = [x * per_length, y * per_length, z * per_length];

        let mut texels = u32x16::splat(across.simd, u32::MAX);
        if let Some(sampler) = self.sampler() {
            let middle = [sampler.size.width(), sampler.size.height()].map(|side| (side - 1) as f32 / 2.0);
            let [x, y] = if sampler.wrap == Wrap::Clamp {
                [(normal[0] + 1.0) * middle[0], (normal[1] + 1.0) * middle[1]]
            } else {
                let per_sum = one / (weights[0] + weights[1] + weights[2]);
                [dot(weights, self.texels[0]) * per_sum, dot(weights, self.texels[1]) * per_sum]
            };
            texels = if is_smooth { sampler.smooth(x, y) } else { sampler.nearest(x, y) };
        }
        if material.is_plain_mirror && fog.is_none() {
            return (texels, u32x16::splat(across.simd, 0));
        }
        let [mut r, mut g, mut b, a] = material.lit(texels, normal);
        if let Some((color, clarity)) = fog {
            let color = color.channels();
            let haze = a - a * clarity;
            [r, g, b] = [r * clarity + haze * color[0], g * clarity + haze * color[1], b * clarity + haze * color[2]];
        }
        (pixels([r, g, b, a]), whole(a * (-256.0 / 255.0) + 256.0, 256.0))
    }

    #[inline(always)]
    fn sampler(&self) -> Option<Sampler<'_>> {
        let Texture { picture, is_mirror } = self.material.texture.as_ref()?;
        Some(if *is_mirror {
            picture.sampler(Wrap::Clamp)
        } else {
            picture.halved(self.halvings).sampler(Wrap::Repeat)
        })
    }
}

/// The corners' weights along one row of pixels.
#[derive(Default)]
pub(super) struct RowWeights {
    start: f32,
    first: [f32; 3],
    steps: [f32; 3],
}

impl RowWeights {
    /// A pixel at an edge may look just past the triangle, and gets the nearest that it has.
    #[inline(always)]
    fn at<S: Simd>(&self, across: f32x16<S>) -> [f32x16<S>; 3] {
        let gone = across - self.start;
        let mut weights = [gone; 3];
        for (corner, weight) in weights.iter_mut().enumerate() {
            *weight = within(gone * self.steps[corner] + self.first[corner], 1e-12, 1e12);
        }
        weights
    }
}

#[inline(always)]
fn singles(vector: DVec3) -> [f32; 3] {
    vector.to_array().map(|number| number as f32)
}

#[inline(always)]
fn dot<S: Simd>([a, b, c]: [f32x16<S>; 3], numbers: [f32; 3]) -> f32x16<S> {
    a * numbers[0] + b * numbers[1] + c * numbers[2]
}
