//! A quick test of a step, on a few frames.

use std::cell::Cell;
use std::time::{Duration, Instant};

use adit_dweet::internal::{Dweet, Error as DweetError, Mode, Record, Settings};

use crate::diff::{Picture, Program, visit, warnings};
use crate::error::{Result, fail};
use crate::shrink::{EARLY_FRAMES, LEAST_TIMEOUT, QUICK_FRAMES, Restriction, SLOWER};

/// A program that notes all that it does may be so many times slower again.
const SLOWER_WHEN_PROBED: u32 = 4;

pub(super) struct QuickTest {
    settings: Settings,
    mode: Mode,
    tolerance: Option<f64>,
    shots: Vec<(Record, Picture)>,
    /// The least that a frame took.
    pub frame_time: Duration,
    /// Why runs cannot show that a step is right, if they cannot.
    pub restriction: Option<Restriction>,
    /// No run goes on after this.
    pub deadline: Cell<Instant>,
    pub is_known_stateless: Cell<bool>,
}

impl QuickTest {
    /// It takes as many frames as the original runs in `allowance`.
    pub fn new(original: &Program, settings: Settings, tolerance: Option<f64>, allowance: Duration) -> Result<Self> {
        let failed = |error: DweetError| fail(original.describe(&error));
        let mut dweet = Dweet::load(&original.text, settings, Mode::Recording).or_else(failed)?;
        let mut shots = Vec::new();
        let mut times = Vec::new();
        let mut spent = Duration::ZERO;
        let mut listens = false;
        let mut has_read_date = false;
        for frame in QUICK_FRAMES {
            let begun = Instant::now();
            match visit(&mut dweet, frame) {
                Err(error) if shots.is_empty() => return fail(original.describe(&error)),
                Err(_) => break,
                Ok(()) => times.push(begun.elapsed()),
            }
            spent += begun.elapsed();
            // These are asked now: after a frame has passed its limit, the page answers no more.
            dweet.set_timeout(settings.timeout);
            listens |= dweet.listens();
            has_read_date |= dweet.has_read_date();
            shots.push((dweet.take_record(), Picture::of(&mut dweet)));
            let allowance = if shots.len() < EARLY_FRAMES { allowance * 3 } else { allowance };
            let Some(left) = (allowance + LEAST_TIMEOUT).checked_sub(spent) else { break };
            dweet.set_timeout(left.min(settings.timeout));
        }
        let is_unsupported = warnings(&mut dweet).iter().any(|error| error.message.contains("not supported"));
        let thrown = shots.iter().filter(|(record, _)| record.has_thrown).count();
        let restrictions = [
            (listens || has_read_date || is_unsupported).then_some(Restriction::Unrepeatable),
            (thrown * 2 > shots.len()).then_some(Restriction::Throws),
            (shots.len() < EARLY_FRAMES).then_some(Restriction::OutOfTime),
        ];
        let slowest = times.iter().copied().max().unwrap_or_default();
        Ok(Self {
            settings: Settings { timeout: (slowest * SLOWER + LEAST_TIMEOUT).min(settings.timeout), ..settings },
            mode: if dweet.has_read() { Mode::Recording } else { Mode::CallsOnly },
            // A margin, since `diff` looks at other frames.
            tolerance: tolerance.map(|tolerance| tolerance * 0.6),
            shots,
            frame_time: times.into_iter().min().unwrap_or_default(),
            restriction: restrictions.into_iter().flatten().next(),
            deadline: Instant::now().into(),
            is_known_stateless: false.into(),
        })
    }

    /// With no restriction, there are four or more.
    pub fn frames(&self) -> &[u64] {
        &QUICK_FRAMES[..self.shots.len()]
    }

    pub fn has_same_calls(&self, text: &str) -> bool {
        let is_same = |dweet: &mut Dweet, place: usize| self.is_same_record(&dweet.take_record(), place);
        self.run(self.page(self.mode, 1), text, self.frames(), is_same).is_some()
    }

    pub fn has_same_pictures(&self, text: &str) -> bool {
        let is_alike = |dweet: &mut Dweet, place: usize| {
            let (record, picture) = &self.shots[place];
            dweet.take_record().has_thrown == record.has_thrown
                && Picture::of(dweet).looks_like(picture, self.tolerance)
        };
        self.run(self.page(Mode::Drawing, 1), text, self.frames(), is_alike).is_some()
    }

    /// The value of an expression after the early frames of a program, and after all.
    pub fn early_and_late(&self, text: &str, expression: &str) -> Option<[String; 2]> {
        let mut early = None;
        let page = self.page(self.mode, SLOWER_WHEN_PROBED);
        let mut dweet = self.run(page, text, self.frames(), |dweet, place| {
            if place + 1 == EARLY_FRAMES {
                early = dweet.ask(expression).ok();
            }
            // A probe that broke the program would tell of another.
            dweet.take_record().has_thrown == self.shots[place].0.has_thrown
        })?;
        Some([early?, dweet.ask(expression).ok()?])
    }

    /// The value of an expression after each of these frames, on a page where `prelude` has run.
    pub fn after_each(&self, prelude: &str, text: &str, frames: &[u64], expression: &str) -> Option<Vec<String>> {
        let mut page = self.page(self.mode, SLOWER_WHEN_PROBED)?;
        let mut values = Vec::new();
        page.ask(prelude).ok()?;
        self.run(Some(page), text, frames, |dweet, _| {
            dweet.take_record();
            dweet.ask(expression).map(|value| values.push(value)).is_ok()
        })?;
        Some(values)
    }

    /// The value of an expression on a page where nothing has run.
    pub fn ask(&self, expression: &str) -> Option<String> {
        self.page(Mode::CallsOnly, 1)?.ask(expression).ok()
    }

    fn is_same_record(&self, record: &Record, place: usize) -> bool {
        let (original, _) = &self.shots[place];
        record.agrees(original) && record.has_thrown == original.has_thrown
    }

    fn page(&self, mode: Mode, slowness: u32) -> Option<Dweet> {
        let left = self.deadline.get().checked_duration_since(Instant::now())?;
        Dweet::empty(Settings { timeout: (self.settings.timeout * slowness).min(left), ..self.settings }, mode).ok()
    }

    fn run(
        &self,
        page: Option<Dweet>,
        text: &str,
        frames: &[u64],
        mut is_good: impl FnMut(&mut Dweet, usize) -> bool,
    ) -> Option<Dweet> {
        let mut dweet = page?.with_source(text).ok()?;
        let passes = |(place, &frame)| {
            Instant::now() < self.deadline.get() && visit(&mut dweet, frame).is_ok() && is_good(&mut dweet, place)
        };
        frames.iter().enumerate().all(passes).then_some(dweet)
    }
}
