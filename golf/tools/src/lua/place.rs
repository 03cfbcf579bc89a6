//! A node, together with where it stands.

use std::ops::{Deref, Range};

use adit_formula::internal::Op;

use super::survey::Survey;
use super::tree::{Kind, Node};

#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub survey: &'a Survey<'a>,
    /// Nodes are numbered in the order of the tree, each before its children.
    pub id: usize,
}

impl Deref for Place<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.node()
    }
}

impl PartialEq for Place<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> Place<'a> {
    pub fn node(self) -> &'a Node {
        self.survey.entries[self.id].node
    }

    pub fn copy(self) -> Node {
        self.node().clone()
    }

    /// Its own number, and those of all that it holds.
    pub fn span(self) -> Range<usize> {
        self.id..self.survey.entries[self.id].end
    }

    pub fn holds(self, other: Self) -> bool {
        self.span().contains(&other.id)
    }

    pub fn inside(self) -> impl Iterator<Item = Self> + Clone {
        self.span().map(move |id| Self { id, ..self })
    }

    pub fn parent(self) -> Option<Self> {
        self.survey.entries[self.id].parent.map(|id| Self { id, ..self })
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.parent(), |place| place.parent())
    }

    /// Its place among its parent's children.
    pub fn index(self) -> usize {
        self.survey.entries[self.id].index
    }

    pub fn is_last(self) -> bool {
        self.parent().is_none_or(|parent| self.index() + 1 == parent.children.len())
    }

    pub fn parts(self) -> impl Iterator<Item = Self> + Clone {
        let within = move |id| self.span().contains(&id).then_some(Self { id, ..self });
        std::iter::successors(within(self.id + 1), move |part| within(part.span().end))
    }

    pub fn part(self, index: usize) -> Option<Self> {
        self.parts().nth(index)
    }

    /// Its children, if it is of this kind and has just so many.
    pub fn parts_of<const N: usize>(self, kind: Kind) -> Option<[Self; N]> {
        (self.kind == kind && self.children.len() == N).then(|| self.parts().collect::<Vec<_>>().try_into().ok())?
    }

    pub fn operands(self, op: Op) -> Option<[Self; 2]> {
        self.parts_of(Kind::Binary(op))
    }

    pub fn is_statement(self) -> bool {
        self.parent().is_some_and(|parent| parent.kind == Kind::Block)
    }

    /// The statement that it is, or the innermost one that it is part of.
    pub fn statement(self) -> Option<Self> {
        [self].into_iter().chain(self.ancestors()).find(|place| place.is_statement())
    }

    /// The innermost one around it.
    pub fn function(self) -> Option<Self> {
        self.ancestors().find(|place| place.is_function())
    }

    /// Whether it runs at most once, when the program is loaded.
    pub fn runs_once(self) -> bool {
        !self.survey.has_goto && self.ancestors().all(|place| !place.is_function() && !place.is_loop())
    }

    /// What declares or assigns it here: a statement, or a function whose parameter it is.
    pub fn setter(self) -> Option<Self> {
        let list = self.parent().filter(|list| list.kind == Kind::List && list.index() == 0)?;
        list.parent()
    }

    /// The value that a statement gives this target, unless that is nil or comes from a call's further results.
    pub fn given(self) -> Option<Self> {
        self.setter().filter(|setter| setter.is_setting())?.part(1)?.part(self.index())
    }

    /// The target and the value of a statement that has one of each.
    pub fn single_setting(self) -> Option<[Self; 2]> {
        let [targets, values] = [self.part(0).filter(|_| self.is_setting())?, self.part(1)?];
        Some([targets.parts_of::<1>(Kind::List)?[0], values.parts_of::<1>(Kind::List)?[0]])
    }

    pub fn is_callee(self) -> bool {
        self.index() == 0 && self.parent().is_some_and(|parent| parent.kind == Kind::Call)
    }

    /// Whether only its truth matters.
    pub fn is_test(self) -> bool {
        self.parent().is_some_and(|parent| match parent.kind {
            Kind::If | Kind::While | Kind::Repeat => self.kind != Kind::Block,
            Kind::Unary(Op::Not) => true,
            Kind::Binary(Op::And | Op::Or) => parent.is_test(),
            _ => false,
        })
    }

    /// Whether nil would raise an error here.
    pub fn needs_a_value(self) -> bool {
        self.parent().is_some_and(|parent| match parent.kind {
            Kind::Call | Kind::Index | Kind::Method(_) => self.index() == 0,
            Kind::Unary(op) | Kind::Binary(op) => !matches!(op, Op::Not | Op::And | Op::Or | Op::Eq | Op::Ne),
            Kind::List => parent.index() == 1 && parent.parent().is_some_and(|it| it.kind == Kind::For),
            ref kind => matches!(kind, Kind::Length | Kind::Join),
        })
    }

    /// Whether it may be left out when its parent runs.
    pub fn is_conditional(self) -> bool {
        self.parent().is_some_and(|parent| match parent.kind {
            Kind::If | Kind::Binary(Op::And | Op::Or) => self.index() > 0,
            _ => self.is_repeated(),
        })
    }

    /// Whether it may run again and again when its parent runs once.
    pub fn is_repeated(self) -> bool {
        self.parent().is_some_and(|parent| parent.is_function() || parent.is_loop() && self.kind != Kind::List)
    }

    /// The path of the library's function that it calls, such as `math.sin`.
    pub fn called(self) -> Option<&'a str> {
        self.survey.knowledge.called(self.node())
    }

    /// Its arguments, if it calls this function with so many values.
    pub fn arguments_of<const N: usize>(self, path: &str) -> Option<[Self; N]> {
        let is_fixed = self.called() == Some(path) && self.survey.knowledge.has_one_value(self.children.last()?);
        is_fixed.then(|| self.parts().skip(1).collect::<Vec<_>>().try_into().ok())?
    }
}
