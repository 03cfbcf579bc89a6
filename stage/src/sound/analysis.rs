//! The spectrum of music.

use std::sync::Arc;

use adit_engine::effect::Spectrum;

use super::analyser::{Analyser, STEPS_A_SECOND};
use super::file::FULL_SCALE;
use super::music::Music;

const STEPS_BETWEEN_MARKS: u64 = 300;
/// By this many steps after the end, the spectrum has died away.
const AFTERMATH: u64 = 600;

/// The music's spectrum at any time. It is always that of stepping from the start, whatever was asked before.
pub(crate) struct Analysis {
    pub music: Arc<Music>,
    analyser: Analyser,
    step: u64,
    spectrum: Arc<Spectrum>,
    /// Earlier spectra to go on from.
    marks: Vec<Arc<Spectrum>>,
}

impl Analysis {
    pub fn new(music: Music) -> Self {
        let analyser = Analyser::new(music.rate);
        let spectrum = Arc::<Spectrum>::default();
        Self { music: music.into(), analyser, step: 0, marks: vec![spectrum.clone()], spectrum }
    }

    /// If it is more than `most_steps` away, the answer is as far as it got.
    pub fn at(&mut self, time: f64, most_steps: u64) -> Arc<Spectrum> {
        let wanted = steps(time).min(self.music.seconds.map_or(u64::MAX, |seconds| steps(seconds) + AFTERMATH));
        let mark = (wanted / STEPS_BETWEEN_MARKS).min(self.marks.len() as u64 - 1);
        if !(mark * STEPS_BETWEEN_MARKS..=wanted).contains(&self.step) {
            self.step = mark * STEPS_BETWEEN_MARKS;
            self.spectrum = self.marks[mark as usize].clone();
        }
        for _ in 0..most_steps.min(wanted - self.step) {
            self.take_step();
            if self.step == self.marks.len() as u64 * STEPS_BETWEEN_MARKS {
                self.marks.push(self.spectrum.clone());
            }
        }
        self.spectrum.clone()
    }

    /// For music whose past is not kept. After a seek it goes on from the new time, and only `at` is exact.
    pub fn follow(&mut self, time: f64, most_steps: u64) -> Arc<Spectrum> {
        let wanted = steps(time);
        if most_steps == 0 {
            return self.spectrum.clone();
        }
        if wanted < self.step {
            self.spectrum = Arc::default();
        }
        if !(wanted.saturating_sub(most_steps)..=wanted).contains(&self.step) {
            self.step = wanted.saturating_sub(1);
        }
        while self.step < wanted {
            self.take_step();
        }
        self.spectrum.clone()
    }

    fn take_step(&mut self) {
        self.step += 1;
        let end = self.step.saturating_mul(self.music.rate.into()) / STEPS_A_SECOND;
        let first = end.saturating_sub(self.analyser.window() as u64);
        let mut latest = vec![[0; 2]; (end - first) as usize];
        self.music.copy(first, &mut latest);
        let mono = |[left, right]: [i16; 2]| (f32::from(left) + f32::from(right)) / 2.0 / FULL_SCALE;
        self.analyser.step(Arc::make_mut(&mut self.spectrum), latest.into_iter().map(mono));
    }
}

fn steps(seconds: f64) -> u64 {
    (seconds * STEPS_A_SECOND as f64 + 1e-3) as u64
}
