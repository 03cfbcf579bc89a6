//! Times a job's frames.

use std::time::{Duration, Instant};

use adit_engine::error::Error;

use super::job::{Job, Observer};

pub struct Timings {
    /// From asking for each frame to having it, shortest first.
    pub frames: Vec<Duration>,
    /// The part of that which the effect did not use: the request and the hand-over. Shortest first.
    pub handovers: Vec<Duration>,
    /// The runner's, in bytes.
    pub peak_memory: Option<usize>,
}

pub fn bench(job: &Job, observer: &mut dyn Observer) -> Result<Timings, Error> {
    let mut loaded = job.load(observer)?;
    // Waiting for music is no part of a frame's time.
    loaded.make_music(job.seconds(&loaded.frames).end, observer)?;
    let mut frames = Vec::new();
    let mut handovers = Vec::new();
    for frame in loaded.frames.clone() {
        let begun = Instant::now();
        loaded.request(frame);
        let drawn = loaded.wait(frame, observer)?;
        let took = begun.elapsed();
        if loaded.kept.contains(&frame) {
            frames.push(took);
            handovers.push(took.saturating_sub(drawn.took));
        }
    }
    frames.sort();
    handovers.sort();
    Ok(Timings { frames, handovers, peak_memory: loaded.runner.peak_memory() })
}
