//! The tricks of the trade. An exact rule sees the text alone, and must be right for every value. Any other offers
//! edits freely: the guards, the quick test and the diff find the wrong ones. Each file holds one family of rules,
//! except `context`, which is what they all see.

mod aliases;
mod bodies;
mod calls;
mod chains;
mod colors;
mod context;
mod exact;
mod formulas;
mod idioms;
mod lossy;
mod numbers;
mod statements;
mod variables;

use super::edit::Edit;
use crate::javascript::Exposure;
pub(super) use context::{Answers, Context, exposure};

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
    ("variable used again", Offer::Calls(calls::reused)),
    ("function as one expression", Offer::Exact(bodies::as_expression)),
    ("shorter declaration or return", Offer::Exact(bodies::tidied)),
    ("shorter statement", Offer::Exact(exact::condensed)),
    ("shorter spelling", Offer::Exact(exact::respelt)),
    ("needless code", Offer::Calls(statements::dropped)),
    ("needless variable", Offer::Calls(variables::inlined)),
    ("needless function", Offer::Calls(calls::dissolved)),
    ("constant worked out", Offer::Exact(numbers::folded)),
    ("golfer's idiom", Offer::Calls(idioms::likely)),
    ("power", Offer::Calls(chains::powers)),
    ("shorter colour", Offer::Calls(colors::shortened)),
    ("same picture by other calls", Offer::Pictures(idioms::redrawn)),
    ("repeated formula", Offer::Calls(chains::shared)),
    ("assignment folded into its first use", Offer::Calls(variables::folded)),
    ("folded into a loop's head", Offer::Calls(statements::into_loop_head)),
    ("folded into a call's arguments", Offer::Calls(statements::into_arguments)),
    ("with", Offer::Calls(aliases::with)),
    ("alias", Offer::Calls(aliases::repeated)),
    ("formula search", Offer::Calls(formulas::searched)),
    ("rounder number", Offer::Lossy(lossy::rounded)),
    ("unseen term", Offer::Lossy(lossy::simplified)),
];
