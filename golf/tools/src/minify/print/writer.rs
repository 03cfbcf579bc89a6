//! Puts tokens in a row, with a space only where two would run together.

use super::layout::Opening;

pub(super) struct Writer<'a> {
    text: &'a mut Vec<u8>,
    /// A statement has ended. Before a `}` that needs no sign.
    pub owes_semicolon: bool,
    /// It holds until the next token.
    pub guard: Option<Opening>,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'\\' | 0x80..)
}

impl<'a> Writer<'a> {
    pub fn new(text: &'a mut Vec<u8>) -> Self {
        Self { text, owes_semicolon: false, guard: None }
    }

    pub fn write(&mut self, tokens: &[u8]) {
        self.guard = None;
        if std::mem::take(&mut self.owes_semicolon) && tokens[0] != b'}' {
            self.text.push(b';');
        } else if self.would_join(tokens) {
            self.text.push(b' ');
        }
        match *tokens {
            [only] => self.text.push(only),
            _ => self.text.extend_from_slice(tokens),
        }
    }

    fn would_join(&self, tokens: &[u8]) -> bool {
        let Some(&last) = self.text.last() else { return false };
        match (last, tokens[0]) {
            // `a+++b` is read as `a++ +b`.
            (b'+', b'+') | (b'-', b'-') => self.text.iter().rev().take_while(|&&byte| byte == last).count() % 2 == 1,
            (b'/', b'/') => true,
            // `<!--` starts a comment.
            (b'<', b'!') => tokens.len() == 1 || tokens.starts_with(b"!--"),
            (_, first) => is_in_word(last) && is_in_word(first),
        }
    }
}
