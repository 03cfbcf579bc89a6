//! The frame rate, and where the time goes.

use std::time::{Duration, Instant};

const PERIOD: Duration = Duration::from_millis(500);

pub(super) struct Meter {
    since: Instant,
    frames: u64,
    pub rate: f64,
    /// The effect's time for a frame.
    pub took: Duration,
}

impl Meter {
    pub fn new(frames: u64, took: Duration, now: Instant) -> Self {
        Self { since: now, frames, rate: 0.0, took }
    }

    pub fn read(&mut self, frames: u64, took: Duration, now: Instant) {
        let period = now - self.since;
        if period >= PERIOD {
            let rate = frames.saturating_sub(self.frames) as f64 / period.as_secs_f64();
            *self = Self { rate, ..Self::new(frames, took, now) };
        }
    }
}
