//! Decodes the parts that the survey found, and puts each packet at its time.

use std::ops::Range;

use super::flaws::Flaws;
use super::stream::Stream;
use super::survey::Survey;
use super::{DecodeError, Part};
use crate::opened::Opened;

pub(in crate::sound) const FULL_SCALE: f32 = 32768.0;

pub(in crate::sound) struct Decoded {
    /// That of the first part.
    pub rate: u32,
    pub samples: Vec<[i16; 2]>,
    pub flaws: Flaws,
}

/// Room for a part's delay and its last packet, so that the samples need not move.
const SPARE_SAMPLES: usize = 1 << 17;

type Samples = Vec<[i16; 2]>;

pub(super) fn all(
    file: &Opened,
    Survey { parts, rate, length, mut flaws, .. }: Survey,
) -> Result<Decoded, DecodeError> {
    let mut samples = room_for(length)?;
    for part in &parts {
        let start = samples.len() as f64 / f64::from(rate);
        let silences = if part.rate == rate {
            append(file, part, &mut samples)?
        } else {
            let mut own = room_for(part.padded_length())?;
            let silences = append(file, part, &mut own)?;
            let step = f64::from(part.rate) / f64::from(rate);
            samples.extend((0..part.padded_length_at(rate)).map(|index| between(&own, index as f64 * step)));
            silences
        };
        let time = |sample: u64| start + sample.saturating_sub(part.delay) as f64 / f64::from(part.rate);
        silences.into_iter().for_each(|silence| flaws.damaged(time(silence.start)..time(silence.end)));
    }
    Ok(Decoded { rate, samples, flaws })
}

fn room_for(length: u64) -> Result<Samples, DecodeError> {
    let mut samples = Vec::new();
    samples.try_reserve_exact(length as usize + SPARE_SAMPLES).map_err(|_| DecodeError::NoMemory)?;
    Ok(samples)
}

/// Returns the stretches that would not decode, counted as the part's gaps are.
fn append(file: &Opened, part: &Part, samples: &mut Samples) -> Result<Vec<Range<u64>>, DecodeError> {
    let mut stream = Stream::open(file, part.format, &part.ranges)?;
    let mut decoder = stream.decoder()?;
    let mut gaps = part.gaps.iter().peekable();
    let mut silences = Vec::new();
    let mut levels = Vec::<f32>::new();
    let origin = samples.len();
    let end = part.delay + part.length;
    let reach = |samples: &mut Samples, position: u64| samples.resize(origin + position as usize, [0; 2]);

    let mut position = 0;
    for (index, packet) in stream.packets().enumerate() {
        if let Some(gap) = gaps.next_if(|gap| gap.packet == index).filter(|gap| !gap.samples.is_empty()) {
            position = gap.samples.end.min(end);
            reach(samples, position);
            decoder.reset();
        }
        let next = end.min(position + packet.dur.get());
        match decoder.decode(&packet) {
            Ok(sound) => {
                sound.copy_to_vec_interleaved(&mut levels);
                samples.extend(levels.chunks_exact(sound.spec().channels().count().max(1)).map(stereo));
            }
            Err(_) => silences.push(position..next),
        }
        position = next;
        reach(samples, position);
    }
    if position < end {
        silences.push(position..end);
    }
    reach(samples, part.delay + part.padded_length());
    samples.drain(origin..origin + part.delay as usize);
    Ok(silences)
}

/// Channels past the second go to both sides, so that the mean of the two is the mean of all.
fn stereo(channels: &[f32]) -> [i16; 2] {
    let (sides, others) = match *channels {
        [left, right, ref others @ ..] => ([left, right], others),
        _ => return [(channels[0] * FULL_SCALE).round() as i16; 2],
    };
    sides.map(|side| ((2.0 * side + others.iter().sum::<f32>()) / channels.len() as f32 * FULL_SCALE).round() as i16)
}

/// The level at a position between two samples, on the line that joins them.
fn between(samples: &[[i16; 2]], position: f64) -> [i16; 2] {
    let [before, after] = [0, 1].map(|step| samples.get(position as usize + step).copied().unwrap_or_default());
    let level =
        |side: usize| f64::from(before[side]) * (1.0 - position.fract()) + f64::from(after[side]) * position.fract();
    [0, 1].map(|side| level(side).round() as i16)
}
