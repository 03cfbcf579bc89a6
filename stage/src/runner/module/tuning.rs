//! Mends a module's pitch and loudness, where xmrs differs from the trackers.

use xmrs::core::fixed::tables::{AMIGA_C0_PERIOD, AMIGA_C0_PERIOD_LEGACY};
use xmrs::core::fixed::units::{Finetune, Volume};
use xmrs::prelude::{Instrument, InstrumentType, Module, Sample};
use xmrs::tracker::import::raw::RawModule;

/// In hertz. A sample is played at this, divided by its period.
const AMIGA_CLOCK: f64 = 3_546_894.0;
const AMIGA_CHANNELS: i32 = 4;
/// The steps of a finetune in a semitone.
const FINE_STEPS: i32 = 1 << 14;

/// xmrs tunes an A to 440 Hz, which is 18 cents above an Amiga. And it lets more than four channels clip.
pub(super) fn mend_mod(module: &mut Module, raw: &impl RawModule) {
    let sharpness = semitones(f64::from(AMIGA_C0_PERIOD_LEGACY) / f64::from(AMIGA_C0_PERIOD));
    for sample in module.instrument.iter_mut().flat_map(samples) {
        let fine = f64::from(sample.finetune.into_q15().raw()) / -f64::from(i16::MIN);
        tune(sample, f64::from(sample.relative_pitch) + fine - sharpness);
    }
    let channels = (raw.raw_channel_count() as i32).clamp(AMIGA_CHANNELS, 2 * AMIGA_CHANNELS);
    module.mix_volume = module.mix_volume.scaled_by(Volume::from_ratio(AMIGA_CHANNELS, channels));
}

/// xmrs rounds a sample's rate up to that of a whole period, which for a high rate is far off.
pub(super) fn mend_s3m(module: &mut Module, raw: &impl RawModule) {
    let middle_c = AMIGA_CLOCK * 16.0 / f64::from(AMIGA_C0_PERIOD);
    for (index, instrument) in module.instrument.iter_mut().enumerate() {
        let Some(rate) = raw.raw_sample(index).and_then(|it| it.sample_rate).filter(|&rate| rate > 0) else { continue };
        samples(instrument).for_each(|sample| tune(sample, semitones(f64::from(rate) / middle_c)));
    }
}

fn semitones(ratio: f64) -> f64 {
    12.0 * ratio.log2()
}

fn samples(instrument: &mut Instrument) -> impl Iterator<Item = &mut Sample> {
    let samples = if let InstrumentType::Default(sampled) = &mut instrument.instr_type {
        &mut sampled.sample[..]
    } else {
        &mut []
    };
    samples.iter_mut().flatten()
}

fn tune(sample: &mut Sample, semitones: f64) {
    let whole = semitones.round();
    sample.relative_pitch = whole as i8;
    sample.finetune = Finetune::from_ratio(((semitones - whole) * f64::from(FINE_STEPS)) as i32, FINE_STEPS);
}
