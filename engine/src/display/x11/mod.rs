//! What minifb lacks on X11.
//!
//! The [`Server`] gives fullscreen, clicks and shared memory. The [`KeyReader`] takes key events from Xlib, names
//! each by the active `layout`, and puts dead keys' `accents` on letters. `loss` keeps Xlib from ending the process
//! when the display goes.

mod accents;
mod key_reader;
mod layout;
pub(super) mod loss;
mod server;

pub(super) use key_reader::{Connection, KeyReader};
pub(super) use server::Server;
