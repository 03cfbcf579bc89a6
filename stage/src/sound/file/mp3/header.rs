//! The four bytes that begin a frame of MPEG audio, layer 3.

use crate::sound::file::bytes::Bytes;

const BYTES: usize = 4;
/// The bits of the sync word and the layer, and what they must be.
const FIXED_BITS: u32 = 0xffe6_0000;
const LAYER_3: u32 = 0xffe2_0000;
/// The bitrate, the padding and the stereo coding change from frame to frame.
const CHANGING_BITS: u32 = 0xf230;
const MPEG_1_KILOBITS: [u64; 15] = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG_2_KILOBITS: [u64; 15] = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const MPEG_1_RATES: [u32; 3] = [44_100, 48_000, 32_000];
const CHECKSUM_BYTES: usize = 2;
const VBRI_AT: usize = 36;

#[derive(Clone, Copy)]
pub(super) struct Header {
    bits: u32,
    pub kind: Kind,
    /// Of the whole frame, in bytes.
    pub length: u64,
}

/// What all frames of one stream share.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Kind {
    pub rate: u32,
    is_mono: bool,
}

impl Kind {
    fn is_mpeg_1(self) -> bool {
        MPEG_1_RATES.contains(&self.rate)
    }

    pub fn samples_a_frame(self) -> u64 {
        if self.is_mpeg_1() { 1152 } else { 576 }
    }
}

impl Header {
    pub fn at(bytes: &mut Bytes, at: u64) -> Option<Self> {
        Self::parse(bytes.get(at, BYTES))
    }

    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let bits = Some(u32::from_be_bytes(*bytes.first_chunk()?)).filter(|bits| bits & FIXED_BITS == LAYER_3)?;
        let field = |lowest: u32, width: u32| (bits >> lowest & ((1 << width) - 1)) as usize;
        // MPEG 2.5, none, MPEG 2 and MPEG 1.
        let slowdown = [Some(4), None, Some(2), Some(1)][field(19, 2)]?;
        let kind = Kind { rate: MPEG_1_RATES.get(field(10, 2))? / slowdown, is_mono: field(6, 2) == 3 };
        let table = if kind.is_mpeg_1() { MPEG_1_KILOBITS } else { MPEG_2_KILOBITS };
        let bytes_a_second = table.get(field(12, 4)).filter(|&&kilobits| kilobits > 0)? * 1000 / 8;
        let length = bytes_a_second * kind.samples_a_frame() / u64::from(kind.rate) + field(9, 1) as u64;
        Some(Self { bits, kind, length })
    }

    pub fn is_from_same_encoder(self, other: Self) -> bool {
        (self.bits ^ other.bits) & !CHANGING_BITS == 0
    }

    /// Whether its frame, which is at `at`, holds no sound but describes a stream that begins there.
    pub fn is_info(self, bytes: &mut Bytes, at: u64) -> bool {
        let side_information = match (self.kind.is_mpeg_1(), self.kind.is_mono) {
            (true, false) => 32,
            (true, true) | (false, false) => 17,
            (false, true) => 9,
        };
        let frame = bytes.get(at, self.length as usize);
        let has = |name: &[u8], at: usize| {
            frame.get(at..at + name.len()) == Some(name) && frame[BYTES + CHECKSUM_BYTES..at].iter().all(|&it| it == 0)
        };
        has(b"Xing", BYTES + side_information) || has(b"Info", BYTES + side_information) || has(b"VBRI", VBRI_AT)
    }
}
