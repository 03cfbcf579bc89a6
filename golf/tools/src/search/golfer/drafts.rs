//! Makes new drafts and shortens the known ones, with the judge's word on each.

use super::Golfer;
use super::expression::Expression;
use super::hole::Hole;
use super::judge::Scrutiny;
use super::methods::PartMethod;
use super::workspace::Workspace;

/// In nodes.
const LARGE_PART: usize = 24;
/// For one method on one hole.
const MOST_REFUTATIONS: usize = 16;

/// The samples that a hole has goals for.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    Lanes,
    /// A table must hold every value.
    AllSamples,
}

impl Golfer<'_> {
    pub(super) fn note(&mut self, formula: &Expression) {
        if let Some(text) =
            self.workspace.writer.text(formula).filter(|text| text.chars().count() < self.lengths.to_beat)
        {
            self.lengths.to_beat = text.chars().count();
            self.found.push(text);
        }
    }

    /// Asks for formulas until the judge takes one.
    fn first_right(
        &mut self,
        scrutiny: Scrutiny,
        propose: impl Fn(&Workspace) -> Option<Expression>,
    ) -> Option<Expression> {
        for _ in 0..MOST_REFUTATIONS {
            let formula = self.workspace.has_time().then(|| propose(&self.workspace))??;
            if self.judge.accepts(&mut self.workspace, &formula, scrutiny) {
                return Some(formula);
            }
        }
        None
    }

    pub(super) fn fill_whole(&mut self, reach: Reach, longest: usize, method: impl Fn(&Hole)) {
        let length = self.lengths.to_beat.min(longest.saturating_add(1));
        let draft = self.first_right(Scrutiny::Check, |workspace| {
            let samples = match reach {
                Reach::Lanes => workspace.samples.lanes(),
                Reach::AllSamples => &workspace.samples.all,
            };
            Hole::whole(workspace, samples, length).inspect(&method)?.into_best()
        });
        draft.as_ref().inspect(|draft| self.note(draft));
        self.drafts.extend(draft);
    }

    pub(super) fn polish_drafts(&mut self, methods: &[PartMethod]) {
        self.drafts.sort_by_cached_key(|draft| self.workspace.writer.length(draft));
        self.drafts.dedup();
        (0..self.drafts.len()).for_each(|draft| self.polish(draft, methods));
    }

    /// After any gain it goes back to the first method, which is the cheapest.
    pub(super) fn polish(&mut self, draft: usize, methods: &[PartMethod]) {
        while methods.iter().any(|&method| self.shorten(draft, method)) {}
    }

    /// A check takes far longer than most steps, so each step gets one only if the result of all is wrong.
    fn shorten(&mut self, draft: usize, method: PartMethod) -> bool {
        let start = self.drafts[draft].clone();
        let mut formula = self.with_shorter_parts(start.clone(), method, Scrutiny::Samples);
        if formula != start && !self.judge.accepts(&mut self.workspace, &formula, Scrutiny::Check) {
            formula = self.with_shorter_parts(start.clone(), method, Scrutiny::Check);
        }
        self.note(&formula);
        self.drafts[draft] = formula;
        self.drafts[draft] != start
    }

    fn with_shorter_parts(&mut self, mut formula: Expression, method: PartMethod, scrutiny: Scrutiny) -> Expression {
        let mut parts = parts_in_order(&formula);
        let mut next = 0;
        while let Some(part) = parts.get(next).filter(|_| self.workspace.has_time()) {
            let propose = |workspace: &Workspace| {
                Hole::of_part(workspace, &formula, part).inspect(|hole| method.apply(hole, part))?.into_best()
            };
            if let Some(shorter) = self.first_right(scrutiny, propose) {
                formula = shorter;
                parts = parts_in_order(&formula);
            } else {
                next += 1;
            }
        }
        formula
    }
}

/// From the outside in, where most is to gain. Large parts come last, as they are slow and seldom change.
fn parts_in_order(formula: &Expression) -> Vec<Expression> {
    let mut parts = formula.parts();
    parts.retain(|part| !part.operands().is_empty() || part == formula);
    parts.sort_by_cached_key(|part| part.size().max(LARGE_PART));
    parts
}
