//! Do two dweets draw the same?
//!
//! Both run as a `remote`, blind, and their calls are compared, which is quick. If any differ, they run
//! again with pixels, and the `picture`s decide the `finding`.

mod finding;
mod picture;
mod program;
mod remote;

use std::time::Duration;

use adit_dweet::internal::{Mode, Settings};

use crate::error::Result;
pub use finding::{Cause, Divergence, Finding, moment};
pub use picture::Picture;
pub use program::Program;
pub(crate) use remote::warnings;
use remote::{Duet, Frame};

/// Frames a second.
pub const RATE: u64 = 60;
const HOUR: u64 = 3600 * RATE;
const LATER_FRAMES: u64 = 120;
/// Once calls have differed, pictures are also compared this often: an unseen difference may come into view.
const GLANCE: u64 = 13;
/// Frames that a blind run may be ahead of the comparing.
const AHEAD: usize = 3;

#[derive(Clone, Copy)]
pub struct Diff {
    pub settings: Settings,
    /// How many frames run from the start.
    pub frames: u64,
    /// A distance between pictures that still agree. With one, only some frames are looked at.
    pub tolerance: Option<f64>,
}

pub trait Listener {
    fn warning(&mut self, _message: String) {}
    fn progress(&mut self, _done: u64, _total: u64) {}
}

impl Listener for () {}

impl Default for Diff {
    fn default() -> Self {
        let settings = Settings { timeout: Duration::from_secs(5), memory: 512 << 20 };
        Self { settings, frames: 60 * RATE, tolerance: None }
    }
}

/// Two programs under comparison.
struct Trial<'a> {
    diff: &'a Diff,
    programs: [&'a Program; 2],
    listener: &'a mut dyn Listener,
    warned: Vec<String>,
    /// The first frame whose calls differed.
    parted: Option<u64>,
    /// Some of the frames that ran in order, the latest last.
    kept: Vec<(u64, [Frame; 2])>,
}

impl Diff {
    pub fn run(&self, programs: [&Program; 2], listener: &mut dyn Listener) -> Result<Finding> {
        let mut trial = Trial { diff: self, programs, listener, warned: Vec::new(), parted: None, kept: Vec::new() };
        if let Some(divergence) = trial.compare(&(0..self.frames).collect::<Vec<_>>())? {
            return Ok(Finding::Differs(divergence.into()));
        }
        let later = if trial.are_stateless()? { self.later_frames() } else { Vec::new() };
        if !later.is_empty()
            && let Some(divergence) = trial.compare(&[&[0], &later[..]].concat())?
        {
            return Ok(Finding::Differs(divergence.into()));
        }
        Ok(Finding::Same { frames: self.frames, later: later.len(), by_pictures: trial.parted.is_some() })
    }

    /// They grow by a ratio, so they fall on no round time and no one phase of a period.
    fn later_frames(&self) -> Vec<u64> {
        let first = self.frames.max(1) as f64;
        let frame = |step| (first * (HOUR as f64 / first).powf(step as f64 / LATER_FRAMES as f64)).round() as u64;
        let mut frames: Vec<u64> = (1..=LATER_FRAMES).map(frame).filter(|&frame| frame >= self.frames).collect();
        frames.dedup();
        frames
    }
}

impl Trial<'_> {
    fn start(&self, mode: Mode) -> Result<Duet<'_>> {
        Duet::start(self.programs, self.diff.settings, mode)
    }

    fn compare(&mut self, frames: &[u64]) -> Result<Option<Divergence>> {
        if self.have_the_same_calls(frames)? { Ok(None) } else { self.look(frames) }
    }

    fn take_in(&mut self, frames: &[u64], place: usize, ran: [Frame; 2]) {
        for (program, ran) in self.programs.iter().zip(&ran) {
            for warning in ran.warnings.iter().map(|fault| program.describe(fault)) {
                if !self.warned.contains(&warning) {
                    self.listener.warning(warning.clone());
                    self.warned.push(warning);
                }
            }
        }
        self.listener.progress(place as u64 + 1, frames.len() as u64);
        if place == 0 {
            self.kept.clear();
        }
        if [2, 3, 5].map(|part| frames.len() / part).contains(&place) || place + 1 == frames.len() {
            self.kept.push((frames[place], ran));
        }
    }

    /// No, as well, if either reads pixels, which a blind run lacks.
    fn have_the_same_calls(&mut self, frames: &[u64]) -> Result<bool> {
        let duet = Duet::start(self.programs, self.diff.settings, Mode::Blind)?;
        frames.iter().take(AHEAD).for_each(|&frame| duet.begin(frame));
        for place in 0..frames.len() {
            let [a, b] = duet.frames()?;
            if a.has_read || b.has_read || !a.record.agrees(&b.record) {
                return Ok(false);
            }
            frames.get(place + AHEAD).inspect(|&&frame| duet.begin(frame));
            self.take_in(frames, place, [a, b]);
        }
        Ok(true)
    }

    fn look(&mut self, frames: &[u64]) -> Result<Option<Divergence>> {
        let (duet, mut cause) = (Duet::start(self.programs, self.diff.settings, Mode::Recording)?, None);
        for (place, &frame) in frames.iter().enumerate() {
            let [a, b] = duet.step(frame)?;
            let agree = a.record.agrees(&b.record);
            cause = Cause::between(frame, [&a.record, &b.record]).or(cause);
            self.parted = self.parted.or((!agree).then_some(frame));
            self.take_in(frames, place, [a, b]);
            let is_due = (place as u64).is_multiple_of(GLANCE) || place + 1 == frames.len() || frame != place as u64;
            if !agree && self.diff.tolerance.is_none() || is_due && self.parted.is_some() {
                let pictures = duet.pictures()?;
                if !pictures[0].looks_like(&pictures[1], self.diff.tolerance) {
                    return Ok(Some(Divergence { frame, cause, pictures }));
                }
            }
        }
        Ok(None)
    }

    /// Whether each makes the same calls when the frames between are left out.
    fn are_stateless(&self) -> Result<bool> {
        let duet = self.start(Mode::Blind)?;
        duet.step(0)?;
        for (frame, in_order) in self.kept.iter().rev() {
            // A program that needs every frame may well pass a limit without them.
            let Ok(alone) = duet.step(*frame) else { return Ok(false) };
            if alone.iter().zip(in_order).any(|(a, b)| a.has_read || !a.record.agrees(&b.record)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
