//! Finds text as it is typed, in any letter case unless it has a capital, and replaces it.

use adit_engine::display::TextStyle;
use adit_engine::files::MAX_SOURCE;

use super::Editor;
use super::buffer::{Run, Selection};

#[derive(Default)]
pub(super) struct Search {
    pub is_open: bool,
    pub query: String,
    /// The next character replaces the query.
    pub is_stale: bool,
    pub has_failed: bool,
    /// While there is one, it takes what is typed.
    pub replacement: Option<String>,
}

impl Search {
    pub fn toggle_replacement(&mut self) {
        self.replacement = self.replacement.is_none().then(String::new);
    }

    pub fn prompt(&self) -> Option<(TextStyle, String)> {
        let query = &self.query;
        self.is_open.then(|| match &self.replacement {
            _ if self.has_failed => (TextStyle::Error, format!("find: {query}  (not found)")),
            None => (TextStyle::Warning, format!("find: {query}  (Tab: replace)")),
            Some(new) => (TextStyle::Warning, format!("replace {query} with: {new}  (Enter: one, Ctrl+Enter: all)")),
        })
    }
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
        self.search.replacement = None;
    }

    pub(super) fn edit_query(&mut self, edit: impl FnOnce(&mut String)) {
        if let Some(replacement) = &mut self.search.replacement {
            return edit(replacement);
        }
        if std::mem::take(&mut self.search.is_stale) {
            self.search.query.clear();
        }
        edit(&mut self.search.query);
        self.find(self.selection().start, false);
    }

    pub(super) fn find_next(&mut self, backwards: bool) {
        self.find(if backwards { self.selection().start } else { self.selection().end }, backwards);
    }

    /// The one that is selected, or all of them as one step.
    pub(super) fn replace_found(&mut self, replaces_all: bool) {
        let Search { query, replacement: Some(new), .. } = &self.search else { return };
        let range = if replaces_all { 0..self.text().len() } else { self.selection() };
        let searched = self.searched_text();
        let places: Vec<usize> = searched[range.clone()].match_indices(query).map(|(at, _)| range.start + at).collect();
        if places.len().saturating_mul(new.len().saturating_sub(query.len())) as u64 > MAX_SOURCE {
            self.buffer.is_full = true;
        } else if let Some(&first) = places.first().filter(|_| !query.is_empty()) {
            let (mut replaced, mut end) = (String::new(), first);
            for at in places {
                replaced.extend([&self.text()[end..at], new]);
                end = at + query.len();
            }
            self.buffer.replace(first..end, &replaced, Run::Alone);
        }
        if replaces_all { self.search.is_open = false } else { self.find_next(false) }
    }

    fn searched_text(&self) -> String {
        if self.search.query.contains(char::is_uppercase) {
            self.text().into()
        } else {
            self.text().to_ascii_lowercase()
        }
    }

    /// It goes round the end.
    fn find(&mut self, from: usize, backwards: bool) {
        let query = &self.search.query;
        let text = self.searched_text();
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
