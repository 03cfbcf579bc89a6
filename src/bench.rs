use std::path::PathBuf;
use std::time::Duration;

use adit_stage::bench;
use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::options::{Options, Range};
use crate::render::FPS;
use crate::report::{self, Progress};

/// Time an effect's frames, with no window
#[derive(Args)]
#[command(after_help = "Example:\n  adit bench light-tunnel --threads 1")]
pub struct Bench {
    /// A built-in's name, a .lua script, a .js dweet, a TIC-80 cart, a plugin library or its crate's folder
    effect: PathBuf,
    #[command(flatten)]
    range: Range,
    #[command(flatten)]
    options: Options,
    /// Report as JSON
    #[arg(long)]
    pub json: bool,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let job = self.options.job(&self.effect, self.range.span(), self.range.fps.unwrap_or(FPS))?;
        let timings = bench(&job, &mut Progress::new(self.json))?;
        let effect = &job.launch.spec.name;
        let size = job.size;
        let threads = job.launch.limits.threads;
        let [median, p99, max] = [50, 99, 100].map(|rank| percentile(&timings.frames, rank));
        let frames = timings.frames.len();
        let handover = percentile(&timings.handovers, 50);
        let memory = timings.peak_memory.map(|bytes| bytes as f64 / f64::from(1 << 20));
        if self.json {
            return report::result(json!({
                "effect": effect, "width": size.width(), "height": size.height(), "threads": threads, "frames": frames,
                "median_ms": median, "p99_ms": p99, "max_ms": max, "handover_ms": handover, "peak_memory_mib": memory,
            }));
        }
        report::result(format!(
            "{effect}: {frames} frames at {size}, threads: {threads}\n\
             frame      {median:.2} ms median, {p99:.2} ms at the 99th percentile, {max:.2} ms at worst\n\
             hand-over  {handover:.3} ms of the median{}",
            memory.map(|memory| format!("\nmemory     {memory:.1} MiB at most, in the runner")).unwrap_or_default()
        ))
    }
}

/// By nearest rank, in milliseconds.
fn percentile(sorted: &[Duration], rank: usize) -> f64 {
    sorted.get((sorted.len() * rank).div_ceil(100).saturating_sub(1)).map_or(0.0, |time| time.as_secs_f64() * 1e3)
}
