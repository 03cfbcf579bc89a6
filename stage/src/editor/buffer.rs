//! The text, its selection, and undo. Line ends stay as the file had them, even mixed.

use std::ops::Range;

use adit_engine::files::MAX_SOURCE;
use adit_engine::syntax::is_word;

/// The oldest steps are forgotten past this many bytes.
const MOST_UNDO: usize = 64 << 20;

/// In bytes. Neither end is ever inside a character, or between CR and LF.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Selection {
    pub anchor: usize,
    pub cursor: usize,
}

impl Selection {
    pub fn at(place: usize) -> Self {
        Self { anchor: place, cursor: place }
    }

    pub fn of(range: Range<usize>) -> Self {
        Self { anchor: range.start, cursor: range.end }
    }

    pub fn range(self) -> Range<usize> {
        self.anchor.min(self.cursor)..self.anchor.max(self.cursor)
    }
}

/// Edits of one kind in a row are undone together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Run {
    Typing,
    Deleting,
    Nudging,
    Alone,
}

struct Edit {
    at: usize,
    removed: String,
    inserted: String,
}

struct Step {
    edits: Vec<Edit>,
    before: Selection,
}

pub(super) struct Buffer {
    text: String,
    pub selection: Selection,
    pub revision: u64,
    /// An edit was refused, since the text would pass the limit.
    pub is_full: bool,
    undone: Vec<Step>,
    done: Vec<Step>,
    undo_bytes: usize,
    run: Run,
}

impl Buffer {
    pub fn new(text: String) -> Self {
        let (selection, undone, done) = Default::default();
        Self { text, selection, revision: 0, is_full: false, undone, done, undo_bytes: 0, run: Run::Alone }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn cursor(&self) -> usize {
        self.selection.cursor
    }

    /// That of the first line.
    pub fn line_end(&self) -> &'static str {
        match self.text.find(['\r', '\n']).map(|at| &self.text.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    /// The line that holds a place, without its end.
    pub fn line(&self, place: usize) -> Range<usize> {
        let start = self.text[..place].rfind(['\r', '\n']).map_or(0, |end| end + 1);
        start..self.text[place..].find(['\r', '\n']).map_or(self.text.len(), |length| place + length)
    }

    pub fn before(&self, place: usize) -> usize {
        self.snapped(place.saturating_sub(1))
    }

    pub fn after(&self, place: usize) -> usize {
        if self.text[place..].starts_with("\r\n") { place + 2 } else { self.text.ceil_char_boundary(place + 1) }
    }

    fn snapped(&self, place: usize) -> usize {
        let place = self.text.floor_char_boundary(place);
        place - usize::from(self.text[..place].ends_with('\r') && self.text[place..].starts_with('\n'))
    }

    /// The word that touches a place, which may be empty.
    pub fn word(&self, place: usize) -> Range<usize> {
        let rest = self.text[place..].trim_start_matches(is_word);
        self.text[..place].trim_end_matches(is_word).len()..self.text.len() - rest.len()
    }

    /// Past spaces, and then one word or one other character.
    pub fn word_before(&self, place: usize) -> usize {
        let place = self.text[..place].trim_end_matches([' ', '\t']).len();
        self.word(place).start.min(self.before(place))
    }

    pub fn word_after(&self, place: usize) -> usize {
        let place = self.text.len() - self.text[place..].trim_start_matches([' ', '\t']).len();
        self.word(place).end.max(self.after(place))
    }

    pub fn select(&mut self, selection: Selection) {
        self.keep_selecting(selection);
        self.run = Run::Alone;
    }

    /// As `select`, but the run of edits goes on.
    pub fn keep_selecting(&mut self, Selection { anchor, cursor }: Selection) {
        self.selection = Selection { anchor: self.snapped(anchor), cursor: self.snapped(cursor) };
    }

    /// Leaves the cursor after the new text.
    pub fn replace(&mut self, range: Range<usize>, inserted: &str, run: Run) {
        if (self.text.len() - range.len() + inserted.len()) as u64 > MAX_SOURCE && inserted.len() > range.len() {
            self.is_full = true;
            return;
        }
        if self.text[range.clone()] != *inserted {
            let edit = Edit { at: range.start, removed: self.text[range.clone()].into(), inserted: inserted.into() };
            self.undo_bytes += edit.removed.len() + inserted.len();
            match self.done.last_mut().filter(|_| run == self.run && run != Run::Alone) {
                Some(step) => step.edits.push(edit),
                None => self.done.push(Step { edits: vec![edit], before: self.selection }),
            }
            if self.undo_bytes > MOST_UNDO {
                self.done.drain(..self.done.len() / 2);
                self.undo_bytes /= 2;
            }
            self.text.replace_range(range.clone(), inserted);
            self.undone.clear();
            self.revision += 1;
            self.run = run;
        }
        self.keep_selecting(Selection::at(range.start + inserted.len()));
    }

    pub fn set_text(&mut self, text: &str) {
        let old = self.text.as_bytes();
        let new = text.as_bytes();
        let start = text.floor_char_boundary(old.iter().zip(new).take_while(|(a, b)| a == b).count());
        let same = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        let end = text.ceil_char_boundary(new.len() - same);
        let old_end = old.len() - (new.len() - end);
        let cursor = self.cursor();
        self.replace(start..old_end, &text[start..end], Run::Alone);
        self.select(Selection::at(if cursor < old_end || cursor <= start {
            cursor.min(end)
        } else {
            cursor - old_end + end
        }));
    }

    pub fn undo(&mut self) {
        let reversed = self.done.pop().map(|step| self.reverse(step));
        self.undone.extend(reversed);
    }

    pub fn redo(&mut self) {
        let reversed = self.undone.pop().map(|step| self.reverse(step));
        self.done.extend(reversed);
    }

    /// Returns the step that would reverse this one in turn.
    fn reverse(&mut self, step: Step) -> Step {
        let undo = |Edit { at, removed, inserted }| {
            self.text.replace_range(at..at + inserted.len(), &removed);
            Edit { at, removed: inserted, inserted: removed }
        };
        let reversed = Step { before: self.selection, edits: step.edits.into_iter().rev().map(undo).collect() };
        self.revision += 1;
        self.select(step.before);
        reversed
    }
}
