//! The pictures of adit: what an effect draws on, the contract that it keeps, and the window that shows it.
//!
//! This crate is the inside of the `adit` binary and has no public API: all of it may change in any release. Native
//! effects are written against `adit-sdk`.
#![doc(hidden)]

pub mod assets;
pub mod canvas;
pub mod color;
pub mod display;
pub mod effect;
pub mod error;
pub mod files;
pub mod geometry;
pub mod scenes;
pub mod simd;
pub mod space;
pub mod syntax;
pub mod tunnel;
