//! Sound: `music` decodes a file, and `spectrum` analyses samples as TIC-80 does.
//!
//! On the stage, a [`Player`] sends music to a `device`, and a [`Listener`] hears an input.

mod device;
mod listener;
mod music;
mod player;
mod spectrum;

pub use device::input_names;
pub(crate) use listener::Listener;
pub(crate) use music::{Analysis, Music};
pub(crate) use player::Player;
pub(crate) use spectrum::{Reading, Spectrum};
