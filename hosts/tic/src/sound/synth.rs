//! Turns registers into samples. A channel's level moves in steps, on a clock of 2 MHz. Each step is added as a
//! windowed sinc, so that it does not alias, and the sum leaks, which removes the offset.

use std::f32::consts::{PI, TAU};

use adit_engine::effect::SOUND_RATE;

use super::{CHANNELS, LOUDEST, PCM_BYTES, Registers};

pub const TICK_SAMPLES: usize = SOUND_RATE as usize / 60;
const CLOCK: u32 = 255 << 13;
const TICK_CYCLES: u32 = CLOCK / 60;
const WAVE_STEPS: u32 = 32;
/// The four channels and the PCM share the range.
const FULL_LEVEL: f32 = i16::MAX as f32 / 5.0;
const LEAK: f32 = 1.0 / 512.0;
const TAPS: usize = 16;
/// The places between two samples at which a step can fall.
const FRACTIONS: usize = 64;

#[derive(Clone, Copy, Default)]
struct Oscillator {
    /// Of its next step, from the start of the tick.
    cycle: u32,
    /// The step of the wave, or the shift register of the noise.
    phase: u32,
    levels: [f32; 2],
}

/// The changes of level, for the left and the right.
struct Changes {
    kernels: [[f32; TAPS]; FRACTIONS],
    sides: [[f32; TICK_SAMPLES + TAPS]; 2],
    /// The ticks until all of them have been played.
    pending_ticks: u8,
}

impl Changes {
    fn step(&mut self, cycle: u32, levels: &mut [f32; 2], new_levels: [f32; 2]) {
        if *levels == new_levels {
            return;
        }
        let place = cycle as usize * TICK_SAMPLES * FRACTIONS / TICK_CYCLES as usize;
        for side in 0..2 {
            let change = new_levels[side] - levels[side];
            let samples = self.sides[side][place / FRACTIONS..].iter_mut();
            samples.zip(self.kernels[place % FRACTIONS]).for_each(|(sample, tap)| *sample += change * tap);
        }
        *levels = new_levels;
        self.pending_ticks = 2;
    }
}

pub(crate) struct Synth {
    oscillators: [Oscillator; CHANNELS],
    pcm_levels: [f32; 2],
    changes: Box<Changes>,
    sums: [f32; 2],
}

fn kernel(fraction: usize) -> [f32; TAPS] {
    const BANDWIDTH: f32 = 0.9;
    let taps: [f32; TAPS] = std::array::from_fn(|tap| {
        let distance = tap as f32 + 1.0 - (TAPS / 2) as f32 - (fraction as f32 + 0.5) / FRACTIONS as f32;
        (PI * BANDWIDTH * distance).sin() / distance * (1.0 + (TAU * distance / TAPS as f32).cos())
    });
    let sum: f32 = taps.iter().sum();
    taps.map(|tap| tap / sum)
}

impl Synth {
    pub fn new() -> Self {
        let changes = Changes { kernels: std::array::from_fn(kernel), sides: [[0.0; _]; 2], pending_ticks: 0 };
        Self { oscillators: Default::default(), pcm_levels: [0.0; 2], changes: changes.into(), sums: [0.0; 2] }
    }

    /// One tick's samples, unless they are silent.
    pub fn play(&mut self, registers: &Registers) -> Option<[[i16; 2]; TICK_SAMPLES]> {
        for channel in 0..CHANNELS {
            self.play_channel(channel, registers);
        }
        for (index, level) in (0..).zip(registers.pcm) {
            let levels = [f32::from(level) / 255.0 * FULL_LEVEL; 2];
            self.changes.step(index * (TICK_CYCLES / PCM_BYTES as u32), &mut self.pcm_levels, levels);
        }
        if self.changes.pending_ticks == 0 && self.sums.iter().all(|sum| sum.abs() < 0.5) {
            return None;
        }
        self.changes.pending_ticks = self.changes.pending_ticks.saturating_sub(1);
        let mut samples = [[0; 2]; TICK_SAMPLES];
        for (side, (changes, sum)) in self.changes.sides.iter_mut().zip(&mut self.sums).enumerate() {
            for (sample, change) in samples.iter_mut().zip(&*changes) {
                *sum += change - *sum * LEAK;
                sample[side] = *sum as i16;
            }
            changes.copy_within(TICK_SAMPLES.., 0);
            changes[TAPS..].fill(0.0);
        }
        Some(samples)
    }

    fn play_channel(&mut self, channel: usize, registers: &Registers) {
        let [low, high, wave @ ..] = registers.channels[channel];
        let frequency = u32::from(u16::from_le_bytes([low, high & 15]));
        let stereo = registers.stereo[channel];
        let gains = [stereo & 15, stereo >> 4].map(|side| f32::from(side * (high >> 4)) / f32::from(LOUDEST * LOUDEST));
        // A wave that is flat at the bottom stands for white noise, and one at the top for a buzz.
        let feedback = [(0x00, 0x12000), (0xff, 0x14)].into_iter().find(|(flat, _)| wave == [*flat; 16]).map(|it| it.1);
        let steps_in_period = if feedback.is_some() { WAVE_STEPS / 2 } else { WAVE_STEPS };
        let cycles = CLOCK.checked_div(frequency * steps_in_period).map_or(4096, |cycles| (cycles - 1).clamp(10, 4096));

        let Oscillator { cycle, phase, levels } = &mut self.oscillators[channel];
        while *cycle < TICK_CYCLES {
            let (height, next_phase) = match feedback {
                Some(feedback) => {
                    let bits = (*phase).max(1);
                    ((bits & 1) as f32, ((bits & 1) * feedback) ^ (bits >> 1))
                }
                None => {
                    let step = *phase % WAVE_STEPS;
                    (f32::from(wave[step as usize / 2] >> (step % 2 * 4) & 15) / 15.0, (step + 1) % WAVE_STEPS)
                }
            };
            self.changes.step(*cycle, levels, gains.map(|gain| gain * height * FULL_LEVEL));
            *phase = next_phase;
            *cycle += cycles;
        }
        *cycle -= TICK_CYCLES;
    }
}
