//! The layered polygon tunnel.
//!
//! `layout` turns a [`Tunnel`] and an effect's [`Design`] into a [`Scene`] in pixels. `raster` draws a scene in
//! strips of four rows. A `sweep` sorts the strip's `edges` and `ornaments`, which are gates and lights, into `bins`.
//! It mixes each `tile` that has any, and writes the `fills` between those once, each stack of them as one `paint`.

mod bins;
mod edges;
mod fills;
mod layout;
mod ornaments;
mod paint;
mod raster;
mod scene;
mod sweep;
mod tile;

pub use layout::{Background, Design, Look, MAX_COUNT, Place, Tunnel, Vertex};
pub(crate) use layout::{FARTHEST, angle_of};
pub use scene::{Gate, Layer, Light, Scene};
