//! Guesses a hole's outermost step, which leaves a simpler hole inside it.

use adit_formula::internal::{Op, Value};

use super::bank::Entry;
use super::covers::suited;
use super::expression::Expression;
use super::goal::{Extent, Goal};
use super::hole::Hole;
use super::samples::members;
use super::scale::Scale;

const LIMITS_TRIED: usize = 2;

fn bound<'a>(hole: &'a Hole) -> impl Iterator<Item = &'a Goal> {
    hole.goals.iter().filter(|goal| !goal.is_free())
}

/// Inside `|0` or `//1`, whole goals are intervals, which a line may pass through.
pub(super) fn truncation<'a>(hole: &Hole<'a>) -> Option<Hole<'a>> {
    let are_whole = !hole.is_boolean && bound(hole).all(|goal| goal.value.fract() == 0.0 && goal.low == goal.high);
    are_whole.then(|| hole.inside_number(&hole.writer.truncated(&Expression::hole()), |value| value))?
}

/// Inside `>0`, one of Lua's booleans is a number, which a table can hold.
pub(super) fn comparison<'a>(hole: &Hole<'a>) -> Option<Hole<'a>> {
    hole.is_boolean
        .then(|| hole.inside_number(&hole.writer.with_number(Op::Gt, &Expression::hole(), 0.0), |value| value))?
}

fn scales(hole: &Hole) -> Vec<Scale> {
    let are_points = !hole.is_boolean && bound(hole).all(|goal| goal.extent == Extent::Point);
    if are_points { Scale::all_for(&bound(hole).map(|goal| goal.value).collect::<Vec<_>>()) } else { Vec::new() }
}

/// Without the offset and the factor that all goals share.
pub(super) fn rescaling<'a>(hole: &Hole<'a>) -> Option<Hole<'a>> {
    let scale = scales(hole).into_iter().filter(|scale| scale.step > 0.0).min_by_key(|scale| scale.largest)?;
    let wrapper = Some(scale.value_of(hole.writer, &Expression::hole())).filter(|it| *it != Expression::hole())?;
    hole.inside_number(&wrapper, |value| scale.digit(value) as f64)
}

/// Without a whole slope along one variable, which leaves smaller values for a table.
pub(super) fn trends<'a>(hole: &Hole<'a>) -> Vec<Hole<'a>> {
    let lanes = members(hole.bound_lanes());
    let mut holes = Vec::new();
    for variable in hole.writer.variables().iter().filter(|_| !scales(hole).is_empty()) {
        let x = |lane: usize| variable.evaluate(&hole.samples[lane].inputs).number();
        let order = |a: &usize, b: &usize| x(*a).total_cmp(&x(*b));
        let (Some(first), Some(last)) = (lanes.clone().min_by(order), lanes.clone().max_by(order)) else { continue };
        let slope = (hole.goals[last].value - hole.goals[first].value) / (x(last) - x(first));
        for slope in [slope.floor(), slope.ceil()].into_iter().filter(|slope| slope.is_normal()) {
            let trend = hole.writer.scaled(variable, Op::Mul, slope.abs(), 0.0);
            let wrapper = hole.writer.binary(if slope > 0.0 { Op::Add } else { Op::Sub }, &Expression::hole(), &trend);
            let residue = |lane: usize| Value::Float(hole.goals[lane].value - slope * x(lane));
            holes.extend(hole.inside(&wrapper, residue));
        }
    }
    holes
}

/// A wave that turns at its lowest or its highest value.
pub(super) fn absolute_values<'a>(hole: &Hole<'a>) -> Vec<Hole<'a>> {
    let magnitude = hole.writer.unary(Op::Abs, &Expression::hole());
    let scales = scales(hole);
    if scales.is_empty() {
        return hole.inside_number(&magnitude, |value| value).into_iter().collect();
    }
    let turns = |scale: &Scale| bound(hole).any(|goal| scale.digit(goal.value) == 0);
    let inside =
        |scale: Scale| hole.inside_number(&scale.value_of(hole.writer, &magnitude), |value| scale.digit(value) as f64);
    scales.into_iter().filter(turns).filter_map(inside).collect()
}

/// Inside `min` or `max`, whose other argument is a limit that the goals often reach and never pass.
pub(super) fn limits<'a>(hole: &Hole<'a>) -> Vec<Hole<'a>> {
    let lanes: Vec<usize> = members(hole.bound_lanes()).collect();
    let mut holes = Vec::new();
    for (op, side) in [(Op::Max, 1.0), (Op::Min, -1.0)] {
        let wrapper = |limit: &Expression| hole.writer.binary(op, &Expression::hole(), limit);
        let room = hole.room().saturating_sub(hole.writer.length(&wrapper(&Expression::hole())) - 1);
        let is_limit = |entry: &&Entry| {
            let allows = |lane: usize| {
                let (goal, limit) = (&hole.goals[lane], entry.values[lane]);
                (goal.value - limit) * side >= 0.0 || goal.accepts(limit)
            };
            !entry.is_boolean && !hole.is_boolean && lanes.iter().copied().all(allows)
        };
        let with_count = |entry| (entry, suited(hole, entry).count_ones() as usize);
        let mut limits: Vec<(&Entry, usize)> = hole.entries(room).filter(is_limit).map(with_count).collect();
        limits.retain(|&(entry, reached)| reached > entry.length && reached < lanes.len());
        limits.sort_by(|a, b| (b.1 * (a.0.length + 1)).cmp(&(a.1 * (b.0.length + 1))));
        for (limit, _) in limits.into_iter().take(LIMITS_TRIED) {
            holes.extend(hole.inside(&wrapper(&limit.expression), |lane| Value::Float(hole.goals[lane].value)));
        }
    }
    holes
}
