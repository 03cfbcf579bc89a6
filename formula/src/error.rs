//! Why a text cannot be read, and where.

use std::fmt::Display;
use std::ops::Range;

/// How much of a long line is shown on each side of the caret.
const CONTEXT: usize = 50;

pub(crate) type Span = Range<usize>;
pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a text is not a formula.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub message: String,
    /// In bytes.
    pub span: Span,
}

pub(crate) fn refuse<T>(message: impl Display, span: &Span) -> Result<T> {
    Err(Error { message: message.to_string(), span: span.clone() })
}

impl Error {
    /// From 1.
    pub fn line(&self, source: &str) -> usize {
        source[..source.floor_char_boundary(self.span.start)].matches('\n').count() + 1
    }

    /// The message, the line, and a caret under the place.
    pub fn show(&self, source: &str) -> String {
        let (before, after) = source.split_at(source.floor_char_boundary(self.span.start));
        let plain = |c: char| if c.is_control() { ' ' } else { c };
        let before: Vec<char> = before.chars().rev().take_while(|&c| c != '\n').take(CONTEXT).map(plain).collect();
        let after: String = after.chars().take_while(|&c| c != '\n').take(CONTEXT).map(plain).collect();
        let width = after.char_indices().take_while(|(index, _)| *index < self.span.len()).count().max(1);
        let line: String = before.iter().rev().copied().chain(after.chars()).collect();
        format!("{}\n    {}\n    {}{}", self.message, line.trim_end(), " ".repeat(before.len()), "^".repeat(width))
    }
}
