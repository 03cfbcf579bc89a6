//! The inputs that candidates are compared on.

use std::collections::BTreeMap;

use adit_formula::internal::{Graph, Id, Value};

use crate::check::last_bit;
use crate::check::sample::{Random, special_steps};
use crate::check::tally::Pair;
use crate::comparison::Comparison;
use crate::domain::{Point, Space};
use crate::error::{Result, fail};

const FIRST_LANES: usize = 32;
const SAMPLES: u128 = 50_000;

pub(super) struct Lanes {
    pub comparison: Comparison,
    /// The target, and the variables.
    space: Space,
    points: Vec<Point>,
    /// The target's value in each lane.
    pub goals: Vec<f64>,
    /// Each lane's variables.
    pub inputs: Vec<Vec<f64>>,
    /// Candidates that pass their lanes in floats, but not in the language itself.
    pub refuted: Vec<String>,
}

impl Lanes {
    /// Neighbouring lanes have different goals, so that a wrong candidate fails early.
    pub fn new(space: Space, comparison: Comparison) -> Result<Self> {
        let mut random = Random(0);
        let special: Vec<Vec<i64>> = space.ranges().map(|range| special_steps(&space, range)).collect();
        let mut by_goal = BTreeMap::<u64, Vec<Point>>::new();
        for number in 0..space.count().min(SAMPLES) {
            let mut step = |(range, special): (_, &Vec<i64>)| match number % 4 {
                0 => special[random.below(special.len() as u128) as usize],
                _ => random.even_step(range),
            };
            let point = if space.count() <= SAMPLES {
                space.point(number)
            } else {
                space.ranges().zip(&special).map(&mut step).collect()
            };
            let goal = space.evaluate(&point)[space.outputs[0][0]];
            let goal = if comparison.is_boolean() { Value::Bool(goal.is_on()) } else { goal };
            by_goal.entry(Random(goal.number().to_bits()).below(u64::MAX.into())).or_default().push(point);
        }
        let mut lanes =
            Self { comparison, space, points: Vec::new(), goals: Vec::new(), inputs: Vec::new(), refuted: Vec::new() };
        while lanes.points.len() < FIRST_LANES && !by_goal.is_empty() {
            for points in by_goal.values_mut().take(FIRST_LANES - lanes.points.len()) {
                // Small inputs come first: many expressions share their values, and so fail together.
                let place = match lanes.points.len() {
                    ..4 => 0,
                    _ => random.below(points.len() as u128) as usize,
                };
                lanes.add(points.remove(place))?;
            }
            by_goal.retain(|_, points| !points.is_empty());
        }
        Ok(lanes)
    }

    fn add(&mut self, point: Point) -> Result<()> {
        let space = &self.space;
        let values = self.space.evaluate(&point);
        if let Some(error) = space.error(0, &values) {
            return fail(format!(
                "the formula raises an error at {}: {error}; narrow its ranges with --var",
                space.describe(&point)
            ));
        }
        self.goals.push(values[space.outputs[0][0]].number());
        self.inputs.push(space.outputs[1].iter().map(|&id| values[id].number()).collect());
        self.points.push(point);
        Ok(())
    }

    pub fn learn(&mut self, counterexample: Point, candidate: String) -> Result<()> {
        if self.points.contains(&counterexample) {
            self.refuted.push(candidate);
            return Ok(());
        }
        self.add(counterexample)
    }

    /// Whether a candidate meets some lane's goal only by the last bit of a power. Such hits can be many, and `check`
    /// would start the scan again for each.
    pub fn depends_on_last_bit(&self, candidate: &Graph, output: Id) -> bool {
        let mut space = self.space.clone();
        let ids = space.graph.import(candidate, &space.outputs[1]);
        space.outputs[1] = vec![ids[output]];
        let pair = Pair { space: &space, comparison: self.comparison };
        self.points.iter().any(|point| last_bit::at(pair, point).is_some_and(|it| it.rules_out_answer()))
    }

    #[inline(always)]
    pub fn accepts(&self, lane: usize, value: f64) -> bool {
        self.comparison.agrees(Value::Float(self.goals[lane]), Value::Float(value))
    }
}
