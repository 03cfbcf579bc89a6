//! Symphonia's readers, on chosen ranges of a file.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::default::formats::{FlacReader, MpaReader, OggReader, WavReader};

use super::{DecodeError, Format, MOST_SAMPLES, RATES};
use crate::opened::Opened;

/// No codec has packets this short, but for the odd one.
const SHORTEST_PACKET: u64 = 16;

pub(super) struct Stream<'a> {
    reader: Box<dyn FormatReader + 'a>,
    pub track: Track,
    pub rate: u32,
    codec: AudioCodecParameters,
}

/// Where a packet says that it belongs, in samples.
pub(super) struct Placement {
    pub start: i64,
    pub length: u32,
    pub bytes: u32,
}

impl<'a> Stream<'a> {
    pub fn open(file: &'a Opened, format: Format, ranges: &[Range<u64>]) -> Result<Self, DecodeError> {
        let source = ReadOnlySource::new(Ranges { file, unread: ranges.iter().cloned().collect() });
        let source = MediaSourceStream::new(Box::new(source), Default::default());
        let reader: Box<dyn FormatReader> = match format {
            Format::Wav => Box::new(WavReader::try_new(source, Default::default())?),
            Format::Flac => Box::new(FlacReader::try_new(source, Default::default())?),
            Format::Ogg => Box::new(OggReader::try_new(source, Default::default())?),
            Format::Mp3 => Box::new(MpaReader::try_new(source, Default::default())?),
        };
        let lacks = |what| DecodeError::Unreadable(format!("no {what}"));
        let track = reader.default_track(TrackType::Audio).ok_or_else(|| lacks("sound track"))?.clone();
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(|| lacks("codec"))?.clone();
        match codec.sample_rate.unwrap_or(0) {
            rate if RATES.contains(&rate) => Ok(Self { reader, track, rate, codec }),
            rate => Err(DecodeError::Rate(rate)),
        }
    }

    pub fn decoder(&self) -> Result<Box<dyn AudioDecoder>, DecodeError> {
        Ok(symphonia::default::get_codecs().make_audio_decoder(&self.codec, &Default::default())?)
    }

    /// They end at the first error. The lengths tell whether that was too early.
    pub fn packets(&mut self) -> impl Iterator<Item = Packet> {
        let id = self.track.id;
        std::iter::from_fn(|| self.reader.next_packet().ok().flatten()).filter(move |packet| packet.track_id == id)
    }

    pub fn placements(&mut self) -> Result<Vec<Placement>, DecodeError> {
        let mut placements = Vec::new();
        let mut total = 0;
        for packet in self.packets() {
            total = packet.dur.get().max(SHORTEST_PACKET).saturating_add(total);
            if total > MOST_SAMPLES + SHORTEST_PACKET {
                return Err(DecodeError::TooLong);
            }
            let start = packet.pts.saturating_add(packet.trim_start).get();
            placements.push(Placement { start, length: packet.dur.get() as u32, bytes: packet.data.len() as u32 });
        }
        if placements.is_empty() { Err(DecodeError::NoSound) } else { Ok(placements) }
    }
}

struct Ranges<'a> {
    file: &'a Opened,
    unread: VecDeque<Range<u64>>,
}

impl Read for Ranges<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.front().is_some_and(Range::is_empty) {
            self.unread.pop_front();
        }
        let Some(range) = self.unread.front_mut() else { return Ok(0) };
        self.file.seek(SeekFrom::Start(range.start))?;
        let count = self.file.take(range.end - range.start).read(buffer)?;
        range.start += count as u64;
        Ok(count)
    }
}
