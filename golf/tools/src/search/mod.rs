//! Finds a short formula that agrees with the target of a `problem`. Two searches take turns.
//!
//! The `exhaustive` one finds the shortest formula of a `grammar`. Candidates are compared on a few `lanes`: inputs
//! that the target has been sampled at. By `growth`, a `cache` holds every distinct expression up to some length, in a
//! `trie`. A `scan` for a greater length never builds its candidates: it `join`s two of the cache's expressions inside
//! a `group` of `context`s, lane by lane, for as long as any is `live`. A `sieve` remembers what those said of each
//! value, `wholes` works out many small numbers at once, and `prune` rules some contexts out unseen. A hit that `check`
//! refutes adds its counterexample as a lane. No hit on the lanes means no hit at all, so each length is exhausted. A
//! hit whose agreement depends on the last bit of `**` counts as refuted.
//!
//! The `golfer` reaches longer formulas, and those outside the grammar. Both improve one `answer`, until the
//! `budget` stops them.

mod answer;
mod budget;
mod cache;
mod context;
mod exhaustive;
mod golfer;
mod grammar;
mod group;
mod growth;
mod join;
mod lanes;
mod live;
mod problem;
mod prune;
mod scan;
mod sieve;
mod trie;
mod wholes;

use std::time::{Duration, Instant};

use adit_formula::internal::{Language, Style};

use crate::check::{Caveat, Check, LastBit, Verdict};
use crate::error::{Result, fail};
use answer::Best;
use budget::Budget;
pub use budget::Stop;
use exhaustive::Exhaustive;
use golfer::{Golfer, Lengths};
use grammar::Grammar;
use problem::Problem;
pub use problem::Target;

/// The exhaustive search goes this far before the golfer starts.
const FIRST_LENGTHS: usize = 7;
/// It pauses for the golfer's longer rounds once a length has taken this long, or this share of the time.
const SLOW_LENGTH: Duration = Duration::from_millis(100);
const SLOW_SHARE: f64 = 0.005;
/// Of the time that is left, so that the exhaustive search always gets its turn.
const GOLFERS_SHARE: f64 = 0.5;
/// Nothing outside the grammar is shorter than `.25`.
const SHORTEST_OUTSIDE_GRAMMAR: usize = 3;

#[derive(Clone)]
pub struct Search {
    pub check: Check,
    pub language: Language,
    /// Spellings, between spaces. With these or `literals`, only the exhaustive search runs.
    pub operators: Option<String>,
    /// Numbers and ranges, between commas.
    pub literals: Option<String>,
    pub time: Duration,
    /// In bytes.
    pub memory: usize,
    pub longest: usize,
    /// By default, one for each core.
    pub threads: Option<usize>,
}

pub struct Found {
    /// The best formula, and what `check` says of it.
    pub best: Option<(String, Verdict)>,
    pub caveats: Vec<Caveat>,
    /// If there is no answer because even the target's port depends on a last bit, where it does.
    pub withheld: Option<LastBit>,
    /// No formula of the grammar that is this long or shorter was missed.
    pub exhausted: usize,
    /// Why the exhaustive search ended.
    pub stop: Stop,
    pub grammar: String,
    /// What lies outside the grammar.
    pub not_tried: String,
}

/// The answer if the search finds none.
#[derive(Clone, Copy, PartialEq)]
enum Fallback {
    Target,
    Nothing,
}

type Progress<'a> = &'a (dyn Fn(usize) + Sync);

impl Search {
    /// `progress` is told each length as the exhaustive search begins it.
    pub fn run(&self, target: &Target, progress: Progress) -> Result<Found> {
        self.run_until(0, target, progress)
    }

    /// Stops soon after it has an answer of `enough` characters or fewer.
    pub fn run_until(&self, enough: usize, target: &Target, progress: Progress) -> Result<Found> {
        self.pool()?.install(|| self.run_on_pool(target, Fallback::Target, enough, progress))
    }

    /// For a caller that has the target's port already, and so need not wait for it to be made and judged again.
    /// The answer is at most `longest`, and assigns to no variable. It may be a ternary, which binds loosest of all.
    pub(crate) fn run_without_fallback(&self, target: &Target) -> Result<Found> {
        self.pool()?.install(|| self.run_on_pool(target, Fallback::Nothing, 0, &|_| ()))
    }

    fn pool(&self) -> Result<rayon::ThreadPool> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0)).build().or_else(fail)
    }

    fn run_on_pool(&self, target: &Target, fallback: Fallback, enough: usize, progress: Progress) -> Result<Found> {
        let budget = Budget { deadline: Instant::now() + self.time, memory: self.memory };
        let problem = Problem::new(target, &self.check, self.language)?;
        let grammar = Grammar::new(&problem, self.operators.as_deref(), self.literals.as_deref())?;
        let mut exhaustive = Exhaustive::new(&problem, grammar, progress)?;
        let style = Style { may_assign: fallback == Fallback::Target, ..problem.style() };
        let (spellings, too_long) = match fallback {
            Fallback::Target => (answer::spellings(&problem, &style), usize::MAX),
            Fallback::Nothing => (Vec::new(), self.longest.saturating_add(1)),
        };
        let mut best = Best::among(&spellings, &problem, too_long);
        let is_enough = |best: &Best| best.length().is_some_and(|length| length <= enough);

        let has_golfer = self.operators.is_none() && self.literals.is_none();
        if has_golfer {
            exhaustive.run(&mut best, self.longest.min(FIRST_LENGTHS), None, budget.share(GOLFERS_SHARE))?;
        }
        if has_golfer && best.length_to_beat() > SHORTEST_OUTSIDE_GRAMMAR && budget.has_time().is_ok() {
            let lengths = Lengths { to_beat: best.length_to_beat(), longest: self.longest, enough };
            let mut golfer = Golfer::new(&problem, style, lengths, budget.share(GOLFERS_SHARE));
            best.adopt(golfer.run_quickly(&spellings, exhaustive.exhausted), &problem);
            if !is_enough(&best) {
                let patience = self.time.mul_f64(SLOW_SHARE).min(SLOW_LENGTH);
                exhaustive.run(&mut best, self.longest, Some(patience), budget)?;
                best.adopt(golfer.run_thoroughly(best.length_to_beat(), budget.share(GOLFERS_SHARE)), &problem);
            }
        }
        let stop =
            if is_enough(&best) { Stop::Enough } else { exhaustive.run(&mut best, self.longest, None, budget)? };
        Ok(Found {
            withheld: best.withheld.filter(|_| best.answer.is_none()),
            caveats: best.answer.as_ref().map(|answer| answer.report.caveats.clone()).unwrap_or_default(),
            best: best.answer.map(|answer| (answer.text, answer.report.verdict)),
            exhausted: exhaustive.exhausted,
            stop,
            grammar: exhaustive.grammar.to_string(),
            not_tried: not_tried(self.language, has_golfer),
        })
    }
}

fn not_tried(language: Language, has_golfer: bool) -> String {
    let but = if has_golfer { " (but for the likeliest of each)" } else { "" };
    match language {
        Language::Js => format!(
            "ternaries, calls, look-ups and other literals{but}, assignments, an operator between two literals, \
             and whatever depends on the last bit of **"
        ),
        _ => format!(
            "and/or on numbers (Lua's ternary), calls, look-ups and other literals{but}, an operator between two \
             literals, values past 2^53, and whatever depends on the last bit of ^"
        ),
    }
}
