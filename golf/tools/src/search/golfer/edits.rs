//! Small changes to a part, made blindly. The samples say which keep its meaning.

use adit_formula::internal::{Node, Op, Syntax};

use super::expression::Expression;
use super::fit;
use super::hole::Hole;

pub(super) fn edits(hole: &Hole, part: &Expression) {
    let writer = hole.writer;
    part.nearest_parts().iter().for_each(|inner| hole.offer(inner));
    fit::constant(hole);
    for (place, operand) in part.operands().iter().enumerate() {
        if let Some(value) = operand.literal().filter(|_| writer.length(operand) > 1)
            && let Some(inner) = hole.inside(&part.with_operand(place, Expression::hole()), |_| value)
        {
            fit::constant(&inner);
        }
    }
    if let Some([condition, yes, no]) = as_choice(part) {
        hole.offer(&writer.binary(Op::And, condition, yes));
        hole.offer(&writer.binary(Op::Or, condition, no));
        for opposite in rejoined(hole, condition).iter().chain(condition.operands()) {
            hole.offer(&writer.choice(opposite, no, yes));
            hole.offer(&writer.binary(Op::And, opposite, no));
        }
    }
    rejoined(hole, part).iter().for_each(|other| hole.offer(other));
    regrouped(hole, part);
}

/// The condition and the values of `c?a:b`, or of `c and a or b`.
pub(super) fn as_choice(part: &Expression) -> Option<[&Expression; 3]> {
    match (part.node(), part.operands()) {
        (Node::Select(..), [condition, yes, no]) => Some([condition, yes, no]),
        (Node::Apply(_, Op::Or, _), [left, no]) if left.op() == Some(Op::And) => {
            Some([&left.operands()[0], &left.operands()[1], no])
        }
        _ => None,
    }
}

fn infix_operators(hole: &Hole) -> impl Iterator<Item = Op> + use<> {
    hole.writer.language.operators().iter().filter(|row| matches!(row.1, Syntax::Infix(..))).map(|row| row.0)
}

/// Two operands under each operator, in both orders.
fn rejoined(hole: &Hole, part: &Expression) -> Vec<Expression> {
    let [left, right] = part.operands() else { return Vec::new() };
    infix_operators(hole)
        .flat_map(|op| [hole.writer.binary(op, left, right), hole.writer.binary(op, right, left)])
        .collect()
}

/// Moves an operand to another place in a chain, which may save brackets or bring two constants together.
fn regrouped(hole: &Hole, part: &Expression) {
    let ([left, right], Some(outer)) = (part.operands(), part.op()) else { return };
    for (inner, other) in [(left, right), (right, left)] {
        let ([first, second], Some(op)) = (inner.operands(), inner.op()) else { continue };
        let ops = [with_inverse(outer), with_inverse(op)].concat();
        for [a, b] in [[first, second], [second, first]] {
            for operands in [[a, b, other], [a, other, b], [other, a, b]] {
                join_three(hole, operands, &ops);
            }
        }
    }
}

fn with_inverse(op: Op) -> Vec<Op> {
    match op {
        Op::Add | Op::Sub => vec![Op::Add, Op::Sub],
        Op::Mul | Op::Div => vec![Op::Mul, Op::Div],
        _ => vec![op],
    }
}

/// Offers them in this order, with each two of the operators and both groupings.
fn join_three(hole: &Hole, [a, b, c]: [&Expression; 3], ops: &[Op]) {
    let writer = hole.writer;
    for &inner in ops {
        let left = writer.binary(inner, a, b);
        let mut right = writer.binary(inner, b, c);
        if b.literal().is_some() && c.literal().is_some() {
            right = Expression::constant(right.evaluate(&[]));
        }
        for &outer in ops {
            hole.offer(&writer.binary(outer, &left, c));
            hole.offer(&writer.binary(outer, a, &right));
        }
    }
}
