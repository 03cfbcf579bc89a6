//! Panels of text over the picture.

use std::time::Duration;

use adit_engine::display::{Glyphs, TextStyle, WindowBuffer};
use adit_engine::error::Error;

const MOST_ROWS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Corner {
    TopLeft,
    TopRight,
    Middle,
    Bottom,
}

#[derive(Clone, PartialEq)]
pub(super) struct Panel {
    pub corner: Corner,
    pub lines: Vec<(TextStyle, String)>,
}

impl Panel {
    pub fn of_error(error: &Error) -> Self {
        let text = error.to_string();
        let style = |index| if index == 0 { TextStyle::Error } else { TextStyle::Plain };
        let lines = text.lines().enumerate().map(|(index, line)| (style(index), line.into())).collect();
        Self { corner: Corner::Bottom, lines }
    }

    /// The largest letters, up to `size`, at which no line is broken or lost.
    pub fn fitting_size(&self, size: usize, room: [usize; 2]) -> usize {
        let columns = self.lines.iter().map(|(_, line)| line.chars().count()).max().unwrap_or(0) + 4;
        // A letter is about 0.6 of its size wide, and a line 1.2 high.
        size.min(room[0] * 3 / 2 / columns).min(room[1] * 4 / 5 / (self.lines.len() + 2)).max(1)
    }

    /// It stays above `floor`. `taken` is the height at the top right that other panels have. It grows if this one goes there.
    pub fn draw(&self, target: &mut WindowBuffer, glyphs: &mut Glyphs, floor: usize, taken: &mut usize) {
        let [margin, down] = glyphs.cell;
        let screen = [target.size.width(), floor];
        let room = if self.corner == Corner::TopRight { screen[0] * 3 / 5 } else { screen[0] };
        let columns = (room / margin).saturating_sub(4);
        let rows = self.lines.iter().flat_map(|(style, line)| wrap(line, columns).map(move |row| (*style, row)));
        let most = if self.corner == Corner::Middle { usize::MAX - 1 } else { MOST_ROWS };
        let mut rows: Vec<(TextStyle, String)> = rows.take(most + 1).collect();
        if let Some(last) = rows.get_mut(most) {
            *last = (TextStyle::Quiet, "… the rest is in the terminal".into());
        }
        let Some(longest) = rows.iter().map(|(_, row)| row.chars().count()).max() else { return };

        let sides = [(longest + 2) * margin, rows.len() * down + 2 * margin];
        let [right, bottom] = [0, 1].map(|axis| screen[axis].saturating_sub(sides[axis] + margin));
        let [x, y] = match self.corner {
            Corner::TopLeft => [margin; 2],
            Corner::TopRight => [right, margin + std::mem::replace(taken, *taken + margin + sides[1])],
            Corner::Middle => [(right + margin) / 2, (bottom + margin) / 2],
            Corner::Bottom => [margin, bottom],
        };
        // Code may lie under these.
        let coats = if let Corner::Middle | Corner::TopRight = self.corner { 2 } else { 1 };
        (0..coats).for_each(|_| target.shade([x, y], sides));
        for (index, (style, row)) in rows.iter().enumerate() {
            target.text(glyphs, [x + margin, y + margin + index * down], row, style.ink());
        }
    }
}

/// The time that is left, as a countdown shows it.
pub(super) fn clock_face(left: Duration) -> (TextStyle, String) {
    let seconds = left.as_secs_f64().ceil() as u64;
    (
        if left.as_secs() < 60 { TextStyle::Error } else { TextStyle::Warning },
        format!("{}:{:02}", seconds / 60, seconds % 60),
    )
}

/// Breaks after the last space that fits.
pub(super) fn wrap(line: &str, columns: usize) -> impl Iterator<Item = String> + use<> {
    let line = line.replace('\t', "    ");
    let mut rest = line.as_str();
    let mut rows = Vec::new();
    while let Some((end, _)) = rest.char_indices().nth(columns.max(1)) {
        let (row, after) = rest.split_at(rest[..end].rfind(' ').map_or(end, |space| space + 1));
        rows.push(row.to_owned());
        rest = after;
    }
    rows.push(rest.into());
    rows.into_iter()
}
