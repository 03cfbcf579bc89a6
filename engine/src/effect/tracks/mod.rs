//! Rocket's sync tracks: a `track` of keys, the `files` that hold them, their `names`, and where they are `saved`.

pub mod files;
pub mod names;
mod saved;
mod track;

pub(super) use saved::{Location, SavedTracks};
pub use track::{Key, Track, Tracks};
