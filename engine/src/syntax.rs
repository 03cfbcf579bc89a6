//! Splits Lua or JS into tokens, to colour them or to look for a name. It takes any text, however unfinished.

use std::ops::Range;

use crate::effect::Language;
use crate::error::Error;

const LUA_KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil not or repeat return \
                            then true until while";
const JS_KEYWORDS: &str = "break case catch class const continue delete do else false finally for function if in let new \
                           null of return switch this throw true try typeof undefined var void while with";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Comment,
    Text,
    Number,
    Keyword,
    Name,
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub span: Range<usize>,
    pub kind: TokenKind,
}

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub fn comment_mark(language: Language) -> &'static str {
    if language == Language::Lua { "--" } else { "//" }
}

pub fn keywords<'a>(language: Language) -> impl Iterator<Item = &'a str> {
    if language == Language::Lua { LUA_KEYWORDS } else { JS_KEYWORDS }.split(' ')
}

/// In order. White space has none.
pub fn tokens(text: &str, language: Language) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    let keywords = keywords(language).collect::<Vec<_>>();
    while let Some(first) = rest.chars().next() {
        let (mut kind, length) = token(rest, first, language);
        if kind == TokenKind::Name && keywords.contains(&&rest[..length]) {
            kind = TokenKind::Keyword;
        }
        let start = text.len() - rest.len();
        tokens.push(Token { span: start..start + length, kind });
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Adds to an error of Lua's parser how to write what its line has from another language.
pub fn with_lua_hint(error: Error) -> Error {
    let line = error.source_line.as_deref().unwrap_or_default();
    let hint = match error.message.rsplit_once(" near '").and_then(|(_, rest)| rest.strip_suffix('\'')) {
        Some("!") if line.contains("!=") => "write ~= for !=".into(),
        Some("!") => "write not for !".into(),
        Some(sign @ ("+" | "-" | "*" | "/" | "%" | "^" | "//" | "..")) if line.contains(&format!("{sign}=")) => {
            format!("Lua has no {sign}=, so write x = x {sign} 1")
        }
        Some("+") if line.contains("++") => "Lua has no ++, so write x = x + 1".into(),
        Some(near) if near.starts_with("<\\") => {
            "only strings and comments may hold non-ASCII characters, such as curly quotes or no-break spaces".into()
        }
        _ => return error,
    };
    Error { message: format!("{}; {hint}", error.message), ..error }
}

/// The tokens that begin before a place.
pub fn before(tokens: &[Token], place: usize) -> &[Token] {
    &tokens[..tokens.partition_point(|token| token.span.start < place)]
}

fn token(rest: &str, first: char, language: Language) -> (TokenKind, usize) {
    let through =
        |skipped: usize, end: &str| rest[skipped..].find(end).map_or(rest.len(), |at| skipped + at + end.len());
    let is_lua = language == Language::Lua;
    let long_bracket = |skipped: usize| {
        let opened = rest[skipped..].strip_prefix('[').filter(|_| is_lua)?;
        let level = opened.len() - opened.trim_start_matches('=').strip_prefix('[')?.len() - 1;
        Some(through(skipped + level + 2, &format!("]{}]", "=".repeat(level))))
    };
    let starts_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    match first {
        _ if rest.starts_with(comment_mark(language)) => {
            (TokenKind::Comment, long_bracket(2).unwrap_or_else(|| rest.find(['\r', '\n']).unwrap_or(rest.len())))
        }
        '/' if !is_lua && rest.starts_with("/*") => (TokenKind::Comment, through(2, "*/")),
        '[' if let Some(length) = long_bracket(0) => (TokenKind::Text, length),
        '"' | '\'' => (TokenKind::Text, quoted(rest, &[first, '\r', '\n'])),
        '`' if !is_lua => (TokenKind::Text, quoted(rest, &[first])),
        '.' if rest.starts_with("..") => (TokenKind::Symbol, 2),
        _ if starts_number(rest.strip_prefix('.').unwrap_or(rest)) => (TokenKind::Number, number(rest)),
        _ if is_word(first) => (TokenKind::Name, rest.len() - rest.trim_start_matches(is_word).len()),
        _ => (TokenKind::Symbol, first.len_utf8()),
    }
}

fn quoted(rest: &str, ends: &[char]) -> usize {
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if ends.contains(&character) {
            return at + usize::from(character == ends[0]);
        }
    }
    rest.len()
}

fn number(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let is_hex = rest.starts_with("0x") || rest.starts_with("0X");
    let belongs = |at: usize| match bytes[at] {
        b'.' => bytes.get(at + 1) != Some(&b'.'),
        b'+' | b'-' => !is_hex && bytes[at - 1].eq_ignore_ascii_case(&b'e'),
        b'x' | b'X' => is_hex && at == 1,
        b'e' | b'E' => true,
        digit => digit.is_ascii_digit() || is_hex && digit.is_ascii_hexdigit(),
    };
    (1..bytes.len()).find(|&at| !belongs(at)).unwrap_or(bytes.len())
}
