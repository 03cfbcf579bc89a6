//! The lowest bins of a Fourier transform of any length.
//!
//! Bluestein's method makes it a convolution, which transforms of a power of two can do. rustfft's planner takes any
//! length too, but compiles every algorithm that it has: a third of this crate's build.

use std::f64::consts::PI;

use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftDirection, Length};

pub(super) struct Fourier {
    pub length: usize,
    bins: usize,
    fft: Radix4<f32>,
    /// Not needed if the length is a power of two.
    chirp: Option<Chirp>,
}

struct Chirp {
    /// One for each sample.
    factors: Vec<Complex32>,
    /// The transform of what the samples are convolved with.
    filter: Vec<Complex32>,
}

impl Fourier {
    /// It gives the bins up to half the length, and at most `most_bins`.
    pub fn new(length: usize, most_bins: usize) -> Self {
        let bins = most_bins.min(length / 2 + 1);
        if length.is_power_of_two() {
            return Self { length, bins, fft: Radix4::new(length, FftDirection::Forward), chirp: None };
        }
        let size = (length + bins - 1).next_power_of_two();
        let fft = Radix4::new(size, FftDirection::Forward);
        let factor = |n: usize| {
            let (sine, cosine) = (-PI * (n * n % (2 * length)) as f64 / length as f64).sin_cos();
            Complex32::new(cosine as f32, sine as f32)
        };
        let factors: Vec<Complex32> = (0..length).map(factor).collect();
        let filter_at = |n: usize| factors.get(if n < bins { n } else { size - n }).map(Complex32::conj);
        let mut filter: Vec<Complex32> = (0..size).map(|n| filter_at(n).unwrap_or_default() / size as f32).collect();
        fft.process(&mut filter);
        Self { length, bins, fft, chirp: Some(Chirp { factors, filter }) }
    }

    /// There are `length` samples.
    pub fn magnitudes(&self, samples: &[f32]) -> Vec<f32> {
        let mut waves: Vec<Complex32> = match &self.chirp {
            None => samples.iter().map(Complex32::from).collect(),
            Some(chirp) => samples.iter().zip(&chirp.factors).map(|(sample, factor)| sample * factor).collect(),
        };
        waves.resize(self.fft.len(), Complex32::ZERO);
        self.fft.process(&mut waves);
        if let Some(chirp) = &self.chirp {
            // The forward transform of the conjugate has the magnitudes of the inverse.
            waves.iter_mut().zip(&chirp.filter).for_each(|(wave, filter)| *wave = (*wave * filter).conj());
            self.fft.process(&mut waves);
        }
        waves[..self.bins].iter().map(|wave| wave.norm_sqr().sqrt()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_gives_the_magnitudes_of_the_plain_sum() {
        for length in [372, 1024, 1486, 2048, 2229, 3073, 4458] {
            let samples: Vec<f32> = (0..length).map(|n| (n as f32 * n as f32 / 977.0).sin()).collect();
            let found = Fourier::new(length, 1024).magnitudes(&samples);
            assert_eq!(found.len(), 1024.min(length / 2 + 1));
            for (bin, found) in found.into_iter().enumerate() {
                let (mut real, mut imaginary) = (0.0, 0.0);
                for (n, &sample) in samples.iter().enumerate() {
                    let (sine, cosine) = (2.0 * PI * (n * bin) as f64 / length as f64).sin_cos();
                    real += f64::from(sample) * cosine;
                    imaginary += f64::from(sample) * sine;
                }
                assert!((f64::from(found) - f64::hypot(real, imaginary)).abs() < 1e-3, "bin {bin} of {length}");
            }
        }
    }
}
