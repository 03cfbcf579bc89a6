//! Stops a dweet that takes too much time or memory.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::shared::SharedState;

/// Quick calls look at the clock once in this many.
const PATIENCE: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// For one frame, and for loading.
    pub timeout: Duration,
    /// In bytes: half for JavaScript's heap, and half for canvases and paths.
    pub memory: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Excess {
    Time,
    Memory,
}

pub(super) struct Guard {
    pub memory: usize,
    pub timeout: Cell<Duration>,
    deadline: Cell<Instant>,
    calls: Cell<u32>,
    /// Once set it stays, so a `catch` cannot get round it.
    pub excess: Cell<Option<Excess>>,
}

impl Guard {
    pub fn new(settings: Settings) -> Self {
        let Settings { timeout, memory } = settings;
        Self { memory, timeout: timeout.into(), deadline: Instant::now().into(), calls: 0.into(), excess: None.into() }
    }

    pub fn arm(&self) {
        self.deadline.set(Instant::now() + self.timeout.get());
    }

    pub fn is_over(&self) -> bool {
        if self.excess.get().is_none() && Instant::now() > self.deadline.get() {
            self.excess.set(Some(Excess::Time));
        }
        self.excess.get().is_some()
    }

    /// Whether a native call may go on, and take this many more bytes.
    #[inline]
    pub fn allows(&self, shared: &SharedState, bytes: usize) -> bool {
        if shared.memory.used().saturating_add(bytes) > self.memory / 2 {
            self.excess.set(Some(Excess::Memory));
        }
        self.calls.set(self.calls.get().wrapping_add(1));
        if self.calls.get().is_multiple_of(PATIENCE) { !self.is_over() } else { self.excess.get().is_none() }
    }

    pub fn complaint(&self) -> Option<String> {
        let timeout = self.timeout.get();
        let memory = self.memory;
        self.excess.get().map(|excess| match excess {
            Excess::Time => format!("ran past the time limit of {} s (--timeout)", timeout.as_secs_f64()),
            Excess::Memory => format!("passed the memory limit of {} MiB (--memory)", memory >> 20),
        })
    }
}
