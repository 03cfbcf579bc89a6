//! The parser recurses, perhaps once for each byte. So it runs on a thread whose stack suits the text.

use std::cell::Cell;

use adit_formula::internal::with_stack_size;

use crate::error::{Result, fail};

const USUAL_LENGTH: usize = 64 << 10;
/// Only the part that is used takes memory.
const STACK_FOR_A_BYTE: usize = 4096;

thread_local! {
    static LONGEST: Cell<usize> = const { Cell::new(0) };
}

/// In bytes, on this thread.
pub(super) fn longest_parsed() -> usize {
    LONGEST.get()
}

/// Deep enough for QuickJS too.
pub(crate) fn on_a_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    on_a_stack_for(USUAL_LENGTH, work)
}

pub(crate) fn on_a_stack_for<T: Send>(length: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let length = length.max(USUAL_LENGTH);
    let work = || {
        LONGEST.set(length);
        work()
    };
    match with_stack_size(length.saturating_mul(STACK_FOR_A_BYTE), work) {
        Ok(Ok(result)) => result,
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => fail(format!("there is no room to parse {} KiB: {error}", length >> 10)),
    }
}
