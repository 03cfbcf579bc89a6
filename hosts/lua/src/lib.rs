//! Lua scripts as effects. This crate is the inside of adit, and has no public API.
//!
//! A `script` is a `sandbox` with the `api` in it. The API's functions share one `host`, whose
//! `chunks` find files and give Lua's errors their place. The `watchdog` names the line of a
//! frame that never ends, and `state` carries the table of that name across a reload. `shading` compiles
//! functions of a pixel, and `manual` describes the API. `new_names` keeps the API's later functions from a
//! script that has globals of the same names.
#![doc(hidden)]

mod api;
mod chunks;
mod explain;
mod host;
mod kind;
mod manual;
mod mentions;
mod named_files;
mod new_names;
mod offscreen;
mod sandbox;
mod script;
mod shading;
mod state;
mod watchdog;

pub use kind::SCRIPT;
pub use manual::{definitions, reference};
pub use named_files::named_files;
