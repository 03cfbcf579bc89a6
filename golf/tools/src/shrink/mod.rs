//! Golfs a program: a `dweet`, or `lua`.
//!
//! Each language is a `Golfer`, whose rules offer steps. The `search` takes one if it is exact, or if it passes a quick
//! test and keeps off the parts that runs cannot vouch for. On some programs a `restriction` allows only exact steps. In
//! the end the result must pass a full diff: a step that fails it is barred, and the search goes on from before that step.

mod dweet;
mod lua;
mod restriction;
mod search;

use std::time::{Duration, Instant};

use crate::diff::{Agreement, Diff, Finding, Listener, WithoutRepeats};
use crate::error::Result;
pub use dweet::exact_steps;
pub use restriction::Restriction;
use search::Search;
pub use search::Step;

/// How often the search goes on after a step has failed the full diff.
const RETRIES: usize = 4;
/// One run of the quick test may take this part of the time.
const QUICK_TEST_SHARE: f64 = 0.03;
/// Those of a quick test: early frames in order, then jumps. None after the fourth is round, and `diff` tries all between.
const QUICK_FRAMES: [u64; 12] = [0, 1, 2, 3, 19, 67, 151, 409, 1013, 2203, 3571, 20011];
/// Enough of them for a program that cannot jump in time.
const EARLY_FRAMES: usize = 4;
/// A step that makes a frame this many times as slow has most likely made a loop endless.
const SLOWER: u32 = 8;
const LEAST_TIMEOUT: Duration = Duration::from_millis(150);
/// The least and the most of the time left that are kept for the diff.
const DIFF_SHARES: [f64; 2] = [0.25, 0.6];
/// If the time runs out before a result passes, exact steps get this much more, and so does their diff.
const GRACE_SHARE: f64 = 0.08;

pub struct Shrink {
    /// What the result must pass. With a tolerance, steps that change the picture a little are tried too.
    pub diff: Diff,
    /// For the search and the diff together.
    pub time: Duration,
}

pub struct Shrunk {
    pub steps: Vec<Step>,
    /// What the full diff compared, if any step was taken.
    pub agreement: Option<Agreement>,
    pub ran_out_of_time: bool,
    /// With one, only exact steps were taken.
    pub restriction: Option<Restriction>,
}

/// One program, and what its language knows.
trait Golfer {
    fn restriction(&self) -> Option<Restriction>;
    /// About the least that a frame of the original takes.
    fn frame_time(&self) -> Duration;
    /// The first that its rules have for the search's text.
    fn next_step(&self, search: &mut Search) -> Option<Step>;
    /// The steps as they are reported. None are left if the end is no shorter than the start.
    fn finished(&self, steps: &[Step]) -> Vec<Step>;
    /// Holds a text against the original.
    fn compare(&self, diff: Diff, text: &str, listener: &mut dyn Listener) -> Result<Finding>;
}

enum Judgement {
    Agrees(Agreement),
    /// A diff of so many frames shows it.
    Fails {
        frames: u64,
    },
}

fn judge(golfer: &impl Golfer, diff: Diff, step: &Step, listener: &mut dyn Listener) -> Judgement {
    match golfer.compare(diff, &step.text, listener) {
        Ok(Finding::Same(agreement)) => Judgement::Agrees(agreement),
        Ok(Finding::Differs(at)) => Judgement::Fails { frames: at.frame + 1 },
        // It passed a limit that the original keeps.
        Err(_) => Judgement::Fails { frames: diff.frames },
    }
}

impl Shrink {
    fn search_from(&self, start: &str) -> Search {
        Search::new(start, self.diff.tolerance.is_some())
    }

    fn shrink(
        &self,
        golfer: &impl Golfer,
        mut search: Search,
        listener: &mut dyn Listener,
        deadline: Instant,
    ) -> Shrunk {
        let listener = &mut WithoutRepeats::new(listener);
        let diff = Diff { deadline: Some(deadline), always_jumps: true, ..self.diff };
        let restriction = golfer.restriction();
        let mut shrunk = Shrunk { steps: Vec::new(), agreement: None, ran_out_of_time: false, restriction };
        search.is_exact_only = restriction.is_some();
        // After a step has failed at some frame, no result is trusted on fewer frames than that.
        let mut needed = 0;
        for attempt in 0.. {
            if attempt <= RETRIES {
                shrunk.ran_out_of_time |= !search.go_on(golfer, self.end_of_search(golfer.frame_time(), deadline));
            }
            let steps = golfer.finished(&search.steps);
            let Some(last) = steps.last() else { return shrunk };
            let frames = match judge(golfer, diff, last, listener) {
                Judgement::Agrees(agreement) if agreement.mostly_throws() && !search.is_exact_only => {
                    shrunk.restriction = Some(Restriction::Throws);
                    break;
                }
                Judgement::Agrees(agreement) if !agreement.covers(needed) => break,
                Judgement::Agrees(agreement) => return Shrunk { steps, agreement: Some(agreement), ..shrunk },
                Judgement::Fails { frames } => frames,
            };
            needed = needed.max(frames);
            let shorter_diff = Diff { frames: diff.frames.min(frames), ..diff };
            let passes = |step: &Step| matches!(judge(golfer, shorter_diff, step, listener), Judgement::Agrees(it) if it.covers(frames));
            let good = search.steps[..search.steps.len() - 1].partition_point(passes);
            if Instant::now() >= deadline {
                break;
            }
            search.failed.extend(search.steps.drain(good..).next().map(|step| step.key));
        }
        shrunk.restriction = shrunk.restriction.or(Some(Restriction::OutOfTime));

        // It starts again from the first step that is not exact, and takes no more such.
        let with_grace = || deadline.max(Instant::now() + self.time.mul_f64(GRACE_SHARE));
        search.steps.truncate(search.steps.iter().take_while(|step| step.is_exact).count());
        search.is_exact_only = true;
        search.go_on(golfer, with_grace());
        let steps = golfer.finished(&search.steps);
        let diff = Diff { deadline: Some(with_grace()), ..self.diff };
        match steps.last().map(|last| judge(golfer, diff, last, listener)) {
            Some(Judgement::Agrees(agreement)) => Shrunk { steps, agreement: Some(agreement), ..shrunk },
            _ => shrunk,
        }
    }

    fn end_of_search(&self, frame_time: Duration, deadline: Instant) -> Instant {
        let left = deadline.saturating_duration_since(Instant::now());
        // Twice what its frames should take, as it may have to run them again.
        let wanted = 2.0 * frame_time.as_secs_f64() * self.diff.frames as f64 / left.as_secs_f64().max(1e-9);
        deadline - left.mul_f64(wanted.clamp(DIFF_SHARES[0], DIFF_SHARES[1]))
    }
}
