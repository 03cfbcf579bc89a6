//! A quick test of a step, on a few frames.

use std::time::{Duration, Instant};

use adit_dweet::internal::{Dweet, Fault, Mode, Record, Settings};

use crate::diff::{Picture, Program, warnings};
use crate::error::{Result, trouble};

/// Early frames in order, then jumps. None after the fourth is round, and `diff` tries all between.
const FRAMES: [u64; 12] = [0, 1, 2, 3, 19, 67, 151, 409, 1013, 2203, 3571, 20011];
/// Enough of them for a program that cannot jump in time.
pub(super) const EARLY: usize = 4;
/// A step that makes a frame this many times as slow has most likely made a loop endless.
const SLOWER: u32 = 8;
const LEAST_TIMEOUT: Duration = Duration::from_millis(150);

pub(super) struct Screen {
    settings: Settings,
    mode: Mode,
    tolerance: Option<f64>,
    shots: Vec<(Record, Picture)>,
    /// Whether it uses input, the date or something unsupported, whose effect no run here can show.
    pub is_partly_unseen: bool,
}

impl Screen {
    pub fn new(original: &Program, settings: Settings, tolerance: Option<f64>) -> Result<Self> {
        let failed = |fault: Fault| trouble(original.describe(&fault));
        let mut dweet = Dweet::load(&original.text, settings, Mode::Recording).or_else(failed)?;
        let (mut shots, mut slowest) = (Vec::new(), Duration::ZERO);
        for frame in FRAMES {
            let begun = Instant::now();
            match dweet.step(frame) {
                Err(fault) if shots.len() < EARLY => return trouble(original.describe(&fault)),
                Err(_) => break,
                Ok(()) => slowest = slowest.max(begun.elapsed()),
            }
            shots.push((dweet.take_record(), Picture::of(&mut dweet)));
        }
        Ok(Self {
            settings: Settings { timeout: (slowest * SLOWER + LEAST_TIMEOUT).min(settings.timeout), ..settings },
            mode: if dweet.has_read() { Mode::Recording } else { Mode::Blind },
            // A margin, since `diff` looks at other frames.
            tolerance: tolerance.map(|tolerance| tolerance * 0.6),
            shots,
            is_partly_unseen: dweet.varies_by_visit()
                || warnings(&mut dweet).iter().any(|fault| fault.message.contains("not supported")),
        })
    }

    pub fn has_same_calls(&self, text: &str) -> bool {
        self.run(text, self.mode, |dweet, place| dweet.take_record().agrees(&self.shots[place].0)).is_some()
    }

    pub fn has_same_pictures(&self, text: &str) -> bool {
        let is_alike =
            |dweet: &mut Dweet, place: usize| Picture::of(dweet).looks_like(&self.shots[place].1, self.tolerance);
        self.run(text, Mode::Drawing, is_alike).is_some()
    }

    /// The value of an expression after the early frames of a program, and after all.
    pub fn probe(&self, text: &str, expression: &str) -> Option<[String; 2]> {
        let mut early = None;
        let mut dweet = self.run(text, self.mode, |dweet, place| {
            if place + 1 == EARLY {
                early = dweet.ask(expression).ok();
            }
            dweet.take_record();
            true
        })?;
        Some([early?, dweet.ask(expression).ok()?])
    }

    /// The value of an expression on a page where nothing has run.
    pub fn ask(&self, expression: &str) -> Option<String> {
        Dweet::load("", self.settings, Mode::Blind).ok()?.ask(expression).ok()
    }

    fn run(&self, text: &str, mode: Mode, mut is_good: impl FnMut(&mut Dweet, usize) -> bool) -> Option<Dweet> {
        let mut dweet = Dweet::load(text, self.settings, mode).ok()?;
        let mut frames = FRAMES.into_iter().take(self.shots.len()).enumerate();
        frames.all(|(place, frame)| dweet.step(frame).is_ok() && is_good(&mut dweet, place)).then_some(dweet)
    }
}
