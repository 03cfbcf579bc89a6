//! One run of two programs through a list of frames: with no pixels at first, and with them if their calls differ.

use std::time::Instant;

use adit_dweet::internal::Mode;

use super::finding::{Cause, Divergence};
use super::listener::Listener;
use super::options::Diff;
use super::program::Program;
use super::worker::{Frame, Halt, WorkerPair};
use crate::error::{Error, Result};

/// Once calls have differed, pictures are also compared this often: an unseen difference may come into view.
const GLANCE: u64 = 13;
/// Frames that a run with no pixels may be ahead of the comparing.
const AHEAD: usize = 3;
/// Later frames are given up once both programs take this part of the time limit: their work grows with `t`.
const SLOW: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    FromTheStart,
    WithInput,
    /// Frame 0, and then jumps.
    Later,
}

pub(super) struct Pass<'a> {
    pub diff: Diff,
    pub programs: [&'a Program; 2],
    pub purpose: Purpose,
    pub frames: &'a [u64],
    pub deadline: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Outcome {
    /// How many of the frames agree.
    pub done: usize,
    pub divergence: Option<Divergence>,
    pub have_calls_differed: bool,
    /// In how many frames both programs threw.
    pub thrown: u64,
    pub listens: bool,
    /// Some of the frames, the latest last.
    pub kept: Vec<(u64, [Frame; 2])>,
}

/// How a run ended, other than by a halt.
enum Ending {
    Finished,
    NeedsPixels,
}

impl Pass<'_> {
    pub fn run(&self, listener: &mut dyn Listener) -> Result<Outcome> {
        let mut calls_only = Outcome::default();
        match self.compare_calls(self.start(Mode::CallsOnly)?, &mut calls_only, listener) {
            Ok(Ending::NeedsPixels) => {}
            Ok(Ending::Finished) => return Ok(calls_only),
            Err(halt) => return self.halted(halt, calls_only),
        }
        let mut seen = Outcome::default();
        if let Err(halt) = self.compare_pictures(self.start(Mode::Recording)?, &mut seen, listener) {
            seen = self.halted(halt, seen)?;
        }
        if calls_only.have_calls_differed && seen.done <= calls_only.done && seen.divergence.is_none() {
            let frame = self.frames[calls_only.done];
            return Err(Error::Mismatch(format!(
                "the calls differ at frame {frame}, and pictures take too long there"
            )));
        }
        Ok(seen)
    }

    fn start(&self, mode: Mode) -> Result<WorkerPair<'_>> {
        let mut pair = WorkerPair::start(self.programs, self.diff, mode, self.purpose == Purpose::WithInput)?;
        pair.fingerprinted = self.kept_frames().collect();
        Ok(pair)
    }

    /// One is early, in case the pass is cut short.
    fn kept_frames(&self) -> impl Iterator<Item = u64> {
        let count = self.frames.len();
        let places = [7, count / 5, count / 3, count / 2, count.saturating_sub(1)];
        places.into_iter().filter_map(|place| self.frames.get(place).copied())
    }

    /// A limit only ends the pass where it says nothing against the second program.
    fn halted(&self, halt: Halt, outcome: Outcome) -> Result<Outcome> {
        match halt {
            Halt::Failed([Some(_), Some(_)]) if self.purpose == Purpose::Later => Ok(outcome),
            Halt::Failed([Some(_), _]) if self.deadline.is_some() && outcome.done > 0 => Ok(outcome),
            Halt::Failed(errors) => errors.into_iter().flatten().next().map_or(Ok(outcome), Err),
            Halt::OutOfTime => Ok(outcome),
        }
    }

    fn is_too_slow(&self, ran: &[Frame; 2]) -> bool {
        self.purpose == Purpose::Later && ran.iter().all(|frame| frame.took > self.diff.settings.timeout / SLOW)
    }

    fn take_in(&self, ran: [Frame; 2], outcome: &mut Outcome, listener: &mut dyn Listener) {
        for (program, ran) in self.programs.iter().zip(&ran) {
            ran.warnings.iter().for_each(|error| listener.warning(program.describe(error)));
        }
        outcome.thrown += u64::from(ran.iter().all(|frame| frame.record.has_thrown));
        outcome.listens |= ran.iter().any(|frame| frame.listens);
        let place = outcome.done;
        let count = self.frames.len();
        if self.kept_frames().any(|frame| frame == self.frames[place]) {
            outcome.kept.push((self.frames[place], ran));
        }
        outcome.done += 1;
        listener.progress(outcome.done as u64, count as u64);
    }

    fn compare_calls(
        &self,
        mut pair: WorkerPair,
        outcome: &mut Outcome,
        listener: &mut dyn Listener,
    ) -> std::result::Result<Ending, Halt> {
        self.frames.iter().take(AHEAD).for_each(|&frame| pair.begin(frame));
        for place in 0..self.frames.len() {
            let ran = pair.frames()?;
            // The first frame is always waited for.
            pair.deadline = self.deadline;
            if ran.iter().any(|frame| frame.has_read) {
                return Ok(Ending::NeedsPixels);
            }
            if !ran[0].record.agrees(&ran[1].record) {
                outcome.have_calls_differed = true;
                return Ok(Ending::NeedsPixels);
            }
            let is_last = self.is_too_slow(&ran);
            self.take_in(ran, outcome, listener);
            if is_last {
                break;
            }
            if let Some(&frame) = self.frames.get(place + AHEAD) {
                pair.begin(frame);
            }
        }
        Ok(Ending::Finished)
    }

    fn compare_pictures(
        &self,
        mut pair: WorkerPair,
        outcome: &mut Outcome,
        listener: &mut dyn Listener,
    ) -> std::result::Result<(), Halt> {
        let mut cause = None;
        for (place, &frame) in self.frames.iter().enumerate() {
            let ran = pair.step(frame)?;
            let agree = ran[0].record.agrees(&ran[1].record);
            cause = Cause::between(frame, [&ran[0].record, &ran[1].record]).or(cause);
            outcome.have_calls_differed |= !agree;
            let is_last = place + 1 == self.frames.len() || self.is_too_slow(&ran);
            let is_due = (place as u64).is_multiple_of(GLANCE) || is_last || frame != place as u64;
            let must_look = !agree && self.diff.tolerance.is_none() || is_due && outcome.have_calls_differed;
            let pictures = must_look.then(|| pair.pictures()).transpose()?;
            pair.deadline = self.deadline;
            self.take_in(ran, outcome, listener);
            if let Some(pictures) = pictures.filter(|[a, b]| !a.looks_like(b, self.diff.tolerance)) {
                let has_input = self.purpose == Purpose::WithInput;
                outcome.divergence = Some(Divergence { frame, has_input, cause, what: None, pictures });
                break;
            }
            if is_last {
                break;
            }
        }
        Ok(())
    }
}
