//! Counts the memory that a dweet holds outside JavaScript's heap.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Clone, Default)]
pub(crate) struct Ledger(Arc<AtomicUsize>);

/// Bytes that count until this is dropped. A clone counts again.
#[derive(Default)]
pub(crate) struct Charge {
    ledger: Option<Ledger>,
    bytes: usize,
}

impl Ledger {
    pub fn used(&self) -> usize {
        self.0.load(Relaxed)
    }

    pub fn charge(&self, bytes: usize) -> Charge {
        self.0.fetch_add(bytes, Relaxed);
        Charge { ledger: Some(self.clone()), bytes }
    }
}

impl Charge {
    pub fn add(&mut self, bytes: usize) {
        self.set(self.bytes + bytes);
    }

    pub fn set(&mut self, bytes: usize) {
        if let Some(ledger) = self.ledger.as_ref().filter(|_| bytes != self.bytes) {
            ledger.0.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
            self.bytes = bytes;
        }
    }
}

impl Clone for Charge {
    fn clone(&self) -> Self {
        self.ledger.as_ref().map(|ledger| ledger.charge(self.bytes)).unwrap_or_default()
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
