//! Divides a file into its parts, and adds up their lengths.

use std::ops::Range;

use memchr::memmem;

use super::bytes::Bytes;
use super::flaws::Flaws;
use super::stream::Stream;
use super::{DecodeError, Ending, MOST_BYTES, MOST_PARTS, MOST_SAMPLES, Part, flac, mp3, ogg, tags, wav};
use crate::opened::Opened;

/// Fewer unknown bytes than this are padding, or a tag of a rare kind.
const HARMLESS_BYTES: u64 = 4096;

/// How something begins: with a marker, and with bytes from there on that pass a test.
pub(super) struct Signature {
    pub marker: &'static [u8],
    pub test: fn(&[u8]) -> bool,
}

const ID3V2: Signature = Signature { marker: b"ID3", test: |bytes| tags::id3v2_length(bytes).is_some() };
const LONGEST_SIGNATURE: usize = 16;

#[derive(Default)]
pub(super) struct Survey {
    pub parts: Vec<Part>,
    /// That of the first part.
    pub rate: u32,
    /// In samples at that rate.
    pub length: u64,
    pub flaws: Flaws,
    first_error: Option<DecodeError>,
    /// The parts so far, with those that cannot be played.
    tried: usize,
}

pub(super) fn all(file: &Opened) -> Result<Survey, DecodeError> {
    let bytes = &mut Bytes::new(file)?;
    if bytes.length > MOST_BYTES {
        return Err(DecodeError::TooLarge);
    }
    let mut survey = Survey::default();
    let mut at = tags::skip(bytes, 0);
    while at < bytes.length {
        let end = survey.add_next(bytes, at)?;
        at = tags::skip(bytes, end);
    }
    if let Some(error) = bytes.error.take() {
        return Err(error.into());
    }
    if survey.parts.is_empty() {
        return Err(survey.first_error.unwrap_or_else(|| DecodeError::Unreadable("no format fits".into())));
    }
    Ok(survey)
}

/// Where the first of these signatures stands from `start` on, or else the end of the file.
pub(super) fn next_start(bytes: &mut Bytes, start: u64, signatures: &[Signature]) -> u64 {
    let search = |stretch: &[u8]| {
        let first = |it: &Signature| memmem::find_iter(stretch, it.marker).find(|&at| (it.test)(&stretch[at..]));
        signatures.iter().filter_map(first).min()
    };
    bytes.find(start..bytes.length, search).unwrap_or(bytes.length)
}

impl Survey {
    /// Adds what begins at `start`, and returns where it ends.
    fn add_next(&mut self, bytes: &mut Bytes, start: u64) -> Result<u64, DecodeError> {
        const ALL: &[Signature] = &[wav::SIGNATURE, flac::SIGNATURE, ogg::SIGNATURE, ID3V2];
        let head = bytes.get(start, LONGEST_SIGNATURE).to_vec();
        let (part, end) = if (wav::SIGNATURE.test)(&head) {
            wav::survey(bytes, start)
        } else if (flac::SIGNATURE.test)(&head) {
            let frames_start = flac::frames_start(bytes, start);
            let end = next_start(bytes, frames_start, ALL);
            (flac::survey(bytes, start..end, frames_start), end)
        } else if (ogg::SIGNATURE.test)(&head) {
            let end = next_start(bytes, start + ogg::FIRST_PAGES_BYTES, ALL);
            ogg::survey(bytes, start..end)
        } else {
            let end = next_start(bytes, start, &[wav::SIGNATURE, flac::SIGNATURE, ogg::SIGNATURE]);
            return self.add_mp3s(bytes, start..end).map(|()| end);
        };
        self.add(bytes.file, part).map(|()| end)
    }

    /// MP3 has no signature, so it is what anything else is taken for.
    fn add_mp3s(&mut self, bytes: &mut Bytes, range: Range<u64>) -> Result<(), DecodeError> {
        let mut unread = tags::trim_end(bytes, range);
        while !unread.is_empty() {
            let (part, end) = mp3::survey(bytes, unread.clone());
            match part {
                Some(part) => self.add(bytes.file, part)?,
                None if end - unread.start >= HARMLESS_BYTES => self.flaws.left_out(self.seconds()),
                None => {}
            }
            unread.start = tags::skip(bytes, end);
        }
        Ok(())
    }

    fn add(&mut self, file: &Opened, part: Result<Part, DecodeError>) -> Result<(), DecodeError> {
        self.tried += 1;
        if self.tried > MOST_PARTS {
            return Err(DecodeError::TooLarge);
        }
        let playable = |part: Part| match part.length {
            0 => Err(DecodeError::NoSound),
            _ => Stream::open(file, part.format, &part.ranges)?.decoder().map(|_| part),
        };
        let part = match part.and_then(playable) {
            Ok(part) => part,
            Err(DecodeError::TooLong) => return Err(DecodeError::TooLong),
            Err(error) => {
                self.flaws.left_out(self.seconds());
                self.first_error.get_or_insert(error);
                return Ok(());
            }
        };
        if self.parts.is_empty() {
            self.rate = part.rate;
        }
        self.note_flaws(&part);
        self.length = self.length.saturating_add(part.padded_length_at(self.rate));
        if self.length.max(part.length) > MOST_SAMPLES {
            return Err(DecodeError::TooLong);
        }
        self.parts.push(part);
        Ok(())
    }

    fn note_flaws(&mut self, part: &Part) {
        let start = self.seconds();
        let time = |sample: u64| start + sample as f64 / f64::from(part.rate);
        for gap in &part.gaps {
            let [from, to] = [gap.samples.start, gap.samples.end].map(|sample| time(sample.saturating_sub(part.delay)));
            self.flaws.damaged(from..to);
        }
        if let Ending::CutOff { .. } = part.ending {
            self.flaws.cut_off(time(part.length)..time(part.padded_length()));
        }
    }

    fn seconds(&self) -> f64 {
        self.length as f64 / f64::from(self.rate.max(1))
    }
}
