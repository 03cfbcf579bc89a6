//! Windows 10 and later.

mod interrupt;
mod library;
mod memory;
pub mod process;
pub mod signals;

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::AsRawHandle;

pub use interrupt::Interrupt;
pub use library::load_library;
pub use memory::{SharedMemory, View};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{GetCurrentThread, SetThreadPriority, THREAD_PRIORITY_IDLE};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

pub mod midi {
    pub use crate::midi_by_midir::*;
}

/// Its name's ending allows that.
pub fn allow_running(_file: &File) -> io::Result<()> {
    Ok(())
}

/// Shows an error of a program that has no stderr, as an exported demo has none.
pub fn alert(message: &str) {
    if io::stderr().as_raw_handle().is_null() {
        // SAFETY: both strings end in zero.
        unsafe { MessageBoxW(std::ptr::null_mut(), wide(message).as_ptr(), wide("adit").as_ptr(), MB_ICONERROR) };
    }
}

pub fn idle_this_thread() {
    // SAFETY: this touches none of our memory.
    unsafe { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_IDLE) };
}

/// The most that a process has held, in bytes.
pub fn peak_memory(process: &std::process::Child) -> Option<usize> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the record has that size.
    let is_known = unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) } != 0;
    is_known.then_some(counters.PeakWorkingSetSize)
}

pub fn silence_sound_system() {}

/// Whether no file can have this name. A device's counts with any ending, and a dot or a space at the end is dropped.
pub fn is_reserved(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = |rest: &str| rest.chars().count() == 1 && "0123456789¹²³".contains(rest);
    name.ends_with(['.', ' '])
        || name.contains(|c| c < ' ' || "\"<>|?*".contains(c))
        || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&stem.as_str())
        || stem.strip_prefix("com").or(stem.strip_prefix("lpt")).is_some_and(is_port)
}

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}
