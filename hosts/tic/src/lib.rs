//! TIC-80's carts as effects. This crate is the inside of adit, and has no public API.
//!
//! A `cart` is code and data, read from a file. A `console` runs it: the code in `lua` 5.3, whose `api` works on the
//! `machine` and its `sound`. The `player` keeps a console in step with the stage, and `kind` says which files are carts.
//!
//! The behaviour is that of TIC-80 1.2 by Vadim Grigoruk, down to its rounding.
#![doc(hidden)]

mod api;
mod cart;
mod console;
mod kind;
mod lua;
mod machine;
mod player;
mod sound;

pub use cart::{Cart, Code};
pub use kind::{CART, PACKED_CART};
