//! Do two dweets draw the same?
//!
//! Each runs on a `worker`. A `pass` compares their calls, and if any differ, their `picture`s. One pass goes from
//! the start, one adds a `visitor`'s input, and one jumps to later times. Together they make the `finding`.
//! The `options` say how much is compared, and a `listener` is told of warnings and progress.
//! Two `lua` programs come to the same findings, by their pictures and their sound.

mod finding;
mod listener;
mod lua;
mod options;
mod pass;
mod picture;
mod program;
mod time;
mod visitor;
mod worker;

use std::time::Instant;

use adit_dweet::internal::Mode;

use crate::error::Result;
pub use finding::{Agreement, Cause, Divergence, Finding, moment};
pub use listener::Listener;
pub(crate) use listener::WithoutRepeats;
pub use lua::{Code, Host, LuaProgram, Run, Shot};
pub use options::Diff;
use pass::{Outcome, Pass, Purpose};
pub use picture::Picture;
pub use program::Program;
use time::HOUR;
pub use time::RATE;
pub(crate) use visitor::visit;
use worker::WorkerPair;
pub(crate) use worker::warnings;

const LATER_FRAMES: u64 = 120;

/// What either program carries from one frame to the next.
#[derive(PartialEq)]
enum State {
    None,
    /// In variables that have made no difference to its calls so far.
    Unseen,
    Seen,
}

impl Diff {
    pub fn run(&self, programs: [&Program; 2], listener: &mut dyn Listener) -> Result<Finding> {
        let listener = &mut WithoutRepeats::new(listener);
        let mut run = |purpose, frames: &[u64], share: f64| {
            Pass { diff: *self, programs, purpose, frames, deadline: self.after(share) }.run(listener)
        };
        let from_the_start: Vec<u64> = (0..self.frames).collect();
        let first = run(Purpose::FromTheStart, &from_the_start, 0.7)?;
        if let Some(divergence) = first.divergence {
            return Ok(Finding::Differs(divergence.into()));
        }
        let visited = if first.listens { run(Purpose::WithInput, &from_the_start, 0.7)? } else { Outcome::default() };
        if let Some(divergence) = visited.divergence {
            return Ok(Finding::Differs(divergence.into()));
        }
        let state = if self.are_entries { State::Seen } else { self.state(programs, &first)? };
        let jumps = if state == State::Seen && !self.always_jumps { Vec::new() } else { self.jumps() };
        let later = if jumps.len() > 1 { run(Purpose::Later, &jumps, 1.0)? } else { Outcome::default() };
        if let Some(divergence) = later.divergence {
            return Ok(Finding::Differs(divergence.into()));
        }
        Ok(Finding::Same(Agreement {
            frames: first.done as u64,
            frames_with_input: visited.done as u64,
            later: later.done.saturating_sub(1),
            last_later_frame: jumps[..later.done].last().copied().unwrap_or(0),
            is_cut_short: first.done < from_the_start.len()
                || first.listens && visited.done < from_the_start.len()
                || jumps.len() > 1 && later.done < jumps.len(),
            has_state: state != State::None,
            thrown: first.thrown,
            has_sound: false,
            error: None,
            by_pictures: [&first, &visited, &later].iter().any(|pass| pass.have_calls_differed),
        }))
    }

    /// When this share of the time that is left has passed.
    fn after(&self, share: f64) -> Option<Instant> {
        let now = Instant::now();
        self.deadline.map(|deadline| now + deadline.saturating_duration_since(now).mul_f64(share))
    }

    /// Frame 0, and later ones. They grow by a ratio, so they fall on no round time and no one phase of a period.
    fn jumps(&self) -> Vec<u64> {
        let first = self.frames.max(1) as f64;
        let frame = |step| (first * (HOUR as f64 / first).powf(step as f64 / LATER_FRAMES as f64)).round() as u64;
        let later = (1..=LATER_FRAMES).map(frame).filter(|&frame| frame >= self.frames);
        let mut frames: Vec<u64> = [0].into_iter().chain(later).collect();
        frames.dedup();
        frames
    }

    /// Runs some frames of the first pass again, without those between.
    fn state(&self, programs: [&Program; 2], first: &Outcome) -> Result<State> {
        let mut pair = WorkerPair::start(programs, *self, Mode::CallsOnly, false)?;
        pair.deadline = self.after(0.3);
        pair.fingerprinted = first.kept.iter().map(|(frame, _)| *frame).collect();
        let mut state = if pair.step(0).is_ok() { State::None } else { return Ok(State::Seen) };
        for (frame, in_order) in first.kept.iter().rev() {
            // A program that needs every frame may well pass a limit without them.
            let Ok(alone) = pair.step(*frame) else { return Ok(State::Seen) };
            for (a, b) in alone.iter().zip(in_order) {
                if a.has_read || !a.record.agrees(&b.record) {
                    return Ok(State::Seen);
                }
                if a.fingerprint != b.fingerprint {
                    state = State::Unseen;
                }
            }
        }
        Ok(state)
    }
}
