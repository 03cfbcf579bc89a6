//! Meshes, and the solids that a space makes of them.
#![allow(unsafe_code)]

use crate::abi;
use crate::assets::Image;
use crate::color::Color;
use crate::frame::{Frame, host};
use crate::space::Pose;

/// A mesh that has been read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mesh {
    number: u64,
    bounds: [[f64; 3]; 2],
}

impl Mesh {
    /// The least and the greatest coordinates.
    pub fn bounds(self) -> [[f64; 3]; 2] {
        self.bounds
    }
}

/// How a mesh is placed and how it looks, with the settings and defaults of Lua's `solid`.
pub struct Solid(abi::Solid);

impl Solid {
    /// White, and smooth.
    pub fn at(pose: Pose) -> Self {
        Self(abi::Solid {
            size: size_of::<abi::Solid>(),
            pose: pose.to_abi(),
            scale: [1.0; 3],
            shine: 0.0,
            texture: 0,
            color: Color::WHITE.0,
            texturing: 0,
            flat: 0,
        })
    }

    /// Along each of its axes.
    pub fn scale(self, scale: [f64; 3]) -> Self {
        Self(abi::Solid { scale, ..self.0 })
    }

    /// Its colour, which also tints a texture.
    pub fn color(self, color: Color) -> Self {
        Self(abi::Solid { color: color.0, ..self.0 })
    }

    /// Lays a picture on it, by the file's texture coordinates.
    pub fn texture(self, image: Image) -> Self {
        Self(abi::Solid { texture: image.number, texturing: 1, ..self.0 })
    }

    /// Makes it shine like the ball in this picture.
    pub fn mirror(self, image: Image) -> Self {
        Self(abi::Solid { texture: image.number, texturing: 2, ..self.0 })
    }

    /// The brightness of its highlight, from 0 to 1.
    pub fn shine(self, shine: f64) -> Self {
        Self(abi::Solid { shine, ..self.0 })
    }

    /// With `false`, every face shows.
    pub fn smooth(self, is_smooth: bool) -> Self {
        Self(abi::Solid { flat: u32::from(!is_smooth), ..self.0 })
    }
}

impl Frame<'_> {
    /// Reads a Wavefront OBJ file, which is found as an [`image`](Self::image) is.
    pub fn mesh(&self, path: &str) -> Mesh {
        let mut bounds = [[0.0; 3]; 2];
        let number = host!(self.mesh(path.as_ptr(), path.len(), &mut bounds));
        Mesh { number, bounds }
    }

    /// Adds a mesh, inside [`space`](Self::space).
    pub fn solid(&mut self, mesh: Mesh, solid: Solid) {
        host!(self.solid(mesh.number, &solid.0))
    }
}
