//! The spellings of numbers and strings.

use std::io::Write;

use adit_formula::internal::{Language, shortest_float};

pub(super) const INTEGER_STYLES: u8 = 2;

pub(super) fn integer(whole: i64, style: u8, text: &mut Vec<u8>) {
    const LEAST_SHORTER_IN_HEX: i64 = 1_000_000_000_000;
    let decimal = || whole.to_string();
    let hexadecimal = || format!("0x{whole:x}");
    match whole {
        0..10 if style == 0 => text.push(b'0' + whole as u8),
        // A decimal numeral that is too large would be a float.
        ..0 => text.extend(hexadecimal().bytes()),
        LEAST_SHORTER_IN_HEX.. => text.extend(std::cmp::min_by_key(decimal(), hexadecimal(), String::len).bytes()),
        _ if style == 0 => drop(write!(text, "{whole}")),
        _ => text.extend(hexadecimal().bytes()),
    }
}

pub(super) fn float(number: f64, text: &mut Vec<u8>) {
    match number {
        f64::INFINITY => text.extend(b"1e999"),
        _ => text.extend(shortest_float(Language::Lua, number).bytes()),
    }
}

/// The shortest, and of those one with `liked` for its quotes. It is always UTF-8, and has no control character.
pub(super) fn string(bytes: &[u8], liked: u8, text: &mut Vec<u8>) {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && *byte != liked && *byte != b'\\';
    if bytes.iter().all(is_plain) {
        text.push(liked);
        text.extend(bytes);
        return text.push(liked);
    }
    let spellings = [Some(quoted(bytes, liked)), Some(quoted(bytes, other_quote(liked))), bracketed(bytes)];
    text.extend(spellings.into_iter().flatten().min_by_key(Vec::len).unwrap_or_default());
}

pub(super) fn other_quote(quote: u8) -> u8 {
    if quote == b'"' { b'\'' } else { b'"' }
}

fn quoted(bytes: &[u8], quote: u8) -> Vec<u8> {
    let mut text = vec![quote];
    let mut done = 0;
    for chunk in bytes.utf8_chunks() {
        let parts = chunk.valid().bytes().map(|byte| (byte, true)).chain(chunk.invalid().iter().map(|&it| (it, false)));
        for (byte, is_valid) in parts {
            done += 1;
            match byte {
                b'\n' => text.extend(b"\\n"),
                _ if byte == quote || byte == b'\\' => text.extend([b'\\', byte]),
                _ if is_valid && !byte.is_ascii_control() => text.push(byte),
                _ if bytes.get(done).is_some_and(u8::is_ascii_digit) => text.extend(format!("\\{byte:03}").bytes()),
                _ => text.extend(format!("\\{byte}").bytes()),
            }
        }
    }
    text.push(quote);
    text
}

fn bracketed(bytes: &[u8]) -> Option<Vec<u8>> {
    let inside = str::from_utf8(bytes).ok()?;
    // TIC-80 ends the code of a project at a line that starts so.
    let is_plain = !inside.starts_with('\n')
        && !inside.contains("\n-- <")
        && !inside.contains(|c: char| c.is_ascii_control() && c != '\n');
    let closes_only_at_the_end = |level: &&str| format!("{inside}]").find(&format!("]{level}]")).is_none();
    let level = ["", "=", "=="].into_iter().find(closes_only_at_the_end).filter(|_| is_plain)?;
    Some(format!("[{level}[{inside}]{level}]").into())
}
