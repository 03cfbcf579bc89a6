//! ALSA's library. It is loaded when it is needed, so that adit builds without its headers and runs without it.

use std::ffi::{c_char, c_int};
use std::sync::OnceLock;

use libloading::Library;

/// It is kept off the terminal: with no device it prints dozens of lines at each try, over a script's errors.
pub(super) fn library() -> Option<&'static Library> {
    static LIBRARY: OnceLock<Option<Library>> = OnceLock::new();
    LIBRARY.get_or_init(load_with_silent_handler).as_ref()
}

fn load_with_silent_handler() -> Option<Library> {
    type Handler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char);
    extern "C" fn ignore(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char) {}

    // SAFETY: This is the system's library, which miniaudio loads by the same name, and the setter has this signature.
    // ALSA calls the handler with further, variadic arguments, which on Linux a function may leave unread.
    unsafe {
        let library = Library::new("libasound.so.2").ok()?;
        library.get::<unsafe extern "C" fn(Handler) -> c_int>(b"snd_lib_error_set_handler").ok()?(ignore);
        Some(library)
    }
}
