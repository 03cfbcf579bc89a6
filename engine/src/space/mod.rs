//! Three dimensions, with x to the right, y down and z ahead.
//!
//! A [`Space`] collects shapes as a [`Camera`] sees them: `clip` cuts them at the near plane, and
//! they become a `face` or a `stroke`. `raster` draws those row by row, on `samples` that hold a
//! depth. A [`Tube`] adds its shapes along a [`CenterLine`], whose axes may come from [`Bishop`].
//! A [`Mesh`] is added as a [`Solid`], whose faces have a `shading`.

mod bishop;
mod camera;
mod center_line;
mod clip;
mod face;
mod mesh;
mod pose;
mod raster;
mod samples;
mod scene;
mod shading;
mod solid;
mod stroke;
#[cfg(test)]
mod tests;
mod tube;

pub use bishop::Bishop;
pub use camera::{Camera, Projection, Sort};
pub use center_line::{CenterLine, Curve, CurveError};
pub use mesh::{Mesh, MeshCorner};
pub use pose::Pose;
pub use scene::{MAX_CORNERS, Space};
pub use solid::Solid;
pub use stroke::Pen;
pub use tube::{RingLook, Tube, TubeDesign};
