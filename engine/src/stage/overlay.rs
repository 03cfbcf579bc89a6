//! Panels of text over the picture.

use super::log::Tone;
use crate::canvas::{Align, Canvas, Text};
use crate::color::Color;
use crate::effect::Problem;
use crate::geometry::{Point, Rect};

const LINES_IN_HEIGHT: f64 = 40.0;
const SMALLEST_TEXT: f64 = 11.0;
const MOST_ROWS: usize = 10;
const PANEL: Color = Color::hex(0x0b0d16);
const PANEL_OPACITY: f32 = 0.82;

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
    pub lines: Vec<(Tone, String)>,
}

impl Panel {
    pub fn of_error(problem: &Problem) -> Self {
        let text = problem.to_string();
        let tone = |index| if index == 0 { Tone::Error } else { Tone::Plain };
        let lines = text.lines().enumerate().map(|(index, line)| (tone(index), line.into())).collect();
        Self { corner: Corner::Bottom, lines }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let screen = canvas.size().area().rect();
        let size = (screen.height() / LINES_IN_HEIGHT).max(SMALLEST_TEXT);
        let (advance, line_height) = canvas.text_cell(size);
        let margin = (size * 0.6).round();
        let columns = (((screen.width() - 4.0 * margin) / advance) as usize).max(1);
        let rows =
            self.lines.iter().flat_map(|(tone, line)| wrap(line, columns).into_iter().map(move |row| (*tone, row)));
        let mut rows: Vec<(Tone, String)> = rows.take(MOST_ROWS + 1).collect();
        if let Some(last) = rows.get_mut(MOST_ROWS) {
            *last = (Tone::Quiet, "… the rest is in the terminal".into());
        }
        let Some(longest) = rows.iter().map(|(_, row)| row.chars().count()).max() else { return };

        let (width, height) = (longest as f64 * advance + 2.0 * margin, rows.len() as f64 * line_height + 2.0 * margin);
        let origin = match self.corner {
            Corner::TopLeft => Point::new(margin, margin),
            Corner::TopRight => Point::new(screen.width() - width - margin, margin),
            Corner::Middle => screen.center() - (width / 2.0, height / 2.0),
            Corner::Bottom => Point::new(margin, screen.height() - height - margin),
        };
        canvas.pixels();
        canvas.rect(Rect::from_origin_size(origin, (width, height)).round(), PANEL.with_alpha(PANEL_OPACITY));
        for (index, (tone, row)) in rows.iter().enumerate() {
            let at = origin + (margin, margin + (index as f64 + 0.1) * line_height);
            canvas.text(Text { text: row, at: at.round(), size, align: Align::Left, color: ink(*tone) });
        }
    }
}

fn ink(tone: Tone) -> Color {
    Color::hex(match tone {
        Tone::Plain => 0xf4f4f4,
        Tone::Quiet => 0x94b0c2,
        Tone::Warning => 0xffcd75,
        Tone::Error => 0xff6b6b,
    })
}

/// Breaks after the last space that fits.
fn wrap(line: &str, columns: usize) -> Vec<String> {
    let line = line.replace('\t', "    ");
    let (mut rest, mut rows) = (line.as_str(), Vec::new());
    while let Some((end, _)) = rest.char_indices().nth(columns) {
        let (row, after) = rest.split_at(rest[..end].rfind(' ').map_or(end, |space| space + 1));
        rows.push(row.into());
        rest = after;
    }
    rows.push(rest.into());
    rows
}
