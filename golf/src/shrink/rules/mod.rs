//! The tricks of the trade. An exact rule sees the text alone, and must be right for every value. Any other offers
//! edits freely: the guards, the screen and the diff find the wrong ones.

mod aliases;
mod colors;
mod exact;
mod formulas;
mod idioms;
mod lossy;
mod numbers;
mod statements;
mod variables;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use super::edit::Edit;
use super::guards::Guards;
use super::screen::Screen;
use crate::javascript::{Exposure, Node, Tree};

/// A rule's edits, by what shows that they are right.
#[derive(Clone, Copy)]
pub(super) enum Offer {
    /// The language's rules, so it may change what no run reached.
    Exact(fn(&Exposure) -> Vec<Edit>),
    /// Runs make the same calls.
    Calls(fn(&Context) -> Vec<Edit>),
    /// Runs draw the same pictures.
    Pictures(fn(&Context) -> Vec<Edit>),
    /// Runs draw nearly the same pictures.
    Lossy(fn(&Context) -> Vec<Edit>),
}

/// Those that clear the way come before those that tangle the text.
pub(super) const RULES: &[(&str, Offer)] = &[
    ("white space, comments and brackets", Offer::Exact(|_| vec![Edit::default()])),
    ("shorter name", Offer::Exact(exact::renamed)),
    ("shorter number", Offer::Exact(numbers::respelt)),
    ("no declaration", Offer::Calls(variables::undeclared)),
    ("shorter statement", Offer::Exact(exact::condensed)),
    ("shorter spelling", Offer::Exact(exact::respelt)),
    ("needless code", Offer::Calls(statements::dropped)),
    ("needless variable", Offer::Calls(variables::inlined)),
    ("constant worked out", Offer::Exact(numbers::folded)),
    ("golfer's idiom", Offer::Calls(idioms::likely)),
    ("shorter colour", Offer::Calls(colors::shortened)),
    ("same picture by other calls", Offer::Pictures(idioms::redrawn)),
    ("assignment folded into its first use", Offer::Calls(variables::folded)),
    ("folded into a loop's head", Offer::Calls(statements::into_loop_head)),
    ("folded into a call's arguments", Offer::Calls(statements::into_arguments)),
    ("with", Offer::Calls(aliases::with)),
    ("alias", Offer::Calls(aliases::repeated)),
    ("formula search", Offer::Calls(formulas::searched)),
    ("rounder number", Offer::Lossy(lossy::rounded)),
    ("unseen term", Offer::Lossy(lossy::simplified)),
];

/// What the formula search has found for each question, from one version to the next.
pub(super) type Answers = RefCell<HashMap<String, Option<String>>>;

/// One version of the program.
pub(super) struct Context<'a> {
    pub tree: &'a Tree,
    pub exposure: Exposure<'a>,
    screen: &'a Screen,
    answers: &'a Answers,
    guards: OnceCell<Guards<'a>>,
}

impl<'a> Context<'a> {
    pub fn new(tree: &'a Tree, screen: &'a Screen, answers: &'a Answers) -> Self {
        Self { tree, exposure: exposure(tree), screen, answers, guards: OnceCell::new() }
    }

    pub fn guards(&self) -> &Guards<'a> {
        self.guards.get_or_init(|| Guards::find(self.tree, self.screen))
    }

    fn each<I: IntoIterator<Item = Edit>>(&self, offer: impl Fn(Node<'a>) -> Option<I>) -> Vec<Edit> {
        each(self.tree, offer)
    }
}

pub(super) fn exposure(tree: &Tree) -> Exposure<'_> {
    Exposure::new(tree, "x")
}

/// The edits that `offer` has for each node.
fn each<'a, I: IntoIterator<Item = Edit>>(tree: &'a Tree, offer: impl Fn(Node<'a>) -> Option<I>) -> Vec<Edit> {
    tree.nodes().filter_map(offer).flatten().collect()
}

/// A one-letter name that neither the page nor this part of the program uses.
fn free_name(exposure: &Exposure, part: Node) -> Option<String> {
    let is_free = |name: &String| {
        !"cxtuCERST".contains(name)
            && !exposure.has_other_word(name)
            && !part.inside().any(|node| node.is_variable() && node.text() == name)
    };
    ('a'..='z').chain('A'..='Z').chain(['_', '$']).map(String::from).find(is_free)
}
