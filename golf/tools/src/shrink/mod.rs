//! Golfs a dweet.
//!
//! The `rules` look at its tree, and offer each `edit` that might be shorter. The `search` takes one if it passes the
//! `quick_test`, and keeps off the `guards`. Those come from what runs did not `reach`, from a `probe` for state, and
//! from the `flow` of values. On some programs a `restriction` allows only exact steps. In the end the result must pass
//! a full diff: a step that fails it is barred, and the search goes on from before that step.

mod edit;
mod flow;
mod guards;
mod probe;
mod quick_test;
mod reach;
mod restriction;
mod rules;
mod search;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use crate::diff::{Agreement, Diff, Finding, Listener, Program, WithoutRepeats};
use crate::error::{Result, fail};
use crate::javascript::on_a_deep_stack;
use crate::pack::{length, packed};
use crate::unpack::unpack;
use quick_test::QuickTest;
pub use restriction::Restriction;
use rules::Answers;
use search::Search;
pub use search::{Step, exact_steps};

/// In characters.
const LONGEST: usize = 8192;
/// How often the search goes on after a step has failed the full diff.
const RETRIES: usize = 4;
/// One run of the quick test may take this part of the time.
const QUICK_TEST_SHARE: f64 = 0.03;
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

/// Holds the steps against the original.
struct Judge<'a> {
    original: &'a Program,
    was_packed: bool,
    listener: WithoutRepeats<'a>,
}

enum Judgement {
    Agrees(Agreement),
    /// A diff of so many frames shows it.
    Fails {
        frames: u64,
    },
}

impl Shrink {
    pub fn run(&self, original: &Program, listener: &mut (dyn Listener + Send)) -> Result<Shrunk> {
        let deadline = Instant::now() + self.time;
        let inner = unpack(original, self.diff.settings)?;
        let start = inner.as_deref().unwrap_or(original.text.trim());
        if length(start) > LONGEST {
            return fail(format!("{} is longer than the limit of {LONGEST} characters", original.name));
        }
        on_a_deep_stack(|| {
            let quick_test =
                QuickTest::new(original, self.diff.settings, self.diff.tolerance, self.time.mul_f64(QUICK_TEST_SHARE))?;
            let search = Search {
                quick_test: &quick_test,
                answers: &Answers::default(),
                start,
                allows_loss: self.diff.tolerance.is_some(),
                is_exact_only: quick_test.restriction.is_some(),
                failed: HashSet::new(),
                steps: inner.iter().map(|text| Step::exact("unpack", text.clone())).collect(),
            };
            let judge = Judge { original, was_packed: inner.is_some(), listener: WithoutRepeats::new(listener) };
            Ok(self.shrink(search, judge, deadline))
        })
    }

    fn shrink(&self, mut search: Search, mut judge: Judge, deadline: Instant) -> Shrunk {
        let diff = Diff { deadline: Some(deadline), always_jumps: true, ..self.diff };
        let mut shrunk = Shrunk {
            steps: Vec::new(),
            agreement: None,
            ran_out_of_time: false,
            restriction: search.quick_test.restriction,
        };
        // After a step has failed at some frame, no result is trusted on fewer frames than that.
        let mut needed = 0;
        for attempt in 0.. {
            if attempt <= RETRIES {
                shrunk.ran_out_of_time |= !search.go_on(self.end_of_search(search.quick_test, deadline));
            }
            let steps = judge.finished(&search.steps);
            let Some(last) = steps.last() else { return shrunk };
            let frames = match judge.judge(diff, last) {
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
            let passes =
                |step: &Step| matches!(judge.judge(shorter_diff, step), Judgement::Agrees(it) if it.covers(frames));
            let good = search.steps[..search.steps.len() - 1].partition_point(passes);
            if Instant::now() >= deadline {
                break;
            }
            search.failed.extend(search.steps.drain(good..).next().map(|step| step.key));
        }
        shrunk.restriction = shrunk.restriction.or(Some(Restriction::OutOfTime));
        self.exactly(search, judge, shrunk, deadline)
    }

    /// Starts again from the first step that is not exact, and takes no more such.
    fn exactly(&self, mut search: Search, mut judge: Judge, shrunk: Shrunk, deadline: Instant) -> Shrunk {
        let with_grace = || deadline.max(Instant::now() + self.time.mul_f64(GRACE_SHARE));
        search.steps.truncate(search.steps.iter().take_while(|step| step.is_exact).count());
        search.is_exact_only = true;
        search.go_on(with_grace());
        let steps = judge.finished(&search.steps);
        let diff = Diff { deadline: Some(with_grace()), ..self.diff };
        match steps.last().map(|last| judge.judge(diff, last)) {
            Some(Judgement::Agrees(agreement)) => Shrunk { steps, agreement: Some(agreement), ..shrunk },
            _ => shrunk,
        }
    }

    fn end_of_search(&self, quick_test: &QuickTest, deadline: Instant) -> Instant {
        let left = deadline.saturating_duration_since(Instant::now());
        // Twice what its frames should take, as it may have to run them again.
        let wanted = 2.0 * quick_test.frame_time.as_secs_f64() * self.diff.frames as f64 / left.as_secs_f64().max(1e-9);
        deadline - left.mul_f64(wanted.clamp(DIFF_SHARES[0], DIFF_SHARES[1]))
    }
}

impl Judge<'_> {
    fn judge(&mut self, diff: Diff, step: &Step) -> Judgement {
        let shrunk = Program { name: "the shrunk dweet".into(), text: step.text.clone() };
        match diff.run([self.original, &shrunk], &mut self.listener) {
            Ok(Finding::Same(agreement)) => Judgement::Agrees(agreement),
            Ok(Finding::Differs(at)) => Judgement::Fails { frames: at.frame + 1 },
            // It passed a limit that the original keeps.
            Err(_) => Judgement::Fails { frames: diff.frames },
        }
    }

    /// What came packed is packed again. No steps are left if the end is no shorter than the start.
    fn finished(&self, steps: &[Step]) -> Vec<Step> {
        let mut steps = steps.to_vec();
        let repacked = steps.last().filter(|_| self.was_packed).and_then(|last| packed(&last.text));
        steps.extend(repacked.map(|text| Step::exact("pack", text)));
        let is_shorter = steps.last().is_some_and(|last| length(&last.text) < length(self.original.text.trim()));
        if is_shorter { steps } else { Vec::new() }
    }
}
