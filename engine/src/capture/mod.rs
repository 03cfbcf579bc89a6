//! Frames to files: `render` runs a [`Span`] of an effect into an `output`, and `bench` times one.

mod bench;
mod encode;
mod output;
mod render;
mod span;

pub use bench::bench;
pub(crate) use encode::write_png;
pub use output::{Output, abandon_output};
pub use render::render;
pub use span::{Job, Observer, Span};
