//! The short expressions that the methods build from, with their values in each lane.

use adit_formula::internal::{Graph, Value};
use rayon::prelude::*;

use super::Workspace;
use super::expression::Expression;
use super::samples::{LaneSet, Sample, lane_set};
use crate::comparison::Comparison;
use crate::search::cache::{ExpressionCache, Reference};
use crate::search::grammar::{Grammar, usual_literals};
use crate::search::lanes::Lanes;

pub(super) const LONGEST_ENTRY: usize = 5;
const MOST_ENTRIES: usize = 60_000;
/// With room for each lane, and for the cache that it comes from.
const BYTES_AN_ENTRY: usize = 4096;

#[derive(Clone)]
pub(super) struct Entry {
    pub expression: Expression,
    pub length: usize,
    /// Whether it is one of Lua's booleans.
    pub is_boolean: bool,
    /// An error is NaN.
    pub values: Vec<f64>,
    /// The lanes in which it is on, as a switcher is read.
    pub truth: LaneSet,
}

impl Entry {
    /// `None` in Lua for what is a boolean only in some lanes.
    pub fn new(workspace: &Workspace, expression: Expression) -> Option<Self> {
        let values: Vec<Value> =
            workspace.samples.lanes().iter().map(|lane| expression.evaluate(&lane.inputs)).collect();
        let booleans = values.iter().filter(|value| matches!(value, Value::Bool(_))).count();
        let is_boolean = workspace.writer.is_lua() && booleans > 0;
        let length = workspace.writer.length(&expression);
        let numbers = values.iter().map(|value| value.number()).collect();
        (!is_boolean || booleans == values.len()).then(|| Self::of_values(expression, length, is_boolean, numbers))
    }

    fn of_values(expression: Expression, length: usize, is_boolean: bool, values: Vec<f64>) -> Self {
        Self { expression, length, is_boolean, truth: truth(&values), values }
    }
}

fn truth(values: &[f64]) -> LaneSet {
    lane_set(values.iter().map(|&value| Value::Float(value).is_on()))
}

pub(super) struct Bank {
    /// Shortest first.
    pub entries: Vec<Entry>,
}

impl Bank {
    /// It stops short of its length when the time or the memory runs out.
    pub fn new(workspace: &Workspace) -> Self {
        let variables = workspace.writer.variables();
        let grammar = Grammar::of_literals(workspace.writer.language, variables.len(), &usual_literals());
        let mut lanes = Lanes::new(Comparison::Exact);
        for sample in workspace.samples.lanes() {
            lanes.add(0.0, sample.inputs.iter().map(|input| input.number()).collect());
        }
        let most = MOST_ENTRIES.min(workspace.budget.memory / BYTES_AN_ENTRY);
        let mut cache = ExpressionCache::new(&grammar, &lanes);
        while cache.length < workspace.longest_entry && cache.row_count() < most && cache.grow(workspace.budget).is_ok()
        {
        }

        let references = cache.blocks.iter().enumerate().flat_map(|(number, block)| {
            (0..block.rows.len() as u32).map(move |row| Reference { block: number as u16, row })
        });
        let entry = |reference: Reference| {
            let block = &cache.blocks[usize::from(reference.block)];
            let mut graph = Graph::default();
            let id = cache.build(reference, &mut graph);
            let mut values = vec![0.0; lanes.goals.len()];
            cache.fill_row(reference, 0, &mut values);
            Entry::of_values(
                Expression::from_graph(&graph, id, &variables),
                block.length,
                block.class.is_boolean,
                values,
            )
        };
        Self { entries: references.take(most).collect::<Vec<_>>().into_par_iter().map(entry).collect() }
    }

    /// The lane is a known one, or the next.
    pub fn set_lane(&mut self, lane: usize, sample: &Sample) {
        self.entries.par_iter_mut().for_each(|entry| {
            entry.values.resize(entry.values.len().max(lane + 1), 0.0);
            let value = entry.expression.evaluate(&sample.inputs);
            entry.values[lane] = value.number();
            entry.truth = entry.truth & !(1 << lane) | LaneSet::from(Value::Float(value.number()).is_on()) << lane;
        });
    }
}
