//! Mends a module's pitch and loudness, where xmrs differs from the trackers.

use xmrs::core::fixed::tables::C4_FREQ_HZ;
use xmrs::core::fixed::units::{Finetune, Volume};
use xmrs::prelude::{Instrument, InstrumentType, Module, Sample};
use xmrs::tracker::import::raw::RawModule;

/// In semitones. With this much less, xmrs's periods round to those of ProTracker's table.
const MOD_SHARPNESS: f64 = 10.0 / 64.0;
const AMIGA_CHANNELS: i32 = 4;
/// The steps of a finetune in a semitone.
const FINE_STEPS: i32 = 1 << 14;

/// xmrs tunes an A to 440 Hz, which is above an Amiga. And it lets more than four channels clip.
pub(super) fn mend_mod(module: &mut Module, raw: &impl RawModule) {
    for sample in module.instrument.iter_mut().flat_map(samples).flatten() {
        let fine = f64::from(sample.finetune.into_q15().raw()) / -f64::from(i16::MIN);
        tune(sample, f64::from(sample.relative_pitch) + fine - MOD_SHARPNESS);
    }
    let channels = (raw.raw_channel_count() as i32).clamp(AMIGA_CHANNELS, 2 * AMIGA_CHANNELS);
    module.mix_volume = module.mix_volume.scaled_by(Volume::from_ratio(AMIGA_CHANNELS, channels));
}

/// xmrs rounds a sample's rate up to that of a whole period, which for a high rate is far off.
pub(super) fn mend_s3m(module: &mut Module, raw: &impl RawModule) {
    for (index, instrument) in module.instrument.iter_mut().enumerate() {
        let Some(semitones) = above_middle_c(raw, index) else { continue };
        samples(instrument).iter_mut().flatten().for_each(|sample| tune(sample, semitones));
    }
}

/// xmrs plays some of the samples whose rate is low up to half a semitone flat.
pub(super) fn mend_it(module: &mut Module, raw: &impl RawModule, file: &[u8]) {
    const FLAGS: usize = 0x2c;
    const USES_INSTRUMENTS: u8 = 4;
    /// IT calls its middle C by a name that is one octave higher.
    const OCTAVE: f64 = 12.0;
    let uses_instruments = file.get(FLAGS).is_some_and(|flags| flags & USES_INSTRUMENTS != 0);
    for (instrument_index, instrument) in module.instrument.iter_mut().enumerate() {
        for (sample_index, sample) in samples(instrument).iter_mut().enumerate() {
            let index = if uses_instruments { sample_index } else { instrument_index };
            if let Some((sample, semitones)) = sample.as_mut().zip(above_middle_c(raw, index)) {
                tune(sample, semitones - OCTAVE);
            }
        }
    }
}

/// By how many semitones a sample's rate is above that at which xmrs plays a middle C.
fn above_middle_c(raw: &impl RawModule, index: usize) -> Option<f64> {
    let rate = raw.raw_sample(index)?.sample_rate.filter(|&rate| rate > 0)?;
    Some(12.0 * (f64::from(rate) / f64::from(C4_FREQ_HZ)).log2())
}

fn samples(instrument: &mut Instrument) -> &mut [Option<Sample>] {
    if let InstrumentType::Default(sampled) = &mut instrument.instr_type { &mut sampled.sample } else { &mut [] }
}

fn tune(sample: &mut Sample, semitones: f64) {
    let whole = semitones.round();
    sample.relative_pitch = whole as i8;
    sample.finetune = Finetune::from_ratio(((semitones - whole) * f64::from(FINE_STEPS)) as i32, FINE_STEPS);
}
