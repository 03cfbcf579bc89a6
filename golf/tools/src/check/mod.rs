//! Do two formulas agree?
//!
//! They are proved to if `rewrite` makes them one, or if `exhaust` tries every input. Otherwise
//! `sample` looks where differences hide. What differs is gathered in a `tally`, made as small as it
//! goes by `shrink`, and may turn out to be `rounding`. A `report` adds the caveats of a verdict: its
//! `vacuity`, and whether it depends on the `last_bit` of a maths library.

mod exhaust;
mod grid;
pub(crate) mod last_bit;
mod report;
pub(crate) mod rewrite;
mod rounding;
pub(crate) mod sample;
mod shrink;
pub(crate) mod tally;
mod vacuity;
mod verdict;

use crate::comparison::Comparison;
use crate::domain::{Domain, Space};
use crate::error::{Result, fail};
use crate::source::Source;
pub use grid::Grid;
pub use last_bit::LastBit;
pub use report::{Caveat, Report};
use tally::Tally;
pub use verdict::{Difference, Proof, Sides, Verdict};

/// Unless the user says, no more inputs than this are exhausted, and fewer for a large formula.
const MOST_INPUTS: u128 = 250_000_000;
const MOST_OPERATIONS: u128 = 8_000_000_000;

#[derive(Clone, Default)]
pub struct Check {
    pub domain: Domain,
    pub comparison: Comparison,
    pub most_inputs: Option<u128>,
}

impl Check {
    pub fn run(&self, a: &Source, b: &Source) -> Result<Verdict> {
        Ok(self.judge(&self.bind(a, b)?))
    }

    /// The verdict of [`Self::run`], with its caveats.
    pub fn report(&self, a: &Source, b: &Source) -> Result<Report> {
        let space = self.bind(a, b)?;
        Ok(self.with_caveats(&space, self.judge(&space)))
    }

    pub(crate) fn with_caveats(&self, space: &Space, verdict: Verdict) -> Report {
        let pair = tally::Pair { space, comparison: self.comparison };
        let (vacuity, last_bit) = match verdict.difference() {
            Some(difference) => (None, last_bit::at(pair, &difference.point)),
            None => (self.vacuity(space), last_bit::over_domain(pair)),
        };
        Report { verdict, caveats: vacuity.into_iter().chain(last_bit.map(Caveat::LastBit)).collect() }
    }

    /// Whether exact rewrites alone show that they agree.
    pub fn are_rewrites(&self, a: &Source, b: &Source) -> Result<bool> {
        Ok(rewrite::are_the_same(&self.bind(a, b)?))
    }

    pub(crate) fn bind(&self, a: &Source, b: &Source) -> Result<Space> {
        let counts = [a, b].map(|source| source.formula.outputs.len());
        if counts[0] != counts[1] {
            return fail(format!("the formulas give different numbers of values: {} and {}", counts[0], counts[1]));
        }
        self.domain.bind(&[&a.as_compared(self.comparison), &b.as_compared(self.comparison)], &[])
    }

    /// Compares the first two formulas of a space.
    pub(crate) fn judge(&self, space: &Space) -> Verdict {
        let most = self.most_inputs.unwrap_or(MOST_INPUTS.min(MOST_OPERATIONS / space.graph.nodes().len() as u128));
        let count = space.count();
        let pair = tally::Pair { space, comparison: self.comparison };
        // For a small domain, trying everything is the plainer proof.
        if count > most.min(1 << 20) && rewrite::are_the_same(space) {
            return Verdict::Proved(Proof::Rewrites);
        }
        if count <= most {
            let tally = exhaust::exhaust(pair);
            let share = tally.differing as f64 / count as f64;
            return difference(pair, &tally, share, true).unwrap_or(Verdict::Proved(Proof::Exhausted(count)));
        }
        let [even, aimed] = sample::sample(pair);
        let share = even.differing as f64 / even.tried as f64;
        let mut tally = even.merged(aimed);
        tally.smallest = tally.smallest.map(|(size, point)| (size, shrink::shrink(pair, point)));
        let is_whole =
            space.ranges().all(|range| matches!(range, crate::domain::Range::Whole(..)) || range.count() == 1);
        difference(pair, &tally, share, false)
            .unwrap_or(Verdict::Tested { inputs: tally.tried, too_many: is_whole.then_some(count) })
    }
}

fn difference(pair: tally::Pair, tally: &Tally, share: f64, is_exhaustive: bool) -> Option<Verdict> {
    let space = pair.space;
    let (_, point) = tally.smallest.clone()?;
    let values = space.evaluate(&point);
    let widest = tally.widest.as_ref().map_or(0.0, |(gap, _)| *gap);
    let mut examples = tally.examples.iter().chain([&point]).chain(tally.widest.iter().map(|(_, point)| point));
    Some(Verdict::Differs(Difference {
        inputs: space.named(&point),
        values: [0, 1].map(|formula| space.results(formula, &values)),
        errors: [0, 1].map(|formula| space.error(formula, &values)),
        tried: tally.tried,
        differing: tally.differing,
        share,
        is_exhaustive,
        widest,
        is_rounding: tally.are_all_close && widest > 0.0 && examples.all(|point| rounding::explains(pair, point)),
        point: point.clone(),
    }))
}
