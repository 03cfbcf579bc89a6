//! A cart as a file: the smallest .tic that holds its data and some code, or a project of text.

use super::binary::{CODE, DB16, DEFAULTS, PACKED_CODE};
use super::{Bank, Cart, SECOND_PALETTE, SECTIONS, Section, set_defaults, set_palette};
use crate::machine::memory::{self, PALETTE, PALETTE_BYTES};

const ZLIB_HEADER: [u8; 2] = [0x78, 0xda];
const LONGEST_CHUNK: usize = u16::MAX as usize;

pub enum Code<'a> {
    Plain(&'a [u8]),
    /// A raw deflate stream. TIC-80 keeps what it has unpacked when the stream ends, and so needs no checksum.
    Deflated(&'a [u8]),
}

fn chunk(kind: u8, bank: usize, parts: &[&[u8]]) -> Option<Vec<u8>> {
    let bytes = parts.concat();
    let [low, high] = u16::try_from(bytes.len()).ok()?.to_le_bytes();
    Some([&[kind | (bank as u8) << 5, low, high, 0], &bytes[..]].concat())
}

impl Section {
    fn bytes(&self, bank: &Bank) -> Vec<u8> {
        match self.address {
            PALETTE => [PALETTE, SECOND_PALETTE].map(|start| &bank[start..][..PALETTE_BYTES]).concat(),
            start => bank[start..][..self.length].into(),
        }
    }
}

impl Cart {
    /// Nothing, if the code is too long. `keeps` is asked for each section, by its tag in a project.
    pub fn file(&self, code: Code, keeps: &dyn Fn(&str) -> bool) -> Option<Vec<u8>> {
        let mut file = match code {
            Code::Deflated(stream) => chunk(PACKED_CODE, 0, &[&ZLIB_HEADER, stream])?,
            // TIC-80 joins the banks from the last to the first.
            Code::Plain(code) => {
                let parts = code.chunks(LONGEST_CHUNK).rev().enumerate();
                let chunks = parts.map(|(bank, part)| chunk(CODE, bank, &[part]).filter(|_| bank < self.banks.len()));
                chunks.collect::<Option<Vec<_>>>()?.concat()
            }
        };
        for number in (0..self.banks.len()).rev() {
            let spellings = [false, true].map(|has_defaults| self.data(number, has_defaults, keeps));
            file.extend(spellings.into_iter().flatten().min_by_key(Vec::len)?);
        }
        Some(file)
    }

    /// As TIC-80 saves it in a .lua file. If its data is that of a new cart, it is the code alone.
    pub fn project(&self) -> Vec<u8> {
        let mut data = String::new();
        let has_data = !self.own_sections().is_empty();
        for (number, bank) in self.banks.iter().enumerate().filter(|_| has_data) {
            for section in &SECTIONS {
                let digits =
                    |byte: &u8| format!("{:02x}", byte.rotate_left(if section.address == PALETTE { 0 } else { 4 }));
                let line = |(row, bytes): (usize, &[u8])| {
                    format!("-- {row:03}:{}\n", bytes.iter().map(digits).collect::<String>())
                };
                let bytes = section.bytes(bank);
                let rows = bytes.chunks(section.row_bytes).enumerate();
                let lines: String = rows.filter(|(_, bytes)| bytes.iter().any(|&byte| byte != 0)).map(line).collect();
                let tag = if number == 0 { section.tag.into() } else { format!("{}{number}", section.tag) };
                if !lines.is_empty() {
                    data += &format!("-- <{tag}>\n{lines}-- </{tag}>\n\n");
                }
            }
        }
        [self.code.trim_ascii_end(), b"\n", data.as_bytes()].concat()
    }

    /// The tags of the sections that hold more than those of a new cart.
    pub fn own_sections(&self) -> Vec<&'static str> {
        let mut new = vec![0; memory::SIZE];
        set_defaults(&mut new);
        let is_own =
            |bytes: Vec<u8>, section: &Section| bytes != section.bytes(&new) && bytes.iter().any(|&byte| byte != 0);
        let own = SECTIONS.iter().filter(|section| self.banks.iter().any(|bank| is_own(section.bytes(bank), section)));
        own.map(|section| section.tag).collect()
    }

    /// The chunks of one bank. Each holds a section up to the last byte that would otherwise be wrong.
    fn data(&self, number: usize, has_defaults: bool, keeps: &dyn Fn(&str) -> bool) -> Option<Vec<u8>> {
        let mut given = vec![0; memory::SIZE];
        let mut with_no_palette = given.clone();
        set_palette(&mut with_no_palette, DB16);
        if has_defaults {
            set_defaults(&mut given);
        }
        let mut chunks = Vec::new();
        let mut sets_palette = false;
        for section in SECTIONS.iter().filter(|section| keeps(section.tag)) {
            let wanted = section.bytes(&self.banks[number]);
            let is_palette = section.address == PALETTE;
            let falls_back = is_palette && number == 0 && !has_defaults && wanted == section.bytes(&with_no_palette);
            if let Some(last) =
                wanted.iter().zip(section.bytes(&given)).rposition(|(&a, b)| a != b).filter(|_| !falls_back)
            {
                chunks.extend(chunk(section.chunk, number, &[&wanted[..=last]])?);
                sets_palette |= is_palette;
            }
        }
        Some(match has_defaults {
            false => chunks,
            // A palette must come after the defaults, and the header of the file's last chunk may stop at its type.
            true if sets_palette || number > 0 => [chunk(DEFAULTS, number, &[])?, chunks].concat(),
            true => [chunks, vec![DEFAULTS]].concat(),
        })
    }
}
