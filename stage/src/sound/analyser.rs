//! Measures the spectrum, with the conventions of TIC-80 and Bonzomatic.

use std::sync::Arc;

use adit_engine::effect::Spectrum;
use realfft::{RealFftPlanner, RealToComplex};

pub(super) const STEPS_A_SECOND: u64 = 60;
/// The window is this long at this rate. At any other it lasts as long, so a bin keeps its 21.5 Hz.
pub(super) const WINDOW: usize = 2048;
pub(super) const RATE: u32 = 44_100;
const BINS: usize = 1024;
/// Each step keeps this part of the distance between the old peak and a lower one.
const PEAK_SMOOTHING: f32 = 0.995;
const LOWEST_PEAK: f32 = 0.01;
const SMOOTHING: f32 = 0.6;

pub(super) struct Analyser(Arc<dyn RealToComplex<f32>>);

impl Analyser {
    pub fn new(rate: u32) -> Self {
        let window = (WINDOW as f64 * f64::from(rate) / f64::from(RATE)).round() as usize;
        Self(RealFftPlanner::new().plan_fft_forward(window))
    }

    pub fn window(&self) -> usize {
        self.0.len()
    }

    /// Moves the spectrum on by one step. Silence stands before `latest`, if that is short of a window.
    pub fn step(&self, spectrum: &mut Spectrum, latest: impl DoubleEndedIterator<Item = f32>) {
        let mut samples = self.0.make_input_vec();
        let mut waves = self.0.make_output_vec();
        samples.iter_mut().rev().zip(latest.rev()).for_each(|(slot, sample)| *slot = sample);
        self.0.process(&mut samples, &mut waves).expect("the buffers are the plan's own");

        let scale = 2.0 * WINDOW as f32 / self.window() as f32;
        let levels: Vec<f32> = waves.iter().take(BINS).map(|wave| wave.norm_sqr().sqrt() * scale).collect();
        let loudest = levels.iter().copied().fold(LOWEST_PEAK, f32::max);
        // TIC-80 always divides by the peak of the step before, so there a bin passes 1 when the sound swells.
        let peak = spectrum.peak.max(loudest);
        spectrum.peak = loudest + (peak - loudest) * PEAK_SMOOTHING;
        spectrum.bins.resize(BINS, [0.0; 3]);
        for ([now, smooth, integral], level) in spectrum.bins.iter_mut().zip(levels) {
            let level = level / peak;
            *now = level.into();
            *smooth = (SMOOTHING * *smooth as f32 + (1.0 - SMOOTHING) * level).into();
            *integral += *now / STEPS_A_SECOND as f64;
        }
    }
}
