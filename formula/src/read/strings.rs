//! String literals: quoted with escapes, or in Lua's long brackets.

use std::sync::Arc;

use crate::error::{Result, refuse};
use crate::operator::Language;

/// A string's UTF-16 units in JS or its bytes in Lua, and how many bytes of source spell it.
type Literal = (Arc<[u16]>, usize);

/// A Lua string as text.
pub(super) fn decoded(bytes: &[u16]) -> String {
    String::from_utf8_lossy(&bytes.iter().map(|&byte| byte as u8).collect::<Vec<_>>()).into()
}

/// `]==]`, for a text that starts with `[==[`.
pub(super) fn long_bracket_closer(text: &str) -> Option<String> {
    let after = text.strip_prefix('[')?;
    let level = after.len() - after.trim_start_matches('=').len();
    after[level..].starts_with('[').then(|| format!("]{}]", &after[..level]))
}

/// It has no escapes, each kind of line break is `\n`, and one right after the bracket is dropped.
pub(super) fn long_string(source: &str, closer: &str, start: usize) -> Result<Literal> {
    let Some((inside, _)) = source[closer.len()..].split_once(closer) else {
        return refuse("this string never ends", &(start..start + closer.len()));
    };
    let text = inside.replace("\r\n", "\n").replace('\r', "\n");
    let bytes = text.strip_prefix('\n').unwrap_or(&text).bytes();
    Ok((bytes.map(u16::from).collect(), inside.len() + 2 * closer.len()))
}

/// `source` starts with the quote, which is at `start` in the whole text.
pub(super) fn quoted(language: Language, source: &str, quote: char, start: usize) -> Result<Literal> {
    let mut units = Vec::new();
    let mut rest = &source[1..];
    loop {
        let at = start + source.len() - rest.len();
        let mut characters = rest.chars();
        match characters.next() {
            Some(last) if last == quote => return Ok((units.into(), source.len() - rest.len() + 1)),
            Some('$') if quote == '`' && rest.starts_with("${") => {
                return refuse("a string in a formula must be constant", &(at..at + 2));
            }
            Some('\\') => {
                let Some((meant, length)) = escape(language, characters.as_str()) else {
                    return refuse("a formula cannot hold this escape", &(at..at + 2));
                };
                units.extend(meant);
                characters = rest[1 + length..].chars();
            }
            Some(other) if other != '\n' || quote == '`' => units.extend(encoded(language, other)),
            _ => return refuse("this string never ends", &(start..start + 1)),
        }
        rest = characters.as_str();
    }
}

fn encoded(language: Language, character: char) -> Vec<u16> {
    match language {
        Language::Js => character.encode_utf16(&mut [0; 2]).to_vec(),
        _ => character.encode_utf8(&mut [0; 4]).bytes().map(u16::from).collect(),
    }
}

/// The units that the text after a backslash stands for, and how many bytes spell them.
fn escape(language: Language, text: &str) -> Option<(Vec<u16>, usize)> {
    let hex = |digits: &str| {
        u32::from_str_radix(digits, 16).ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let line_break = if text.starts_with("\r\n") { 2 } else { 1 };
    Some(match (text.chars().next()?, language) {
        ('u', _) if let Some(braced) = text.strip_prefix("u{") => {
            let (digits, _) = braced.split_once('}')?;
            (encoded(language, char::from_u32(hex(digits)?)?), digits.len() + 3)
        }
        ('x', _) => (vec![hex(text.get(1..3)?)? as u16], 3),
        ('u', Language::Js) => (vec![hex(text.get(1..5)?)? as u16], 5),
        ('0'..='9', _) => {
            let radix = if language == Language::Js { 8 } else { 10 };
            let length = text.chars().take(3).take_while(|c| c.is_digit(radix)).count();
            (vec![u8::from_str_radix(&text[..length], radix).ok()?.into()], length)
        }
        ('\n' | '\r', Language::Js) => (Vec::new(), line_break),
        ('\n' | '\r', _) => (vec![b'\n'.into()], line_break),
        ('z', Language::Lua) => {
            let after_blanks = text[1..].trim_start_matches(|c: char| c.is_ascii() && c.is_whitespace());
            (Vec::new(), text.len() - after_blanks.len())
        }
        ('a', Language::Lua) => (vec![7], 1),
        (same @ ('\\' | '\'' | '"' | '`'), _) => (vec![same as u16], 1),
        (letter, _) => (vec![8 + "btnvfr".find(letter)? as u16], 1),
    })
}
