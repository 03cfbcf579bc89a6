//! Typing with indents, and indenting or commenting whole lines.

use std::ops::Range;

use adit_engine::effect::Language;
use adit_engine::syntax::{self, Token, TokenKind};

use super::Editor;
use super::buffer::{Run, Selection};

const BLANKS: [char; 2] = [' ', '\t'];
const OPENERS: [&str; 6] = ["function", "if", "do", "repeat", "{", "("];
const CLOSERS: [&str; 4] = ["end", "until", "}", ")"];
const BRANCHES: [&str; 2] = ["else", "elseif"];

/// The indent that Enter gave a line. It gives way to one that is typed, so typing any text gives that text.
pub(super) struct Provisional {
    line_start: usize,
    indent: String,
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

impl Editor {
    pub(super) fn type_character(&mut self, character: char) {
        let mut replaced = self.selection();
        if character == ' '
            && let Some(blank) = self.provisional_blank()
        {
            replaced = blank;
            self.provisional = None;
        }
        self.buffer.replace(replaced, character.encode_utf8(&mut [0; 4]), Run::Typing);
        self.align_closer();
        // Undo goes a word at a time.
        if character == ' ' {
            self.buffer.select(self.buffer.selection);
        }
    }

    pub(super) fn break_line(&mut self) {
        let selection = self.selection();
        let before = self.buffer.line(selection.start).start..selection.start;
        let mut indent = indent_of(&self.text()[before.clone()]).to_owned();
        let after = self.text()[selection.end..self.buffer.line(selection.end).end].trim_start();
        let closes_at_once = CLOSERS.iter().any(|closer| after.starts_with(closer));
        if !closes_at_once && self.opens_block(before) {
            indent += self.indent_unit();
        }
        let inserted = format!("{}{indent}", self.buffer.line_end());
        self.buffer.replace(self.provisional_blank().unwrap_or(selection), &inserted, Run::Alone);
        self.provisional = Some(Provisional { line_start: self.buffer.line(self.buffer.cursor()).start, indent });
    }

    /// 1 for a token that opens a block, and -1 for one that closes it.
    fn nesting(&self, token: &Token) -> i32 {
        let word = &self.text()[token.span.clone()];
        let counts =
            token.kind == TokenKind::Symbol || token.kind == TokenKind::Keyword && self.language == Language::Lua;
        i32::from(counts) * (i32::from(OPENERS.contains(&word)) - i32::from(CLOSERS.contains(&word)))
    }

    /// Whether this part of a line leaves a block open that it has opened.
    fn opens_block(&mut self, part: Range<usize>) -> bool {
        self.refresh();
        let tokens = &syntax::before(&self.tokens.1, part.end)[syntax::before(&self.tokens.1, part.start).len()..];
        let is_branch = tokens.first().is_some_and(|first| BRANCHES.contains(&&self.text()[first.span.clone()]));
        tokens.iter().fold(i32::from(is_branch), |depth, token| (depth + self.nesting(token)).max(0)) > 0
    }

    /// The provisional indent, while nothing has been typed after it.
    fn provisional_blank(&self) -> Option<Range<usize>> {
        let span = self.provisional.as_ref()?.line_start..self.buffer.cursor();
        Some(span.clone()).filter(|_| self.text()[span].trim_matches(BLANKS).is_empty())
    }

    /// Puts a line that starts with `end` or the like under the line that opened its block.
    fn align_closer(&mut self) {
        let Some(Provisional { line_start, indent }) = &self.provisional else { return };
        let line_start = *line_start;
        let mut wanted = indent.clone();
        let cursor = self.buffer.cursor();
        let old = line_start..line_start + indent_of(&self.text()[line_start..cursor]).len();
        let typed = &self.text()[old.end..cursor];
        if typed.len() > "elseif".len() + 1 {
            return;
        }
        let first = &typed[..self.buffer.word_after(old.end).min(cursor) - old.end];
        if CLOSERS.contains(&first) || BRANCHES.contains(&first) {
            self.refresh();
            wanted = self.opener_indent(line_start).unwrap_or(&wanted).to_owned();
        }
        let moved = cursor - old.len() + wanted.len();
        self.buffer.replace(old, &wanted, Run::Typing);
        self.buffer.keep_selecting(Selection::at(moved));
    }

    fn opener_indent(&self, place: usize) -> Option<&str> {
        let mut depth = 0;
        let opener = syntax::before(&self.tokens.1, place).iter().rev().find(|token| {
            depth -= self.nesting(token);
            depth < 0
        })?;
        Some(indent_of(&self.text()[self.buffer.line(opener.span.start)]))
    }

    fn indent_unit(&self) -> &'static str {
        if self.text().contains("\n\t") { "\t" } else { "  " }
    }

    pub(super) fn indent(&mut self) {
        let unit = self.indent_unit();
        let blank = self.provisional_blank();
        self.provisional = None;
        match self.selection() {
            selection if selection.is_empty() => self.buffer.replace(blank.unwrap_or(selection), unit, Run::Typing),
            _ => self.rewrite_lines(|line| format!("{unit}{line}")),
        }
    }

    pub(super) fn outdent(&mut self) {
        let unit = self.indent_unit();
        self.rewrite_lines(|line| line.strip_prefix(unit).or(line.strip_prefix(BLANKS)).unwrap_or(line).into());
    }

    pub(super) fn toggle_comment(&mut self) {
        let mark = syntax::comment_mark(self.language);
        let lines = || self.text()[self.selected_lines()].split(['\r', '\n']).filter(|line| !line.trim().is_empty());
        let least = lines().map(|line| indent_of(line).len()).min().unwrap_or(0);
        if lines().all(|line| line.trim_start_matches(BLANKS).starts_with(mark)) {
            self.rewrite_lines(|line| {
                let (indent, code) = line.split_once(mark).unwrap_or(("", line));
                format!("{indent}{}", code.strip_prefix(' ').unwrap_or(code))
            });
        } else {
            self.rewrite_lines(|line| format!("{}{mark} {}", &line[..least], &line[least..]));
        }
    }

    /// A selection that ends at the start of a line leaves that line out.
    pub(super) fn selected_lines(&self) -> Range<usize> {
        let Range { start, end } = self.selection();
        let last = if end > start && self.buffer.line(end).start == end { self.buffer.before(end) } else { end };
        self.buffer.line(start).start..self.buffer.line(last).end
    }

    /// Blank lines stay as they are.
    fn rewrite_lines(&mut self, rewrite: impl Fn(&str) -> String) {
        let lines = self.selected_lines();
        let selection = self.selection();
        let rewritten = |line: &str| if line.trim().is_empty() { line.into() } else { rewrite(line) };
        let new: String = self.text()[lines.clone()].split_inclusive(['\r', '\n']).map(rewritten).collect();
        self.buffer.replace(lines.clone(), &new, Run::Alone);
        let end = (selection.end.max(lines.end) + new.len()) - lines.len();
        let cursor = (selection.end + new.len()).saturating_sub(lines.len()).max(lines.start);
        self.buffer.select(if selection.is_empty() { Selection::at(cursor) } else { Selection::of(lines.start..end) });
    }
}
