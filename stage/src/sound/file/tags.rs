//! The ID3 and APE tags that hold titles and covers. They stand before and after sound, and so between joined files.

use std::ops::Range;

use super::bytes::Bytes;

const ID3V1_BYTES: u64 = 128;
const ID3V2_HEADER_BYTES: usize = 10;
const ID3V2_HAS_FOOTER: u8 = 0x10;
const APE: &[u8] = b"APETAGEX";
/// Its header and its footer are alike.
const APE_HEADER_BYTES: u64 = 32;
const APE_SIZE_AT: u64 = 12;
const APE_FLAGS_AT: u64 = 20;
const APE_HAS_HEADER: u64 = 1 << 31;

/// The length of the ID3v2 tag that these bytes begin.
pub(super) fn id3v2_length(bytes: &[u8]) -> Option<u64> {
    let [b'I', b'D', b'3', 2..=4, 0, flags, size @ ..] = *bytes.first_chunk::<ID3V2_HEADER_BYTES>()? else {
        return None;
    };
    let is_tag = flags & 0x0f == 0 && size.is_ascii();
    let size = size.iter().fold(0, |size, &seven_bits| size << 7 | u64::from(seven_bits));
    let headers = if flags & ID3V2_HAS_FOOTER == 0 { 1 } else { 2 };
    is_tag.then_some(size + headers * ID3V2_HEADER_BYTES as u64)
}

/// Where the tags end that begin here, if any do.
pub(super) fn skip(bytes: &mut Bytes, mut at: u64) -> u64 {
    loop {
        if let Some(length) = id3v2_length(bytes.get(at, ID3V2_HEADER_BYTES)) {
            // Some programs leave the padding out of the size.
            let sound = bytes.find(at + length..bytes.length, |stretch| stretch.iter().position(|&byte| byte != 0));
            at = sound.unwrap_or(bytes.length);
        } else if bytes.has(at, b"TAG") {
            at += ID3V1_BYTES;
        } else if bytes.has(at, APE) {
            at += APE_HEADER_BYTES + bytes.little_endian(at + APE_SIZE_AT).unwrap_or(0);
        } else {
            return at.min(bytes.length);
        }
    }
}

/// The range without the tags at its end.
pub(super) fn trim_end(bytes: &mut Bytes, Range { start, mut end }: Range<u64>) -> Range<u64> {
    if end - start >= ID3V1_BYTES && bytes.has(end - ID3V1_BYTES, b"TAG") {
        end -= ID3V1_BYTES;
    }
    if end - start >= APE_HEADER_BYTES && bytes.has(end - APE_HEADER_BYTES, APE) {
        let mut field = |at| bytes.little_endian(end - APE_HEADER_BYTES + at).unwrap_or(0);
        let header = if field(APE_FLAGS_AT) & APE_HAS_HEADER == 0 { 0 } else { APE_HEADER_BYTES };
        let length = header + field(APE_SIZE_AT);
        if length <= end - start {
            end -= length;
        }
    }
    start..end
}
