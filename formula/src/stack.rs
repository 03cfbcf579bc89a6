//! Parsers recurse, so they run on a thread with a larger stack than the caller may have.

use std::{io, thread};

/// The outer error is a thread that could not start, and the inner one is a panic in `work`.
pub fn with_stack_size<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> io::Result<thread::Result<T>> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work)?;
        Ok(worker.join())
    })
}
