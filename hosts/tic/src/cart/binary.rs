//! A .tic file: chunks, each with its type and bank in one byte, a length in two, and a spare byte.

use adit_engine::error::Error;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use super::{BANK_COUNT, Cart, MOST_CODE, SECTIONS, has_palette, set_defaults, set_palette, too_much_code};
use crate::machine::memory::{PATTERNS, TRACKS};

pub(super) const CODE: u8 = 5;
/// Their notes have a volume in place of a command.
const OLD_PATTERNS: u8 = 13;
pub(super) const PACKED_CODE: u8 = 16;
pub(super) const DEFAULTS: u8 = 17;
const BINARY: u8 = 19;
const LANGUAGE: u8 = 20;
/// DawnBringer's palette, which a cart gets if it names none.
pub(super) const DB16: [u32; 16] = [
    0x140c1c, 0x442434, 0x30346d, 0x4e4a4e, 0x854c30, 0x346524, 0xd04648, 0x757161, 0x597dce, 0xd27d2c, 0x8595a1,
    0x6daa2c, 0xd2aa99, 0x6dc2ca, 0xdad45e, 0xdeeed6,
];

struct Chunk<'a> {
    kind: u8,
    bank: usize,
    bytes: &'a [u8],
    /// Whether the file holds all that its header states.
    is_whole: bool,
}

fn damaged(why: &str) -> Error {
    Error::new(format!("this cart is damaged: {why}"))
}

/// Returns the number of its language, or 0.
pub(super) fn read(bytes: &[u8], cart: &mut Cart) -> Result<u8, Error> {
    let mut chunks = chunks(bytes).map_err(|error| match str::from_utf8(bytes) {
        Ok(text) if text.contains("TIC") && !text.contains('\0') => {
            Error::new("this is text; let its name end in .lua")
        }
        _ => error,
    })?;
    chunks.sort_by_key(|chunk| chunk.kind != DEFAULTS);
    let mut language = 0;
    let mut code_parts = [[].as_slice(); BANK_COUNT];
    for Chunk { kind, bank: bank_number, bytes, is_whole } in chunks {
        let bank = &mut cart.banks[bank_number];
        match kind {
            CODE => code_parts[bank_number] = bytes,
            PACKED_CODE => cart.code = inflate(bytes, is_whole)?,
            DEFAULTS => set_defaults(bank),
            LANGUAGE => language = bytes.first().copied().unwrap_or(0),
            OLD_PATTERNS => {
                for (cell, &old) in bank[PATTERNS..TRACKS].as_chunks_mut().0.iter_mut().zip(bytes.as_chunks().0) {
                    *cell = with_volume_command(old);
                }
            }
            _ => SECTIONS.iter().filter(|it| it.chunk == kind).for_each(|section| section.store(bank, 0, bytes)),
        }
    }
    if !has_palette(&cart.banks[0]) {
        set_palette(&mut cart.banks[0], DB16);
    }
    if cart.code.is_empty() {
        cart.code = code_parts.into_iter().rev().flatten().copied().collect();
    }
    cart.code.truncate(cart.code.iter().position(|&byte| byte == 0).unwrap_or(usize::MAX));
    if cart.code.is_empty() { Err(damaged("it holds no code")) } else { Ok(language) }
}

fn chunks(mut rest: &[u8]) -> Result<Vec<Chunk<'_>>, Error> {
    const MOST_CHUNKS: usize = 1024;
    let mut chunks = Vec::new();
    while let Some(first) = rest.first() {
        let kind = first & 31;
        // Packers cut the last header short, and TIC-80 reads zeros there.
        let byte = |index| rest.get(index).copied().unwrap_or(0);
        let stated = usize::from(u16::from_le_bytes([byte(1), byte(2)]));
        let length = if stated == 0 && matches!(kind, CODE | BINARY) { 1 << 16 } else { stated };
        rest = rest.get(4..).unwrap_or_default();
        // Packers also leave out the checksum at the end of the code.
        let may_be_short = kind == PACKED_CODE || kind == CODE && stated == 0;
        if length > rest.len() && !may_be_short {
            return Err(damaged("it is cut off, or is no cart"));
        }
        let (bytes, after) = rest.split_at(length.min(rest.len()));
        let is_whole = bytes.len() == length;
        chunks.extend((kind != 0).then_some(Chunk { kind, bank: usize::from(first >> 5), bytes, is_whole }));
        if chunks.len() > MOST_CHUNKS {
            return Err(damaged(&format!("it has more than {MOST_CHUNKS} chunks")));
        }
        rest = after;
    }
    // TIC-80 would unpack each over the one before.
    let last_packed = chunks.iter().rfind(|chunk| chunk.kind == PACKED_CODE).map(|chunk| chunk.bytes.as_ptr());
    chunks.retain(|chunk| chunk.kind != PACKED_CODE || Some(chunk.bytes.as_ptr()) == last_packed);
    Ok(chunks)
}

/// It skips zlib's header, and needs no checksum. In a whole chunk it needs no mark at the stream's end either.
fn inflate(bytes: &[u8], is_whole: bool) -> Result<Vec<u8>, Error> {
    decompress_to_vec_with_limit(bytes.get(2..).unwrap_or_default(), MOST_CODE).or_else(|error| match error.status {
        TINFLStatus::HasMoreOutput => Err(too_much_code()),
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => {
            // The output ends with zeros, as the code does in TIC-80's memory.
            let has_code = error.output.first().is_some_and(|&byte| byte != 0);
            if is_whole && has_code { Ok(error.output) } else { Err(damaged("its packed code is cut off")) }
        }
        _ => Err(damaged("its packed code does not unpack")),
    })
}

fn with_volume_command([first, second, third]: [u8; 3]) -> [u8; 3] {
    let is_plain_note = first & 15 >= 4 && second & 0x70 == 0;
    let volume = 15 - (first >> 4);
    if is_plain_note {
        [first & 15 | volume << 4, second & 0x80 | 0x10 | volume, third]
    } else {
        [first, second, third]
    }
}
