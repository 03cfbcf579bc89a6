//! The frame rate, and where the time goes.

use std::time::{Duration, Instant};

use super::act::Act;

const PERIOD: Duration = Duration::from_millis(500);

pub(super) struct Meter {
    since: Instant,
    frames: u64,
    pub rate: f64,
    /// The effect's time for a frame.
    pub took: Duration,
}

impl Meter {
    pub fn new(act: &Act) -> Self {
        Self { since: Instant::now(), frames: act.frames, rate: 0.0, took: act.took }
    }

    pub fn read(&mut self, act: &Act) {
        if self.since.elapsed() >= PERIOD {
            *self =
                Self { rate: (act.frames - self.frames) as f64 / self.since.elapsed().as_secs_f64(), ..Self::new(act) };
        }
    }
}
