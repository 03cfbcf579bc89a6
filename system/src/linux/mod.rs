//! What Linux has beyond other Unixes: files in memory, `/proc`, and ALSA.

mod alsa;
pub mod midi;

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use libloading::Library;

/// A file in memory goes by itself.
pub(crate) struct Removal;

/// A file that another process can open, and that does not outlive its maker.
pub(crate) fn scratch_file() -> io::Result<(File, PathBuf, Removal)> {
    let file = File::from(rustix::fs::memfd_create("adit", rustix::fs::MemfdFlags::CLOEXEC)?);
    let path = format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd());
    Ok((file, path.into(), Removal))
}

/// # Safety
/// The library's constructors run.
pub unsafe fn load_library(bytes: &[u8]) -> Result<Library, String> {
    let cannot_copy = |error| format!("cannot copy it: {error}");
    let (mut file, path, _) = scratch_file().map_err(cannot_copy)?;
    file.write_all(bytes).map_err(cannot_copy)?;
    // While it stays open, no other copy can get its path, by which the loader knows it.
    std::mem::forget(file);
    // SAFETY: the caller allows it.
    unsafe { Library::new(&path) }.map_err(|error| crate::explain(&error, &path))
}

/// The binary that is running, even once its file has been removed or replaced.
pub fn this_program(path: &Path) -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.arg0(path);
    command
}

/// Started through /proc, it would be listed as "exe".
pub(crate) fn name_this_process() {
    fs::write("/proc/self/comm", "adit").ok();
}

/// The threads that it starts are as idle.
pub fn idle_this_thread() {
    rustix::process::nice(19).ok();
}

/// The most that a process has held, in bytes, where the system tells.
pub fn peak_memory(process: &std::process::Child) -> Option<usize> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<usize>().ok()? << 10)
}

/// Call this before anything that may use ALSA.
pub fn silence_sound_system() {
    alsa::library();
}
