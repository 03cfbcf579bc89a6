//! Duplicates and moves the selected lines.

use super::Editor;
use super::buffer::{Run, Selection};

impl Editor {
    /// The selection goes to the copy, which lies below.
    pub(super) fn duplicate_lines(&mut self) {
        let lines = self.selected_lines();
        let Selection { anchor, cursor } = self.buffer.selection;
        let copy = format!("{}{}", self.buffer.line_end(), &self.text()[lines.clone()]);
        self.buffer.replace(lines.end..lines.end, &copy, Run::Alone);
        self.buffer.select(Selection { anchor: anchor + copy.len(), cursor: cursor + copy.len() });
    }

    /// They swap places with the line above or below.
    pub(super) fn move_lines(&mut self, is_down: bool) {
        let lines = self.selected_lines();
        let buffer = &self.buffer;
        let other = buffer.line(if is_down { buffer.after(lines.end) } else { buffer.before(lines.start) });
        let (upper, lower) = if is_down { (lines, other) } else { (other, lines) };
        let Some(between) = self.text().get(upper.end..lower.start).filter(|between| !between.is_empty()) else {
            return;
        };
        let swapped = [&self.text()[lower.clone()], between, &self.text()[upper.clone()]].concat();
        let gap = between.len();
        let moved = |place: usize| if is_down { place + lower.len() + gap } else { place - upper.len() - gap };
        let Selection { anchor, cursor } = buffer.selection;
        self.buffer.replace(upper.start..lower.end, &swapped, Run::Alone);
        self.buffer.select(Selection { anchor: moved(anchor), cursor: moved(cursor) });
    }
}
