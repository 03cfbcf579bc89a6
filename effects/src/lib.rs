//! The native effects of adit, as a plugin.
//!
//! The binary links `adit-native`, and not this crate. A `cdylib`'s files have no hash in their names, so one build of
//! it, such as that of `cargo package`, overwrites another's.

pub use adit_native::ADIT_PLUGIN;
