//! The dweet host of adit: JavaScript with a browser's 2D canvas.
//!
//! The `host` runs a dweet on QuickJS, and binds the `canvas`. That turns calls into draws, with the
//! help of `css` and `text`, and `raster` turns draws into pixels. A `record` keeps a frame's draws
//! for comparing, and the `page` shows the canvas over its `backdrop`. A dweet's canvases have some `shared` state,
//! which includes a count of their `memory`. This crate has no public API.

mod backdrop;
mod canvas;
mod css;
#[cfg(feature = "effect")]
mod effect;
mod error;
mod host;
mod memory;
mod page;
mod raster;
mod record;
mod shared;
mod text;

/// What the other crates of adit use. It may change in any release.
#[doc(hidden)]
pub mod internal {
    /// The most characters that Dwitter takes.
    pub const DWEET_LIMIT: usize = 140;

    #[cfg(feature = "effect")]
    pub use crate::effect::{DWEET, JS1K_ENTRY};
    pub use crate::error::Error;
    pub use crate::host::{Dweet, Event, STACK, Settings, context_members, decode};
    pub use crate::record::{Call, Record};
    pub use crate::shared::{Message, Mode};
}
