//! Finds the shortest formula of a `grammar` that agrees with a target.
//!
//! Candidates are compared on a few `lanes`: inputs that the target has been sampled at. A `cache`
//! holds every distinct expression up to some length. A `scan` for a greater length never builds
//! its candidates: it joins two of the cache's expressions inside many `context`s at once, lane by
//! lane, and drops a whole `group` at the first lane that fails; `prune` rules some out unseen. A hit
//! that `check` refutes adds its counterexample as a lane. No hit on the lanes means no hit at all, so
//! each length is exhausted. A hit whose agreement depends on the last bit of `**` counts as refuted.
//! The `budget` may stop the search early.

mod budget;
mod cache;
mod context;
mod grammar;
mod group;
mod lanes;
mod prune;
mod scan;

use std::time::{Duration, Instant};

use adit_formula::internal::{Formula, Graph, Language, Node, Op, Table, Value, Variable, print};

use crate::check::last_bit::Effect;
use crate::check::{Caveat, Check, LastBit, Verdict};
use crate::domain::{Range, Space};
use crate::error::{Result, fail};
use crate::port::names::is_variable_in;
use crate::port::port;
use crate::source::Source;
use budget::Budget;
pub use budget::Stop;
use cache::ExpressionCache;
use grammar::Grammar;
use lanes::Lanes;

pub enum Target {
    Formula(Source),
    /// A value for each input of the variables that were given, the last fastest; or for `j` from 0.
    Table(Vec<f64>),
}

#[derive(Clone)]
pub struct Search {
    pub check: Check,
    pub language: Language,
    /// Spellings, between spaces.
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
    pub stop: Stop,
    pub grammar: String,
    /// What lies outside the grammar.
    pub not_tried: &'static str,
}

/// The answer if the scan finds none.
#[derive(Clone, Copy)]
enum Fallback {
    Target,
    Nothing,
}

impl Search {
    /// `progress` is told each length as it begins.
    pub fn run(&self, target: &Target, progress: &(dyn Fn(usize) + Sync)) -> Result<Found> {
        self.pool()?.install(|| self.run_on_pool(target, Fallback::Target, progress))
    }

    /// For a caller that has the target's port already, and so need not wait for it to be made and judged again.
    pub(crate) fn run_without_fallback(&self, target: &Target) -> Result<Found> {
        self.pool()?.install(|| self.run_on_pool(target, Fallback::Nothing, &|_| ()))
    }

    fn pool(&self) -> Result<rayon::ThreadPool> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0)).build().or_else(fail)
    }

    fn run_on_pool(&self, target: &Target, fallback: Fallback, progress: &(dyn Fn(usize) + Sync)) -> Result<Found> {
        let budget = Budget { deadline: Instant::now() + self.time, memory: self.memory };
        let (source, check, known) = match target {
            Target::Formula(source) => (source.clone(), self.check.clone(), None),
            Target::Table(values) => self.tabled(values)?,
        };
        if source.formula.outputs.len() > 1 {
            return fail("a search is for one value at a time");
        }
        // A variable is on offer if the target uses it, or the user gave it a range.
        let names: Vec<&str> = check.domain.names().collect();
        let mut places = source
            .formula
            .variables
            .iter()
            .map(|variable| check.domain.place_of(variable, &source))
            .collect::<Result<Vec<_>>>()?;
        places.extend((0..names.len()).filter(|&place| check.domain.given.iter().any(|given| given == names[place])));
        let names: Vec<&str> =
            (0..names.len()).filter(|place| places.contains(place)).map(|place| names[place]).collect();
        refuse_reserved(self.language, &names)?;
        let space = check.domain.bind(&[&source.as_compared(check.comparison)], &names)?;
        let grammar =
            Grammar::new(self.language, self.operators.as_deref(), self.literals.as_deref(), &names, &source.formula)?;
        let mut lanes = Lanes::new(space.clone(), check.comparison)?;

        let judged = |text: &str| check.report(&source, &Source::new(self.language, text)?);
        let starts = match fallback {
            Fallback::Target => self.spellings(&source, &check, known),
            Fallback::Nothing => Vec::new(),
        };
        let mut withheld = None;
        let mut best = starts.into_iter().find_map(|text| {
            let report = judged(&text).ok().filter(|report| report.verdict.difference().is_none())?;
            match report.last_bit() {
                Some(last_bit) if last_bit.effect == Effect::Differs => withheld = Some(last_bit.clone()),
                _ => return Some((report, text)),
            }
            None
        });

        let mut cache = ExpressionCache::new(&grammar, &lanes);
        let mut length = 1;
        let stop = loop {
            if best.as_ref().is_some_and(|(_, text)| text.chars().count() <= length) {
                break Stop::Shortest;
            }
            if length > self.longest {
                break Stop::Length;
            }
            progress(length);
            let text = match cache.grow_for(length, budget).and_then(|()| scan::scan(&cache, length, budget)) {
                Err(stop) => break stop,
                Ok(None) => {
                    length += 1;
                    continue;
                }
                Ok(Some(text)) => text,
            };
            let report = judged(&text)?;
            let counterexample = match (report.verdict.difference(), report.last_bit()) {
                (Some(difference), _) => &difference.inputs,
                (_, Some(last_bit)) if last_bit.rules_out_answer() => &last_bit.inputs,
                _ => {
                    best = Some((report, text));
                    continue;
                }
            };
            drop(cache);
            lanes.learn(space.point_of(counterexample), text)?;
            cache = ExpressionCache::new(&grammar, &lanes);
        };
        Ok(Found {
            withheld: withheld.filter(|_| best.is_none()),
            caveats: best.as_ref().map(|(report, _)| report.caveats.clone()).unwrap_or_default(),
            best: best.map(|(report, text)| (text, report.verdict)),
            exhausted: length - 1,
            stop,
            grammar: grammar.to_string(),
            not_tried: grammar.not_tried(),
        })
    }

    /// The target as it was given, as ported and as otherwise `known`, shortest first.
    fn spellings(&self, source: &Source, check: &Check, known: Option<String>) -> Vec<String> {
        let ported = port(source, self.language, check).ok().map(|ported| ported.text);
        let as_given = (source.formula.language == self.language && !source.text.trim().contains('\n'))
            .then(|| source.text.trim().into());
        let mut spellings: Vec<String> = known.into_iter().chain(as_given).chain(ported).collect();
        spellings.sort_by_key(|text| text.chars().count());
        spellings
    }

    /// The table as a formula, the check that goes with it, and the table as a mask of bits if it is one.
    fn tabled(&self, values: &[f64]) -> Result<(Source, Check, Option<String>)> {
        let mut check = self.check.clone();
        if check.domain.given.is_empty() {
            check.domain.declare(&format!("j=0..{}", values.len() as i64 - 1))?;
        }
        let given: Vec<&str> = check.domain.given.iter().map(String::as_str).collect();
        let space: Space = check.domain.bind(&[], &given)?;
        refuse_reserved(Language::Js, &given)?;
        let mut index = String::new();
        for (axis, name) in
            given.iter().filter_map(|name| Some((space.axes.iter().position(|it| it.0 == *name)?, name)))
        {
            let place = match (&space.lists[axis], space.axes[axis].1) {
                (Some(listed), _) => {
                    let term = |(place, value): (usize, &Value)| format!("({name}=={value})*{place}");
                    listed
                        .iter()
                        .enumerate()
                        .skip(usize::from(listed.len() > 1))
                        .map(term)
                        .collect::<Vec<_>>()
                        .join("+")
                }
                (_, Range::Whole(0, _)) => name.to_string(),
                (_, Range::Whole(low, _)) => format!("{name}{:+}", -low),
                (_, Range::Real(..)) => {
                    return fail(format!("a table needs whole-number ranges, and {name} is real"));
                }
            };
            index = if index.is_empty() { place } else { format!("({index})*{}+{place}", space.axes[axis].1.count()) };
        }
        if space.count() != values.len() as u128 {
            return fail(format!(
                "the table has {} values, and the ranges have {} inputs",
                values.len(),
                space.count()
            ));
        }
        let index = Source::new(Language::Js, &index)?.formula;
        let written = |build: &dyn Fn(&mut Graph, usize) -> usize| {
            let mut graph = index.graph.clone();
            let id = build(&mut graph, index.outputs[0]);
            let variables: Vec<Variable> = index.variables.clone();
            Source::new(
                Language::Js,
                &print(&Formula::new(Language::Js, &graph, &[id], &variables)).unwrap_or_default(),
            )
        };
        let entries = Table::List(values.iter().map(|&value| Value::Float(value)).collect());
        let source = written(&|graph, index| graph.add(Node::Lookup(Language::Js, entries.clone(), index)))?;

        let are_bits = values.len() < 32
            && (check.comparison.is_boolean() || values.iter().all(|&value| value == 0.0 || value == 1.0));
        let mask = are_bits.then(|| {
            written(&|graph, index| {
                let mask =
                    values.iter().rev().fold(0.0, |mask, &value| mask * 2.0 + f64::from(Value::Float(value).is_on()));
                let [mask, one] = [mask, 1.0].map(|number| graph.constant(Value::Float(number)));
                let shifted = graph.add(Node::Apply(Language::Js, Op::Shr, [mask, index]));
                graph.add(Node::Apply(Language::Js, Op::BitAnd, [shifted, one]))
            })
        });
        Ok((source, check, mask.transpose()?.map(|mask| mask.text)))
    }
}

fn refuse_reserved(language: Language, names: &[&str]) -> Result<()> {
    match names.iter().find(|name| !is_variable_in(language, name)) {
        Some(name) => fail(format!("'{name}' cannot be a variable in {language}; give it another name")),
        None => Ok(()),
    }
}
