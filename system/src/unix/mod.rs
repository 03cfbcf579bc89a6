//! Linux and macOS.

mod interrupt;
mod memory;
pub mod process;
pub mod signals;

use std::fs::File;
use std::io;
use std::os::unix::fs::PermissionsExt;

pub use flavour::{idle_this_thread, load_library, midi, peak_memory, silence_sound_system};
pub use interrupt::Interrupt;
pub use memory::{SharedMemory, View};

#[cfg(target_os = "linux")]
use crate::linux as flavour;
#[cfg(not(target_os = "linux"))]
use crate::other_unix as flavour;

/// For whoever may read it.
pub fn allow_running(file: &File) -> io::Result<()> {
    let mode = file.metadata()?.permissions().mode();
    file.set_permissions(PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))
}

/// Shows an error of a program that has no stderr. Here each has one.
pub fn alert(_message: &str) {}

/// Whether no file can have this name.
pub fn is_reserved(_name: &str) -> bool {
    false
}
