//! What macOS has in place of `linux`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use libloading::Library;
use tempfile::NamedTempFile;
pub(crate) use tempfile::TempPath as Removal;

pub mod midi {
    pub use crate::midi_by_midir::*;
}

pub(crate) fn scratch_file() -> io::Result<(File, PathBuf, Removal)> {
    let (file, path) = NamedTempFile::with_prefix("adit-")?.into_parts();
    Ok((file, path.to_path_buf(), path))
}

/// # Safety
/// The library's constructors run.
pub unsafe fn load_library(bytes: &[u8]) -> Result<Library, String> {
    let cannot_copy = |error| format!("cannot copy it: {error}");
    let (mut file, path, _removal) = scratch_file().map_err(cannot_copy)?;
    file.write_all(bytes).map_err(cannot_copy)?;
    // macOS checks a library's signature, and keeps the verdict on a file that is still being written.
    drop(file);
    // SAFETY: the caller allows it.
    unsafe { Library::new(&path) }.map_err(|error| crate::explain(&error, &path))
}

pub fn this_program(path: &Path) -> Command {
    Command::new(path)
}

pub(crate) fn name_this_process() {}

/// Here `nice` would slow the whole process.
pub fn idle_this_thread() {}

pub fn peak_memory(_process: &Child) -> Option<usize> {
    None
}

pub fn silence_sound_system() {}
