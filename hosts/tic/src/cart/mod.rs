//! A cart's code and data, from a `binary` .tic file or a `project` of text. `write` makes a binary one.

mod binary;
mod project;
mod write;

use adit_engine::color::SWEETIE_16;
use adit_engine::error::Error;

use crate::machine::memory::{
    self, EFFECTS, FLAGS, MAP, PALETTE, PALETTE_BYTES, PATTERNS, SPRITES, TILES, TRACKS, WAVES,
};
pub(crate) use project::code_of;
pub use write::Code;

pub const BANK_COUNT: usize = 8;
/// As in TIC-80.
const MOST_CODE: usize = 512 << 10;
/// Where a bank keeps the palette of video bank 1. Memory has nothing there.
pub const SECOND_PALETTE: usize = 0x17000;

/// Each section is at the address that it has in memory.
pub type Bank = Vec<u8>;

pub struct Cart {
    pub code: Vec<u8>,
    pub(crate) banks: [Bank; BANK_COUNT],
}

pub(crate) struct Section {
    /// In a project.
    tag: &'static str,
    row_bytes: usize,
    /// In a binary file.
    chunk: u8,
    pub sync_bit: u8,
    pub address: usize,
    pub length: usize,
}

const fn section(tag: &'static str, chunk: u8, sync_bit: u8, address: usize, rows: usize, row_bytes: usize) -> Section {
    Section { tag, row_bytes, chunk, sync_bit, address, length: rows * row_bytes }
}

pub const SECTIONS: [Section; 10] = [
    section("TILES", 1, 1, TILES, 256, 32),
    section("SPRITES", 2, 2, SPRITES, 256, 32),
    section("MAP", 4, 4, MAP, 136, 240),
    section("WAVES", 10, 8, WAVES, 16, 16),
    section("SFX", 9, 8, EFFECTS, 64, 66),
    section("PATTERNS", 15, 16, PATTERNS, 60, 192),
    section("TRACKS", 14, 16, TRACKS, 8, 51),
    section("PALETTE", 12, 32, PALETTE, 2, PALETTE_BYTES),
    section("FLAGS", 6, 64, FLAGS, 2, 256),
    section("SCREEN", 18, 128, 0, 136, 120),
];

/// Each with its number in a cart, and the start of a comment in it.
const OTHER_LANGUAGES: [(u8, &str, &str, &str); 11] = [
    (11, "ruby", "#", "Ruby"),
    (12, "js", "//", "JavaScript"),
    (13, "moon", "--", "MoonScript"),
    (14, "fennel", ";;", "Fennel"),
    (15, "squirrel", "//", "Squirrel"),
    (16, "wren", "//", "Wren"),
    (17, "wasm", "--", "WebAssembly"),
    (18, "janet", "#", "Janet"),
    (19, "scheme", ";;", "Scheme"),
    (20, "python", "#", "Python"),
    (21, "yue", "--", "YueScript"),
];

impl Section {
    /// What does not fit is dropped.
    fn store(&self, bank: &mut Bank, offset: usize, bytes: &[u8]) {
        for (index, &byte) in (offset..self.length).zip(bytes) {
            let in_second_palette = index.checked_sub(PALETTE_BYTES).filter(|_| self.address == PALETTE);
            bank[in_second_palette.map_or(self.address + index, |index| SECOND_PALETTE + index)] = byte;
        }
    }
}

impl Cart {
    /// The error has no file.
    pub fn read(bytes: &[u8], is_binary: bool) -> Result<Self, Error> {
        if bytes.starts_with(b"\x89PNG") {
            return Err(Error::new("this is a picture; if it is a PNG cart, save it from TIC-80 as a .tic file"));
        }
        let mut cart = Self { code: Vec::new(), banks: std::array::from_fn(|_| vec![0; memory::SIZE]) };
        let language =
            if is_binary { binary::read(bytes, &mut cart)? } else { project::read(bytes, &mut cart).map(|()| 0)? };
        if let Some(name) = other_language(&String::from_utf8_lossy(&cart.code), language) {
            return Err(Error::new(format!("this cart is written in {name}, and adit runs only those in Lua")));
        }
        if cart.code.len() > MOST_CODE {
            return Err(too_much_code());
        }
        Ok(cart)
    }

    pub fn title(&self) -> Option<String> {
        setting(&String::from_utf8_lossy(&self.code), "--", "title").map(String::from)
    }
}

/// As in `-- title: Plasma`.
fn setting<'a>(code: &'a str, comment: &str, name: &str) -> Option<&'a str> {
    Some(code.split_once(&format!("{comment} {name}:"))?.1.lines().next()?.trim())
}

/// The name of the language that a cart's code or its number names, unless that is Lua.
pub(crate) fn other_language(code: &str, number: u8) -> Option<&'static str> {
    let mut languages = OTHER_LANGUAGES.into_iter();
    languages
        .find(|&(own, tag, comment, _)| own == number || setting(code, comment, "script") == Some(tag))
        .map(|it| it.3)
}

fn too_much_code() -> Error {
    Error::new(format!("a cart's code is limited to {} KiB", MOST_CODE >> 10))
}

fn set_palette(bank: &mut Bank, colors: [u32; 16]) {
    for (bytes, color) in bank[PALETTE..].chunks_mut(3).zip(colors) {
        bytes.copy_from_slice(&color.to_be_bytes()[1..]);
    }
}

fn has_palette(bank: &Bank) -> bool {
    bank[PALETTE..][..PALETTE_BYTES].iter().any(|&byte| byte != 0)
}

/// What a new cart has: Sweetie 16, and a square, a triangle and a saw.
fn set_defaults(bank: &mut Bank) {
    set_palette(bank, SWEETIE_16);
    let waves: [fn(u8) -> u8; 3] = [|step| step / 8 % 2 * 15, |step| step.min(31 - step), |step| step % 16];
    let pairs =
        waves.into_iter().flat_map(|height| (0..16).map(move |pair| height(2 * pair) | height(2 * pair + 1) << 4));
    bank[WAVES..].iter_mut().zip(pairs).for_each(|(byte, pair)| *byte = pair);
}
