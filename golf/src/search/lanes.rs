//! The inputs that candidates are compared on.

use std::collections::BTreeMap;

use adit_formula::internal::Value;

use crate::check::sample::{Random, special_steps};
use crate::comparison::Comparison;
use crate::domain::{Point, Space};
use crate::error::{Result, trouble};

const FIRST_LANES: usize = 32;
const SAMPLES: u128 = 50_000;

pub(super) struct Lanes {
    pub comparison: Comparison,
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
    pub fn new(space: &Space, comparison: Comparison) -> Result<Self> {
        let mut random = Random(0);
        let special: Vec<Vec<i64>> = space.ranges().map(|range| special_steps(space, range)).collect();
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
            let goal = if comparison == Comparison::Truth { Value::Bool(goal.is_on()) } else { goal };
            by_goal.entry(Random(goal.number().to_bits()).below(u64::MAX.into())).or_default().push(point);
        }
        let mut lanes =
            Self { comparison, points: Vec::new(), goals: Vec::new(), inputs: Vec::new(), refuted: Vec::new() };
        while lanes.points.len() < FIRST_LANES && !by_goal.is_empty() {
            for points in by_goal.values_mut().take(FIRST_LANES - lanes.points.len()) {
                // Small inputs come first: many expressions share their values, and so fail together.
                let place = match lanes.points.len() {
                    ..4 => 0,
                    _ => random.below(points.len() as u128) as usize,
                };
                lanes.add(space, points.remove(place))?;
            }
            by_goal.retain(|_, points| !points.is_empty());
        }
        Ok(lanes)
    }

    fn add(&mut self, space: &Space, point: Point) -> Result<()> {
        let values = space.evaluate(&point);
        if values[space.outputs[0][0]] == Value::Error {
            return trouble(format!(
                "the formula raises an error at {}; narrow its ranges with --var",
                space.describe(&point)
            ));
        }
        self.goals.push(values[space.outputs[0][0]].number());
        self.inputs.push(space.outputs[1].iter().map(|&id| values[id].number()).collect());
        self.points.push(point);
        Ok(())
    }

    pub fn learn(&mut self, space: &Space, counterexample: Point, candidate: String) -> Result<()> {
        if self.points.contains(&counterexample) {
            self.refuted.push(candidate);
            return Ok(());
        }
        self.add(space, counterexample)
    }

    #[inline(always)]
    pub fn accepts(&self, lane: usize, value: f64) -> bool {
        self.comparison.agrees(Value::Float(self.goals[lane]), Value::Float(value))
    }
}
