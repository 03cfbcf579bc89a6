//! Times a job's frames.

use std::time::{Duration, Instant};

use super::span::{Job, Observer};
use crate::effect::Problem;

pub struct Timings {
    /// From asking for each frame to having it, shortest first.
    pub frames: Vec<Duration>,
    /// The part of that which the effect did not use: the request and the hand-over. Shortest first.
    pub handovers: Vec<Duration>,
    /// The runner's, in bytes.
    pub peak_memory: Option<usize>,
}

pub fn bench(job: &Job, observer: &mut dyn Observer) -> Result<Timings, Problem> {
    let mut take = job.load(observer)?;
    let (mut frames, mut handovers) = (Vec::new(), Vec::new());
    for frame in take.frames.clone() {
        let begun = Instant::now();
        take.request(frame);
        let drawn = take.wait(frame, observer)?;
        let took = begun.elapsed();
        if take.kept.contains(&frame) {
            frames.push(took);
            handovers.push(took.saturating_sub(drawn.took));
        }
    }
    frames.sort();
    handovers.sort();
    Ok(Timings { frames, handovers, peak_memory: take.runner.peak_memory() })
}
