//! A tunnel as geometry in pixels.

use crate::color::{Blend, Color};
use crate::geometry::Point;

/// Fills are drawn front to back. Then each layer's gate and lights are drawn, back to front.
#[derive(Clone, Debug)]
pub struct Scene {
    /// What the picture starts from. Without one, the tunnel is drawn over the canvas.
    pub background: Option<Color>,
    /// Whether each outline clips all layers behind it.
    pub clip: bool,
    /// Nearest first.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Debug)]
pub struct Layer {
    /// Filled by the nonzero rule. Points that are not finite are left out.
    pub outline: Vec<Point>,
    pub fill: Color,
    pub blend: Blend,
    pub gate: Option<Gate>,
    pub lights: Vec<Light>,
}

/// Strokes with round ends, drawn as one shape.
#[derive(Clone, Debug)]
pub struct Gate {
    pub segments: Vec<[Point; 2]>,
    pub width: f64,
    pub color: Color,
}

/// A disc in a halo, added to the picture.
#[derive(Clone, Debug)]
pub struct Light {
    pub at: Point,
    pub radius: f64,
    /// The halo's strength: 0 for none, 1 for the usual.
    pub glow: f32,
    pub color: Color,
}
