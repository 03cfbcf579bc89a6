//! Exact rewrites. Each rule offers edits that are right for every value, and a price says which are worth taking: the
//! length for the shrinker, and the deflated size for the packer.

mod aliases;
mod branches;
mod expressions;
mod formulas;
mod functions;
mod loops;
mod variables;
mod way;

use std::time::Instant;

use super::{Chunk, Edit, Node, Place, Survey};
pub(super) use expressions::equivalent;
pub(crate) use formulas::{Answers, searched};
pub(crate) use loops::Grid;

#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub name: &'static str,
    offer: fn(&Survey) -> Vec<Edit>,
    choice: Choice,
}

/// Which of a rule's edits is taken.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    /// Whatever its price, since it clears the way for other rules.
    Any,
    FirstGain,
    /// One may spoil another.
    BestGain,
}

const fn rule(name: &'static str, offer: fn(&Survey) -> Vec<Edit>, choice: Choice) -> Rule {
    Rule { name, offer, choice }
}

/// Those that clear the way.
pub(crate) const EARLY_RULES: &[Rule] = &[
    rule("plainer statements", branches::flattened, Choice::Any),
    rule("needless code", variables::unused, Choice::Any),
    rule("globals for locals", variables::undeclared, Choice::FirstGain),
    rule("needless function", functions::inlined, Choice::FirstGain),
    rule("shorter spelling", expressions::respelt, Choice::FirstGain),
    rule("needless variable", variables::inlined, Choice::FirstGain),
    rule("shorter branch", branches::condensed, Choice::FirstGain),
];

/// Those that tangle the text.
pub(crate) const LATE_RULES: &[Rule] = &[
    rule("merged loops", loops::merged, Choice::FirstGain),
    rule("alias", aliases::named, Choice::BestGain),
    rule("variable for a repeat", aliases::shared, Choice::BestGain),
    rule("load for a function", functions::loaded, Choice::FirstGain),
];

/// The edits that `offer` has for each node.
pub(crate) fn each<'a, I: IntoIterator<Item = Edit>>(
    survey: &'a Survey,
    offer: impl Fn(Place<'a>) -> Option<I>,
) -> Vec<Edit> {
    survey.places().filter_map(offer).flatten().collect()
}

impl Rule {
    pub fn is_always_taken(self) -> bool {
        self.choice == Choice::Any
    }

    /// Takes its edits for as long as they pay. Nothing, if none does.
    pub fn applied(self, chunk: &Chunk, price: &mut impl FnMut(&str) -> usize, deadline: Instant) -> Option<Chunk> {
        let mut latest: Option<Chunk> = None;
        // Those before the last one that paid have just been tried, so they come last.
        let mut first = 0;
        while Instant::now() < deadline {
            let survey = Survey::of(latest.as_ref().unwrap_or(chunk));
            let edits = (self.offer)(&survey);
            let mut price_of = |block: &Node| price(&survey.chunk.print(block));
            let before = price_of(&survey.chunk.block);
            let order = (first.min(edits.len())..edits.len()).chain(0..first.min(edits.len()));
            let priced =
                order.take_while(|_| Instant::now() < deadline).map(|it| (price_of(&edits[it].draft(&survey)), it));
            let mut gains = priced.filter(|&(after, _)| after < before || self.is_always_taken());
            let apply = |(_, index): (usize, usize)| Some((index, edits[index].apply(&survey)?));
            let taken = if self.choice == Choice::BestGain {
                let mut gains: Vec<_> = gains.collect();
                gains.sort_unstable();
                gains.into_iter().find_map(apply)
            } else {
                gains.find_map(apply)
            };
            let Some((index, next)) = taken else { break };
            first = index;
            latest = Some(next);
        }
        latest
    }

    /// Each program that one of its edits gives.
    pub fn results(self, chunk: &Chunk) -> Vec<Chunk> {
        let survey = Survey::of(chunk);
        (self.offer)(&survey).iter().filter_map(|edit| edit.apply(&survey)).collect()
    }
}
