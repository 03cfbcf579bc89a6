//! Turns the number at the cursor, by its last digit, or the channel of a colour that the cursor is at.

use std::ops::Range;

use adit_engine::syntax::{self, Token, TokenKind};

use super::Editor;
use super::buffer::{Run, Selection};

impl Editor {
    /// Returns whether there was a number.
    pub(super) fn nudge(&mut self, steps: i64) -> bool {
        if let Some((span, new)) = self.nudged_channel(steps) {
            let selection = self.buffer.selection;
            self.buffer.replace(span, &new, Run::Nudging);
            self.buffer.keep_selecting(selection);
            return true;
        }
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

    /// In `0xRRGGBB`, `#RRGGBB`, `#RRGGBBAA` or `#RGB`. A channel stops at its ends, and carries nothing over.
    fn nudged_channel(&self, steps: i64) -> Option<(Range<usize>, String)> {
        let text = self.text();
        let cursor = self.buffer.cursor();
        let word = self.buffer.word(cursor + usize::from(text[cursor..].starts_with('#')));
        let is_css = ["\"#", "'#"].iter().any(|start| text[..word.start].ends_with(start));
        let digits = if is_css { &text[word.clone()] } else { text[word.clone()].strip_prefix("0x")? };
        let width = match (digits.len(), is_css) {
            _ if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) => return None,
            (6, _) | (8, true) => 2,
            (3, true) => 1,
            _ => return None,
        };
        let first = word.end - digits.len();
        let start = first + (cursor.clamp(first, word.end - 1) - first) / width * width;
        let level = (i64::from_str_radix(&text[start..][..width], 16).ok()? + steps).clamp(0, (1 << (4 * width)) - 1);
        let new = format!("{level:0width$x}");
        Some((start..start + width, if digits.contains(char::is_uppercase) { new.to_uppercase() } else { new }))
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
