//! A change to a dweet's text.

use std::collections::HashMap;
use std::ops::Range;

use crate::javascript::{Kind, Node, Tree, tighten};

#[derive(Clone)]
struct Part {
    span: Range<usize>,
    text: String,
    /// The node that it replaces, if it replaces a whole one.
    node: Option<usize>,
}

/// With no parts, it only tightens the text.
#[derive(Clone, Default)]
pub(super) struct Edit(Vec<Part>);

/// A text with an edit's parts in it.
struct Spliced {
    text: String,
    /// From the first part to the last.
    changed: Range<usize>,
    /// Where the text that replaces each node stands.
    replacements: HashMap<usize, Range<usize>>,
}

impl Edit {
    pub fn at(span: Range<usize>, text: impl Into<String>) -> Self {
        Self(vec![Part { span, text: text.into(), node: None }])
    }

    pub fn insert(place: usize, text: impl Into<String>) -> Self {
        Self::at(place..place, text)
    }

    pub fn replace(node: Node, text: impl Into<String>) -> Self {
        Self(vec![Part { span: node.span(), text: text.into(), node: Some(node.id) }])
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

    /// From its first part to its last.
    pub fn extent(&self) -> Range<usize> {
        let spans = || self.0.iter().map(|part| &part.span);
        spans().map(|span| span.start).min().unwrap_or(0)..spans().map(|span| span.end).max().unwrap_or(0)
    }

    /// An edit of several parts may move code from one to another.
    pub fn may_move_code(&self) -> bool {
        self.0.len() > 1
    }

    /// It stays the same while other parts of the text change, so a failed edit is not tried again.
    pub fn key(&self, text: &str) -> String {
        let part = |Part { span, text: new, .. }: &Part| {
            let start = span.start.saturating_sub(3);
            let end = span.end + 3;
            format!("{}\0{new}\0", &text[text.floor_char_boundary(start)..text.ceil_char_boundary(end)])
        };
        self.0.iter().map(part).collect()
    }

    /// The new text, tightened. Nothing, if the parts overlap or it does not parse.
    pub fn apply(&self, text: &str) -> Option<String> {
        let spliced = self.splice(text)?;
        tighten(&spliced.text, spliced.changed)
    }

    /// Nothing, as well, unless the new text reads back as the old tree with only the replaced nodes changed.
    pub fn apply_exactly(&self, tree: &Tree) -> Option<String> {
        let spliced = self.splice(&tree.text)?;
        let is_read_back = spliced.reads_as(tree.root(), Tree::parse(&spliced.text)?.root());
        let replaces_nodes = self.0.iter().all(|part| part.node.is_some());
        (replaces_nodes && is_read_back).then(|| tighten(&spliced.text, spliced.changed))?
    }

    fn splice(&self, old: &str) -> Option<Spliced> {
        let mut parts: Vec<_> = self.0.iter().collect();
        parts.sort_by_cached_key(|part| (part.span.start, part.span.end));
        let mut text = String::new();
        let mut done = 0;
        let mut replacements = HashMap::new();
        for part in &parts {
            text.push_str(old.get(done..part.span.start)?);
            replacements.extend(part.node.map(|node| (node, text.len()..text.len() + part.text.len())));
            text.push_str(&part.text);
            done = part.span.end;
        }
        let changed = parts.first().map_or(0..old.len(), |first| first.span.start..text.len());
        text.push_str(old.get(done..)?);
        Some(Spliced { text, changed, replacements })
    }
}

impl Spliced {
    fn reads_as(&self, old: Node, new: Node) -> bool {
        if let Some(place) = self.replacements.get(&old.id) {
            // One node must be all that was printed, and no more.
            let printed = self.text[place.clone()].trim();
            return place.contains(&new.span().start)
                && [printed, printed.trim_end_matches(';')].contains(&new.text())
                && old.is_statement() == new.is_statement();
        }
        let [old_parts, new_parts] = [significant_children(old), significant_children(new)];
        old.kind() == new.kind()
            && old_parts.len() == new_parts.len()
            && old_parts.into_iter().zip(new_parts).all(|(old, new)| self.reads_as(old, new))
    }
}

fn significant_children(node: Node<'_>) -> Vec<Node<'_>> {
    let is_list = matches!(node.kind(), Kind::Body | Kind::Block);
    node.children().into_iter().filter(|child| !is_list || child.kind() != Kind::Empty).collect()
}

impl FromIterator<Edit> for Edit {
    fn from_iter<T: IntoIterator<Item = Edit>>(edits: T) -> Self {
        edits.into_iter().fold(Self::default(), Self::and)
    }
}
