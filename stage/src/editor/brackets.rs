//! Finds the bracket that goes with the one at the cursor.

use adit_engine::syntax::{self, Token, TokenKind};

use super::Editor;

const PAIRS: [[&str; 2]; 3] = [["(", ")"], ["[", "]"], ["{", "}"]];
/// In tokens. It is looked for in every frame.
const REACH: usize = 4000;

impl Editor {
    /// The places of both. A bracket before the cursor comes first, and those in strings and comments do not count.
    pub(super) fn matching_brackets(&self) -> Option<[usize; 2]> {
        let tokens = &self.tokens.1;
        let cursor = self.buffer.cursor();
        let symbol =
            |token: &Token| if token.kind == TokenKind::Symbol { &self.text()[token.span.clone()] } else { "" };
        let after = syntax::before(tokens, cursor).len();
        let (index, [opener, closer]) = (after.saturating_sub(1)..=after).find_map(|index| {
            let token = tokens.get(index).filter(|token| token.span.start == cursor || token.span.end == cursor)?;
            Some((index, PAIRS.into_iter().find(|pair| pair.contains(&symbol(token)))?))
        })?;
        let mut depth = 0;
        let closes = |token: &&Token| {
            depth += i32::from(symbol(token) == opener) - i32::from(symbol(token) == closer);
            depth == 0
        };
        let other = match symbol(&tokens[index]) == opener {
            true => tokens[index..].iter().take(REACH).find(closes),
            false => tokens[..=index].iter().rev().take(REACH).find(closes),
        };
        Some([tokens[index].span.start, other?.span.start])
    }
}
