//! Splits JS or Lua into tokens.

use std::sync::Arc;

use super::strings::{long_bracket_closer, long_string, quoted};
use crate::error::{Result, Span, refuse};
use crate::operator::Language;
use crate::value::Value;

/// Longest first.
const JS_SYMBOLS: &str =
    ">>>= >>> === !== **= <<= >>= &&= ||= ??= ... ** << >> <= >= == != && || ?? => ++ -- += -= *= /= %= &= |= ^=";
const LUA_SYMBOLS: &str = "... // << >> <= >= == ~= ..";

#[derive(Clone, PartialEq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    Symbol,
    Number(Value),
    Text(Arc<[u16]>),
    End,
}

#[derive(Clone)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
}

pub fn tokens(language: Language, source: &str) -> Result<Vec<Token<'_>>> {
    let is_word =
        |c: char| c.is_ascii_alphanumeric() || c == '_' || language == Language::Js && (c == '$' || c.is_alphabetic());
    let mut tokens = Vec::new();
    let mut end = 0;
    loop {
        let start = skip_blanks(language, source, end)?;
        let rest = &source[start..];
        let starts_line = source[end..start].contains('\n');
        let (kind, length) = match rest.chars().next() {
            None => (Kind::End, 0),
            Some(_) if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) => {
                let length = number_length(language, rest);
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
                quoted(language, rest, quote, start).map(|(units, length)| (Kind::Text(units), length))?
            }
            Some(_) if let (Language::Lua, Some(closer)) = (language, long_bracket_closer(rest)) => {
                long_string(rest, &closer, start).map(|(units, length)| (Kind::Text(units), length))?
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
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() && (c.is_ascii() || language == Language::Js));
        let at = source.len() - rest.len();
        let long_bracket = rest.strip_prefix("--").and_then(long_bracket_closer);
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

fn number_length(language: Language, text: &str) -> usize {
    let is_hex = text.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("0x"));
    let bytes = text.as_bytes();
    let goes_on = |index: usize| match bytes[index] {
        b'+' | b'-' if is_hex => language == Language::Lua && bytes[index - 1].eq_ignore_ascii_case(&b'p'),
        b'+' | b'-' => bytes[index - 1].eq_ignore_ascii_case(&b'e'),
        // As in Lua 5.3, any other letter starts a name.
        b'x' | b'X' | b'p' | b'P' if language == Language::Lua => {
            is_hex && (index == 1) == bytes[index].eq_ignore_ascii_case(&b'x')
        }
        byte if language == Language::Lua => byte.is_ascii_hexdigit() || byte == b'.',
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
        (_, [b'0', b'x', ..]) => lua_hexadecimal(&text[2..]),
        _ => text.parse().map(Value::Int).or_else(|_| text.parse().map(Value::Float)).ok(),
    }
}

/// After its `0x`. An integer wraps around, and a point or a binary exponent makes a float.
fn lua_hexadecimal(text: &str) -> Option<Value> {
    let (mantissa, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    if whole == text {
        let last_64_bits = &digits[digits.len().saturating_sub(16)..];
        return Some(Value::Int(u64::from_str_radix(last_64_bits, 16).ok()? as i64));
    }
    let exponent = f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64;
    // In two steps, since the power alone may be out of range where the product is not.
    let [first, second] = [(exponent / 2.0).floor(), (exponent / 2.0).ceil()].map(|half| half.min(1023.0).exp2());
    Some(Value::Float(u128::from_str_radix(&digits, 16).ok()? as f64 * first * second))
}
