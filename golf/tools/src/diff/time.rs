//! Time, counted in frames.

/// Frames a second.
pub const RATE: u64 = 60;
pub(super) const HOUR: u64 = 3600 * RATE;
