//! Makes a thread stop where it is and run a handler. Where there are no signals it does nothing, and a late frame
//! ends with no line named.
#![allow(unsafe_code)]

use std::ffi::c_int;

/// It is ignored by default, and nothing else here uses it.
#[cfg(unix)]
const SIGNAL: c_int = libc::SIGURG;

pub(crate) struct Interrupt {
    /// Its `pthread_t`, which on some systems is a pointer.
    #[cfg(unix)]
    thread: usize,
}

#[cfg(unix)]
impl Interrupt {
    /// The handler may do only what a signal's handler may.
    pub fn of_this_thread(handler: extern "C" fn(c_int)) -> Self {
        // SAFETY: the set is initialised before it is used, and the handler has the right signature.
        unsafe {
            libc::signal(SIGNAL, handler as libc::sighandler_t);
            // A process starts with the signals blocked that its parent had blocked.
            let mut set = std::mem::zeroed();
            libc::sigemptyset(&mut set);
            libc::sigaddset(&mut set, SIGNAL);
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &set, std::ptr::null_mut());
            Self { thread: libc::pthread_self() as usize }
        }
    }

    /// # Safety
    /// The thread has not ended.
    pub unsafe fn send(&self) {
        // SAFETY: the caller says so.
        unsafe { libc::pthread_kill(self.thread as libc::pthread_t, SIGNAL) };
    }
}

#[cfg(not(unix))]
impl Interrupt {
    pub fn of_this_thread(_handler: extern "C" fn(c_int)) -> Self {
        Self {}
    }

    pub unsafe fn send(&self) {}
}
