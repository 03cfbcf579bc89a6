//! Rules out an outermost operator that cannot give the goals, whatever its other operand is.

use adit_formula::internal::{Language, Op};

use super::bank::Bank;
use super::grammar::{Operator, compute};
use crate::comparison::Comparison;

/// `known` is the value of the operand on one `side`, lane by lane.
pub(super) fn can_meet_goals(bank: &Bank, operator: &Operator, known: &[f64], side: usize) -> bool {
    let (Some(op), Comparison::Exact) = (operator.op, bank.lanes.comparison) else { return true };
    let lanes = bank.lanes.goals.iter().zip(known);
    lanes
        .filter(|(goal, _)| goal.is_finite())
        .all(|(&goal, &known)| can_give(bank.grammar.language, op, known, side, goal))
}

fn can_give(language: Language, op: Op, known: f64, side: usize, goal: f64) -> bool {
    let value = |op, a, b| compute(language, op, a, b);
    match (language, op, side) {
        _ if op.is_comparison() => goal == 0.0 || goal == 1.0,
        // Applying these twice is applying them once.
        (_, Op::BitAnd | Op::BitOr, _) | (Language::Js, Op::Rem, 1) => value(op, goal, known) == goal,
        (Language::Js, Op::Rem, _) => goal.abs() <= known.abs(),
        (Language::Js, Op::Shl | Op::Shr | Op::Ushr, 0) => (0..32).any(|count| value(op, known, count.into()) == goal),
        (Language::Js, Op::Shl, _) => value(op, value(Op::Shr, goal, known), known) == goal,
        (Language::Js, Op::Shr | Op::Ushr, _) => value(op, value(Op::Shl, goal, known), known) == goal,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_an_operator_does_give_is_never_ruled_out() {
        let numbers =
            [0.0, 1.0, -1.0, 2.0, 0.5, -2.5, 7.0, 31.0, 33.0, -99.0, 2_147_483_648.0, 1e12, f64::INFINITY, f64::NAN];
        for language in [Language::Js, Language::Lua] {
            for (&(op, _), a, b) in language
                .operators()
                .iter()
                .flat_map(|row| numbers.iter().flat_map(move |&a| numbers.map(|b| (row, a, b))))
            {
                let goal = compute(language, op, a, b);
                let is_allowed = can_give(language, op, a, 0, goal) && can_give(language, op, b, 1, goal);
                assert!(is_allowed || !goal.is_finite(), "{a} {op:?} {b} in {language}");
            }
        }
    }
}
