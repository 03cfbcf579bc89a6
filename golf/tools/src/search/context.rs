//! A context is an expression with one hole, such as `□%3` or `~(□)`.

use adit_formula::internal::{ATOM, Graph, Id, Node, Op};

use super::cache::{ExpressionCache, HEAD, Reference};
use super::grammar::Class;
use super::prune::{can_meet_goals, magnitudes_of};

#[derive(Clone, Copy)]
pub(super) struct Step {
    /// `None` is a pair of brackets.
    pub op: Option<Op>,
    /// A copy of the other operand's first lanes, which saves a search for them.
    head: [f64; HEAD],
    /// The other operand of a binary operator, and its side.
    other: Option<(Reference, usize)>,
}

impl Step {
    pub fn side(&self) -> Option<usize> {
        self.other.map(|(_, side)| side)
    }

    /// The other operand's value in a lane.
    #[inline(always)]
    pub fn known(&self, cache: &ExpressionCache, lane: usize) -> f64 {
        self.head.get(lane).copied().unwrap_or_else(|| {
            let mut value = [0.0];
            self.other.inspect(|&(other, _)| cache.fill_row(other, lane, &mut value));
            value[0]
        })
    }
}

#[derive(Clone)]
pub(super) struct Context {
    /// From the outside in.
    pub steps: Vec<Step>,
    /// The least that the hole may be. The bare hole takes anything.
    takes: Option<Class>,
}

impl Context {
    pub fn bare(cache: &ExpressionCache) -> Self {
        Self { steps: Vec::new(), takes: cache.lanes.class }
    }

    pub fn admits(&self, class: Class) -> bool {
        self.takes.is_none_or(|takes| takes.admits(class))
    }

    /// Each context that has one more operator around a hole, with that hole's length. A binary
    /// operator is taken only if the hole is too long for the cache.
    pub fn narrowed(&self, cache: &ExpressionCache, length: usize, mut each: impl FnMut(usize, Context)) {
        for operator in &cache.grammar.operators {
            let needs_no_brackets = operator.op.is_none() && self.takes.is_none_or(|takes| takes.precedence == 0);
            if !self.admits(operator.gives) || needs_no_brackets || length <= operator.length {
                continue;
            }
            let mut add = |hole: usize, other: Option<(Reference, usize)>| {
                let head = other.map_or([0.0; HEAD], |(other, _)| cache.row(other).head);
                let takes = Some(operator.takes[other.map_or(0, |(_, side)| 1 - side)]);
                each(
                    hole,
                    Context { steps: [&self.steps[..], &[Step { op: operator.op, head, other }]].concat(), takes },
                );
            };
            if !operator.is_binary {
                add(length - operator.length, None);
                continue;
            }
            for (number, block) in cache.blocks.iter().enumerate() {
                let Some(hole) =
                    (length - operator.length).checked_sub(block.length).filter(|&hole| hole > cache.length)
                else {
                    continue;
                };
                let is_mirrored =
                    cache.grammar.has_mirror(operator, block.class, Class { precedence: ATOM, ..block.class });
                for side in (usize::from(is_mirrored)..2).filter(|&side| operator.takes[side].admits(block.class)) {
                    let others = (0..block.rows.len() as u32).map(|row| Reference { block: number as u16, row });
                    let is_outermost = self.steps.is_empty();
                    others
                        .filter(|&other| !is_outermost || can_meet_goals(cache, operator, &cache.row(other).head, side))
                        .for_each(|other| add(hole, Some((other, side))));
                }
            }
        }
    }

    /// All but its known operands.
    pub fn shape(&self) -> impl Iterator<Item = (Option<usize>, Option<usize>)> {
        self.steps.iter().map(|step| (step.op.map(|op| op as usize), step.side()))
    }

    pub fn build(&self, cache: &ExpressionCache, hole: Id, graph: &mut Graph) -> Id {
        self.steps.iter().rev().fold(hole, |inner, step| {
            let mut operands = [inner; 2];
            if let Some((other, side)) = step.other {
                operands[side] = cache.build(other, graph);
            }
            step.op.map_or(inner, |op| graph.add(Node::Apply(cache.grammar.language, op, operands)))
        })
    }
}

/// Whether a context may accept, in this lane, a whole number with a magnitude in these bounds.
pub(super) fn may_accept(cache: &ExpressionCache, context: &Context, lane: usize, magnitudes: [f64; 2]) -> bool {
    let [least, _] = context.steps.iter().rev().fold(magnitudes, |hole, step| {
        step.op.map_or(hole, |op| magnitudes_of(op, step.known(cache, lane), step.side(), hole))
    });
    let goal = cache.lanes.goals[lane];
    !(cache.lanes.are_exact() && goal.abs() < least)
}
