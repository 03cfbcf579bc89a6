//! Rocket's sync tracks: a `track` of keys, the `files` that hold them and their `names`, and the `link` to an editor.

pub(crate) mod files;
mod link;
pub(crate) mod names;
mod track;

pub(crate) use link::{Link, Order};
pub(crate) use track::{Track, Tracks};
