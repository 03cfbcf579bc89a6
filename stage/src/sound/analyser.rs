//! Measures the spectrum, with the conventions of TIC-80 and Bonzomatic.

use adit_engine::effect::Spectrum;

use super::fourier::Fourier;

pub(super) const STEPS_A_SECOND: u64 = 60;
/// The window is this long at this rate. At any other it lasts as long, so a bin keeps its 21.5 Hz.
pub(super) const WINDOW: usize = 2048;
pub(super) const RATE: u32 = 44_100;
const BINS: usize = 1024;
/// Each step keeps this part of the distance between the old peak and a lower one.
const PEAK_SMOOTHING: f32 = 0.995;
const LOWEST_PEAK: f32 = 0.01;
const SMOOTHING: f32 = 0.6;

pub(super) struct Analyser(Fourier);

impl Analyser {
    pub fn new(rate: u32) -> Self {
        let window = (WINDOW as f64 * f64::from(rate) / f64::from(RATE)).round() as usize;
        Self(Fourier::new(window, BINS))
    }

    pub fn window(&self) -> usize {
        self.0.length
    }

    /// Moves the spectrum on by one step. Silence stands before `latest`, if that is short of a window.
    pub fn step(&self, spectrum: &mut Spectrum, latest: impl DoubleEndedIterator<Item = f32>) {
        let mut samples = vec![0.0; self.window()];
        samples.iter_mut().rev().zip(latest.rev()).for_each(|(slot, sample)| *slot = sample);

        let scale = 2.0 * WINDOW as f32 / self.window() as f32;
        let levels: Vec<f32> = self.0.magnitudes(&samples).into_iter().map(|magnitude| magnitude * scale).collect();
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
