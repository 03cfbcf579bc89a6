//! Signals that ask the process to end. They are held until the editor's text is safe, and then have their usual
//! effect.
//!
//! The ctrlc crate cannot tell which signal came, and would undo `nohup`.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering};

const NONE: c_int = 0;

static HELD: AtomicI32 = AtomicI32::new(NONE);

pub fn is_pending() -> bool {
    HELD.load(Ordering::Relaxed) != NONE
}

pub fn hold() {
    /// After this, an alarm ends a stage that is stuck. A second signal cannot mean that: `timeout` sends two.
    const GRACE_SECONDS: u32 = 10;

    extern "C" fn note(signal: c_int) {
        if HELD.compare_exchange(NONE, signal, Ordering::Relaxed, Ordering::Relaxed).is_ok() {
            // SAFETY: a signal's handler may call this.
            unsafe { libc::alarm(GRACE_SECONDS) };
        }
    }
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: the handler does only what a handler may.
        unsafe {
            let earlier = libc::signal(signal, note as extern "C" fn(c_int) as libc::sighandler_t);
            if signal == libc::SIGHUP && earlier == libc::SIG_IGN {
                libc::signal(signal, earlier);
            }
        }
    }
}

/// Ends the process, if a signal has come.
pub fn release() {
    let signal = HELD.load(Ordering::Relaxed);
    if signal != NONE {
        // SAFETY: neither call touches our memory.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}
