//! How two programs are to be compared.

use std::time::{Duration, Instant};

use adit_dweet::internal::Settings;

use super::time::RATE;

#[derive(Clone, Copy)]
pub struct Diff {
    pub settings: Settings,
    /// How many frames run from the start.
    pub frames: u64,
    /// A distance between pictures that still agree. With one, only some frames are looked at.
    pub tolerance: Option<f64>,
    /// With one, it compares only as much as there is time for, and as the first program can run.
    pub deadline: Option<Instant>,
    /// Jumps to later times even if they keep state. That suits two spellings of one program, and no others.
    pub always_jumps: bool,
    /// Whether they are JS1k entries.
    pub are_entries: bool,
}

impl Default for Diff {
    fn default() -> Self {
        let settings = Settings { timeout: Duration::from_secs(5), memory: 512 << 20 };
        Self { settings, frames: 60 * RATE, tolerance: None, deadline: None, always_jumps: false, are_entries: false }
    }
}
