//! The editor over the picture.
//!
//! An [`Editor`] turns keys and the `pointer` into edits of a `buffer`, with the help of `indent`, `nudge`,
//! `find` and `assist`. `layout` wraps the text, and the `view` draws it. A `document` ties the
//! text to its file, and its `disk_thread` does all that touches the disk, on a thread.

mod assist;
mod backups;
mod buffer;
mod clipboard;
mod disk_thread;
mod document;
mod find;
mod indent;
mod keys;
mod layout;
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
use buffer::Buffer;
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
    zoom: i32,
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

    /// Closes the list or the find prompt, and returns whether one was open.
    pub fn leave(&mut self) -> bool {
        self.completion.take().is_some() | std::mem::take(&mut self.search.is_open)
    }

    pub fn text_size(&self, window: Size) -> usize {
        view::text_size(window, self.zoom)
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
