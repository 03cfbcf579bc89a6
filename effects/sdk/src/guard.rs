//! Stops a panic at the boundary, and tells the host its message and line.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;

use crate::abi::Fail;

static FAIL: OnceLock<Fail> = OnceLock::new();

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
    /// The last panic's message, file and line.
    static PANIC: RefCell<(String, String, u32)> = RefCell::default();
}

pub(crate) fn install(fail: Fail) {
    if FAIL.set(fail).is_err() {
        return;
    }
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !IS_GUARDED.get() {
            return usual(info);
        }
        let (file, line) = info.location().map_or(("", 0), |at| (at.file(), at.line()));
        PANIC.set((info.payload_as_str().unwrap_or("no message").into(), file.into(), line));
        if cfg!(panic = "abort") {
            report();
        }
    }));
}

pub(crate) fn guard<T>(body: impl FnOnce() -> T) -> T {
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    IS_GUARDED.set(was_guarded);
    outcome.unwrap_or_else(|_| report())
}

fn report() -> ! {
    let (message, file, line) = PANIC.take();
    let message = if message.is_empty() { "panicked in a thread".into() } else { format!("panicked: {message}") };
    fail(&message, &file, line)
}

/// Has the host show a message, and end the process.
pub(crate) fn fail(message: &str, file: &str, line: u32) -> ! {
    let Some(fail) = FAIL.get() else { std::process::abort() };
    // SAFETY: both strings outlive the call, which any thread may make.
    unsafe { fail(message.as_ptr(), message.len(), file.as_ptr(), file.len(), line) }
}
