//! The limits of a search, and why it stops.

use std::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// Nothing in the grammar is shorter than the answer.
    Shortest,
    Time,
    Memory,
    Length,
}

/// What the search may still spend.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub deadline: Instant,
    pub memory: usize,
}

impl Budget {
    pub fn has_time(self) -> Result<(), Stop> {
        if Instant::now() < self.deadline { Ok(()) } else { Err(Stop::Time) }
    }
}
