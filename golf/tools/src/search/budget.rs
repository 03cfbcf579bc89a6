//! The limits of a search, and why it stops.

use std::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// Nothing in the grammar is shorter than the answer.
    Shortest,
    Time,
    Memory,
    Length,
    /// The answer is as short as was asked for.
    Enough,
}

/// What the search may still spend.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub deadline: Instant,
    pub memory: usize,
}

impl Budget {
    /// With this share of the time that is left.
    pub fn share(self, share: f64) -> Self {
        let now = Instant::now();
        Self { deadline: now + self.deadline.saturating_duration_since(now).mul_f64(share), ..self }
    }

    pub fn has_time(self) -> Result<(), Stop> {
        if Instant::now() < self.deadline { Ok(()) } else { Err(Stop::Time) }
    }
}
