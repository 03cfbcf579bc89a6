//! Runs effects, and knows no host: each is handed in as a `Kind`.
//!
//! A `runner` is the process of one version of an effect. `capture` writes its frames to files, and `playing` shows
//! them on a display, with the `editor`, `sound`, the `rocket_link` and a party's `network`. Time comes from a `clock`, and files from the
//! `disk`, on which an `archive` is a folder and `watch` sees a save.
//!
//! This crate is the inside of the `adit` binary and has no public API: all of it may change in any release.
#![doc(hidden)]

mod archive;
mod capture;
mod clock;
mod device_name;
mod disk;
mod editor;
mod encoding;
mod knob_file;
mod locking;
mod network;
mod opened;
mod playing;
mod rocket_link;
mod runner;
mod saving;
mod sound;
mod watch;

pub use capture::{
    FrameReader, Job, Observer, Output, Rehearsal, Span, Usage, abandon_output, bench, first_tunnel, render, usage,
    write_png, write_whole,
};
pub use clock::Clock;
pub use disk::Disk;
pub use knob_file::{knob_file, read_knobs};
pub use network::{Address, Destination, Source};
pub use playing::{
    Editing, Estimate, ExternalInputs, FRAME, PartyOptions, Show, Shrinker, StageOptions, controller_names, host, play,
};
pub use runner::{Launch, Message, serve};
pub use sound::input_names;
