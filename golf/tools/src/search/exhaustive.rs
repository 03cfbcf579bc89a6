//! Tries every formula of a grammar, one length after another. It can pause between lengths.

use std::time::{Duration, Instant};

use adit_formula::internal::{Graph, Id, Language};

use super::Progress;
use super::answer::{Answer, Best};
use super::budget::{Budget, Stop};
use super::cache::ExpressionCache;
use super::grammar::{Class, Grammar};
use super::lanes::{Lanes, spread_points};
use super::problem::Problem;
use super::scan::scan;
use crate::check::last_bit;
use crate::check::tally::Pair;
use crate::comparison::Comparison;
use crate::domain::Point;
use crate::error::{Result, fail};

const FIRST_LANES: usize = 32;

pub(super) struct Exhaustive<'a> {
    problem: &'a Problem,
    pub grammar: Grammar,
    lanes: Lanes,
    /// The input of each lane.
    points: Vec<Point>,
    /// Candidates that pass their lanes in floats, but not in the language itself.
    refuted: Vec<String>,
    /// No formula that is this long or shorter was missed.
    pub exhausted: usize,
    /// What that length took.
    last_duration: Duration,
    progress: Progress<'a>,
}

impl<'a> Exhaustive<'a> {
    pub fn new(problem: &'a Problem, grammar: Grammar, progress: Progress<'a>) -> Result<Self> {
        let comparison = problem.check.comparison;
        let mut search = Self {
            problem,
            grammar,
            lanes: Lanes::new(comparison),
            points: Vec::new(),
            refuted: Vec::new(),
            exhausted: 0,
            last_duration: Duration::ZERO,
            progress,
        };
        spread_points(&problem.space, comparison, FIRST_LANES).into_iter().try_for_each(|it| search.add_lane(it))?;
        Ok(search)
    }

    fn add_lane(&mut self, point: Point) -> Result<()> {
        let Problem { space, check, language, .. } = self.problem;
        let values = space.evaluate(&point);
        if let Some(error) = space.error(0, &values) {
            return fail(format!(
                "the formula raises an error at {}: {error}; narrow its ranges with --var",
                space.describe(&point)
            ));
        }
        let goal = values[space.outputs[0][0]].number();
        // Every number is true to Lua's `if`.
        if *language == Language::Lua && check.comparison == Comparison::Condition && goal == 0.0 {
            self.lanes.class = Some(Class { precedence: 0, is_boolean: true });
        }
        self.lanes.add(goal, space.outputs[1].iter().map(|&id| values[id].number()).collect());
        self.points.push(point);
        Ok(())
    }

    /// Looks for something shorter than `best`, up to a length. With `patience`, it pauses after a slower length.
    pub fn run(&mut self, best: &mut Best, longest: usize, patience: Option<Duration>, budget: Budget) -> Result<Stop> {
        let mut cache = ExpressionCache::new(&self.grammar, &self.lanes);
        let mut start = Instant::now();
        loop {
            let length = self.exhausted + 1;
            if best.length().is_some_and(|known| known <= length) {
                return Ok(Stop::Shortest);
            }
            if length > longest || patience.is_some_and(|patience| self.last_duration > patience) {
                return Ok(Stop::Length);
            }
            (self.progress)(length);
            let is_wanted = |graph: &Graph, output: Id| {
                let text = self.grammar.text(graph, output);
                text.chars().count() <= length
                    && !self.refuted.contains(&text)
                    && !self.depends_on_last_bit(graph, output)
            };
            let text = match cache.grow_for(length, budget).and_then(|()| scan(&cache, length, budget, &is_wanted)) {
                Err(stop) => return Ok(stop),
                Ok(None) => {
                    self.exhausted = length;
                    self.last_duration = start.elapsed();
                    start = Instant::now();
                    continue;
                }
                Ok(Some(hit)) => self.grammar.text(&hit.graph, hit.output),
            };
            let report = self.problem.report(&text)?;
            let counterexample = match (report.verdict.difference(), report.last_bit()) {
                (Some(difference), _) => &difference.inputs,
                (_, Some(last_bit)) if last_bit.rules_out_answer() => &last_bit.inputs,
                _ => {
                    best.answer = Some(Answer { text, report });
                    continue;
                }
            };
            drop(cache);
            match self.problem.space.point_of(counterexample) {
                known if self.points.contains(&known) => self.refuted.push(text),
                point => self.add_lane(point)?,
            }
            cache = ExpressionCache::new(&self.grammar, &self.lanes);
        }
    }

    /// Whether a candidate meets some lane's goal only by the last bit of a power. Such hits can be many, and `check`
    /// would start the scan again for each.
    fn depends_on_last_bit(&self, candidate: &Graph, output: Id) -> bool {
        let space = self.problem.space.with_candidate(candidate, output);
        let pair = Pair { space: &space, comparison: self.problem.check.comparison };
        self.points.iter().any(|point| last_bit::at(pair, point).is_some_and(|it| it.rules_out_answer()))
    }
}
