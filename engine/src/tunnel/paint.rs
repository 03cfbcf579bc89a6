//! What a stack of fills does to a pixel, as one step.

use crate::color::{Blend, Color, Levels};
use crate::simd::*;

/// Takes each level `x` to `min(x * scale + offset, ceiling)`.
///
/// Every blend mode has this form, and so has any sequence of them. So a pixel deep inside
/// 24 layers costs the same as a pixel inside one.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    scale: Levels,
    offset: Levels,
    ceiling: Levels,
}

impl Paint {
    pub fn none() -> Self {
        Self { scale: four_of(1.0), offset: four_of(0.0), ceiling: four_of(255.0) }
    }

    pub fn new(color: Color, blend: Blend) -> Self {
        let offset = color.levels();
        let scale = match blend {
            Blend::Add => four_of(1.0),
            Blend::Over => four_of(1.0 - color.alpha()),
            Blend::Screen => 1.0 - offset / 255.0,
            // As over an opaque pixel.
            Blend::Multiply => return Self { scale: offset / 255.0 + (1.0 - color.alpha()), ..Self::none() },
            Blend::Copy => four_of(0.0),
        };
        Self { scale, offset, ..Self::none() }
    }

    #[inline]
    pub fn then(self, next: &Self) -> Self {
        let offset = self.offset * next.scale + next.offset;
        Self { scale: self.scale * next.scale, offset, ceiling: next.apply(self.ceiling) }
    }

    #[inline]
    pub fn apply(&self, below: Levels) -> Levels {
        (below * self.scale + self.offset).min(self.ceiling)
    }

    #[inline(always)]
    pub fn apply_to_channel<S: Simd>(&self, channel: usize, below: f32x16<S>) -> f32x16<S> {
        (below * self.scale[channel] + self.offset[channel]).min(self.ceiling[channel])
    }
}
