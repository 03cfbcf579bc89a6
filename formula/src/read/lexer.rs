//! Splits JS or Lua into tokens.

use std::sync::Arc;

use super::{Result, Span, refuse};
use crate::operator::Language;
use crate::value::Value;

/// Longest first.
const JS_SYMBOLS: &str =
    ">>>= >>> === !== **= <<= >>= &&= ||= ??= ... ** << >> <= >= == != && || ?? => ++ -- += -= *= /= %= &= |= ^=";
const LUA_SYMBOLS: &str = "... // << >> <= >= == ~= ..";

#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    /// A name or a keyword.
    Word,
    Symbol,
    Number(Value),
    Text(Arc<[u16]>),
    End,
}

#[derive(Clone)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
}

pub(super) fn tokens(language: Language, source: &str) -> Result<Vec<Token<'_>>> {
    let is_word =
        |c: char| c.is_ascii_alphanumeric() || c == '_' || language == Language::Js && (c == '$' || c.is_alphabetic());
    let (mut tokens, mut end) = (Vec::new(), 0);
    loop {
        let start = skip_blanks(language, source, end)?;
        let (rest, starts_line) = (&source[start..], source[end..start].contains('\n'));
        let (kind, length) = match rest.chars().next() {
            None => (Kind::End, 0),
            Some(_) if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) => {
                let length = number_length(rest);
                let Some(value) = number(language, &rest[..length]) else {
                    return refuse(
                        "this number is malformed, or of a kind that a formula cannot hold",
                        &(start..start + length),
                    );
                };
                (Kind::Number(value), length)
            }
            Some(first) if is_word(first) => (Kind::Word, rest.find(|c| !is_word(c)).unwrap_or(rest.len())),
            Some(quote) if quote == '"' || quote == '\'' || quote == '`' && language == Language::Js => {
                text(language, rest, quote, start)?
            }
            Some(other) => {
                let symbols = if language == Language::Js { JS_SYMBOLS } else { LUA_SYMBOLS };
                (
                    Kind::Symbol,
                    symbols.split(' ').find(|symbol| rest.starts_with(symbol)).map_or(other.len_utf8(), str::len),
                )
            }
        };
        if kind == Kind::End {
            tokens.push(Token { kind, text: "", span: end..end, starts_line });
            return Ok(tokens);
        }
        end = start + length;
        tokens.push(Token { kind, text: &rest[..length], span: start..end, starts_line });
    }
}

fn skip_blanks(language: Language, source: &str, from: usize) -> Result<usize> {
    let mut rest = &source[from..];
    loop {
        rest =
            rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || language == Language::Js && c.is_whitespace());
        let at = source.len() - rest.len();
        let long_bracket = rest.strip_prefix("--[").and_then(|after| {
            let level = after.len() - after.trim_start_matches('=').len();
            after[level..].starts_with('[').then(|| format!("]{}]", &after[..level]))
        });
        let closer = match language {
            _ if at == 0 && rest.starts_with("#!") => "\n".into(),
            Language::Js if rest.starts_with("/*") => "*/".into(),
            Language::Js if rest.starts_with("//") => "\n".into(),
            Language::Lua if rest.starts_with("--") => long_bracket.unwrap_or("\n".into()),
            _ => return Ok(at),
        };
        rest = match rest[2..].split_once(&closer) {
            Some((_, after)) => after,
            None if closer == "\n" => "",
            None => return refuse("this comment never ends", &(at..at + 2)),
        };
    }
}

fn number_length(text: &str) -> usize {
    let is_hex = text.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("0x"));
    let bytes = text.as_bytes();
    let goes_on = |index: usize| match bytes[index] {
        b'+' | b'-' => !is_hex && bytes[index - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
    };
    (1..bytes.len()).find(|&index| !goes_on(index)).unwrap_or(bytes.len())
}

fn number(language: Language, text: &str) -> Option<Value> {
    let digits = |radix| u128::from_str_radix(&text[2..], radix).ok();
    match (language, text.to_ascii_lowercase().as_bytes()) {
        (Language::Js, [b'0', b'x', ..]) => Some(Value::Float(digits(16)? as f64)),
        (Language::Js, [b'0', b'o', ..]) => Some(Value::Float(digits(8)? as f64)),
        (Language::Js, [b'0', b'b', ..]) => Some(Value::Float(digits(2)? as f64)),
        // 010 is 8 or an error, as the mode is sloppy or strict.
        (Language::Js, [b'0', b'0'..=b'9', ..]) => None,
        (Language::Js, _) => text.parse().ok().map(Value::Float),
        (_, [b'0', b'x', ..]) => Some(Value::Int(digits(16)? as i64)),
        _ => text.parse().map(Value::Int).or_else(|_| text.parse().map(Value::Float)).ok(),
    }
}

fn text(language: Language, source: &str, quote: char, start: usize) -> Result<(Kind, usize)> {
    let (mut units, mut rest) = (Vec::new(), &source[1..]);
    loop {
        let at = start + source.len() - rest.len();
        let mut characters = rest.chars();
        match characters.next() {
            Some(last) if last == quote => return Ok((Kind::Text(units.into()), source.len() - rest.len() + 1)),
            Some('$') if quote == '`' && rest.starts_with("${") => {
                return refuse("a string in a formula must be constant", &(at..at + 2));
            }
            Some('\\') => {
                let Some((unit, length)) = escape(language, characters.as_str()) else {
                    return refuse("a formula cannot hold this escape", &(at..at + 2));
                };
                units.push(unit);
                characters = rest[1 + length..].chars();
            }
            Some(other) if other != '\n' || quote == '`' => match language {
                Language::Js => units.extend(other.encode_utf16(&mut [0; 2]).iter()),
                _ => units.extend(other.encode_utf8(&mut [0; 4]).bytes().map(u16::from)),
            },
            _ => return refuse("this string never ends", &(start..start + 1)),
        }
        rest = characters.as_str();
    }
}

/// The unit that follows a backslash, and how many bytes spell it.
fn escape(language: Language, text: &str) -> Option<(u16, usize)> {
    let hex = |count: usize| {
        let digits = text.get(1..=count).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        Some((u16::from_str_radix(digits, 16).ok()?, count + 1))
    };
    match (text.chars().next()?, language) {
        ('x', _) => hex(2),
        ('u', Language::Js) => hex(4),
        ('0'..='9', _) => {
            let radix = if language == Language::Js { 8 } else { 10 };
            let length = text.chars().take(3).take_while(|c| c.is_digit(radix)).count();
            Some((u8::from_str_radix(&text[..length], radix).ok()?.into(), length))
        }
        (same @ ('\\' | '\'' | '"' | '`'), _) => Some((same as u16, 1)),
        (letter, _) => "btnvfr".find(letter).map(|index| (8 + index as u16, 1)),
    }
}
