//! A cart as text: its code, and then sections of comments such as `-- <TILES>`, `-- 001:hex` and `-- </TILES>`.

use adit_engine::color::SWEETIE_16;
use adit_engine::error::Error;
use adit_engine::files::source_text;

use super::{BANK_COUNT, Cart, SECTIONS, Section, has_palette, set_defaults, set_palette};
use crate::machine::memory::PALETTE;

/// The section that a line opens, and its bank. Those that hold nothing for us have no section.
fn opened(line: &[u8]) -> Option<(Option<&'static Section>, usize)> {
    let tag = str::from_utf8(line).ok()?.trim().strip_prefix("-- <")?.strip_suffix('>')?.to_ascii_uppercase();
    let name = tag.trim_end_matches(|c: char| c.is_ascii_digit());
    let bank = if name == tag { 0 } else { tag[name.len()..].parse().ok().filter(|&bank| bank < BANK_COUNT)? };
    let section = SECTIONS.iter().find(|section| section.tag == name);
    (section.is_some() || ["LANG", "COVER"].contains(&name)).then_some((section, bank))
}

/// All before the first section. TIC-80 would also stop at a comment such as `-- <3`, though not in code from a party.
pub(crate) fn code_of(text: &[u8]) -> &[u8] {
    let lines = text.split_inclusive(|&byte| byte == b'\n').take_while(|line| opened(line).is_none());
    let length: usize = lines.map(<[u8]>::len).sum();
    if length < text.len() { text[..length].trim_ascii_end() } else { text }
}

/// With line feeds. Packed strings are often no UTF-8, so only a BOM makes it decode them.
fn plain_bytes(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    if encoding_rs::Encoding::for_bom(bytes).is_some() || bytes.contains(&0) {
        return source_text(bytes).map(String::into_bytes).map_err(Error::new);
    }
    let kept = (0..bytes.len()).filter(|&index| !bytes[index..].starts_with(b"\r\n"));
    Ok(kept.map(|index| if bytes[index] == b'\r' { b'\n' } else { bytes[index] }).collect())
}

pub(super) fn read(bytes: &[u8], cart: &mut Cart) -> Result<(), Error> {
    let text = plain_bytes(bytes)?;
    cart.code = code_of(&text).into();
    let mut current = None;
    for (number, line) in (1..).zip(text.split(|&byte| byte == b'\n')) {
        if line.starts_with(b"-- </") || line.trim_ascii().is_empty() {
            continue;
        }
        match (opened(line), current) {
            (Some(next), _) => current = Some(next),
            (None, Some((Some(section), bank))) => {
                let line = String::from_utf8_lossy(line);
                let (row, bytes) = row(&line, section).map_err(|why| Error::new(why).quoting(number, &line))?;
                section.store(&mut cart.banks[bank], row * section.row_bytes, &bytes);
            }
            _ => {}
        }
    }
    if current.is_some() && !text.trim_ascii_end().ends_with(b">") {
        return Err(Error::new("this cart is damaged: it is cut off inside its last section"));
    }
    // Bare code is run in a new cart.
    if current.is_none() {
        set_defaults(&mut cart.banks[0]);
    } else if !has_palette(&cart.banks[0]) {
        set_palette(&mut cart.banks[0], SWEETIE_16);
    }
    Ok(())
}

/// Its number and its bytes. Except in a palette, each byte's low digit comes first.
fn row(line: &str, section: &Section) -> Result<(usize, Vec<u8>), String> {
    let Section { tag, row_bytes, length, address, .. } = *section;
    let parts = line.trim().strip_prefix("-- ").and_then(|rest| rest.split_once(':'));
    let Some((Ok(number), digits)) = parts.map(|(number, digits)| (number.parse::<usize>(), digits)) else {
        return Err(format!("this comes after <{tag}>, but is no row of data; code goes before the first section"));
    };
    let digits: Option<Vec<u8>> = digits.chars().map(|digit| digit.to_digit(16).map(|value| value as u8)).collect();
    let rows = length / row_bytes;
    let Some(digits) = digits.filter(|digits| digits.len() <= 2 * row_bytes && digits.len() % 2 == 0 && number < rows)
    else {
        return Err(format!("<{tag}> is damaged: it has rows 0 to {}, of {} hex digits", rows - 1, 2 * row_bytes));
    };
    let byte = |&[first, second]: &[u8; 2]| if address == PALETTE { first << 4 | second } else { second << 4 | first };
    Ok((number, digits.as_chunks().0.iter().map(byte).collect()))
}
