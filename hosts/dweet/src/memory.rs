//! Counts the memory that a dweet holds outside JavaScript's heap.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Clone, Default)]
pub(crate) struct MemoryCounter(Arc<AtomicUsize>);

/// Bytes that count until this is dropped. A clone counts again.
#[derive(Default)]
pub(crate) struct Charge {
    memory: Option<MemoryCounter>,
    bytes: usize,
}

impl MemoryCounter {
    pub fn used(&self) -> usize {
        self.0.load(Relaxed)
    }

    pub fn charge(&self, bytes: usize) -> Charge {
        self.0.fetch_add(bytes, Relaxed);
        Charge { memory: Some(self.clone()), bytes }
    }
}

impl Charge {
    pub fn add(&mut self, bytes: usize) {
        self.set(self.bytes + bytes);
    }

    pub fn set(&mut self, bytes: usize) {
        if let Some(memory) = self.memory.as_ref().filter(|_| bytes != self.bytes) {
            memory.0.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
            self.bytes = bytes;
        }
    }
}

impl Clone for Charge {
    fn clone(&self) -> Self {
        self.memory.as_ref().map(|memory| memory.charge(self.bytes)).unwrap_or_default()
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
