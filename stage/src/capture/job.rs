//! Runs an effect through a span of frames, with no clock.

use std::ops::Range;

use adit_engine::effect::{Audio, Inputs, KnobValues};
use adit_engine::error::Error;
use adit_engine::files::FilesRead;
use adit_engine::geometry::Size;

use crate::runner::{Drawn, Launch, Message, Runner};
use crate::sound::{Analysis, Feed, Music};

const MAX_FRAMES: u64 = 10_000_000;
/// How long a range lasts when neither it nor the effect has an end.
const USUAL_SECONDS: f64 = 10.0;
/// In seconds. The spectrum rounds a time that is just short of one of its steps up to that.
const SPECTRUM_MARGIN: f64 = 1e-4;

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
    pub knob_values: KnobValues,
    pub span: Span,
    pub fps: f64,
}

pub trait Observer {
    fn message(&mut self, message: Message);
    fn progress(&mut self, done: u64, total: u64);
}

/// A job whose effect has loaded.
pub(super) struct LoadedJob<'a> {
    job: &'a Job,
    pub runner: Runner,
    pub music: Option<Analysis>,
    /// If the music is still being made.
    pub feed: Option<Feed>,
    /// In seconds, unless it is endless.
    pub length: Option<f64>,
    /// The frames to run, of which the last are `kept`.
    pub frames: Range<u64>,
    pub kept: Range<u64>,
}

impl Job {
    fn time(&self, frame: u64) -> f64 {
        if let Span::At(time) = self.span { time } else { frame as f64 / self.fps }
    }

    /// The time for which these frames are shown.
    pub(super) fn seconds(&self, frames: &Range<u64>) -> Range<f64> {
        self.time(frames.start)..self.time(frames.end.saturating_sub(1)) + 1.0 / self.fps
    }

    pub(super) fn inputs(&self, frame: u64) -> Inputs {
        let knob_values = self.launch.knob_values_with(&self.knob_values);
        Inputs::unattended(self.time(frame), 1.0 / self.fps, self.size, knob_values)
    }

    /// The first frame at or after a time. The margin forgives the rounding of times like 0.1.
    fn frame_from(&self, seconds: f64) -> u64 {
        (seconds * self.fps - 1e-6).ceil() as u64
    }

    pub(super) fn load(&self, observer: &mut dyn Observer) -> Result<LoadedJob<'_>, Error> {
        self.load_as(&self.launch, FilesRead::new(), observer)
    }

    /// `pinned` stands in for the files.
    pub(super) fn load_as(
        &self,
        launch: &Launch,
        pinned: FilesRead,
        observer: &mut dyn Observer,
    ) -> Result<LoadedJob<'_>, Error> {
        let first = match self.span {
            Span::Range { from, preroll: false, .. } => self.frame_from(from),
            _ => 0,
        };
        let runner = Runner::load(launch, self.inputs(first), pinned, &mut |message| observer.message(message))?;
        let (mut music, mut feed) = match &runner.timing.audio {
            Some(Audio::File(path)) => {
                Music::open(path, &self.launch, false).map(|(music, feed)| (Some(music), feed))?
            }
            _ => (None, None),
        };
        if let Some(warning) = music.as_ref().and_then(|music| music.warning.clone()) {
            observer.message(Message::Warning(warning));
        }
        let length = runner.timing.length.or(music.as_ref().and_then(|music| music.seconds));
        let kept = match self.span {
            Span::At(_) => 0..1,
            Span::Frame(frame) => frame..frame.saturating_add(1),
            Span::Range { from, to, .. } => {
                let end = if to.is_none() && length.is_some() { ", the demo's length," } else { "" };
                let to = to.or(length).unwrap_or(from + USUAL_SECONDS);
                let kept = self.frame_from(from)..self.frame_from(to);
                if kept.is_empty() {
                    return Err(Error::new(format!("no frame lies from {from} s to {to} s{end} at {} fps", self.fps)));
                }
                kept
            }
        };
        if kept.end - first > MAX_FRAMES {
            return Err(Error::new(format!("a run is limited to {MAX_FRAMES} frames, unseen ones included")));
        }
        if runner.timing.audio == Some(Audio::Function) {
            // From time 0 whatever the span, since the function may keep state.
            let seconds = self.seconds(&kept).end.min(length.unwrap_or(f64::INFINITY));
            let inputs = Inputs { time: 0.0, ..self.inputs(0) };
            let (made, its_feed) = Music::of_function(&runner.launch, inputs, runner.files_read.clone(), seconds)?;
            music = Some(made);
            feed = Some(its_feed);
        }
        Ok(LoadedJob {
            job: self,
            runner,
            music: music.map(Analysis::new),
            feed,
            length,
            frames: first..kept.end,
            kept,
        })
    }
}

impl LoadedJob<'_> {
    /// Waits until the music has been made up to this time.
    pub fn make_music(&mut self, time: f64, observer: &mut dyn Observer) -> Result<(), Error> {
        self.feed.as_mut().map_or(Ok(()), |feed| feed.wait_for(time, &mut |message| observer.message(message)))
    }

    /// Waits until the music that this frame hears has been made.
    pub fn prepare(&mut self, frame: u64, observer: &mut dyn Observer) -> Result<(), Error> {
        self.make_music(self.job.time(frame) + SPECTRUM_MARGIN, observer)
    }

    /// Once it has been prepared.
    pub fn request(&mut self, frame: u64) {
        self.request_if_seen(frame, self.kept.contains(&frame));
    }

    pub fn request_if_seen(&mut self, frame: u64, is_seen: bool) {
        let inputs = self.job.inputs(frame);
        let spectrum = self.music.as_mut().map(|music| music.at(inputs.time, u64::MAX)).unwrap_or_default();
        let score = self.music.as_ref().and_then(|analysis| analysis.music.score.clone());
        self.runner.request(Inputs { is_seen, spectrum, score, length: self.length, ..inputs }, false);
    }

    pub fn wait(&mut self, frame: u64, observer: &mut dyn Observer) -> Result<Drawn, Error> {
        let drawn = self.runner.wait(&mut |message| observer.message(message))?;
        for name in self.job.knob_values.keys() {
            match self.runner.lacks_knob(name) {
                Some(error) if frame == self.frames.start && !self.runner.mentions(name) => return Err(error),
                Some(error) if frame + 1 == self.frames.end => {
                    observer.message(Message::Warning(Error {
                        message: format!("no frame used the parameter '{name}'"),
                        ..error
                    }));
                }
                _ => {}
            }
        }
        if frame == self.kept.start {
            self.runner.unknown_saved_knobs().into_iter().for_each(|error| observer.message(Message::Warning(error)));
        }
        observer.progress(frame + 1 - self.frames.start, self.frames.end - self.frames.start);
        Ok(drawn)
    }
}
