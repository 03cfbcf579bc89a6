//! Programs for macOS. One with bytes after its signature is invalid, and one for Apple's processors must be signed.
//!
//! So the demo goes where the signature was, as a part of the table of names, and a new signature follows. That is ad
//! hoc, as a linker's is: it holds the hash of each page, and names no signer.

use std::io;

use sha2::{Digest, Sha256};

const MAGIC: u32 = 0xfeed_facf;
const HEADER_BYTES: usize = 32;
// Load commands.
const SYMBOLS: u32 = 0x2;
const SEGMENT: u32 = 0x19;
const SIGNATURE: u32 = 0x1d;

/// The signature starts at a multiple of this.
pub(super) const ALIGNMENT: usize = 16;
const PAGE_BITS: u8 = 12;
const SEGMENT_ALIGNMENT: usize = 1 << 14;
const IDENTIFIER: &[u8] = b"adit-demo\0";
const DIRECTORY_PLACE: usize = 20;
const DIRECTORY_HEADER_BYTES: usize = 88;
const HASH_BYTES: usize = 32;

/// Where the load commands are that must change.
pub(super) struct Layout {
    text: usize,
    link_edit: usize,
    symbols: usize,
    signature: usize,
    /// The bytes that the signature covers.
    pub signed_length: usize,
}

fn word(program: &[u8], place: usize) -> Option<u32> {
    program.get(place..)?.first_chunk().copied().map(u32::from_le_bytes)
}

impl Layout {
    /// `start` holds at least the load commands. Nothing, unless it is a signed program for one processor.
    pub fn of(start: &[u8]) -> Option<Self> {
        let count = word(start, 16).filter(|_| word(start, 0) == Some(MAGIC))?;
        let [mut text, mut link_edit, mut symbols, mut signature] = [None; 4];
        let mut place = HEADER_BYTES;
        for _ in 0..count {
            let command = start.get(place..)?.get(..word(start, place + 4)? as usize)?;
            match (word(command, 0)?, command.len()) {
                (SEGMENT, 72..) if command[8..].starts_with(b"__TEXT\0") => text = Some(place),
                (SEGMENT, 72..) if command[8..].starts_with(b"__LINKEDIT\0") => link_edit = Some(place),
                (SYMBOLS, 24..) => symbols = Some(place),
                (SIGNATURE, 16..) => signature = Some(place),
                _ => {}
            }
            place += command.len();
        }
        let signed_length = word(start, signature? + 8).map(|length| length as usize).filter(|&it| it >= place)?;
        Some(Self { text: text?, link_edit: link_edit?, symbols: symbols?, signature: signature?, signed_length })
    }

    /// `program` has lost its signature, and has grown.
    pub fn sign(&self, mut program: Vec<u8>) -> io::Result<Vec<u8>> {
        let length = program.len().next_multiple_of(ALIGNMENT);
        program.resize(length, 0);
        let pages = length.div_ceil(1 << PAGE_BITS);
        let hashes_place = DIRECTORY_HEADER_BYTES + IDENTIFIER.len();
        let directory_bytes = hashes_place + pages * HASH_BYTES;
        let signature_bytes = DIRECTORY_PLACE + directory_bytes;
        u32::try_from(length + signature_bytes + SEGMENT_ALIGNMENT).map_err(|_| io::ErrorKind::FileTooLarge)?;

        // In a file of under 4 GiB, the upper half of each wide field is zero.
        let read = |place| word(&program, place).unwrap_or(0) as usize;
        let link_edit_bytes = (length + signature_bytes).saturating_sub(read(self.link_edit + 40));
        let name_bytes = length.saturating_sub(read(self.symbols + 16));
        let [text_place, text_bytes] = [40, 48].map(|field| read(self.text + field));
        for (place, value) in [
            (self.link_edit + 32, link_edit_bytes.next_multiple_of(SEGMENT_ALIGNMENT)),
            (self.link_edit + 48, link_edit_bytes),
            (self.symbols + 20, name_bytes),
            (self.signature + 8, length),
            (self.signature + 12, signature_bytes),
        ] {
            program
                .get_mut(place..place + 4)
                .ok_or(io::ErrorKind::UnexpectedEof)?
                .copy_from_slice(&(value as u32).to_le_bytes());
        }

        // The fields are those of CS_SuperBlob and CS_CodeDirectory, in XNU's cs_blobs.h.
        const VERSION: usize = 0x2_0400;
        const AD_HOC_BY_LINKER: usize = 0x2_0002;
        const SHA_256: u8 = 2;
        const MAIN_PROGRAM: usize = 1;
        let hashing = u32::from_be_bytes([HASH_BYTES as u8, SHA_256, 0, PAGE_BITS]) as usize;
        let fields: [&[usize]; 4] = [
            &[0xfade_0cc0, signature_bytes, 1, 0, DIRECTORY_PLACE],
            &[0xfade_0c02, directory_bytes, VERSION, AD_HOC_BY_LINKER, hashes_place, DIRECTORY_HEADER_BYTES],
            &[0, pages, length, hashing, 0, 0, 0, 0, 0, 0],
            &[0, text_place, 0, text_bytes, 0, MAIN_PROGRAM],
        ];
        let hashes: Vec<u8> = program.chunks(1 << PAGE_BITS).flat_map(Sha256::digest).collect();
        program.extend(fields.concat().into_iter().flat_map(|field| (field as u32).to_be_bytes()));
        program.extend(IDENTIFIER.iter().chain(&hashes));
        Ok(program)
    }
}
