//! The frame rate, and where the time goes.

use std::time::{Duration, Instant};

use super::live_effect::LiveEffect;

const PERIOD: Duration = Duration::from_millis(500);

pub(super) struct Meter {
    since: Instant,
    frames: u64,
    pub rate: f64,
    /// The effect's time for a frame.
    pub took: Duration,
}

impl Meter {
    pub fn new(effect: &LiveEffect, now: Instant) -> Self {
        Self { since: now, frames: effect.frames, rate: 0.0, took: effect.took }
    }

    pub fn read(&mut self, effect: &LiveEffect, now: Instant) {
        let period = now - self.since;
        if period >= PERIOD {
            let rate = (effect.frames - self.frames) as f64 / period.as_secs_f64();
            *self = Self { rate, ..Self::new(effect, now) };
        }
    }
}
