//! Finds short formulas as a golfer does: past the exhaustive search's reach, and with no promise to miss none.
//!
//! Each of the `drafts` is an `expression` that is known to be right. Taking a part out of it leaves a `hole`, with a `goal` for
//! each of a few `samples`: the values that the rest of the formula accepts there. The whole formula is a hole too.
//! The `methods` fill holes. They make `edits`, run `scans`, `fit` short `numbers`, write `tables` in some `scale`,
//! build `choices` from `covers`, and look inside `wrappers`. Most draw on a `bank` of short expressions. The `writer`
//! says how long a result is, and the `judge` whether it is right; a counterexample becomes a sample.

mod bank;
mod choices;
mod covers;
mod drafts;
mod edits;
mod expression;
mod fit;
mod fitter;
mod goal;
mod hole;
mod judge;
mod methods;
mod numbers;
mod samples;
mod scale;
mod scans;
mod tables;
mod workspace;
mod wrappers;
mod writer;

use adit_formula::internal::Style;

use super::budget::Budget;
use super::problem::Problem;
use crate::source::Source;
use drafts::Reach;
use expression::{Expression, tree_size};
pub(super) use goal::Goal;
use judge::{Judge, Scrutiny};
use methods::PartMethod;
use scans::Literals;
use workspace::Workspace;

/// In nodes. A larger formula is not taken apart.
const LARGEST_DRAFT: usize = 400;
const QUICK_METHODS: [PartMethod; 4] = [
    PartMethod::Edits,
    PartMethod::Scan(Literals::Related, 5),
    PartMethod::Constructions,
    PartMethod::Scan(Literals::Related, 7),
];
/// How long the scans of each thorough round are.
const ROUNDS: [usize; 4] = [7, 8, 9, 10];
/// A round is of use only for an answer that is this much longer than its scans.
const LEAST_AROUND_A_PART: usize = 4;
/// Of the time that is left, so that one slow step does not keep the others from running.
const SHARE_OF_A_STEP: f64 = 0.5;
/// A draft that is longer than the best by more than this factor is given up.
const HOPELESS: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Lengths {
    /// That of the best answer so far, from anywhere.
    pub to_beat: usize,
    /// No formula is searched for from scratch past this.
    pub longest: usize,
    /// No further round starts once an answer is this short.
    pub enough: usize,
}

impl Lengths {
    fn room(self) -> usize {
        self.to_beat.saturating_sub(1).min(self.longest)
    }
}

pub(super) struct Golfer<'a> {
    problem: &'a Problem,
    workspace: Workspace,
    judge: Judge<'a>,
    lengths: Lengths,
    drafts: Vec<Expression>,
    /// Each formula that was the shortest when the judge took it, and has not been handed over.
    found: Vec<String>,
}

impl<'a> Golfer<'a> {
    pub fn new(problem: &'a Problem, style: Style, lengths: Lengths, budget: Budget) -> Self {
        Self {
            problem,
            workspace: Workspace::new(problem, style, lengths.room(), budget),
            judge: Judge::new(&problem.target, &problem.check),
            lengths,
            drafts: Vec::new(),
            found: Vec::new(),
        }
    }

    /// Takes a spelling of the target, in the answer's language, as a draft.
    fn start_from(&mut self, source: &Source) {
        let formula = &source.formula;
        let variable = |variable| self.problem.variable_number(variable, source).map(Expression::variable);
        let Some(inputs) = formula.variables.iter().map(variable).collect::<Option<Vec<_>>>() else { return };
        if tree_size(&formula.graph, formula.outputs[0]) > LARGEST_DRAFT || !self.workspace.has_time() {
            return;
        }
        let draft = Expression::from_graph(&formula.graph, formula.outputs[0], &inputs);
        let is_shortest = self.workspace.writer.length(&draft) < self.lengths.to_beat;
        if self.drafts.contains(&draft)
            || is_shortest && !self.judge.accepts(&mut self.workspace, &draft, Scrutiny::Check)
        {
            return;
        }
        self.note(&draft);
        self.drafts.push(draft);
    }

    /// Tries what takes a few milliseconds for each part. Returns its finds, the shortest last.
    pub fn run_quickly(&mut self, spellings: &[String], exhausted: usize) -> Vec<String> {
        let Problem { target, language, .. } = self.problem;
        if target.formula.language == *language {
            self.start_from(target);
        }
        spellings.iter().filter_map(|text| Source::new(*language, text).ok()).for_each(|it| self.start_from(&it));
        // Scans can find little at a length that has been exhausted.
        let may_scan = self.lengths.room() > exhausted;
        let is_allowed = |method: &PartMethod| may_scan || !matches!(method, PartMethod::Scan(..));
        let quick: Vec<PartMethod> = QUICK_METHODS.into_iter().filter(is_allowed).collect();
        self.fill_whole(Reach::Lanes, usize::MAX, methods::construct);
        if self.workspace.samples.all.len() > self.workspace.samples.lanes().len() {
            self.fill_whole(Reach::AllSamples, usize::MAX, methods::tabulate);
        }
        self.polish_drafts(&quick);
        let known = self.drafts.len();
        self.fill_whole(Reach::Lanes, self.lengths.longest, methods::choose);
        (known..self.drafts.len()).for_each(|draft| self.polish(draft, &quick));
        std::mem::take(&mut self.found)
    }

    /// Scans for ever longer parts.
    pub fn run_thoroughly(&mut self, to_beat: usize, budget: Budget) -> Vec<String> {
        self.lengths.to_beat = to_beat;
        for length in ROUNDS {
            if length + LEAST_AROUND_A_PART > self.lengths.room() || self.lengths.to_beat <= self.lengths.enough {
                break;
            }
            let scans =
                [PartMethod::Scan(Literals::Related, length + 1), PartMethod::Scan(Literals::Usual, length - 1)];
            let methods = [&QUICK_METHODS[..], &scans, &[PartMethod::Guesses(length - 1)]].concat();
            self.workspace.budget = budget.share(SHARE_OF_A_STEP);
            self.drafts
                .retain(|draft| self.workspace.writer.length(draft) <= self.lengths.to_beat.saturating_mul(HOPELESS));
            self.polish_drafts(&methods);
            self.workspace.budget = budget.share(SHARE_OF_A_STEP);
            let known = self.drafts.len();
            self.fill_whole(Reach::Lanes, self.lengths.longest, |hole| methods::guess(hole, length));
            self.workspace.budget = budget;
            (known..self.drafts.len()).for_each(|draft| self.polish(draft, &QUICK_METHODS));
        }
        std::mem::take(&mut self.found)
    }
}
