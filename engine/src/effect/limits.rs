//! The time, memory and threads that an effect may take.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::color::Pixel;
use crate::geometry::Size;

const SLOW_READER: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// For one frame, and for loading.
    pub timeout: Duration,
    /// In bytes.
    pub memory: usize,
    pub threads: usize,
}

impl Limits {
    /// The time since an output began, if it was so long that its reader must have held it up.
    pub fn time_blocked(begun: Instant) -> Duration {
        Some(begun.elapsed()).filter(|&wait| wait > SLOW_READER).unwrap_or_default()
    }

    pub fn late(&self) -> String {
        format!("ran past the time limit of {} s (--timeout)", self.timeout.as_secs_f64())
    }

    /// The memory that is left beside a fixed canvas. One copy of it is shown while another is drawn.
    pub fn beside_canvas(&self, size: Size) -> Result<usize, String> {
        let left = self.memory.checked_sub(2 * size.pixel_count() * size_of::<Pixel>()).filter(|&left| left > 0);
        left.ok_or_else(|| format!("a canvas of {size} {}", self.out_of_memory()))
    }

    pub fn out_of_memory(&self) -> String {
        format!("passed the memory limit of {} MiB (--memory)", self.memory >> 20)
    }
}
