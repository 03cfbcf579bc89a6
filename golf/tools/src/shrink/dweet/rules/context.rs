//! What a rule sees of the program.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use crate::javascript::{Exposure, Node, Tree};
use crate::shrink::dweet::edit::Edit;
use crate::shrink::dweet::guards::Guards;
use crate::shrink::dweet::quick_test::QuickTest;

/// What the formula search has found for each question, from one version to the next.
pub(in crate::shrink::dweet) type Answers = RefCell<HashMap<String, Option<String>>>;

/// One version of the program.
pub(in crate::shrink::dweet) struct Context<'a> {
    pub tree: &'a Tree,
    pub exposure: Exposure<'a>,
    pub(super) quick_test: &'a QuickTest,
    pub(super) answers: &'a Answers,
    guards: OnceCell<Guards<'a>>,
}

impl<'a> Context<'a> {
    pub fn new(tree: &'a Tree, quick_test: &'a QuickTest, answers: &'a Answers) -> Self {
        Self { tree, exposure: exposure(tree), quick_test, answers, guards: OnceCell::new() }
    }

    pub fn guards(&self) -> &Guards<'a> {
        self.guards.get_or_init(|| Guards::find(self.tree, self.quick_test))
    }

    pub(super) fn each<I: IntoIterator<Item = Edit>>(&self, offer: impl Fn(Node<'a>) -> Option<I>) -> Vec<Edit> {
        each(self.tree, offer)
    }
}

pub(in crate::shrink::dweet) fn exposure(tree: &Tree) -> Exposure<'_> {
    Exposure::new(tree, "x")
}

/// The edits that `offer` has for each node.
pub(super) fn each<'a, I: IntoIterator<Item = Edit>>(
    tree: &'a Tree,
    offer: impl Fn(Node<'a>) -> Option<I>,
) -> Vec<Edit> {
    tree.nodes().filter_map(offer).flatten().collect()
}

/// A one-letter name that neither the page nor this part of the program uses.
pub(super) fn free_name(exposure: &Exposure, part: Node) -> Option<String> {
    free_names(exposure, part).next()
}

pub(super) fn free_names(exposure: &Exposure, part: Node) -> impl Iterator<Item = String> {
    let is_free = move |name: &String| {
        !"cxtuCERST".contains(name)
            && !exposure.has_other_word(name)
            && !part.inside().any(|node| node.is_variable() && node.text() == name)
    };
    ('a'..='z').chain('A'..='Z').chain(['_', '$']).map(String::from).filter(is_free)
}
