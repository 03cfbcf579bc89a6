//! WAV has no checksums and no times. Its header tells only how long it should be.

use super::bytes::Bytes;
use super::stream::Stream;
use super::survey::{Signature, next_start};
use super::{DecodeError, Ending, Format, MOST_SAMPLES, Part};

pub(super) const SIGNATURE: Signature =
    Signature { marker: b"RIFF", test: |bytes| bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE") };

const FILE_HEADER_BYTES: u64 = 12;
const CHUNK_HEADER_BYTES: u64 = 8;
const MOST_CHUNKS: usize = 4096;
/// Where the format's chunk gives the size of a sample with all its channels.
const BLOCK_SIZE_AT: u64 = 12;
/// Programs that write to a pipe do not know the size, and give one of about 2 or 4 GiB.
const UNKNOWN_SIZE: u64 = 0x7fff_0000;

struct Chunk {
    name: [u8; 4],
    start: u64,
    size: u64,
}

impl Chunk {
    fn at(bytes: &mut Bytes, at: u64) -> Option<Self> {
        Some(Self { name: bytes.array(at)?, start: at + CHUNK_HEADER_BYTES, size: bytes.little_endian(at + 4)? })
    }

    fn end(&self) -> u64 {
        self.start + self.size.next_multiple_of(2)
    }
}

/// The part that begins at `start`, and where it ends.
pub(super) fn survey(bytes: &mut Bytes, start: u64) -> (Result<Part, DecodeError>, u64) {
    let Some((data, block_size)) = find_data(bytes, start) else {
        let end = next_start(bytes, start + FILE_HEADER_BYTES, &[SIGNATURE]);
        return (Err(DecodeError::Unreadable("the WAV lacks its format or its data".into())), end);
    };
    if data.size.min(bytes.length - data.start) / block_size > MOST_SAMPLES {
        return (Err(DecodeError::TooLong), bytes.length);
    }
    let next_wav = next_start(bytes, data.start, &[SIGNATURE]);
    let data_end = next_wav.min(data.start + data.size);
    let length = (data_end - data.start) / block_size;
    let ending = Ending::of(length, (data.size < UNKNOWN_SIZE).then_some(data.size / block_size));
    let range = start..data_end;
    let ranges = vec![range];
    let rate = Stream::open(bytes.file, Format::Wav, &ranges).map(|stream| stream.rate);
    let part = rate.map(|rate| Part { format: Format::Wav, ranges, rate, delay: 0, length, gaps: Vec::new(), ending });

    let mut end = data.end();
    let is_sane =
        |chunk: &Chunk| chunk.name.is_ascii() && chunk.name[0] >= b' ' && chunk.start + chunk.size <= next_wav;
    while let Some(chunk) = Chunk::at(bytes, end).filter(is_sane) {
        end = chunk.end();
    }
    (part, end.min(next_wav))
}

/// With the size of a block.
fn find_data(bytes: &mut Bytes, start: u64) -> Option<(Chunk, u64)> {
    let mut block_size: Option<u16> = None;
    let mut chunk = Chunk::at(bytes, start + FILE_HEADER_BYTES)?;
    for _ in 0..MOST_CHUNKS {
        if chunk.name == *b"data" {
            return Some((chunk, block_size?.into()));
        }
        if chunk.name == *b"fmt " {
            block_size = bytes.array(chunk.start + BLOCK_SIZE_AT).map(u16::from_le_bytes).filter(|&size| size > 0);
        }
        chunk = Chunk::at(bytes, chunk.end())?;
    }
    None
}
