//! Wraps lines into rows, since a golfed program is one long line.

use std::ops::Range;

use super::buffer::Buffer;

const TAB: usize = 4;
/// A row breaks at a space only if that is among its last columns.
const RAGGED: usize = 12;

pub(super) struct Row {
    pub span: Range<usize>,
    /// From 1.
    pub line: usize,
}

#[derive(Default)]
pub(super) struct Layout {
    /// At least one, once it has been refreshed.
    pub rows: Vec<Row>,
    pub columns: usize,
    made_for: Option<(u64, usize)>,
}

/// Each character of a row, with its offset, its column and the column after it.
pub(super) fn cells(row: &str) -> impl Iterator<Item = (usize, char, Range<usize>)> {
    row.char_indices().scan(0, |column: &mut usize, (offset, character)| {
        let next = if character == '\t' { (*column + 1).next_multiple_of(TAB) } else { *column + 1 };
        Some((offset, character, std::mem::replace(column, next)..next))
    })
}

pub(super) fn width(text: &str) -> usize {
    cells(text).last().map_or(0, |(.., columns)| columns.end)
}

impl Layout {
    pub fn refresh(&mut self, buffer: &Buffer) {
        let wanted = Some((buffer.revision, self.columns));
        if std::mem::replace(&mut self.made_for, wanted) == wanted {
            return;
        }
        self.rows.clear();
        let text = buffer.text();
        let columns = self.columns.max(TAB);
        let mut span = buffer.line(0);
        for line in 1.. {
            while let Some((end, ..)) = cells(&text[span.clone()]).find(|(.., cell)| cell.end > columns) {
                let after_space = text[span.start..][..end].rfind(' ').map(|space| space + 1);
                let end = span.start + after_space.filter(|at| end - at < RAGGED).unwrap_or(end);
                self.rows.push(Row { span: std::mem::replace(&mut span.start, end)..end, line });
            }
            self.rows.push(Row { span: span.clone(), line });
            if span.end == text.len() {
                return;
            }
            span = buffer.line(buffer.after(span.end));
        }
    }

    /// The row and the column.
    pub fn locate(&self, text: &str, place: usize) -> (usize, usize) {
        let row = self.rows.partition_point(|row| row.span.start <= place).saturating_sub(1);
        (row, width(&text[self.rows[row].span.start..place]))
    }

    /// The place in a row that is nearest to a column.
    pub fn place(&self, text: &str, row: usize, column: usize) -> usize {
        let Some(Row { span, .. }) = self.rows.get(row) else { return text.len() };
        let is_wrapped = self.rows.get(row + 1).is_some_and(|next| next.span.start == span.end);
        let last = if is_wrapped { text.floor_char_boundary(span.end - 1) } else { span.end };
        cells(&text[span.clone()]).find(|(.., cell)| cell.end > column).map_or(last, |(offset, ..)| span.start + offset)
    }
}
