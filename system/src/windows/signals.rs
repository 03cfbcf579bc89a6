//! Ctrl+C, and the closing of the console. They are held until the editor's text is safe, and then end the process.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::core::BOOL;

/// After this, a stage that is stuck is ended. A console that closes allows less.
const GRACE: Duration = Duration::from_secs(10);

static IS_HELD: AtomicBool = AtomicBool::new(false);

pub fn is_pending() -> bool {
    IS_HELD.load(Ordering::Relaxed)
}

pub fn hold() {
    /// It has a thread of its own, and the process ends when it returns.
    extern "system" fn note(_event: u32) -> BOOL {
        IS_HELD.store(true, Ordering::Relaxed);
        std::thread::sleep(GRACE);
        0
    }
    // SAFETY: the handler has the right signature.
    unsafe { SetConsoleCtrlHandler(Some(note), 1) };
}

/// Ends the process, if that has been asked for.
pub fn release() {
    if is_pending() {
        std::process::exit(STATUS_CONTROL_C_EXIT);
    }
}
