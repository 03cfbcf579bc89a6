//! What each key does.

use adit_engine::display::{Input, Key, Press};
use adit_engine::syntax::is_word;

use super::Editor;
use super::buffer::{Run, Selection};
use super::clipboard::Answer;

pub(crate) const HELP: &str = "\
Esc           keyboard to the effect, and back
Ctrl+R  S     run now; save
Ctrl+H  + -   hide the code; zoom
Ctrl+F  G     find, and with Tab replace; find again
Ctrl+Z  Y     undo; redo
Ctrl+/  D     comment; duplicate the lines
Alt+Up Down   move the lines
Ctrl+O  E     the next file; go to the error
Tab           complete, or indent
Ctrl+Space    list what fits here
Ctrl+Up Down  nudge a number or colour, as Ctrl+wheel does
Ctrl+PgUp Dn  step through the versions that ran
Ctrl+M  T     shrink the code; restart the countdown";

/// What systems make of Ctrl with a slash.
const UNIT_SEPARATOR: char = '\x1f';
const ZOOMS: std::ops::RangeInclusive<i32> = -8..=12;

/// What the editor cannot do by itself.
#[derive(Debug, PartialEq)]
pub(crate) enum Request {
    /// At once, without waiting for a pause.
    Run,
    Save,
    /// To a later version, or an earlier one.
    Step {
        is_later: bool,
    },
    Warn(String),
}

impl Editor {
    pub fn take(&mut self, input: Input) -> Option<Request> {
        let request = match input {
            Input::Press(press) => self.press(press),
            Input::Typed(character) => self.typed(character),
            Input::Chord(character) => self.chord(character),
            _ => self.point(input),
        };
        self.unless_full(request)
    }

    /// Takes a paste that was slow to come.
    pub fn poll(&mut self) -> Option<Request> {
        let request = self.clipboard.late_answer().and_then(|answer| self.paste(answer));
        self.unless_full(request)
    }

    fn unless_full(&mut self, request: Option<Request>) -> Option<Request> {
        let warning = || Request::Warn("the text is limited to 4 MiB".into());
        std::mem::take(&mut self.buffer.is_full).then(warning).or(request)
    }

    fn typed(&mut self, character: char) -> Option<Request> {
        self.has_moved = true;
        self.goal = None;
        self.completion = None;
        if self.search.is_open {
            self.edit_query(|query| query.push(character));
        } else {
            self.type_character(character);
            if is_word(character) {
                self.suggest(false);
            }
        }
        None
    }

    fn chord(&mut self, character: char) -> Option<Request> {
        match character {
            '+' | '=' => self.zoom = (self.zoom + 1).min(*ZOOMS.end()),
            '-' => self.zoom = (self.zoom - 1).max(*ZOOMS.start()),
            '0' => self.zoom = 0,
            '/' | UNIT_SEPARATOR => self.toggle_comment(),
            _ => return None,
        }
        self.has_moved = true;
        self.provisional = None;
        self.completion = None;
        None
    }

    fn press(&mut self, press @ Press { key, ctrl, shift, alt, .. }: Press) -> Option<Request> {
        use Key::*;
        let is_editing_key = matches!(
            key,
            Enter
                | NumPadEnter
                | Tab
                | Backspace
                | Delete
                | Insert
                | Left
                | Right
                | Up
                | Down
                | Home
                | End
                | PageUp
                | PageDown
        );
        if !(is_editing_key || ctrl && (key == Space || (A..=Z).contains(&key))) {
            return None;
        }
        self.has_moved = true;
        if self.search.is_open && self.press_in_search(press) || self.press_in_completion(press) {
            return None;
        }
        if let Enter | NumPadEnter = key {
            self.break_line();
            return ctrl.then_some(Request::Run);
        }
        // Saving in the middle of a line changes nothing about it, and a tab may take the place of its indent.
        if key != S && (key != Tab || shift) {
            self.provisional = None;
        }
        let goal = self.goal.take();
        let cursor = self.buffer.cursor();
        match (key, ctrl) {
            (S, _) => return Some(Request::Save),
            (PageUp | PageDown, true) => return Some(Request::Step { is_later: key == PageDown }),
            (Up | Down, true) => return self.nudge_by(if key == Up { 1.0 } else { -1.0 }, shift),
            (Up | Down, _) if alt => self.move_lines(key == Down),
            (D, _) => self.duplicate_lines(),
            (A, _) => self.buffer.select(Selection::of(0..self.text().len())),
            (C | X, _) | (Insert, true) => self.copy(key == X),
            (V, _) | (Insert, false) if ctrl || shift => {
                return self.clipboard.paste().and_then(|answer| self.paste(answer));
            }
            (Z, _) if !shift => self.buffer.undo(),
            (Z | Y, _) => self.buffer.redo(),
            (F, _) => self.open_search(),
            (G, _) => self.find_next(shift),
            (Space, _) => self.suggest(true),
            (Tab, _) if shift => self.outdent(),
            (Tab, _) if self.is_in_string() => self.complete_quoted(),
            (Tab, _) => self.indent(),
            (Backspace, _) => {
                self.delete_to(if ctrl { self.buffer.word_before(cursor) } else { self.buffer.before(cursor) })
            }
            (Delete, _) => {
                self.delete_to(if ctrl { self.buffer.word_after(cursor) } else { self.buffer.after(cursor) })
            }
            _ => {
                let place = self.destination(press, goal)?;
                self.buffer.select(Selection {
                    anchor: if shift { self.buffer.selection.anchor } else { place },
                    cursor: place,
                });
            }
        }
        None
    }

    /// Returns whether the prompt took the key. Any other key closes it.
    fn press_in_search(&mut self, press: Press) -> bool {
        match press.key {
            Key::Tab => self.search.toggle_replacement(),
            Key::Enter | Key::NumPadEnter if self.search.replacement.is_some() => {
                self.replace_found(press.ctrl);
                return true;
            }
            Key::Enter | Key::NumPadEnter | Key::G | Key::F => self.find_next(press.shift),
            Key::Backspace => {
                self.edit_query(|query| query.truncate(query.floor_char_boundary(query.len().saturating_sub(1))))
            }
            Key::V => {
                let pasted = self.clipboard.paste().and_then(Result::ok).unwrap_or_default();
                self.edit_query(|query| query.push_str(pasted.lines().next().unwrap_or_default()));
            }
            _ => self.search.is_open = false,
        }
        self.search.is_open
    }

    /// Enter never takes a choice, so that typing blind gives what was typed.
    fn press_in_completion(&mut self, Press { key, ctrl, shift, alt, .. }: Press) -> bool {
        let Some(mut completion) = self.completion.take().filter(|_| !ctrl && !shift && !alt) else { return false };
        let count = completion.choices.len();
        match key {
            Key::Tab => self.complete(completion),
            Key::Up | Key::Down if count > 1 => {
                completion.chosen = (completion.chosen + if key == Key::Up { count - 1 } else { 1 }) % count;
                self.completion = Some(completion);
            }
            _ => return false,
        }
        true
    }

    fn destination(&mut self, Press { key, ctrl, shift, .. }: Press, goal: Option<usize>) -> Option<usize> {
        self.refresh();
        let buffer = &self.buffer;
        let selection = self.selection();
        let text = buffer.text();
        let cursor = buffer.cursor();
        let line = buffer.line(buffer.cursor());
        let collapses = !shift && !selection.is_empty();
        Some(match key {
            Key::Left if ctrl => buffer.word_before(cursor),
            Key::Right if ctrl => buffer.word_after(cursor),
            Key::Left => {
                if collapses {
                    selection.start
                } else {
                    buffer.before(cursor)
                }
            }
            Key::Right => {
                if collapses {
                    selection.end
                } else {
                    buffer.after(cursor)
                }
            }
            Key::Home if ctrl => 0,
            Key::End if ctrl => text.len(),
            Key::Home => Some(line.end - text[line.clone()].trim_start().len())
                .filter(|&code| code != cursor)
                .unwrap_or(line.start),
            Key::End => line.end,
            Key::Up | Key::Down | Key::PageUp | Key::PageDown => {
                let (row, column) = self.layout.locate(text, cursor);
                let rows = if let Key::Up | Key::Down = key { 1 } else { self.page };
                let column = *self.goal.insert(goal.unwrap_or(column));
                let row = if let Key::Up | Key::PageUp = key { row.checked_sub(rows) } else { Some(row + rows) };
                row.map_or(0, |row| self.layout.place(text, row, column))
            }
            _ => return None,
        })
    }

    fn delete_to(&mut self, place: usize) {
        let selection = Some(self.selection()).filter(|selection| !selection.is_empty());
        let range = selection.unwrap_or(Selection { anchor: place, cursor: self.buffer.cursor() }.range());
        self.buffer.replace(range, "", Run::Deleting);
    }

    pub(super) fn nudge_by(&mut self, steps: f64, is_coarse: bool) -> Option<Request> {
        self.provisional = None;
        self.completion = None;
        self.nudge(steps.round() as i64 * if is_coarse { 10 } else { 1 }).then_some(Request::Run)
    }

    /// With nothing selected, it takes the line.
    fn copy(&mut self, cuts: bool) {
        let line = self.buffer.line(self.buffer.cursor());
        let range =
            Some(self.selection()).filter(|range| !range.is_empty()).unwrap_or(line.start..self.buffer.after(line.end));
        self.clipboard.copy(self.text()[range.clone()].into());
        if cuts {
            self.buffer.replace(range, "", Run::Alone);
        }
    }

    fn paste(&mut self, answer: Answer) -> Option<Request> {
        let text = match answer {
            Ok(text) => text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', self.buffer.line_end()),
            Err(why) => return Some(Request::Warn(format!("the clipboard: {why}"))),
        };
        self.buffer.replace(self.selection(), &text.replace('\0', ""), Run::Alone);
        self.has_moved = true;
        self.provisional = None;
        self.completion = None;
        None
    }
}
