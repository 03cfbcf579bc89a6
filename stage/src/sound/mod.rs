//! Sound: [`Music`] is a decoded `file`, and its [`Analysis`] gives the spectrum at any time, as TIC-80 would.
//! The music of a module or a function is [`Blocks`], which a runner makes and a [`Feed`] gathers.
//!
//! On the stage, a [`Player`] sends music to a `device`, and a [`Listener`] hears an input. A [`Stream`] plays what
//! an effect makes as it draws.

mod analyser;
mod analysis;
mod blocks;
mod device;
mod feed;
mod file;
mod fourier;
mod listener;
mod miniaudio;
mod music;
mod player;
mod stream;

pub(crate) use analysis::Analysis;
pub(crate) use blocks::{Blocks, block_at};
pub use device::input_names;
pub(crate) use feed::Feed;
pub(crate) use listener::Listener;
pub(crate) use music::Music;
pub(crate) use player::Player;
pub(crate) use stream::Stream;
