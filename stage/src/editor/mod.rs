//! The editor over the picture.
//!
//! An [`Editor`] turns keys and the `pointer` into edits of a `buffer`, with the help of `indent`, `lines`, `nudge`, `brackets`,
//! `find` and `assist`. `layout` wraps the text, and the `view` draws it. A `document` ties the
//! text to its file, and its `disk_thread` does all that touches the disk, on a thread.

mod assist;
mod backups;
mod brackets;
mod buffer;
mod clipboard;
mod disk_thread;
mod document;
mod find;
mod indent;
mod keys;
mod layout;
mod lines;
mod nudge;
mod pointer;
#[cfg(test)]
mod tests;
mod view;

use std::ops::Range;

use adit_engine::display::Glyphs;
use adit_engine::effect::{Language, Word};
use adit_engine::geometry::Size;
use adit_engine::syntax::{self, Token};

use assist::Completion;
use buffer::{Buffer, Selection};
use clipboard::Clipboard;
pub(crate) use document::{Document, Status};
use find::Search;
use indent::Provisional;
pub(crate) use keys::{HELP, Request};
use layout::Layout;
pub(crate) use view::Marks;

pub(crate) struct Editor {
    buffer: Buffer,
    language: Language,
    vocabulary: Vec<Word>,
    /// Those of the buffer's revision beside them.
    tokens: (Option<u64>, Vec<Token>),
    layout: Layout,
    glyphs: Glyphs,
    pub zoom: i32,
    /// In place of one that follows the window and the zoom.
    pub fixed_text_size: Option<usize>,
    /// The first row in sight, and how many fit.
    top: usize,
    page: usize,
    /// The view has yet to follow the cursor.
    has_moved: bool,
    /// The column that moving up and down aims for.
    goal: Option<usize>,
    provisional: Option<Provisional>,
    completion: Option<Completion>,
    search: Search,
    clipboard: Clipboard,
    clicks: pointer::Clicks,
}

impl Editor {
    pub fn new(text: String, language: Language, vocabulary: Vec<Word>) -> Self {
        Self {
            buffer: Buffer::new(text),
            language,
            vocabulary,
            tokens: (None, Vec::new()),
            layout: Layout::default(),
            glyphs: Glyphs::default(),
            zoom: 0,
            fixed_text_size: None,
            top: 0,
            page: 1,
            has_moved: true,
            goal: None,
            provisional: None,
            completion: None,
            search: Search::default(),
            clipboard: Clipboard::default(),
            clicks: pointer::Clicks::default(),
        }
    }

    pub fn text(&self) -> &str {
        self.buffer.text()
    }

    /// Rises with every edit.
    pub fn revision(&self) -> u64 {
        self.buffer.revision
    }

    /// One step that can be undone. The cursor stays with the text around it.
    pub fn set_text(&mut self, text: &str) {
        self.buffer.set_text(text);
        self.provisional = None;
        self.completion = None;
        self.has_moved = true;
    }

    /// Shows another's text, with nothing to undo. With no caret, that stays about where it is.
    pub fn mirror(&mut self, text: &str, language: Language, caret: Option<[usize; 2]>) {
        let caret = caret.unwrap_or(self.caret());
        let revision = self.revision() + 1;
        self.buffer = Buffer::new(text.into());
        self.buffer.revision = revision;
        self.language = language;
        self.move_caret(caret);
    }

    /// In bytes from the start.
    pub fn cursor(&self) -> usize {
        self.buffer.cursor()
    }

    /// The cursor's column in bytes and its line, from 1.
    pub fn caret(&self) -> [usize; 2] {
        let start = self.buffer.line(self.cursor()).start;
        let before = &self.text()[..start];
        [self.cursor() - start + 1, before.matches(['\r', '\n']).count() - before.matches("\r\n").count() + 1]
    }

    /// To the nearest place that there is.
    pub fn move_caret(&mut self, [column, line]: [usize; 2]) {
        let next =
            |span: &Range<usize>| (span.end < self.text().len()).then(|| self.buffer.line(self.buffer.after(span.end)));
        let span = std::iter::successors(Some(self.buffer.line(0)), next).take(line.max(1)).last().unwrap_or_default();
        self.buffer.select(Selection::at(span.start + column.saturating_sub(1).min(span.len())));
        self.provisional = None;
        self.completion = None;
        self.has_moved = true;
    }

    /// Closes the list or the find prompt, and returns whether one was open.
    pub fn leave(&mut self) -> bool {
        self.completion.take().is_some() | std::mem::take(&mut self.search.is_open)
    }

    pub fn text_size(&self, window: Size) -> usize {
        self.fixed_text_size.unwrap_or(view::text_size(window, self.zoom))
    }

    /// Brings the tokens and the rows up to date.
    fn refresh(&mut self) {
        if self.tokens.0.replace(self.revision()) != Some(self.revision()) {
            self.tokens.1 = syntax::tokens(self.buffer.text(), self.language);
        }
        self.layout.refresh(&self.buffer);
    }

    fn selection(&self) -> Range<usize> {
        self.buffer.selection.range()
    }
}
