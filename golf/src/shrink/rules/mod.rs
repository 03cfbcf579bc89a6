//! The tricks of the trade. A rule offers edits freely: the screen and the diff find the wrong ones.

mod aliases;
mod colors;
mod formulas;
mod idioms;
mod lossy;
mod numbers;
mod statements;
mod variables;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::time::Instant;

use super::edit::Edit;
use super::reach::guarded;
use super::screen::Screen;
use super::tree::{Node, Tree};

/// What shows that a rule's edit is right.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trust {
    /// The language's rules, so it may change what no run reached.
    Exact,
    /// Runs make the same calls.
    Calls,
    /// Runs draw the same pictures.
    Pictures,
    /// Runs draw nearly the same pictures.
    Lossy,
}

pub(super) struct Rule {
    pub name: &'static str,
    pub trust: Trust,
    pub offer: fn(&Context) -> Vec<Edit>,
}

const fn rule(name: &'static str, trust: Trust, offer: fn(&Context) -> Vec<Edit>) -> Rule {
    Rule { name, trust, offer }
}

/// Those that clear the way come before those that tangle the text.
pub(super) const RULES: &[Rule] = &[
    rule("white space, comments and brackets", Trust::Exact, |at| vec![Edit::at(0..at.tree.text.len(), &at.tree.text)]),
    rule("shorter name", Trust::Exact, variables::renamed),
    rule("shorter number", Trust::Exact, numbers::respelt),
    rule("no declaration", Trust::Calls, variables::undeclared),
    rule("shorter statement", Trust::Exact, statements::condensed),
    rule("shorter spelling", Trust::Exact, idioms::exact),
    rule("needless code", Trust::Calls, statements::dropped),
    rule("needless variable", Trust::Calls, variables::inlined),
    rule("constant worked out", Trust::Exact, numbers::folded),
    rule("golfer's idiom", Trust::Calls, idioms::likely),
    rule("shorter colour", Trust::Calls, colors::shortened),
    rule("same picture by other calls", Trust::Pictures, idioms::redrawn),
    rule("assignment folded into its first use", Trust::Calls, variables::folded),
    rule("folded into a loop's head", Trust::Calls, statements::into_loop_head),
    rule("folded into a call's arguments", Trust::Calls, statements::into_arguments),
    rule("with", Trust::Calls, aliases::with),
    rule("alias", Trust::Calls, aliases::repeated),
    rule("formula search", Trust::Calls, formulas::searched),
    rule("rounder number", Trust::Lossy, lossy::rounded),
    rule("unseen term", Trust::Lossy, lossy::simplified),
];

/// What the formula search has found for each question, from one version to the next.
pub(super) type Answers = RefCell<HashMap<String, Option<String>>>;

/// One version of the program.
pub(super) struct Context<'a> {
    pub tree: &'a Tree,
    screen: &'a Screen,
    answers: &'a Answers,
    deadline: Instant,
    guarded: OnceCell<Vec<Range<usize>>>,
}

impl<'a> Context<'a> {
    pub fn new(tree: &'a Tree, screen: &'a Screen, answers: &'a Answers, deadline: Instant) -> Self {
        Self { tree, screen, answers, deadline, guarded: OnceCell::new() }
    }

    pub fn guarded(&self) -> &[Range<usize>] {
        self.guarded.get_or_init(|| guarded(self.tree, self.screen))
    }

    /// The edits that `offer` has for each node.
    fn each<I: IntoIterator<Item = Edit>>(&self, offer: impl Fn(Node<'a>) -> Option<I>) -> Vec<Edit> {
        self.tree.nodes().filter_map(offer).flatten().collect()
    }

    /// A one-letter name that neither the program nor the page uses.
    fn free_name(&self) -> Option<char> {
        let is_free =
            |name: &char| !"cxtuSCTR".contains(*name) && self.tree.mentions(&name.to_string()).next().is_none();
        ('a'..='z').chain('A'..='Z').chain(['_', '$']).find(is_free)
    }
}
