//! A scene's fills, prepared once for all strips.

use super::edges::FULL;
use super::paint::Paint;
use super::scene::Scene;
use super::tile::ROWS;
use crate::color::{Blend, Levels, Pixel, pack};
use crate::simd::*;

pub(super) struct Fills {
    pub single: Vec<Paint>,
    /// `stacked[n]` is the background under the nearest `n` layers.
    pub stacked: Vec<Paint>,
    /// What each of those gives over an opaque background.
    pub solid: Vec<(Levels, Pixel)>,
    /// The background hides what was on the canvas.
    pub opaque: bool,
    pub clip: bool,
    pub hard_edges: bool,
    /// The windings up to which a layer misses a pixel, and from which it covers it wholly.
    missing: i32,
    whole: i32,
}

/// How much of some rows a layer covers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cover {
    Missing,
    Part,
    Whole,
}

impl Fills {
    pub fn new(scene: &Scene, hard_edges: bool) -> Self {
        let single: Vec<Paint> = scene.layers.iter().map(|layer| Paint::new(layer.fill, layer.blend)).collect();
        let mut stacked = vec![scene.background.map_or(Paint::none(), |color| Paint::new(color, Blend::Over))];
        for (depth, fill) in single.iter().enumerate() {
            stacked.push(stacked[depth].then(fill));
        }
        let opaque = scene.background.is_some_and(|color| color.alpha() == 1.0);
        let (missing, whole) = if hard_edges { (FULL / 2 - 1, FULL / 2) } else { (0, FULL) };
        let solid =
            stacked.iter().map(|paint| paint.apply(four_of(0.0))).map(|levels| (levels, pack(levels))).collect();
        Self { single, stacked, solid, opaque, clip: scene.clip, hard_edges, missing, whole }
    }

    #[inline(always)]
    pub fn cover(&self, windings: [i32; ROWS]) -> Cover {
        let areas = fearless_simd::i32x4::simd_from(baseline(), windings.map(i32::wrapping_abs));
        if areas.simd_ge(self.whole).all_true() {
            Cover::Whole
        } else if areas.simd_le(self.missing).all_true() {
            Cover::Missing
        } else {
            Cover::Part
        }
    }

    #[inline(always)]
    pub fn coverage<S: Simd>(&self, windings: i32x16<S>) -> f32x16<S> {
        let area = windings.to_float::<f32x16<S>>().abs();
        ((area - self.missing as f32) * (1.0 / (self.whole - self.missing) as f32)).max(0.0).min(1.0)
    }
}
