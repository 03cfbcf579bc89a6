//! The time and memory that an effect may take, and the ranges of the flags that a bundle keeps.

use std::ops::RangeInclusive;
use std::time::Duration;

use adit_golf_tools::Settings;
use clap::Args;

pub const BPM: RangeInclusive<f64> = 0.001..=1e5;
pub const TIMEOUT: RangeInclusive<f64> = 0.001..=86_400.0;
pub const MEMORY: RangeInclusive<i64> = 1..=1 << 20;
pub const RENDER_TIMEOUT: f64 = 5.0;
const USUAL_MEMORY: u32 = 512;

#[derive(Args, Clone, Copy, Default)]
pub struct Allowance {
    /// The longest that one frame may take [default: 1 in a window, else 5]
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| within(text, *TIMEOUT.start(), *TIMEOUT.end()))]
    pub timeout: Option<f64>,
    /// The most memory that a script may use, in MiB [default: 512]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(MEMORY))]
    pub memory: Option<u32>,
}

impl Allowance {
    pub fn timeout(&self, usual: f64) -> Duration {
        Duration::from_secs_f64(self.timeout.unwrap_or(usual))
    }

    pub fn memory(&self) -> usize {
        (self.memory.unwrap_or(USUAL_MEMORY) as usize).saturating_mul(1 << 20)
    }

    pub fn dweet_settings(&self) -> Settings {
        Settings { timeout: self.timeout(RENDER_TIMEOUT), memory: self.memory() }
    }
}

pub fn within(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("expected a number from {least} to {most}"))
}
