//! The pictures of adit.
//!
//! This crate is the inside of the `adit` binary and has no public API. Native effects are written
//! against `adit-sdk`.

mod canvas;
mod color;
mod geometry;
mod tunnel;

/// What the `adit` binary, the tests and the benchmark use. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::canvas::Canvas;
    pub use crate::color::{Blend, Color, Pixel};
    pub use crate::geometry::{Point, Size};
    pub use crate::tunnel::{Gate, Layer, Light, Scene};
}
