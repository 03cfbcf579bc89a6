//! The time that the stage goes by.

use std::sync::Arc;
use std::time::{Duration, Instant};

/// Every wait, time limit and frame of the stage is measured on this, so a test can move it by hand.
#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Instant + Send + Sync>);

impl Clock {
    pub fn new(now: impl Fn() -> Instant + Send + Sync + 'static) -> Self {
        Self(Arc::new(now))
    }

    pub fn system() -> Self {
        Self::new(Instant::now)
    }

    pub fn now(&self) -> Instant {
        (self.0)()
    }

    pub fn since(&self, earlier: Instant) -> Duration {
        self.now().saturating_duration_since(earlier)
    }
}
