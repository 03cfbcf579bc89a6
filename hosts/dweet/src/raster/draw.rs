//! A drawing call with all that it depends on, in the canvas's pixels.

use std::sync::Arc;

use super::bitmap::Area;
use super::blend::Blend;
use super::filter::{Filter, Shadow};
use super::mask::Mask;
use super::paint::Paint;
use super::shape::Shape;

#[derive(Clone)]
pub(crate) struct Draw {
    pub shape: Shape,
    pub paint: Paint,
    pub blend: Blend,
    pub clip: Option<Arc<Mask>>,
    pub effects: Option<Arc<Effects>>,
}

#[derive(PartialEq)]
pub(crate) struct Effects {
    pub filters: Arc<[Filter]>,
    pub shadow: Option<Shadow>,
}

impl Draw {
    pub fn plain(shape: Shape, paint: Paint, blend: Blend) -> Self {
        Self { shape, paint, blend, clip: None, effects: None }
    }

    /// Whether it is sure to change nothing in this area.
    pub fn is_unseen(&self, area: Area) -> bool {
        let is_faint = matches!(self.paint, Paint::Solid(0)) && self.blend != Blend::Clear;
        let is_flat = match &self.shape {
            Shape::Rect(rect) => rect.is_zero_area(),
            Shape::Fill(path, _) | Shape::Stroke(path, _) => path.elements().len() < 2,
        };
        let is_outside = || self.effects.is_none() && area.touched(self.shape.bounds()).is_empty();
        !self.blend.is_unbounded() && (is_faint || is_flat || is_outside())
    }

    /// Whether nothing drawn earlier in this area shows after it.
    pub fn hides(&self, area: Area) -> bool {
        let is_opaque = match self.blend {
            Blend::Over => matches!(self.paint, Paint::Solid(pixel) if pixel >> 24 == 255),
            blend => matches!(blend, Blend::Clear | Blend::Copy | Blend::Replace),
        };
        let covers = matches!(self.shape, Shape::Rect(rect) if rect.contains_rect(area.rect()));
        covers && is_opaque && self.clip.is_none() && self.effects.is_none()
    }
}
