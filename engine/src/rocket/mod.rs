//! Rocket's sync tracks: a `track` of keys, the `files` that hold them, and the `link` to a running editor.

pub(crate) mod files;
mod link;
mod track;

pub(crate) use link::{Link, Order};
pub(crate) use track::{Track, Tracks};
