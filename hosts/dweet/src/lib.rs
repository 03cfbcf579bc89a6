//! The dweet host of adit: JavaScript with a browser's 2D canvas.
//!
//! The `host` runs a dweet on QuickJS, and binds the `canvas`. That turns calls into draws, with the
//! help of `css` and `text`, and `raster` turns draws into pixels. The `journal` keeps a frame's draws
//! for comparing, and the `page` shows the canvas over its `backdrop`. This crate has no public API.

mod backdrop;
mod canvas;
mod css;
#[cfg(feature = "effect")]
mod effect;
mod host;
mod journal;
mod ledger;
mod page;
mod raster;
mod text;
mod world;

/// What the other crates of adit use. It may change in any release.
#[doc(hidden)]
pub mod internal {
    /// In characters.
    pub const DWEET_LIMIT: usize = 140;

    #[cfg(feature = "effect")]
    pub use crate::effect::{DWEET, JS1K_ENTRY};
    pub use crate::host::{Dweet, Event, STACK, Settings, context_members, decode};
    pub use crate::journal::{Call, Record};
    pub use crate::world::{Fault, Mode, Remark};
}
