//! A sound file, decoded whole, so that a seek is instant and exact.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::Arc;

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::MediaSourceStream;

use super::spectrum::{Analyser, STEPS_A_SECOND, Spectrum};

/// A gibibyte of memory, and 93 minutes at 48 kHz.
const MOST_SAMPLES: u64 = 1 << 28;
const RATES: RangeInclusive<u32> = 8000..=384_000;
const FULL_SCALE: f32 = 32768.0;
const STEPS_BETWEEN_MARKS: u64 = 300;
/// By this many steps after the end, the spectrum has died away.
const AFTERMATH: u64 = 600;

pub(crate) struct Music {
    pub(super) rate: u32,
    /// Left and right.
    pub(super) samples: Vec<[i16; 2]>,
}

impl Music {
    pub fn open(path: &Path) -> Result<Self, String> {
        if !path.is_file() {
            return Err(if path.exists() { "it is not a file" } else { "no such file" }.into());
        }
        let file = File::open(path).map_err(|error| error.to_string())?;
        // The decoders panic on some damaged headers.
        let decoded = std::panic::catch_unwind(|| decode(file)).unwrap_or(Err("the file is damaged".into()));
        decoded.and_then(|music| if music.samples.is_empty() { Err("it holds no sound".into()) } else { Ok(music) })
    }

    /// As 16-bit stereo, with silence after the end. Returns the rate.
    pub fn write_raw(&self, seconds: Range<f64>, file: File) -> io::Result<u32> {
        let [first, end] = [seconds.start, seconds.end].map(|time| (time * f64::from(self.rate)).round() as usize);
        let (mut file, mut levels) =
            (BufWriter::new(file), (first..end).flat_map(|index| *self.samples.get(index).unwrap_or(&[0; 2])));
        levels.try_for_each(|level| file.write_all(&level.to_le_bytes()))?;
        file.flush().map(|()| self.rate)
    }

    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.rate)
    }
}

fn decode(file: File) -> Result<Music, String> {
    let unknown =
        |why: &dyn std::fmt::Display| format!("this is not WAV, MP3, FLAC or Ogg Vorbis, or is damaged ({why})");

    let stream = MediaSourceStream::new(Box::new(file), Default::default());
    let format = symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default());
    let mut format = format.map_err(|error| unknown(&error))?;
    let track = format.default_track(TrackType::Audio).ok_or_else(|| unknown(&"no sound track"))?.clone();
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(|| unknown(&"no codec"))?;
    let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default());
    let mut decoder = decoder.map_err(|error| unknown(&error))?;

    let (mut music, mut packet_samples) = (Music { rate: 0, samples: Vec::new() }, Vec::<f32>::new());
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) if packet.track_id == track.id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => return Ok(music),
            // A file that was cut off, or written as a stream, plays as far as it goes.
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(music),
            Err(error) => return Err(unknown(&error)),
        };
        let sound = match decoder.decode(&packet) {
            Ok(sound) => sound,
            // An MP3 that was cut from a longer one starts with packets that need earlier ones.
            Err(Error::DecodeError(_)) if music.samples.is_empty() => continue,
            Err(error) => return Err(format!("the file is damaged at {:.1} s ({error})", music.seconds())),
        };
        let (rate, channels) = (sound.spec().rate(), sound.spec().channels().count());
        if !RATES.contains(&rate) || channels == 0 || ![0, rate].contains(&music.rate) {
            return Err(format!("its rate must be one from {} to {} Hz, not {rate}", RATES.start(), RATES.end()));
        }
        music.rate = rate;
        sound.copy_to_vec_interleaved(&mut packet_samples);
        music.samples.extend(packet_samples.chunks_exact(channels).map(stereo));
        if music.samples.len() as u64 > MOST_SAMPLES {
            return Err(format!("music is limited to {MOST_SAMPLES} samples a channel"));
        }
    }
}

/// Channels past the second go to both sides, so that the mean of the two is the mean of all.
fn stereo(channels: &[f32]) -> [i16; 2] {
    let (sides, others) = match *channels {
        [left, right, ref others @ ..] => ([left, right], others),
        _ => return [(channels[0] * FULL_SCALE).round() as i16; 2],
    };
    sides.map(|side| ((2.0 * side + others.iter().sum::<f32>()) / channels.len() as f32 * FULL_SCALE).round() as i16)
}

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
        let (analyser, spectrum) = (Analyser::new(music.rate), Arc::<Spectrum>::default());
        Self { music: music.into(), analyser, step: 0, marks: vec![spectrum.clone()], spectrum }
    }

    /// If it is more than `most_steps` away, the answer is as far as it got.
    pub fn at(&mut self, time: f64, most_steps: u64) -> Arc<Spectrum> {
        let steps = |seconds: f64| (seconds * STEPS_A_SECOND as f64 + 1e-3) as u64;
        let wanted = steps(time).min(steps(self.music.seconds()) + AFTERMATH);
        let mark = (wanted / STEPS_BETWEEN_MARKS).min(self.marks.len() as u64 - 1);
        if !(mark * STEPS_BETWEEN_MARKS..=wanted).contains(&self.step) {
            (self.step, self.spectrum) = (mark * STEPS_BETWEEN_MARKS, self.marks[mark as usize].clone());
        }
        for _ in 0..most_steps.min(wanted - self.step) {
            self.step += 1;
            let end = (self.step * u64::from(self.music.rate) / STEPS_A_SECOND) as usize;
            let mono = |&[left, right]: &[i16; 2]| (f32::from(left) + f32::from(right)) / 2.0 / FULL_SCALE;
            let latest = (0..end).map(|index| self.music.samples.get(index).map_or(0.0, mono));
            self.analyser.step(Arc::make_mut(&mut self.spectrum), latest);
            if self.step == self.marks.len() as u64 * STEPS_BETWEEN_MARKS {
                self.marks.push(self.spectrum.clone());
            }
        }
        self.spectrum.clone()
    }
}
