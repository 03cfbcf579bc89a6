//! Draws the text: bright on dark strips, which leave the rest of the picture clear.

use std::ops::Range;

use adit_engine::display::{TextStyle, WindowBuffer};
use adit_engine::effect::WordPlace;
use adit_engine::geometry::Size;
use adit_engine::syntax::{self, Token, TokenKind};

use super::Editor;
use super::assist::MOST_CHOICES;
use super::layout::{Row, cells, width};

const SIZES_IN_HEIGHT: f64 = 34.0;
const ZOOM_STEP: f64 = 1.12;
const SMALLEST_TEXT: f64 = 8.0;
/// The view keeps this many rows around the cursor.
const CONTEXT_ROWS: usize = 2;

const SELECTED: u32 = 0x3b5dc9;
const WRONG: u32 = 0xb13e53;
const LIST: u32 = 0x1a1c2c;
const CURSOR: u32 = 0xffe14d;
const LINE_NUMBER: u32 = 0x6c84a0;
const API_NAME: u32 = 0x73eff7;

/// What the stage adds to the text.
pub(crate) struct Marks {
    pub error_line: Option<usize>,
    pub has_keyboard: bool,
    /// The pixels at the foot of the window that are not the editor's.
    pub foot: usize,
    /// And those at its right.
    pub margin: usize,
}

pub(super) fn text_size(window: Size, zoom: i32) -> usize {
    (window.height() as f64 / SIZES_IN_HEIGHT * ZOOM_STEP.powi(zoom)).max(SMALLEST_TEXT).round() as usize
}

impl Editor {
    /// A line for the foot of the window: the find prompt, or help.
    pub fn hint(&mut self) -> Option<(TextStyle, String)> {
        self.refresh();
        self.search
            .prompt()
            .or_else(|| Some((TextStyle::Quiet, self.topic().map(|it| format!("{}  {}", it.signature, it.help))?)))
    }

    /// The columns that the line numbers take.
    fn gutter(&self) -> usize {
        self.layout.rows.last().map_or(1, |row| row.line).max(10).ilog10() as usize + 3
    }

    fn corner(&self, row: usize, column: usize) -> [usize; 2] {
        let [across, down] = self.glyphs.cell;
        [(self.gutter() + column) * across, down / 4 + (row - self.top) * down]
    }

    pub(super) fn place_at(&self, [x, y]: [f64; 2]) -> usize {
        let [left, top] = self.corner(self.top, 0).map(|it| it as f64);
        let [across, down] = self.glyphs.cell.map(|it| it as f64);
        let row = (self.top as f64 + ((y - top) / down).floor()) as usize;
        self.layout.place(self.text(), row, ((x - left) / across).round() as usize)
    }

    /// Lays the text out for a window, and scrolls to the cursor if that has moved.
    pub(super) fn fit(&mut self, size: Size, foot: usize) {
        self.glyphs.set_size(self.text_size(size));
        let [across, down] = self.glyphs.cell;
        self.refresh();
        self.layout.columns = (size.width() / across).saturating_sub(self.gutter() + 1);
        self.refresh();
        let page = (size.height().saturating_sub(foot + down / 4) / down).max(1);
        let (row, _) = self.layout.locate(self.text(), self.buffer.cursor());
        // Another's text is never scrolled by hand, so a larger page shows more of what comes before.
        if self.fixed_text_size.is_some() && page != self.page {
            self.top = 0;
            self.has_moved = true;
        }
        let is_covered = (self.top + page..self.top + std::mem::replace(&mut self.page, page)).contains(&row);
        if std::mem::take(&mut self.has_moved) || is_covered {
            let context = CONTEXT_ROWS.min((page - 1) / 2);
            let lowest = (row + context + 1).min(self.layout.rows.len()).saturating_sub(page);
            self.top =
                self.top.min(row.saturating_sub(context)).min(self.layout.rows.len().saturating_sub(page)).max(lowest);
        }
        self.top = self.top.min(self.layout.rows.len() - 1);
    }

    pub fn draw(&mut self, target: &mut WindowBuffer, marks: &Marks) {
        self.fit(Size::clamped(target.size.width().saturating_sub(marks.margin), target.size.height()), marks.foot);
        let shown = self.top..self.layout.rows.len().min(self.top + self.page);
        shown.clone().for_each(|row| self.draw_row(target, row, marks));
        let (row, column) = self.layout.locate(self.text(), self.buffer.cursor());
        if marks.has_keyboard && shown.contains(&row) {
            let [x, y] = self.corner(row, column);
            let [across, down] = self.glyphs.cell;
            let brackets =
                self.matching_brackets().into_iter().flatten().map(|place| self.layout.locate(self.text(), place));
            for (row, column) in brackets.filter(|(row, _)| shown.contains(row)) {
                target.veil(self.corner(row, column), [across, down], API_NAME, 0.3);
            }
            target.veil([x - across / 10, y], [(across / 5).max(2), down], CURSOR, 1.0);
            self.draw_choices(target, row, column);
        }
    }

    fn draw_row(&mut self, target: &mut WindowBuffer, index: usize, marks: &Marks) {
        let Row { span, line } = &self.layout.rows[index];
        let text = self.buffer.text();
        let [left, y] = self.corner(index, 0);
        let [across, down] = self.glyphs.cell;
        let selection = self.selection();
        let is_wrong = marks.error_line == Some(*line);
        let strip = [left + (width(&text[span.clone()]) + usize::from(!span.is_empty())) * across, down];
        target.shade([0, y], strip);
        if is_wrong {
            target.veil([0, y], strip, WRONG, 0.55);
        }
        if !selection.is_empty() && selection.start <= span.end && selection.end > span.start {
            let column = |place: usize| width(&text[span.start..place.clamp(span.start, span.end)]);
            let (from, to) = (column(selection.start), column(selection.end) + usize::from(selection.end > span.end));
            target.veil([left + from * across, y], [(to - from) * across, down], SELECTED, 0.8);
        }
        if index == 0 || self.layout.rows[index - 1].line != *line {
            let is_current =
                marks.has_keyboard && self.layout.rows[self.layout.locate(text, self.buffer.cursor()).0].line == *line;
            let number = line.to_string();
            let ink = if is_current || is_wrong { TextStyle::Plain.ink() } else { LINE_NUMBER };
            target.text(&mut self.glyphs, [left - (number.len() + 1) * across, y], &number, ink);
        }
        let tokens = syntax::before(&self.tokens.1, span.end);
        let tokens = &tokens[tokens.partition_point(|token| token.span.end <= span.start)..];
        let inks: Vec<(Range<usize>, u32)> = tokens.iter().map(|token| (token.span.clone(), self.ink(token))).collect();
        let mut inks = inks.iter().peekable();
        for (offset, character, columns) in cells(&text[span.clone()]).filter(|&(_, c, _)| c != ' ' && c != '\t') {
            while inks.next_if(|(token, _)| token.end <= span.start + offset).is_some() {}
            // A space that is not ASCII would be an error that cannot be seen.
            let character = if character.is_whitespace() || character.is_control() { '·' } else { character };
            let ink = inks.peek().map_or(LINE_NUMBER, |(_, ink)| *ink);
            target.character(&mut self.glyphs, [left + columns.start * across, y], character, ink);
        }
    }

    fn ink(&self, token: &Token) -> u32 {
        let name = &self.text()[token.span.clone()];
        let is_api = || {
            self.vocabulary
                .iter()
                .any(|word| word.name == name && matches!(word.place, WordPlace::Anywhere | WordPlace::Member))
        };
        match token.kind {
            TokenKind::Comment => 0x9db4c8,
            TokenKind::Text => 0xa7f070,
            TokenKind::Number => 0xffcd75,
            TokenKind::Keyword => 0xff8fb8,
            TokenKind::Name if is_api() => API_NAME,
            TokenKind::Name => 0xffffff,
            TokenKind::Symbol => 0xd5dee8,
        }
    }

    fn draw_choices(&mut self, target: &mut WindowBuffer, row: usize, column: usize) {
        let Some(completion) = &self.completion else { return };
        let first = (completion.chosen + 1).saturating_sub(MOST_CHOICES);
        let choices = &completion.choices[first..completion.choices.len().min(first + MOST_CHOICES)];
        let columns =
            choices.iter().map(|word| word.signature.chars().count()).max().unwrap_or(0).min(self.layout.columns);
        let typed = width(&self.buffer.text()[completion.start..self.buffer.cursor()]);
        let column = column.saturating_sub(typed).min(self.layout.columns - columns);
        let fits_below = row + choices.len() < self.top + self.page || row < self.top + choices.len();
        let top = if fits_below { row + 1 } else { row - choices.len() };
        for (index, word) in choices.iter().enumerate() {
            let [x, y] = self.corner(top + index, column);
            let [across, down] = self.glyphs.cell;
            let ground = if first + index == completion.chosen { SELECTED } else { LIST };
            target.veil([x - across / 2, y], [(columns + 1) * across, down], ground, 1.0);
            let signature: String = word.signature.chars().take(columns).collect();
            target.text(&mut self.glyphs, [x, y], &signature, TextStyle::Plain.ink());
        }
    }
}
