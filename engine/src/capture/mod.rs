//! Frames to files: `render` runs a [`Span`] of an effect into an `output`, `bench` times one, and a
//! [`Reel`] gives its pictures.

mod bench;
mod encode;
mod first_tunnel;
mod output;
mod reel;
mod render;
mod span;
mod video;

pub use bench::bench;
pub use encode::write_png;
pub use first_tunnel::first_tunnel;
pub use output::{Output, abandon_output, write_whole};
pub use reel::Reel;
pub use render::render;
pub use span::{Job, Observer, Span};
