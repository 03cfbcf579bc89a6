//! The inputs that candidates must pass before they are worth a check.

use adit_formula::internal::{Language, Op, Value, apply};

use super::expression::Expression;
use crate::check::sample::Sampler;
use crate::comparison::Comparison;
use crate::domain::{Point, Space};
use crate::search::lanes::spread_points;

/// A set of lanes, with a bit for each.
pub(super) type LaneSet = u128;

const FIRST_LANES: usize = 64;
const MOST_LANES: usize = LaneSet::BITS as usize;
const MOST_SAMPLES: usize = 2048;

/// What the whole formula must give at one input.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub value: Value,
    comparison: Comparison,
    language: Language,
}

impl Wanted {
    #[inline]
    pub fn is_met_by(self, mut value: Value) -> bool {
        if self.comparison == Comparison::Condition {
            let not = |value| apply(self.language, Op::Not, value, value);
            value = not(not(value));
        }
        // A check takes `false` for 0, but Lua's arithmetic would not.
        let loses_number = self.language == Language::Lua
            && !self.comparison.is_boolean()
            && matches!((self.value, value), (Value::Int(_) | Value::Float(_), Value::Bool(_)));
        !loses_number && self.comparison.agrees(self.value, value)
    }
}

#[derive(Clone)]
pub(super) struct Sample {
    pub point: Point,
    pub inputs: Vec<Value>,
    pub wanted: Wanted,
}

impl Sample {
    pub fn accepts(&self, formula: &Expression) -> bool {
        self.wanted.is_met_by(formula.evaluate(&self.inputs))
    }
}

pub(super) struct Samples {
    /// The target, and the variables.
    pub space: Space,
    pub comparison: Comparison,
    language: Language,
    pub all: Vec<Sample>,
    /// So many of the first samples are lanes: those that the methods work from.
    lane_count: usize,
    refutations: usize,
}

impl Samples {
    pub fn new(space: Space, comparison: Comparison, language: Language) -> Self {
        let points = first_points(&space, comparison);
        let lane_count = if points.len() <= MOST_LANES { points.len() } else { FIRST_LANES };
        let mut samples = Self { space, comparison, language, all: Vec::new(), lane_count, refutations: 0 };
        samples.all = points.into_iter().map(|point| samples.at(point)).collect();
        samples
    }

    fn at(&self, point: Point) -> Sample {
        let values = self.space.evaluate(&point);
        let value = values[self.space.outputs[0][0]];
        Sample {
            point,
            inputs: self.space.outputs[1].iter().map(|&id| values[id]).collect(),
            wanted: Wanted { value, comparison: self.comparison, language: self.language },
        }
    }

    pub fn lanes(&self) -> &[Sample] {
        &self.all[..self.lane_count]
    }

    /// Makes a counterexample a lane, in place of the oldest one if they are many. Returns its number.
    pub fn learn(&mut self, point: Point) -> usize {
        let place = self.all.iter().position(|sample| sample.point == point).unwrap_or_else(|| {
            self.all.push(self.at(point));
            self.all.len() - 1
        });
        if place < self.lane_count {
            return place;
        }
        let lane = FIRST_LANES + self.refutations % (MOST_LANES - FIRST_LANES);
        self.refutations += 1;
        self.lane_count = self.lane_count.max(lane + 1);
        self.all.swap(lane, place);
        lane
    }
}

/// Spread points hold each value about once, so in a large domain they would miss a wide stretch of one value. There
/// they alternate with the check's own kinds of sample.
fn first_points(space: &Space, comparison: Comparison) -> Vec<Point> {
    let spread = spread_points(space, comparison, MOST_SAMPLES);
    if space.count() <= MOST_SAMPLES as u128 {
        return spread;
    }
    let sampler = Sampler::new(space);
    let with_sample = |(number, point): (usize, Point)| {
        let mut samples = sampler.of_each_kind_in_turn(number);
        // Of the inputs around an edge, the middle ones are nearest.
        [Some(point), (!samples.is_empty()).then(|| samples.swap_remove(samples.len() / 2))]
    };
    spread.into_iter().enumerate().flat_map(with_sample).flatten().take(MOST_SAMPLES).collect()
}

/// Only the first [`MOST_LANES`] count.
pub(super) fn lane_set(members: impl Iterator<Item = bool>) -> LaneSet {
    members.take(MOST_LANES).enumerate().fold(0, |set, (lane, is_member)| set | LaneSet::from(is_member) << lane)
}

pub(super) fn members(set: LaneSet) -> impl Iterator<Item = usize> + Clone {
    let without_first = |set: &LaneSet| Some(set & set.wrapping_sub(1));
    std::iter::successors(Some(set), without_first).take_while(|&set| set != 0).map(|set| set.trailing_zeros() as usize)
}
