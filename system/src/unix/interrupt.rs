//! Runs a handler while a thread stands still, wherever that is.

use std::cell::Cell;
use std::ffi::c_int;

/// It is ignored by default, and nothing else here uses it.
const SIGNAL: c_int = libc::SIGURG;

type Handler = unsafe fn(*const ());

thread_local! {
    static HANDLER: Cell<Option<(Handler, *const ())>> = const { Cell::new(None) };
}

pub struct Interrupt {
    /// Its `pthread_t`, which on some systems is a pointer.
    thread: usize,
}

impl Interrupt {
    /// The handler is given `data`. It may do only what a signal's handler may, and may run on any thread.
    pub fn of_this_thread(handler: Handler, data: *const ()) -> Self {
        HANDLER.set(Some((handler, data)));
        // SAFETY: the set is initialised before it is used, and the handler has the right signature.
        unsafe {
            libc::signal(SIGNAL, on_signal as extern "C" fn(c_int) as libc::sighandler_t);
            // A process starts with the signals blocked that its parent had blocked.
            let mut set = std::mem::zeroed();
            libc::sigemptyset(&mut set);
            libc::sigaddset(&mut set, SIGNAL);
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &set, std::ptr::null_mut());
            Self { thread: libc::pthread_self() as usize }
        }
    }

    /// # Safety
    /// The thread has not ended, and the handler may be called with its data.
    pub unsafe fn send(&self) {
        // SAFETY: the caller says so.
        unsafe { libc::pthread_kill(self.thread as libc::pthread_t, SIGNAL) };
    }
}

extern "C" fn on_signal(_: c_int) {
    if let Some((handler, data)) = HANDLER.get() {
        // SAFETY: the sender says so.
        unsafe { handler(data) };
    }
}
