//! From a tree to its `layout`. Where the same thing can be written in several ways, the first form is the shortest.

mod expressions;
mod functions;
mod layout;
mod literals;
mod operators;
mod statements;
mod writer;

use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::syntax::Node;
use layout::{Form, Level, Opening};
pub(super) use layout::{Layout, Piece};
pub(super) use literals::is_word;

struct Printer<'a> {
    facts: &'a Facts,
    parts: Vec<Vec<Form>>,
    /// The part of each expression, which the forms that have it share.
    known: FxHashMap<*const Node, usize>,
}

pub(super) fn lay_out(root: &Node, facts: &Facts) -> Layout {
    let mut printer = Printer { facts, parts: Vec::new(), known: FxHashMap::default() };
    let statements = printer.list(&root.children);
    printer.parts.push(vec![Form::new(Level::Primary, [statements])]);
    Layout::new(&printer.parts, printer.parts.len() - 1)
}

impl Form {
    fn new(level: Level, pieces: impl Into<Vec<Piece>>) -> Self {
        Self { style: "", level, opening: Opening::Plain, pieces: pieces.into() }
    }

    /// One that never needs brackets.
    fn whole(pieces: impl Into<Vec<Piece>>) -> Self {
        Self::new(Level::Primary, pieces)
    }

    fn styled(self, style: &'static str) -> Self {
        Self { style, ..self }
    }
}

impl Printer<'_> {
    fn choice(&mut self, forms: impl Into<Vec<Form>>) -> Piece {
        self.parts.push(forms.into());
        Piece::Part(self.parts.len() - 1, Level::Sequence)
    }

    fn row(&mut self, pieces: impl Into<Vec<Piece>>) -> Piece {
        self.choice([Form::whole(pieces)])
    }

    /// In brackets, if it holds together less than `least`.
    fn operand(&mut self, node: &Node, least: Level) -> Piece {
        if let Some(&part) = self.known.get(&std::ptr::from_ref(node)) {
            return Piece::Part(part, least);
        }
        let forms = self.forms(node);
        self.parts.push(forms);
        self.known.insert(node, self.parts.len() - 1);
        Piece::Part(self.parts.len() - 1, least)
    }

    /// Where any expression may stand.
    fn any(&mut self, node: &Node) -> Piece {
        self.operand(node, Level::Sequence)
    }

    /// Where a comma would end it.
    fn item(&mut self, node: &Node) -> Piece {
        self.operand(node, Level::Assignment)
    }

    fn items(&mut self, nodes: &[Node]) -> Piece {
        let pieces = nodes.iter().flat_map(|node| [",".into(), self.item(node)]).skip(1).collect::<Vec<_>>();
        self.row(pieces)
    }
}
