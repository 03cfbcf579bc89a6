//! Frames to files: `render` runs a [`Span`] of an effect into an `output`, `bench` times one, `usage`
//! lists its files, and a [`FrameReader`] gives its pictures. A [`Rehearsal`] gives them under made-up input.

mod animation;
mod bench;
mod encode;
mod first_tunnel;
mod frame_reader;
mod job;
mod output;
mod palette;
mod rehearsal;
mod render;
mod usage;
mod video;

pub use bench::bench;
pub use encode::write_png;
pub use first_tunnel::first_tunnel;
pub use frame_reader::FrameReader;
pub use job::{Job, Observer, Span};
pub use output::{Output, abandon_output, write_whole};
pub use rehearsal::Rehearsal;
pub use render::render;
pub use usage::{Usage, usage};
