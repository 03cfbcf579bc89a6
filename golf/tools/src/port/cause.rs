//! Why a port differs from its source.

use adit_formula::internal::{EXACT, Kinds, Language, Node, Op, Value};

use crate::check::Difference;
use crate::domain::Space;

/// The source is the space's first formula. `None` if nothing in it at the counterexample explains the difference.
pub(super) fn cause(space: &Space, difference: &Difference, target: Language) -> Option<&'static str> {
    let values = space.evaluate(&difference.point);
    let facts = space.facts();
    let needed = space.graph.needed_for(&space.outputs[0]);
    let any = |test: &dyn Fn(usize) -> bool| (0..values.len()).any(|id| needed[id] && test(id));
    let has_wide_integer = any(&|id| matches!(values[id], Value::Int(whole) if whole.unsigned_abs() >= EXACT as u64));
    let has_hypot = any(&|id| matches!(space.graph[id], Node::Apply(_, Op::Hypot, _)));
    let mixes_types = any(&|id| {
        let kinds = facts[id].kinds.without(Kinds::ERROR);
        !kinds.is(Kinds::NUMBER) && !kinds.is(Kinds::BOOL)
    });
    Some(match target {
        Language::Js if has_wide_integer => {
            "it needs 64-bit integers, and JS's numbers are exact only up to 2^53; narrower ranges (--var) may avoid that"
        }
        Language::Rust if has_wide_integer => {
            "it mixes floats with 64-bit integers that no float holds; narrower ranges (--var) may avoid that"
        }
        Language::Lua if has_hypot => "Lua has no hypot, and the root of a sum of squares rounds otherwise",
        _ if mixes_types => "it has a value that is not always a number; narrower ranges (--var) may avoid that",
        _ => return None,
    })
}
