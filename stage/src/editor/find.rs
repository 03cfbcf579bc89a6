//! Finds text as it is typed, in any letter case unless it has a capital.

use super::Editor;
use super::buffer::Selection;

#[derive(Default)]
pub(super) struct Search {
    pub is_open: bool,
    pub query: String,
    /// The next character replaces the query.
    pub is_stale: bool,
    pub has_failed: bool,
}

impl Editor {
    pub(super) fn open_search(&mut self) {
        let selected = &self.buffer.text()[self.selection()];
        if !selected.is_empty() && !selected.contains(['\r', '\n']) {
            self.search.query = selected.into();
        }
        self.search.is_open = true;
        self.search.is_stale = true;
        self.search.has_failed = false;
    }

    pub(super) fn edit_query(&mut self, edit: impl FnOnce(&mut String)) {
        if std::mem::take(&mut self.search.is_stale) {
            self.search.query.clear();
        }
        edit(&mut self.search.query);
        self.find(self.selection().start, false);
    }

    pub(super) fn find_next(&mut self, backwards: bool) {
        self.find(if backwards { self.selection().start } else { self.selection().end }, backwards);
    }

    /// It goes round the end.
    fn find(&mut self, from: usize, backwards: bool) {
        let query = &self.search.query;
        let text =
            if query.contains(char::is_uppercase) { self.text().into() } else { self.text().to_ascii_lowercase() };
        let found = match backwards {
            true => text[..from].rfind(query).or_else(|| text.rfind(query)),
            false => text[from..].find(query).map(|at| from + at).or_else(|| text.find(query)),
        };
        self.search.has_failed = found.is_none();
        if let Some(at) = found {
            self.buffer.select(Selection::of(at..at + query.len()));
        }
    }
}
