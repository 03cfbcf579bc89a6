//! Runs an effect with a made-up spectrum and a made-up visitor, for comparing it with another.

use std::sync::Arc;
use std::time::Duration;

use adit_engine::color::Pixel;
use adit_engine::effect::{Inputs, Keys, Limits, Mouse, Spectrum};
use adit_engine::error::Error;
use adit_engine::files::{FileRequest, FilesRead};
use adit_engine::geometry::Size;

use super::job::{Job, LoadedJob, Observer};
use crate::runner::{Launch, Message};

const BINS: u64 = 1024;
const FRAMES_A_BEAT: u64 = 28;
/// The visitor does something new after so many frames.
const FRAMES_A_GESTURE: u64 = 7;

pub struct Rehearsal<'a> {
    job: &'a Job,
    loaded: LoadedJob<'a>,
    said: Said,
    /// The one that was asked for last.
    frame: Option<u64>,
    has_jumped: bool,
}

/// All that one frame gave.
pub struct Take {
    pub pixels: Vec<Pixel>,
    /// After a jump in time, only what the effect makes as it draws.
    pub sound: Vec<[i16; 2]>,
    pub printed: Vec<String>,
    pub warnings: Vec<Error>,
}

#[derive(Default)]
struct Said {
    printed: Vec<String>,
    warnings: Vec<Error>,
}

impl Observer for Said {
    fn message(&mut self, message: Message) {
        match message {
            Message::Print(line) => self.printed.push(line),
            Message::Warning(error) => self.warnings.push(error),
        }
    }

    fn progress(&mut self, _: u64, _: u64) {}
}

impl<'a> Rehearsal<'a> {
    /// `file` stands in for the effect's own, and `timeout` for the job's if it is shorter.
    pub fn start(job: &'a Job, file: Arc<[u8]>, timeout: Duration) -> Result<Self, Error> {
        let requests = job.launch.spec.path.clone().map(FileRequest::Script);
        let pinned = FilesRead::from_iter(requests.map(|request| (request, Ok(Some(file)))));
        let limits = Limits { timeout: timeout.min(job.launch.limits.timeout), ..job.launch.limits };
        let mut said = Said::default();
        let loaded = job.load_as(&Launch { limits, ..job.launch.clone() }, pinned, &mut said)?;
        Ok(Self { job, loaded, said, frame: None, has_jumped: false })
    }

    /// Frames may be left out.
    pub fn request(&mut self, frame: u64, has_visitor: bool) {
        self.request_with(frame, |inputs| {
            if has_visitor {
                inputs.keys = keys(frame);
                inputs.mouse = mouse(frame, inputs.size);
            }
        });
    }

    pub fn request_with(&mut self, frame: u64, change: impl FnOnce(&mut Inputs)) {
        self.has_jumped |= self.frame.replace(frame).map_or(0, |last| last + 1) != frame;
        let score = self.loaded.music.as_ref().and_then(|analysis| analysis.music.score.clone());
        let mut inputs =
            Inputs { spectrum: spectrum(frame).into(), score, length: self.loaded.length, ..self.job.inputs(frame) };
        change(&mut inputs);
        self.loaded.runner.request(inputs, false);
    }

    /// In seconds.
    pub fn length(&self) -> Option<f64> {
        self.loaded.length
    }

    /// From its start.
    pub fn music(&mut self, seconds: f64) -> Result<Vec<[i16; 2]>, Error> {
        const STRETCH: f64 = 1.0 / 60.0;
        let mut samples = Vec::new();
        for index in 0..(seconds / STRETCH) as u32 {
            let [start, end] = [index, index + 1].map(|index| f64::from(index) * STRETCH);
            self.loaded.make_music(end, &mut self.said)?;
            samples.extend(self.loaded.music.iter().flat_map(|analysis| analysis.music.samples_in(start..end)));
        }
        Ok(samples)
    }

    pub fn wait(&mut self) -> Result<Take, Error> {
        let frame = self.frame.unwrap_or(0);
        let drawn = self.loaded.wait(frame, &mut self.said)?;
        let mut pixels = vec![0; self.job.size.pixel_count()];
        drawn.picture.fit_into(&mut pixels, self.job.size);
        let mut sound: Vec<[i16; 2]> = drawn.sound.into_iter().flat_map(|made| made.samples).collect();
        if !self.has_jumped {
            let seconds = self.job.seconds(&(frame..frame + 1));
            self.loaded.make_music(seconds.end, &mut self.said)?;
            sound.extend(self.loaded.music.iter().flat_map(|analysis| analysis.music.samples_in(seconds.clone())));
        }
        let Said { printed, warnings } = std::mem::take(&mut self.said);
        Ok(Take { pixels, sound, printed, warnings })
    }
}

/// Bits that look random, by SplitMix64's mixer.
fn scrambled(first: u64, second: u64) -> u64 {
    let mixed = (first << 12 ^ second).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

fn fraction(first: u64, second: u64) -> f64 {
    scrambled(first, second) as f64 / u64::MAX as f64
}

/// Beats that die away, over noise that is loudest in the bass. Every seventh beat is silent.
fn spectrum(frame: u64) -> Spectrum {
    let beat = frame / FRAMES_A_BEAT;
    let loudness = if beat % 7 == 5 { 0.0 } else { 1.0 - (frame % FRAMES_A_BEAT) as f64 / (FRAMES_A_BEAT + 4) as f64 };
    let levels = |bin: u64| {
        let most = 1.0 / (1.0 + bin as f64 / 24.0);
        let smooth = most * loudness * (0.3 + 0.5 * fraction(beat, bin + BINS));
        [most * loudness * fraction(frame, bin), smooth, most * frame as f64 / 4.0]
    };
    Spectrum { bins: (0..BINS).map(levels).collect(), peak: 1.0 }
}

fn keys(frame: u64) -> Keys {
    let held_in = |frame: u64| {
        let gesture = frame / FRAMES_A_GESTURE;
        let arrow = Keys::bit(["up", "down", "left", "right"][(gesture / 3 % 4) as usize]).unwrap_or(0);
        // TIC-80 sees only four keys at once.
        let others = (0..2).map(|which| 1 << (scrambled(gesture, which) % 63));
        let buttons = Keys::bit(["z", "x", "space", "a", "s"][(gesture / 2 % 5) as usize]).filter(|_| gesture % 2 == 1);
        others.chain(buttons).fold(arrow, |held, key| held | key)
    };
    Keys { held: held_in(frame), pressed: held_in(frame) & !frame.checked_sub(1).map_or(0, held_in) }
}

fn mouse(frame: u64, size: Size) -> Mouse {
    let gesture = frame / FRAMES_A_GESTURE;
    let at = [(size.width(), 2), (size.height(), 3)].map(|(side, which)| side as f64 * fraction(frame / 2, which));
    let scroll = if frame.is_multiple_of(FRAMES_A_GESTURE) { (gesture % 3) as f64 - 1.0 } else { 0.0 };
    Mouse { at: Some(at), buttons: [2, 5, 3].map(|every| gesture % every == 1), scroll: [0.0, scroll] }
}
