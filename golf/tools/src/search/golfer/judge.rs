//! Decides whether a formula that suits the lanes is right, and learns from one that is not.

use adit_formula::internal::Graph;

use super::Workspace;
use super::expression::Expression;
use crate::check::Check;
use crate::check::last_bit::{self, Effect};
use crate::check::tally::Pair;
use crate::source::Source;

/// A larger domain is only sampled for each step. The answer gets the whole check.
const MOST_INPUTS_A_STEP: u128 = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scrutiny {
    /// For a step whose result will be checked with later ones.
    Samples,
    Check,
}

pub(super) struct Judge<'a> {
    target: &'a Source,
    check: Check,
}

impl<'a> Judge<'a> {
    pub fn new(target: &'a Source, check: &Check) -> Self {
        let most_inputs = Some(check.most_inputs.map_or(MOST_INPUTS_A_STEP, |most| most.min(MOST_INPUTS_A_STEP)));
        Self { target, check: Check { most_inputs, ..check.clone() } }
    }

    /// If it is wrong, no hole will take it again.
    pub fn accepts(&self, workspace: &mut Workspace, formula: &Expression, scrutiny: Scrutiny) -> bool {
        if let Some(sample) = workspace.samples.all.iter().find(|sample| !sample.accepts(formula)) {
            workspace.learn(sample.point.clone());
            return false;
        }
        if scrutiny == Scrutiny::Samples {
            return true;
        }
        let Some(text) = workspace.writer.text(formula) else { return false };
        if !depends_on_last_bit(workspace, formula)
            && let Ok(source) = Source::new(workspace.writer.language, &text)
            && let Ok(verdict) = self.check.run(self.target, &source)
        {
            let Some(difference) = verdict.difference() else { return true };
            workspace.learn(workspace.samples.space.point_of(&difference.inputs));
        }
        workspace.refused.insert(text);
        false
    }
}

fn depends_on_last_bit(workspace: &Workspace, formula: &Expression) -> bool {
    let samples = &workspace.samples;
    let mut graph = Graph::default();
    let output = formula.add_to(&mut graph, 0);
    let output = samples.comparison.compared(workspace.writer.language, &mut graph, output);
    let space = samples.space.with_candidate(&graph, output);
    let pair = Pair { space: &space, comparison: samples.comparison };
    samples.lanes().iter().any(|lane| last_bit::at(pair, &lane.point).is_some_and(|it| it.effect > Effect::ChangesBoth))
}
