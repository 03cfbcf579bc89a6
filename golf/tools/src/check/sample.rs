//! Samples a domain: evenly, and where differences hide.

use std::collections::BTreeSet;

use adit_formula::internal::{Batch, Node, Op, Value};
use rayon::prelude::*;

use super::tally::{Pair, Tally};
use crate::domain::{Point, Range, Space};
use crate::random::Random;

const ROWS: usize = 512;
const MOST_SAMPLES: usize = 1 << 19;
/// Of evaluating one node, for each kind of sampling.
const WORK: usize = 100_000_000;
const MOST_HUNTS: usize = 20_000;

impl Random {
    pub fn even_step(&mut self, range: Range) -> i64 {
        let [low, high] = range.ends();
        let part = self.fraction();
        match range {
            Range::Whole(low, _) => low + self.below(range.count()) as i64,
            Range::Real(..) => range.step_near(low * (1.0 - part) + high * part),
        }
    }

    fn aimed_step(&mut self, range: Range, special: &[i64]) -> i64 {
        let number = range.value(self.even_step(range)).number();
        match self.below(8) {
            0 => range.step_near(number),
            1 => range.step_near(number.round()),
            2 => range.step_near((number * 60.0).round() / 60.0),
            3 => range.step_near(number * (-40.0 * self.fraction()).exp2()),
            _ => special[self.below(special.len() as u128) as usize],
        }
    }
}

/// Ends, zero, powers of two, the formulas' own constants, and their neighbours.
pub fn special_steps(space: &Space, range: Range) -> Vec<i64> {
    let constants = (0..space.graph.nodes().len()).filter_map(|id| space.graph.value_of(id)).map(Value::number);
    let powers = [0.0, 0.5, 2.0, 4.0, 8.0, 32.0, 256.0, 65536.0, 2147483648.0, 4294967296.0];
    let numbers = constants.chain(range.ends()).chain(powers).filter(|number| number.is_finite());
    let near =
        numbers.flat_map(|number| [number, -number, number - 1.0, number + 1.0]).map(|number| range.step_near(number));
    let [low, high] = range.steps();
    near.flat_map(|step| [step - 1, step, step + 1])
        .filter(|step| (low..=high).contains(step))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

/// Makes the three kinds of sample.
pub(crate) struct Sampler<'a> {
    space: &'a Space,
    special: Vec<Vec<i64>>,
    /// The nodes that may have edges.
    edged: Vec<usize>,
}

impl<'a> Sampler<'a> {
    pub fn new(space: &'a Space) -> Self {
        let graph = &space.graph;
        Self {
            space,
            special: space.ranges().map(|range| special_steps(space, range)).collect(),
            edged: (0..graph.nodes().len())
                .filter(|&id| graph.value_of(id).is_none() && has_edges(&graph[id]))
                .collect(),
        }
    }

    fn even(&self, random: &mut Random) -> Point {
        self.space.ranges().map(|range| random.even_step(range)).collect()
    }

    fn aimed(&self, random: &mut Random) -> Point {
        self.space.ranges().zip(&self.special).map(|(range, special)| random.aimed_step(range, special)).collect()
    }

    /// Each `number` in turn looks at another node.
    fn at_edge(&self, number: usize, random: &mut Random) -> Vec<Point> {
        let start = if random.below(2) == 0 { self.even(random) } else { self.aimed(random) };
        let place = number.checked_rem(self.edged.len());
        place.and_then(|place| around_edge(self.space, self.edged[place], start, random)).unwrap_or_default()
    }

    pub fn of_each_kind_in_turn(&self, number: usize) -> Vec<Point> {
        let random = &mut Random(number as u64);
        match number % 3 {
            0 => vec![self.even(random)],
            1 => vec![self.aimed(random)],
            _ => self.at_edge(number / 3, random),
        }
    }
}

/// The even samples, and the aimed ones.
pub(super) fn sample(pair: Pair) -> [Tally; 2] {
    let sampler = Sampler::new(pair.space);
    let nodes = pair.space.graph.nodes().len();
    let batches = MOST_SAMPLES.min(WORK / nodes) / ROWS;
    let hunts = if sampler.edged.is_empty() { 0 } else { MOST_HUNTS.min(WORK / 64 / nodes).max(sampler.edged.len()) };
    let edges = tally(pair, 2, hunts, |number, random| sampler.at_edge(number, random));
    [
        tally(pair, 0, batches, |_, random| (0..ROWS).map(|_| sampler.even(random)).collect()),
        tally(pair, 1, batches, |_, random| (0..ROWS).map(|_| sampler.aimed(random)).collect()).merged(edges),
    ]
}

fn tally(pair: Pair, seed: u64, batches: usize, points: impl Fn(usize, &mut Random) -> Vec<Point> + Sync) -> Tally {
    let run = |batch: &mut Batch, number: usize| {
        let points = points(number, &mut Random(seed << 32 | number as u64));
        let mut tally = Tally::default();
        let column = |(axis, range): (usize, Range)| points.iter().map(|point| range.value(point[axis])).collect();
        let columns: Vec<Vec<Value>> = pair.space.ranges().enumerate().map(column).collect();
        if !points.is_empty() {
            batch.run(&columns);
            tally.add(pair, batch, &columns, |row| points[row].clone());
        }
        tally
    };
    (0..batches).into_par_iter().map_init(|| Batch::new(&pair.space.graph), run).reduce(Tally::default, Tally::merged)
}

fn has_edges(node: &Node) -> bool {
    !matches!(node, Node::Input(_) | Node::Apply(_, Op::Then, _))
}

/// A number that changes only where the node jumps, bends or changes sign.
fn side_of_edge(node: &Node, own: Value, values: &[Value]) -> Value {
    let sign = |number: f64| Value::Float(if number == 0.0 { 0.0 } else { number.signum() });
    let Node::Apply(_, op, operands) = *node else {
        let deciding = values[node.operands()[0]].number();
        return if matches!(node, Node::Lookup(..)) { Value::Float(deciding.floor()) } else { sign(deciding) };
    };
    let [a, b] = operands.map(|id| values[id].number());
    match op {
        _ if op.is_comparison() => sign(a - b),
        Op::Min | Op::Max => sign(a - b),
        Op::Rem | Op::Fmod => Value::Float((a / b).floor()),
        Op::Floor | Op::Ceil | Op::Round | Op::Trunc | Op::FloorDiv => own,
        _ if op.is_bitwise() => own,
        _ => sign(own.number()),
    }
}

/// Bisects along one axis to where a node's edge lies, and returns the inputs on both sides.
fn around_edge(space: &Space, id: usize, mut point: Point, random: &mut Random) -> Option<Vec<Point>> {
    let axis = random.below(space.axes.len() as u128) as usize;
    let range = space.axes.get(axis)?.1;
    let mut near = point[axis];
    let [low, high] = range.steps();
    let mut far = [low, high, random.even_step(range)][random.below(3) as usize];
    let mut side = |step: i64| {
        point[axis] = step;
        let values = space.evaluate(&point);
        side_of_edge(&space.graph[id], values[id], &values)
    };
    let own_side = Some(side(near)).filter(|&own_side| own_side != side(far))?;
    while near.abs_diff(far) > 1 {
        let middle = near.midpoint(far);
        *if side(middle) == own_side { &mut near } else { &mut far } = middle;
    }
    let steps = (near.min(far) - 2).max(low)..=(near.max(far) + 2).min(high);
    Some(steps.map(|step| [&point[..axis], &[step], &point[axis + 1..]].concat()).collect())
}
