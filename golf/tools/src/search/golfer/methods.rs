//! Which methods are tried on a hole, at each step of effort.

use adit_formula::internal::{Node, Op};

use super::bank::LONGEST_ENTRY;
use super::choices::{Chooser, near_misses};
use super::edits::{as_choice, edits};
use super::expression::Expression;
use super::hole::Hole;
use super::scans::{self, Literals};
use super::tables::tables;
use super::{fit, wrappers};

/// What is tried on each part of a formula.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PartMethod {
    Edits,
    /// With its literals and its length.
    Scan(Literals, usize),
    Constructions,
    /// With the length of their scans.
    Guesses(usize),
}

impl PartMethod {
    pub fn apply(self, hole: &Hole, part: &Expression) {
        match self {
            Self::Edits => edits(hole, part),
            Self::Scan(literals, longest) => scans::of_part(hole, part, literals, longest),
            Self::Constructions => {
                construct(hole);
                if has_cases(part) {
                    choose(hole);
                }
            }
            Self::Guesses(longest) if has_cases(part) && !hole.is_whole_formula() => guess(hole, longest),
            Self::Guesses(_) => {}
        }
    }
}

fn has_cases(part: &Expression) -> bool {
    as_choice(part).is_some()
        || matches!(part.node(), Node::Lookup(..) | Node::Apply(_, Op::Min | Op::Max | Op::Abs | Op::Sign, _))
}

/// What can be worked out from the goals, with no search.
pub(super) fn construct(hole: &Hole) {
    fit::constant(hole);
    fit::curves(hole);
    wrappers::truncation(hole).inspect(fit::curves);
    tabulate(hole);
}

pub(super) fn tabulate(hole: &Hole) {
    tables(hole);
    wrappers::comparison(hole).inspect(tables);
}

/// Ternaries, `min` and `max` of the bank's expressions.
pub(super) fn choose(hole: &Hole) {
    Chooser::new(hole, &[]).inspect(Chooser::offer_known);
    for limited in wrappers::limits(hole) {
        for inner in wrappers::limits(&limited).iter().chain([&limited]) {
            scans::of_variables(inner, LONGEST_ENTRY);
            fit::curves(inner);
        }
    }
}

/// Guesses all of a formula but one part, and scans for that. The longer the scans, the fewer the guesses.
pub(super) fn guess(hole: &Hole, longest: usize) {
    let sides = match longest {
        ..=7 => 24,
        8 => 12,
        9 => 5,
        _ => 2,
    };
    let is_first_round = longest <= 7;
    if is_first_round {
        fit::waves(hole);
        wrappers::truncation(hole).inspect(fit::waves);
        wrappers::trends(hole).iter().for_each(tables);
    }
    if let Some(inner) = wrappers::rescaling(hole) {
        scans::of_variables(&inner, longest);
        if is_first_round {
            choose(&inner);
        }
    }
    for inner in wrappers::absolute_values(hole).iter().chain(&wrappers::limits(hole)) {
        scans::of_variables(inner, longest - 1);
    }
    let extras = if longest <= 9 { near_misses(hole, longest) } else { Vec::new() };
    if let Some(chooser) = Chooser::new(hole, &extras) {
        if !extras.is_empty() {
            chooser.offer_known();
        }
        for side in chooser.open_sides(sides) {
            scans::of_variables(&side, longest);
            if is_first_round {
                construct(&side);
            }
        }
        chooser.open_conditions().for_each(|condition| scans::of_variables(&condition, longest - 1));
    }
}
