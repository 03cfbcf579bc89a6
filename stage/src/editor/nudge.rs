//! Turns the number at the cursor, by its last digit.

use adit_engine::syntax::{self, Token, TokenKind};

use super::Editor;
use super::buffer::{Run, Selection};

impl Editor {
    /// Returns whether there was a number.
    pub(super) fn nudge(&mut self, steps: i64) -> bool {
        self.refresh();
        let text = self.buffer.text();
        let cursor = self.buffer.cursor();
        let tokens = syntax::before(&self.tokens.1, cursor + 1 + usize::from(text[cursor..].starts_with('-')));
        let touches = |token: &Token| token.kind == TokenKind::Number && token.span.end >= cursor;
        let Some(index) = tokens.iter().rev().take(3).position(touches).map(|back| tokens.len() - 1 - back) else {
            return false;
        };
        let mut span = tokens[index].span.clone();
        let is_value = |token: &Token| {
            matches!(token.kind, TokenKind::Name | TokenKind::Number | TokenKind::Text)
                || text[token.span.clone()].starts_with([')', ']', '}'])
        };
        if text[..span.start].ends_with('-') && !tokens[..index.saturating_sub(1)].last().is_some_and(is_value) {
            span.start -= 1;
        }
        let Some(mut new) = nudged(&text[span.clone()], steps) else { return false };
        // Two minus signs in a row would be a comment, or a decrement.
        if new.starts_with('-') && text[..span.start].ends_with('-') {
            new.insert(0, ' ');
        }
        self.buffer.replace(span.clone(), &new, Run::Nudging);
        self.buffer.keep_selecting(Selection::at(span.start + new.len()));
        true
    }
}

/// It keeps its decimals, its exponent and its way of spelling.
pub(super) fn nudged(number: &str, steps: i64) -> Option<String> {
    let (sign, plain) = number.strip_prefix('-').map_or((1, number), |plain| (-1, plain));
    let moved = |digits: &str, radix| (i128::from_str_radix(digits, radix).ok()? * sign).checked_add(steps.into());
    let minus = |value: i128| if value < 0 { "-" } else { "" };
    if let Some(("0x" | "0X", digits)) = plain.split_at_checked(2) {
        let value = moved(digits, 16)?;
        return Some(format!("{}0x{:0width$x}", minus(value), value.unsigned_abs(), width = digits.len()));
    }
    let (mantissa, exponent) = plain.split_at(plain.find(['e', 'E']).unwrap_or(plain.len()));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let value = moved(&format!("{whole}{decimals}"), 10)?;
    let mut digits =
        format!("{:0width$}", value.unsigned_abs(), width = decimals.len() + usize::from(!whole.is_empty()));
    if mantissa.contains('.') {
        digits.insert(digits.len() - decimals.len(), '.');
    }
    Some(format!("{}{digits}{exponent}", minus(value)))
}
