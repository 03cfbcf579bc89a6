//! A change to a dweet's text.

use std::ops::Range;

use super::tighten::tighten;
use super::tree::{Kind, Node};

#[derive(Clone, Default)]
pub(super) struct Edit(Vec<(Range<usize>, String)>);

impl Edit {
    pub fn at(span: Range<usize>, text: impl Into<String>) -> Self {
        Self(vec![(span, text.into())])
    }

    pub fn insert(place: usize, text: impl Into<String>) -> Self {
        Self::at(place..place, text)
    }

    pub fn replace(node: Node, text: impl Into<String>) -> Self {
        Self::at(node.span(), text)
    }

    /// Brackets keep the new expression whole, and go again if it can do without.
    pub fn swap(node: Node, expression: impl AsRef<str>) -> Self {
        Self::replace(node, format!("({})", expression.as_ref()))
    }

    /// Takes out an expression whose value is unused, with its comma or semicolon.
    pub fn remove(node: Node) -> Option<Self> {
        let (node, parent) = (node.outer(), node.outer().parent().filter(|_| node.is_unused())?);
        Some(match parent.kind() {
            Kind::Sequence => match node.next() {
                Some(next) => Self::at(node.span().start..next.span().start, ""),
                None => Self::at(parent.children().get(node.place().checked_sub(1)?)?.span().end..node.span().end, ""),
            },
            Kind::Effect if matches!(parent.parent()?.kind(), Kind::Body | Kind::Block) => Self::replace(parent, ""),
            Kind::Effect => Self::replace(parent, ";"),
            _ => Self::replace(node, ""),
        })
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn touches(&self, span: &Range<usize>) -> bool {
        self.0.iter().any(|(own, _)| own.start < span.end && span.start < own.end)
    }

    /// It stays the same while other parts of the text change, so a failed edit is not tried again.
    pub fn key(&self, text: &str) -> String {
        let part = |(span, new): &(Range<usize>, String)| {
            let (start, end) = (span.start.saturating_sub(3), span.end + 3);
            format!("{}\0{new}\0", &text[text.floor_char_boundary(start)..text.ceil_char_boundary(end)])
        };
        self.0.iter().map(part).collect()
    }

    /// The new text, tightened. Nothing, if the parts overlap or it does not parse.
    pub fn apply(&self, text: &str) -> Option<String> {
        let mut parts: Vec<_> = self.0.iter().collect();
        parts.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut changed, mut done) = (String::new(), 0);
        for (span, new) in &parts {
            changed.extend([text.get(done..span.start)?, new]);
            done = span.end;
        }
        let within = parts.first()?.0.start..changed.len();
        tighten(&(changed + text.get(done..)?), within)
    }
}

impl FromIterator<Edit> for Edit {
    fn from_iter<T: IntoIterator<Item = Edit>>(edits: T) -> Self {
        edits.into_iter().fold(Self::default(), Self::and)
    }
}
