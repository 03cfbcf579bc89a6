//! Runs an effect through a span of frames, with no clock.

use std::ops::Range;

use crate::effect::{Inputs, Problem, Turns};
use crate::geometry::Size;
use crate::runner::{Drawn, Launch, Remark, Runner};
use crate::sound::{Analysis, Music};

const MAX_FRAMES: u64 = 10_000_000;
/// How long a range lasts when neither it nor the effect has an end.
const USUAL_SECONDS: f64 = 10.0;

#[derive(Clone, Copy, Debug)]
pub enum Span {
    /// One frame at this time, from a fresh state.
    At(f64),
    /// This frame, after all before it.
    Frame(u64),
    Range {
        from: f64,
        to: Option<f64>,
        preroll: bool,
    },
}

pub struct Job {
    pub launch: Launch,
    pub size: Size,
    pub turns: Turns,
    pub span: Span,
    pub fps: f64,
}

pub trait Observer {
    fn remark(&mut self, remark: Remark);
    fn progress(&mut self, done: u64, total: u64);
}

/// A job whose effect has loaded.
pub(super) struct Take<'a> {
    job: &'a Job,
    pub runner: Runner,
    pub music: Option<Analysis>,
    /// The frames to run, of which the last are `kept`.
    pub frames: Range<u64>,
    pub kept: Range<u64>,
}

impl Job {
    pub(super) fn time(&self, frame: u64) -> f64 {
        if let Span::At(time) = self.span { time } else { frame as f64 / self.fps }
    }

    fn inputs(&self, frame: u64) -> Inputs {
        let turns = self.launch.saved_turns.clone().into_iter().chain(self.turns.clone()).collect();
        Inputs::unattended(self.time(frame), 1.0 / self.fps, self.size, turns)
    }

    /// The first frame at or after a time. The margin forgives the rounding of times like 0.1.
    fn frame_from(&self, seconds: f64) -> u64 {
        (seconds * self.fps - 1e-6).ceil() as u64
    }

    pub(super) fn load(&self, observer: &mut dyn Observer) -> Result<Take<'_>, Problem> {
        let first = match self.span {
            Span::Range { from, preroll: false, .. } => self.frame_from(from),
            _ => 0,
        };
        let runner = Runner::load(&self.launch, self.inputs(first), &mut |remark| observer.remark(remark))?;
        let music = runner.timing.audio.as_deref().map(Music::open).transpose()?;
        if let Some(warning) = music.as_ref().and_then(|music| music.warning.clone()) {
            observer.remark(Remark::Warning(warning));
        }
        let length = runner.timing.length.or(music.as_ref().map(Music::seconds));
        let kept = match self.span {
            Span::At(_) => 0..1,
            Span::Frame(frame) => frame..frame.saturating_add(1),
            Span::Range { from, to, .. } => {
                let end = if to.is_none() && length.is_some() { ", the demo's length," } else { "" };
                let to = to.or(length).unwrap_or(from + USUAL_SECONDS);
                let kept = self.frame_from(from)..self.frame_from(to);
                if kept.is_empty() {
                    return Err(Problem::new(format!(
                        "no frame lies from {from} s to {to} s{end} at {} fps",
                        self.fps
                    )));
                }
                kept
            }
        };
        if kept.end - first > MAX_FRAMES {
            return Err(Problem::new(format!("a run is limited to {MAX_FRAMES} frames, unseen ones included")));
        }
        Ok(Take { job: self, runner, music: music.map(Analysis::new), frames: first..kept.end, kept })
    }
}

impl Take<'_> {
    pub fn request(&mut self, frame: u64) {
        self.request_if_seen(frame, self.kept.contains(&frame));
    }

    pub fn request_if_seen(&mut self, frame: u64, is_seen: bool) {
        let inputs = self.job.inputs(frame);
        let spectrum = self.music.as_mut().map(|music| music.at(inputs.time, u64::MAX)).unwrap_or_default();
        self.runner.request(Inputs { is_seen, spectrum, ..inputs }, false);
    }

    pub fn wait(&mut self, frame: u64, observer: &mut dyn Observer) -> Result<Drawn, Problem> {
        let drawn = self.runner.wait(&mut |remark| observer.remark(remark))?;
        for name in self.job.turns.keys() {
            match self.runner.lacks_knob(name) {
                Some(problem) if frame == self.frames.start && !self.runner.mentions(name) => return Err(problem),
                Some(problem) if frame + 1 == self.frames.end => {
                    observer.remark(Remark::Warning(Problem {
                        message: format!("no frame used the parameter '{name}'"),
                        ..problem
                    }));
                }
                _ => {}
            }
        }
        if frame == self.kept.start {
            self.runner.unknown_saved_knobs().into_iter().for_each(|problem| observer.remark(Remark::Warning(problem)));
        }
        observer.progress(frame + 1 - self.frames.start, self.frames.end - self.frames.start);
        Ok(drawn)
    }
}
