//! Xlib ends the process when a request fails or the server goes. Here it is made to return, so that the stage
//! can still put the editor's text somewhere.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering};

use libloading::Library;
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xlib::{Display, XErrorEvent, Xlib};

type ExitHandler = extern "C" fn(*mut Display, *mut c_void);
type SetExitHandler = unsafe extern "C" fn(*mut Display, ExitHandler, *mut c_void);

static IS_LOST: AtomicBool = AtomicBool::new(false);

pub fn has_happened() -> bool {
    IS_LOST.load(Ordering::Relaxed)
}

pub(super) fn report() {
    IS_LOST.store(true, Ordering::Relaxed);
}

/// For minifb's connection, and for `own`, which must be open. Before version 1.7, Xlib exits all the same.
pub(super) unsafe fn survive(xlib: &Xlib, window: &minifb::Window, own: *mut Display) -> Option<()> {
    let RawDisplayHandle::Xlib(handle) = window.display_handle().ok()?.as_raw() else { return None };
    // SAFETY: x11-dl has loaded this library for good, the symbol has this type in Xlib.h, and both displays are open.
    unsafe {
        (xlib.XSetErrorHandler)(Some(request_failed));
        let library = Library::new("libX11.so.6").ok()?;
        let set_exit_handler = library.get::<SetExitHandler>(b"XSetIOErrorExitHandler\0").ok()?;
        for display in [handle.display?.as_ptr().cast(), own] {
            set_exit_handler(display, do_not_exit, std::ptr::null_mut());
        }
        (xlib.XSetIOErrorHandler)(Some(connection_broke));
    }
    Some(())
}

/// Requests fail when a window has gone. If it is ours, an event says so.
extern "C" fn request_failed(_: *mut Display, _: *mut XErrorEvent) -> c_int {
    0
}

extern "C" fn connection_broke(_: *mut Display) -> c_int {
    report();
    0
}

extern "C" fn do_not_exit(_: *mut Display, _: *mut c_void) {}
