//! From oxc's tree to ours. A name is at first its place in a list of words; `scopes` makes it a variable.

mod expressions;
mod patterns;
mod statements;

use std::rc::Rc;

use oxc_span::Span;
use rustc_hash::FxHashMap;

use super::syntax::{Kind, Node};
use crate::javascript::with_script;

/// Words that are names in one function, and keywords in another.
const SHIFTY_NAMES: [&str; 3] = ["let", "await", "yield"];

struct Reader<'a> {
    text: &'a str,
    words: Vec<Rc<str>>,
    places: FxHashMap<Rc<str>, usize>,
    is_strict: bool,
    /// What the program has that we do not rewrite.
    unsupported: Option<&'static str>,
}

/// The program as a block, and its words. The error says what the program has that stands in the way.
pub(super) fn read(text: &str) -> Result<(Node, Vec<Rc<str>>), &'static str> {
    let mut reader =
        Reader { text, words: Vec::new(), places: FxHashMap::default(), is_strict: false, unsupported: None };
    let root = with_script(text, |program| reader.body(&program.directives, &program.body));
    let root = root.ok_or("a syntax error, or brackets more than 1,000 deep")?;
    reader.unsupported.map_or(Ok((root, reader.words)), Err)
}

impl Reader<'_> {
    fn name(&mut self, word: &str) -> Node {
        if SHIFTY_NAMES.contains(&word) {
            return self.refuse("a variable named let, await or yield");
        }
        let place = self.places.get(word).copied().unwrap_or_else(|| {
            self.words.push(word.into());
            self.places.insert(word.into(), self.words.len() - 1);
            self.words.len() - 1
        });
        Kind::Name(place).alone()
    }

    fn verbatim(&self, span: Span) -> Node {
        Kind::Verbatim(span.source_text(self.text).into()).alone()
    }

    fn refuse(&mut self, what: &'static str) -> Node {
        self.unsupported = Some(what);
        Node::default()
    }
}
