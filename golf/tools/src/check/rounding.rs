//! Whether rounding can account for a difference, by bounding the error of each step.

use adit_formula::internal::{EXACT, Node, Op, Value};

use super::tally::Pair;

pub(super) fn explains(pair: Pair, point: &[i64]) -> bool {
    let graph = &pair.space.graph;
    let values = pair.space.evaluate(point);
    let mut errors: Vec<f64> = Vec::with_capacity(values.len());
    for (node, &value) in graph.nodes().iter().zip(&values) {
        let error = match *node {
            Node::Input(_) => 0.0,
            Node::Apply(_, Op::Then, [_, kept]) => errors[kept],
            Node::Select(_, [_, yes, no]) => errors[if value == values[yes] { yes } else { no }],
            _ => carried_error(node, value, &values, &errors) + own_error(value),
        };
        errors.push(error);
    }
    pair.space.outputs[0].iter().zip(&pair.space.outputs[1]).all(|(&a, &b)| {
        pair.comparison.agrees(values[a], values[b])
            || (values[a].number() - values[b].number()).abs() <= errors[a] + errors[b]
    })
}

/// How far the result moves when its operands move by their errors.
fn carried_error(node: &Node, value: Value, values: &[Value], errors: &[f64]) -> f64 {
    let moved = |signs: [f64; 2]| {
        let operand = |id: usize| match errors[id] {
            0.0 => values[id],
            error => Value::Float(values[id].number() + error * signs[usize::from(id != node.operands()[0])]),
        };
        (node.evaluate(&[], operand).number() - value.number()).abs()
    };
    [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(moved).into_iter().fold(0.0, f64::max)
}

/// Two last places, which covers the maths library too.
fn own_error(value: Value) -> f64 {
    match value {
        Value::Float(number) if number.is_finite() && (number.fract() != 0.0 || number.abs() >= EXACT) => {
            2.0 * (number.abs().next_up() - number.abs())
        }
        // A whole result may have been rounded to, as 0.1 * 10 is; a gap of 1 is never put down to that.
        Value::Float(number) if number.abs() < 1e9 => 2.0 * (number.abs().next_up() - number.abs()),
        _ => 0.0,
    }
}
