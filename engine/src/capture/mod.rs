//! Frames to files: `render` runs a [`Span`] of an effect into an `output`, and `bench` times one.

mod bench;
mod encode;
mod first_tunnel;
mod output;
mod render;
mod span;

pub use bench::bench;
pub use encode::write_png;
pub use first_tunnel::first_tunnel;
pub use output::{Output, abandon_output, write_whole};
pub use render::render;
pub use span::{Job, Observer, Span};
