//! The inputs that candidates are compared on.

use std::collections::{BTreeMap, VecDeque};

use adit_formula::internal::Value;

use super::golfer::Goal;
use super::grammar::Class;
use crate::check::sample::special_steps;
use crate::comparison::Comparison;
use crate::domain::{Point, Space};
use crate::random::Random;

const SAMPLES: u128 = 50_000;

pub(super) struct Lanes {
    comparison: Comparison,
    /// The target's value in each lane.
    pub goals: Vec<f64>,
    /// Each lane's variables.
    pub inputs: Vec<Vec<f64>>,
    /// If there are any, they say what each lane accepts, in place of the comparison.
    pub loose_goals: Vec<Goal>,
    /// The least that a candidate may be.
    pub class: Option<Class>,
}

impl Lanes {
    pub fn new(comparison: Comparison) -> Self {
        Self { comparison, goals: Vec::new(), inputs: Vec::new(), loose_goals: Vec::new(), class: None }
    }

    pub fn add(&mut self, goal: f64, inputs: Vec<f64>) {
        self.goals.push(goal);
        self.inputs.push(inputs);
    }

    /// Whether each lane accepts only its goal.
    pub fn are_exact(&self) -> bool {
        self.comparison == Comparison::Exact && self.loose_goals.is_empty()
    }

    #[inline(always)]
    pub fn accepts(&self, lane: usize, value: f64) -> bool {
        match self.loose_goals.get(lane) {
            Some(goal) => goal.accepts(value),
            None => self.comparison.agrees(Value::Float(self.goals[lane]), Value::Float(value)),
        }
    }
}

/// Up to so many inputs of a space's first formula. Neighbours have different goals, so a wrong candidate fails early.
pub(super) fn spread_points(space: &Space, comparison: Comparison, count: usize) -> Vec<Point> {
    let mut random = Random(0);
    let special: Vec<Vec<i64>> = space.ranges().map(|range| special_steps(space, range)).collect();
    let mut by_goal = BTreeMap::<u64, VecDeque<Point>>::new();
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
        by_goal.entry(Random(goal.number().to_bits()).below(u64::MAX.into())).or_default().push_back(point);
    }
    let mut spread = Vec::new();
    while spread.len() < count && !by_goal.is_empty() {
        for points in by_goal.values_mut().take(count - spread.len()) {
            // Small inputs come first: many expressions share their values, and so fail together.
            let place = match spread.len() {
                ..3 => 0,
                _ => random.below(points.len() as u128) as usize,
            };
            spread.extend(points.remove(place));
        }
        by_goal.retain(|_, points| !points.is_empty());
    }
    spread
}
