//! Rules out operators that cannot give the goals, without trying their operands.

use adit_formula::internal::{Language, Op};

use super::cache::ExpressionCache;
use super::grammar::{Operator, compute};

/// Whether an outermost operator can. `known` is the value of the operand on one `side`, lane by lane.
pub(super) fn can_meet_goals(cache: &ExpressionCache, operator: &Operator, known: &[f64], side: usize) -> bool {
    let Some(op) = operator.op.filter(|_| cache.lanes.are_exact()) else { return true };
    let lanes = cache.lanes.goals.iter().zip(known);
    lanes
        .filter(|(goal, _)| goal.is_finite())
        .all(|(&goal, &known)| can_give(cache.grammar.language, op, known, side, goal))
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

/// Bounds a result by those of its hole. All but whole numbers of 32 bits get the widest bounds.
pub(super) fn magnitudes_of(op: Op, known: f64, side: Option<usize>, [least, most]: [f64; 2]) -> [f64; 2] {
    let size = if side.is_some() { known.abs() } else { 0.0 };
    let within = |distance: f64| [(least - distance).max(0.0), most + distance];
    match op {
        _ if !(size.fract() == 0.0 && size.max(most) < f64::from(i32::MAX)) => [0.0, f64::INFINITY],
        Op::Neg | Op::Add | Op::Sub => within(size),
        Op::BitNot | Op::BitXor => within(size + 1.0),
        Op::BitOr if known >= 0.0 => within(size),
        Op::Mul => [least * size, most * size],
        _ => [0.0, f64::INFINITY],
    }
}

#[cfg(test)]
mod tests {
    use adit_formula::internal::Syntax;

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

    #[test]
    fn results_keep_within_their_magnitudes() {
        let holes = [0, 1, 2, 127, 128, 129, 255, 256, 384, 1 << 20, (1 << 30) - 1, i32::MAX].map(f64::from);
        let signed = |numbers: &[f64]| numbers.iter().flat_map(|&number| [number, -number]).collect::<Vec<_>>();
        let knowns = signed(&[&holes[..], &[0.5, 7.0, 99.0, 1e12, f64::INFINITY, f64::NAN]].concat());
        for language in [Language::Js, Language::Lua] {
            for (&(op, syntax), hole) in
                language.operators().iter().flat_map(|row| signed(&holes).into_iter().map(move |hole| (row, hole)))
            {
                let sides = if matches!(syntax, Syntax::Prefix(_)) { vec![None] } else { vec![Some(0), Some(1)] };
                for (side, &known) in sides.into_iter().flat_map(|side| knowns.iter().map(move |known| (side, known))) {
                    let (a, b) = if side == Some(0) { (known, hole) } else { (hole, known) };
                    let result = compute(language, op, a, b).abs();
                    let [least, most] = magnitudes_of(op, known, side, [hole.abs(); 2]);
                    assert!(result.is_nan() || (least..=most).contains(&result), "{a} {op:?} {b} in {language}");
                }
            }
        }
    }
}
