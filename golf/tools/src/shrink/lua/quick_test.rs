//! A quick test of a step, on a few frames.

use std::time::{Duration, Instant};

use crate::diff::{Code, LuaProgram, Shot};
use crate::error::Result;
use crate::lua::Motion;
use crate::shrink::{EARLY_FRAMES, LEAST_TIMEOUT, QUICK_FRAMES, Restriction, SLOWER};

/// A program that notes all that it does may be so many times slower again.
const SLOWER_WHEN_PROBED: u32 = 6;

pub(super) struct QuickTest<'a> {
    original: LuaProgram<'a>,
    tolerance: Option<f64>,
    shots: Vec<Shot>,
    timeout: Duration,
    /// The least that a frame took.
    pub frame_time: Duration,
    /// Why runs cannot show that a step is right, if they cannot.
    pub restriction: Option<Restriction>,
}

impl<'a> QuickTest<'a> {
    /// It takes as many frames as the original runs in `allowance`.
    pub fn new(original: LuaProgram<'a>, tolerance: Option<f64>, allowance: Duration) -> Result<Self> {
        // An error at the start must name a line of the user's file.
        let mut run = original.host.start(original.code, Duration::MAX)?;
        run.request(0, false);
        run.wait()?;

        let jumping = Motion::of(original.text, original.dialect).jumping;
        let begun = Instant::now();
        let mut run = original.host.start(jumping.as_deref().map_or(original.code, Code::Text), Duration::MAX)?;
        let mut slowest = begun.elapsed();
        let mut frame_time = Duration::MAX;
        let mut shots = Vec::new();
        let mut restriction = None;
        for frame in QUICK_FRAMES {
            let asked = Instant::now();
            run.request(frame, false);
            match run.wait() {
                Ok(shot) => shots.push(shot),
                Err(_) => restriction = Some(Restriction::Throws),
            }
            slowest = slowest.max(asked.elapsed());
            frame_time = frame_time.min(asked.elapsed());
            let allowance = if shots.len() < EARLY_FRAMES { allowance * 3 } else { allowance };
            if restriction.is_some() || begun.elapsed() > allowance + LEAST_TIMEOUT {
                break;
            }
        }
        Ok(Self {
            original,
            // A margin, since `diff` looks at other frames.
            tolerance: tolerance.map(|tolerance| tolerance * 0.6),
            timeout: slowest * SLOWER + LEAST_TIMEOUT,
            frame_time,
            restriction: restriction.or((shots.len() < EARLY_FRAMES).then_some(Restriction::OutOfTime)),
            shots,
        })
    }

    pub fn passes(&self, text: &str, deadline: Instant) -> bool {
        let jumping = Motion::of(text, self.original.dialect).jumping;
        let is_same = |shot: Shot, original: &Shot| {
            shot.difference(original, self.tolerance).is_none()
                && shot.warnings.len() <= original.warnings.len()
                && shot.printed == original.printed
        };
        self.run(jumping.as_deref().unwrap_or(text), self.timeout, deadline, is_same).is_some()
    }

    /// What a program that notes what it does has printed.
    pub fn printed_by(&self, text: &str, deadline: Instant) -> Option<Vec<String>> {
        let mut printed = Vec::new();
        // A probe that broke the program would tell of another.
        self.run(text, self.timeout * SLOWER_WHEN_PROBED, deadline, |shot, original| {
            let is_same = shot.difference(original, self.tolerance).is_none();
            printed.extend(shot.printed);
            is_same
        })?;
        Some(printed)
    }

    fn run(
        &self,
        text: &str,
        timeout: Duration,
        deadline: Instant,
        mut is_good: impl FnMut(Shot, &Shot) -> bool,
    ) -> Option<()> {
        let timeout = timeout.min(deadline.checked_duration_since(Instant::now())? + LEAST_TIMEOUT);
        let mut run = self.original.host.start(Code::Text(text), timeout).ok()?;
        for (frame, original) in QUICK_FRAMES.into_iter().zip(&self.shots) {
            run.request(frame, false);
            (is_good(run.wait().ok()?, original) && Instant::now() < deadline).then_some(())?;
        }
        Some(())
    }
}
