//! The exhaustive search, for a hole. Its atoms may be whole parts of the formula.

use std::hash::BuildHasher;
use std::sync::PoisonError;
use std::sync::atomic::{AtomicUsize, Ordering};

use adit_formula::internal::{Graph, Id, Node, Value, library_spread};
use rustc_hash::FxBuildHasher;

use super::expression::Expression;
use super::goal::Extent;
use super::hole::Hole;
use super::samples::{LaneSet, members};
use crate::comparison::Comparison;
use crate::search::cache::ExpressionCache;
use crate::search::grammar::{Class, Grammar, usual_literals};
use crate::search::lanes::Lanes;
use crate::search::scan::scan;

/// Each atom makes a scan much slower.
const MOST_ATOMS: usize = 5;
/// A longer literal would make the cache grow to its length, so it is an atom.
const LONGEST_LITERAL: usize = 3;
/// How far below a part its atoms may lie.
const CUTS: [usize; 5] = [1, 2, 3, 4, usize::MAX];
/// Hits that are no shorter once their atoms are written out can be countless.
const MOST_USELESS_HITS: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Literals {
    /// The part's own, and those that a golfer would put in their place.
    Related,
    Usual,
}

/// Looks for a filler made of the variables.
pub(super) fn of_variables(hole: &Hole, longest: usize) {
    improve(hole, &hole.writer.variables(), &usual_literals(), longest);
}

/// Looks for other ways to join what lies under a part, and counts each such atom as one character.
pub(super) fn of_part(hole: &Hole, part: &Expression, literals: Literals, longest: usize) {
    let mut tried = Vec::new();
    for depth in CUTS {
        let mut cut = Cut::default();
        part.operands().iter().for_each(|operand| cut.add(hole, operand, depth - 1));
        if cut.atoms.len() > MOST_ATOMS || cut.atoms.is_empty() || tried.contains(&cut.atoms) {
            continue;
        }
        let numbers = match literals {
            Literals::Related => cut.related_literals(hole),
            Literals::Usual => [usual_literals(), cut.literals].concat(),
        };
        improve(hole, &cut.atoms, &numbers, longest - usize::from(cut.atoms.len() > 3));
        tried.push(cut.atoms);
    }
}

/// The shortest expression of the variables that suits some of the lanes.
pub(super) fn for_lanes(hole: &Hole, lanes: LaneSet, longest: usize) -> Option<Expression> {
    let atoms = hole.writer.variables();
    let grammar = Grammar::of_literals(hole.writer.language, atoms.len(), &usual_literals());
    let lanes = lanes_of(hole, lanes, &atoms);
    let mut cache = ExpressionCache::new(&grammar, &lanes);
    let budget = hole.workspace.budget;
    for length in 1..=longest {
        if let Some(hit) =
            cache.grow_for(length, budget).and_then(|()| scan(&cache, length, budget, &|_, _| true)).ok()?
        {
            return Some(Expression::from_graph(&hit.graph, hit.output, &atoms));
        }
    }
    None
}

fn improve(hole: &Hole, atoms: &[Expression], literals: &[f64], longest: usize) {
    let written_out: usize = atoms.iter().map(|atom| hole.writer.length(atom) - 1).sum();
    let longest = || longest.min(hole.room().saturating_sub(written_out));
    let lanes = lanes_of(hole, hole.bound_lanes(), atoms);
    if lanes.goals.is_empty() || longest() == 0 {
        return;
    }
    // Most parts keep their goals when another part changes.
    let numbers = lanes.inputs.iter().flatten().chain(&lanes.goals).chain(literals).map(|number| number.to_bits());
    let extents: Vec<Extent> = lanes.loose_goals.iter().map(|goal| goal.extent).collect();
    let key = FxBuildHasher.hash_one((numbers.collect::<Vec<_>>(), extents, hole.room()));
    let scanned = || hole.workspace.scanned.lock().unwrap_or_else(PoisonError::into_inner);
    let mut length = scanned().get(&key).map_or(1, |known| known + 1);
    if length > longest() {
        return;
    }
    let grammar = Grammar::of_literals(hole.writer.language, atoms.len(), literals);
    let mut cache = ExpressionCache::new(&grammar, &lanes);
    let budget = hole.workspace.budget;
    let hits = AtomicUsize::new(0);
    let is_wanted = |graph: &Graph, id: Id| {
        hits.fetch_add(1, Ordering::Relaxed) > MOST_USELESS_HITS
            || hole.improved_by(&Expression::from_graph(graph, id, atoms)).is_some()
    };
    let room = hole.room();
    while length <= longest() && hits.load(Ordering::Relaxed) <= MOST_USELESS_HITS {
        match cache.grow_for(length, budget).and_then(|()| scan(&cache, length, budget, &is_wanted)) {
            Ok(Some(hit)) => hole.offer(&Expression::from_graph(&hit.graph, hit.output, atoms)),
            Ok(None) => length += 1,
            Err(_) => return,
        }
    }
    if hole.room() == room {
        scanned().insert(key, longest());
    }
}

/// The narrowest goals come first, so that a wrong candidate fails early.
fn lanes_of(hole: &Hole, set: LaneSet, atoms: &[Expression]) -> Lanes {
    let mut chosen: Vec<usize> = members(set).collect();
    chosen.sort_by_cached_key(|&lane| hole.goals[lane].extent);
    let mut lanes = Lanes::new(Comparison::Exact);
    for &lane in &chosen {
        let inputs = atoms.iter().map(|atom| atom.evaluate(&hole.samples[lane].inputs).number());
        lanes.add(hole.goals[lane].value, inputs.collect());
    }
    if chosen.iter().any(|&lane| hole.goals[lane].extent != Extent::Point) {
        lanes.loose_goals = chosen.iter().map(|&lane| hole.goals[lane].clone()).collect();
    }
    if hole.writer.is_lua() && (hole.is_boolean || !hole.is_whole_formula()) {
        lanes.class = Some(Class { precedence: 0, is_boolean: hole.is_boolean });
    }
    lanes
}

/// What lies at some depth under a part.
#[derive(Default)]
struct Cut {
    atoms: Vec<Expression>,
    literals: Vec<f64>,
}

impl Cut {
    fn add(&mut self, hole: &Hole, part: &Expression, depth: usize) {
        let is_boolean = |inputs: &[Value]| matches!(part.evaluate(inputs), Value::Bool(_));
        // No operator stands in for these, so what lies under them is of no use.
        let is_opaque = matches!(part.node(), Node::Lookup(..))
            || part.op().is_some_and(|op| library_spread(op) > 0 && !hole.writer.has_infix(op));
        match part.literal() {
            Some(Value::Bool(_) | Value::Nil) => {}
            Some(value) if hole.writer.length(part) <= LONGEST_LITERAL => self.literals.push(value.number().abs()),
            // The grammar has no atoms that are Lua's booleans.
            _ if depth > 0 && !is_opaque && !part.operands().is_empty()
                || hole.writer.is_lua() && hole.samples.iter().any(|sample| is_boolean(&sample.inputs)) =>
            {
                part.operands().iter().for_each(|operand| self.add(hole, operand, depth.saturating_sub(1)));
            }
            _ if self.atoms.contains(part) => {}
            _ => self.atoms.push(part.clone()),
        }
    }

    fn related_literals(&self, hole: &Hole) -> Vec<f64> {
        let related = |&number: &f64| [number, number - 1.0, number + 1.0, 1.0 / number, number.log2()];
        let is_short = |number: &f64| {
            number.is_finite() && *number >= 0.0 && hole.writer.length(&hole.writer.number(*number)) <= LONGEST_LITERAL
        };
        let mut literals: Vec<f64> =
            self.literals.iter().flat_map(related).chain([0.0, 0.5, 1.0, 2.0]).filter(is_short).collect();
        literals.sort_by(f64::total_cmp);
        literals.dedup();
        literals
    }
}
