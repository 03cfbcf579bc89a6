//! Moves a counterexample towards zero.

use super::tally::Pair;
use crate::domain::Point;

const ROUNDS: usize = 4;
/// Bisection would jump over a pattern that repeats, so the first steps are tried in turn.
const FIRST_STEPS: u64 = 256;

pub(super) fn shrink(pair: Pair, mut point: Point) -> Point {
    for (axis, range) in (0..ROUNDS).flat_map(|_| pair.space.ranges().enumerate()) {
        let origin = range.step_near(0.0);
        let mut differing = point[axis];
        let mut differs = |step: i64| {
            point[axis] = step;
            pair.differs(&point)
        };
        let direction = if differing < origin { -1 } else { 1 };
        let mut first = (0..FIRST_STEPS.min(origin.abs_diff(differing))).map(|count| origin + direction * count as i64);
        let mut agreeing = origin;
        if let Some(step) = first.find(|&step| differs(step)) {
            agreeing = step;
            differing = step;
        }
        while agreeing.abs_diff(differing) > 1 {
            let middle = agreeing.midpoint(differing);
            *if differs(middle) { &mut differing } else { &mut agreeing } = middle;
        }
        point[axis] = differing;
    }
    point
}
