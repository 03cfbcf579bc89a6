//! Native plugins as effects. This crate is the inside of adit, and has no public API.
//!
//! `library` opens a file and `catalog` asks it what it offers. [`Plugins`] runs those offers; while
//! an effect draws, it reaches its `surface` through the `calls`, and those of `tunnel` and `space`.
//! `cargo` builds a plugin's crate.
#![doc(hidden)]
#![allow(unsafe_code)]

mod assets;
mod calls;
mod cargo;
mod catalog;
mod foreign;
mod kind;
mod library;
mod plugins;
mod scenes;
mod space;
mod surface;
mod tunnel;

pub use cargo::{CARGO, is_crate};
pub use catalog::{Catalog, Group, NativeFormula};
pub use kind::PLUGIN;
pub use plugins::Plugins;
