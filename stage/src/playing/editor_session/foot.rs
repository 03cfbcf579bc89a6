//! The lines at the foot of the window: what is wrong, what has just happened, help, and the status.

use adit_engine::display::{TextStyle, WindowBuffer};
use adit_engine::effect::SizeUnit;
use adit_engine::error::Error;

use super::EditorSession;
use super::files::OpenFile;
use crate::editor::Marks;
use crate::playing::overlay::{clock_face, wrap};
use crate::playing::size_estimator::SizeEstimator;

const SMALLEST_TEXT: usize = 11;
const MOST_ROWS_A_LINE: usize = 3;
const MOST_NOTICES: usize = 2;

pub(crate) struct Remarks<'a> {
    pub status: &'a [(TextStyle, String)],
    /// Oldest first.
    pub notices: &'a [(TextStyle, String)],
    pub error: Option<&'a Error>,
    /// It stays for as long as its version runs.
    pub warning: Option<&'a Error>,
}

/// As many of its sentences as fit, and always the whole of the first.
fn whole_sentences(text: &str, columns: usize) -> Vec<String> {
    let ends = text.match_indices(". ").map(|(at, _)| at + 1).chain([text.len()]);
    let mut lengths = ends.map(|end| wrap(&text[..end], columns).collect::<Vec<_>>());
    let first = lengths.next().unwrap_or_default();
    lengths.take_while(|rows| rows.len() <= MOST_ROWS_A_LINE).last().unwrap_or(first)
}

/// Without as many of the quiet parts as it takes.
fn fitting(status: &[(TextStyle, String)], columns: usize) -> Vec<&(TextStyle, String)> {
    let mut parts: Vec<_> = status.iter().collect();
    while parts.iter().map(|(_, part)| part.chars().count() + 3).sum::<usize>() > columns + 2
        && let Some(last) = parts.iter().rposition(|(style, _)| *style == TextStyle::Quiet)
    {
        parts.remove(last);
    }
    parts
}

impl EditorSession {
    /// The parts of the status line, after those of the `clock`.
    pub fn status(&self, clock: String) -> Vec<(TextStyle, String)> {
        let OpenFile { document, editor, .. } = &self.files[self.current];
        let name = document.path.file_name().unwrap_or_default().to_string_lossy();
        let mark = if self.files.iter().all(|file| file.document.is_saved(&file.editor)) { "" } else { "*" };
        let mut parts = vec![(TextStyle::Plain, format!("{name}{mark}")), (TextStyle::Quiet, clock)];
        let sizes = [(self.characters, "chars", SizeUnit::Characters), (self.bytes, "bytes", self.byte_unit())];
        for (count, label, unit) in sizes.into_iter().filter(|_| self.current == 0) {
            parts.push(match self.settings.limit.filter(|_| self.settings.format.unit == unit) {
                Some(limit) => (
                    if count > limit { TextStyle::Error } else { TextStyle::Plain },
                    format!("{count}/{limit} {label}"),
                ),
                None => (TextStyle::Quiet, format!("{count} {label}")),
            });
        }
        if let Some(SizeEstimator { limit, bytes: Some(bytes), .. }) = self.size_estimator {
            parts.push((
                if bytes > limit { TextStyle::Error } else { TextStyle::Plain },
                format!("~{bytes}/{limit} packed"),
            ));
        }
        parts.extend(self.shrinking.as_ref().map(|_| (TextStyle::Warning, "shrinking…".into())));
        let left = self.settings.countdown.map(|whole| whole.saturating_sub(self.clock.since(self.countdown_start)));
        parts.extend(left.map(clock_face).into_iter().chain(self.sending.status()));
        parts.extend(document.stepped_to(editor).map(|(at, of)| (TextStyle::Warning, format!("version {at}/{of}"))));
        parts.extend(document.backup_error.as_ref().map(|_| (TextStyle::Error, "no backup".into())));
        parts.push(if self.has_keyboard {
            (TextStyle::Quiet, "F1: keys".into())
        } else {
            (TextStyle::Warning, "Esc: back to the code".into())
        });
        parts
    }

    /// If it is in the file in sight.
    fn line_of(&self, error: &Error) -> Option<usize> {
        error.line.filter(|_| error.file.as_deref() == self.files[self.current].document.path.to_str())
    }

    fn rows(&mut self, Remarks { notices, error, warning, .. }: &Remarks, columns: usize) -> Vec<(TextStyle, String)> {
        let in_full = |error: &Error| Error { source_line: None, ..error.clone() }.to_string();
        let worded = |error: &Error| match (self.line_of(error), error.line) {
            (Some(line), _) => format!("line {line}: {}", error.message),
            (None, Some(_)) => format!("Ctrl+E: {}", in_full(error)),
            (None, None) => in_full(error),
        };
        let lasting =
            error.map(|it| (TextStyle::Error, worded(it))).or(warning.map(|it| (TextStyle::Warning, worded(it))));
        let notices = notices.iter().filter(|(_, line)| warning.map(in_full).as_ref() != Some(line));
        let notices: Vec<_> = notices.rev().take(MOST_NOTICES).cloned().collect();
        let mut rows = Vec::new();
        for (style, line) in notices.into_iter().rev().chain(lasting) {
            rows.extend(wrap(&line.replace('\n', " "), columns).take(MOST_ROWS_A_LINE).map(|row| (style, row)));
        }
        if let Some((style, help)) = self.files[self.current].editor.hint().filter(|_| self.has_keyboard) {
            rows.extend(whole_sentences(&help, columns).into_iter().map(|row| (style, row)));
        }
        rows
    }

    /// `margin` is kept free at the right. Returns the height of the foot.
    pub fn draw(&mut self, target: &mut WindowBuffer, margin: usize, remarks: Remarks) -> usize {
        let width = target.size.width();
        let height = target.size.height();
        let letters: usize = remarks.status.iter().map(|(_, part)| part.chars().count() + 3).sum();
        let size = (self.files[self.current].editor.text_size(target.size) * 5 / 6).min(width * 5 / 3 / letters.max(1));
        self.glyphs.set_size(size.max(SMALLEST_TEXT));
        let [across, down] = self.glyphs.cell;
        let mut rows = self.rows(&remarks, (width / across).saturating_sub(2));
        // The code keeps half of the window, and notices go first.
        rows.drain(..rows.len().saturating_sub(height / 2 / down));

        let foot = (rows.len() + 1) * down + across;
        let error_line = remarks.error.and_then(|error| self.line_of(error));
        self.files[self.current]
            .editor
            .draw(target, &Marks { error_line, has_keyboard: self.has_keyboard, foot, margin });
        let top = height.saturating_sub(foot);
        (0..2).for_each(|_| target.shade([0, top], [width, foot]));
        for (index, (style, row)) in rows.iter().enumerate() {
            target.text(&mut self.glyphs, [across, top + across / 2 + index * down], row, style.ink());
        }
        let mut x = across;
        for (style, part) in fitting(remarks.status, width / across) {
            target.text(&mut self.glyphs, [x, top + across / 2 + rows.len() * down], part, style.ink());
            x += (part.chars().count() + 3) * across;
        }
        foot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_ends_with_a_sentence_at_any_width() {
        let help =
            "circ(x, y, r)  Fills a circle of radius 0.5 or more. Its edge is smooth. A third sentence says more.";
        for columns in 1..120 {
            let shown = whole_sentences(help, columns).concat();
            assert!(shown.ends_with('.') && shown.contains("or more") && (columns < 40 || shown == help), "{shown}");
        }
    }
}
