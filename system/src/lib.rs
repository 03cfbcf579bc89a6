//! What differs between systems, apart from the window. This crate is the inside of adit, and has no public API.
//!
//! `unix` and `windows` offer the same items. What Linux does better than the other Unixes is in `linux`, with the same
//! items in `other_unix`.
#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod midi_by_midir;
#[cfg(all(unix, not(target_os = "linux")))]
mod other_unix;
#[cfg(unix)]
mod unix;
mod watchdog;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
pub use watchdog::{Armed, Watchdog};
#[cfg(windows)]
pub use windows::*;

/// Why a library does not load, without the name of its copy.
fn explain(error: &libloading::Error, copy: &std::path::Path) -> String {
    let why = std::error::Error::source(error).map_or(error.to_string(), ToString::to_string);
    format!("cannot load it: {}", why.replace(&format!("{}: ", copy.display()), ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_memory_grows_while_others_see_it() {
        let made = SharedMemory::new().unwrap();
        let opened = SharedMemory::open(made.name()).unwrap();
        let mut small = made.view(8).unwrap();
        small.copy_from_slice(b"12345678");
        let mut large = opened.view(3 << 20).unwrap();
        assert!(large.starts_with(b"12345678\0") && large.len() == 3 << 20);
        large.fill(7);
        assert_eq!((&small[..], made.view(3 << 20).unwrap().last()), (&[7; 8][..], Some(&7)));
    }

    #[test]
    fn an_interrupt_runs_its_handler_for_a_busy_thread() {
        use std::sync::atomic::{AtomicBool, Ordering};
        static HAS_RUN: AtomicBool = AtomicBool::new(false);
        // SAFETY: it is given `HAS_RUN`.
        let handler = |flag: *const ()| unsafe { &*flag.cast::<AtomicBool>() }.store(true, Ordering::SeqCst);
        let interrupt = Interrupt::of_this_thread(handler, (&raw const HAS_RUN).cast());
        std::thread::scope(|scope| {
            // SAFETY: the scope keeps this thread alive.
            scope.spawn(|| unsafe { interrupt.send() });
            let begun = std::time::Instant::now();
            while !HAS_RUN.load(Ordering::SeqCst) {
                assert!(begun.elapsed().as_secs() < 60);
            }
        });
    }
}
