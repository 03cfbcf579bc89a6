//! What is sure of each value: by trying every input where that is quick, and by bounds elsewhere.

use adit_formula::internal::{Facts, Graph, Id, Node};

use crate::domain::{Range, Space};

/// Of evaluating one node.
const WORK: u128 = 30_000_000;

/// `variables` are the nodes of `space` that the graph's inputs stand for.
pub(super) fn facts(graph: &Graph, space: &Space, variables: &[Id]) -> Vec<Facts> {
    let mut whole = space.clone();
    let ids = whole.graph.import(graph, variables);
    let bounds = whole.facts();

    // The shortest axes are tried in full, and the rest stay at one value.
    let mut by_length: Vec<usize> = (0..space.axes.len()).collect();
    by_length.sort_by_cached_key(|&axis| space.axes[axis].1.count());
    let mut work = whole.graph.nodes().len() as u128;
    let mut is_tried = vec![false; by_length.len()];
    for axis in by_length {
        let range = &mut whole.axes[axis].1;
        work = work.saturating_mul(range.count());
        is_tried[axis] = work <= WORK;
        match *range {
            _ if is_tried[axis] => {}
            Range::Whole(low, _) => *range = Range::Whole(low, low),
            Range::Real(low, _) => *range = Range::Real(low, low),
        }
    }
    let mut seen = vec![Facts::NEVER; bounds.len()];
    for number in 0..whole.count() {
        seen.iter_mut()
            .zip(whole.evaluate(&whole.point(number)))
            .for_each(|(facts, value)| *facts = facts.or(Facts::of(value)));
    }

    let mut is_known = Vec::<bool>::new();
    let mut facts = Vec::new();
    for (id, node) in whole.graph.nodes().iter().enumerate() {
        is_known.push(if let Node::Input(axis) = *node {
            is_tried[axis]
        } else {
            node.operands().iter().all(|&id| is_known[id])
        });
        facts.push(match node {
            _ if is_known[id] => seen[id],
            Node::Input(_) => bounds[id],
            _ => Facts::infer(node, &[], &facts),
        });
    }
    ids.into_iter().map(|id| facts[id]).collect()
}
