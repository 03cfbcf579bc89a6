//! The layered polygon tunnel.
//!
//! `layout` turns a [`Tunnel`] and an effect's [`Design`] into a [`Scene`] in pixels. `raster` draws
//! a scene row by row: `cells` finds where the outlines cross the row, `sweep` writes the fills
//! between those crossings once, and `mixer` adds the `ornaments`: gates and lights.

mod cells;
mod layout;
mod mixer;
mod ornaments;
mod paint;
mod raster;
mod scene;
mod sweep;

pub use layout::{Background, Design, Look, MAX_COUNT, Place, Tunnel, Vertex};
pub(crate) use layout::{FARTHEST, angle_of};
pub use scene::{Gate, Layer, Light, Scene};
