//! Keeps ALSA off the terminal. With no device it prints dozens of lines at each try, over a script's errors.
#![allow(unsafe_code)]

/// Call this before anything that may use ALSA.
pub(crate) fn silence_messages() {
    #[cfg(target_os = "linux")]
    {
        static LIBRARY: std::sync::OnceLock<Option<libloading::Library>> = std::sync::OnceLock::new();
        LIBRARY.get_or_init(load_with_silent_handler);
    }
}

/// The handler lasts for as long as the library stays loaded.
#[cfg(target_os = "linux")]
fn load_with_silent_handler() -> Option<libloading::Library> {
    use std::ffi::{c_char, c_int};

    type Handler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char);
    extern "C" fn ignore(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char) {}

    // SAFETY: This is the system's library, which miniaudio loads by the same name, and the setter has this signature.
    // ALSA calls the handler with further, variadic arguments, which on Linux a function may leave unread.
    unsafe {
        let library = libloading::Library::new("libasound.so.2").ok()?;
        library.get::<unsafe extern "C" fn(Handler) -> c_int>(b"snd_lib_error_set_handler").ok()?(ignore);
        Some(library)
    }
}
