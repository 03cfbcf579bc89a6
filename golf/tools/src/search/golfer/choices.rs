//! Ternaries: splits the lanes by a short condition, so that each side has a short formula.

use adit_formula::internal::{Op, Value};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::bank::{Entry, LONGEST_ENTRY};
use super::covers::{Cover, Covers, surprises};
use super::expression::Expression;
use super::hole::Hole;
use super::samples::{LaneSet, members};
use super::scans;

/// About how much of a random table one character can account for, by chance.
const BITS_A_CHARACTER: f64 = 2.0;
/// How many splits are split again, at each level.
const BREADTHS: [usize; 3] = [12, 3, 1];
const LONGEST_INNER_CONDITION: usize = 4;
/// With fewer, some short formula suits any three quarters of them.
const FEWEST_LANES_TO_DROP_SOME: usize = 12;
const PAIRS_TRIED: usize = 2;

/// A ternary with one side known.
struct Split<'a> {
    condition: &'a Entry,
    known: &'a Entry,
    is_known_if_true: bool,
    /// The lanes of the other side.
    rest: LaneSet,
    /// What it accounts for, less what it costs, in bits.
    gain: f64,
}

pub(super) struct Chooser<'a> {
    hole: &'a Hole<'a>,
    covers: Covers<'a>,
    conditions: Vec<&'a Entry>,
    surprises: Vec<f64>,
    /// What a ternary adds to its three parts.
    punctuation: usize,
}

impl<'a> Chooser<'a> {
    /// `extras` are further formulas for a side.
    pub fn new(hole: &'a Hole<'a>, extras: &'a [Entry]) -> Option<Self> {
        let punctuation = if hole.writer.is_lua() { " and  or ".len() } else { "?:".len() };
        let longest =
            hole.room().checked_sub(punctuation + 2).filter(|_| !hole.is_boolean && hole.workspace.has_time())?;
        let lanes = hole.bound_lanes();
        let mut conditions: Vec<&Entry> =
            hole.entries(longest).filter(|it| it.is_boolean == hole.writer.is_lua()).collect();
        conditions.sort_by_cached_key(|condition| condition.length);
        let covers = Covers::new(hole, hole.entries(longest).chain(extras).collect());
        Some(Self { hole, covers, conditions: distinct(&conditions, lanes), surprises: surprises(hole), punctuation })
    }

    /// Offers the ternaries whose parts are all known, also one inside another.
    pub fn offer_known(&self) {
        self.offer_within(&Expression::hole(), 0, self.hole.bound_lanes(), 0);
    }

    fn offer_within(&self, outer: &Expression, spent: usize, lanes: LaneSet, level: usize) {
        let inner: Vec<&Entry> = self
            .conditions
            .iter()
            .copied()
            .take_while(|it| level == 0 || it.length <= LONGEST_INNER_CONDITION)
            .collect();
        let splits = self.splits(&distinct(&inner, lanes), lanes, self.hole.room().saturating_sub(spent));
        let mut complete: Vec<(&Split, &Entry)> =
            splits.par_iter().filter_map(|split| Some((split, self.covers.shortest(split.rest)?))).collect();
        complete.sort_by_cached_key(|(split, other)| self.cost(split) + other.length);
        for (split, other) in complete {
            // `c&&a` is one shorter than the ternary.
            if spent + self.cost(split) + other.length > self.hole.room() + 1 || !self.hole.workspace.has_time() {
                break;
            }
            self.hole.offer(&outer.filled(&self.wrapper(split).filled(&other.expression)));
        }
        for split in splits.iter().take(BREADTHS.get(level).copied().unwrap_or(0)) {
            let spent = spent + self.cost(split);
            if spent + self.punctuation + 3 <= self.hole.room() && self.hole.workspace.has_time() {
                self.offer_within(&outer.filled(&self.wrapper(split)), spent, split.rest, level + 1);
            }
        }
    }

    /// The holes for the unknown side of the most promising ternaries.
    pub fn open_sides(&self, count: usize) -> impl Iterator<Item = Hole<'a>> {
        let splits = self.splits(&self.conditions, self.hole.bound_lanes(), self.hole.room());
        let open = splits.into_iter().filter(|split| self.covers.shortest(split.rest).is_none());
        open.take(count).filter_map(|split| self.hole.inside_number(&self.wrapper(&split), |value| value))
    }

    /// The holes for the condition between the shortest two formulas that together suit all lanes.
    pub fn open_conditions(&self) -> impl Iterator<Item = Hole<'a>> {
        let lanes = self.hole.bound_lanes();
        let with_partner = |cover: &Cover<'a>| Some((*cover, self.covers.shortest(lanes & !cover.lanes)?));
        let mut pairs: Vec<_> =
            self.covers.all.iter().filter(|it| it.lanes != lanes).filter_map(with_partner).collect();
        pairs.sort_by_cached_key(|(cover, other)| cover.entry.length + other.length);
        pairs.into_iter().take(PAIRS_TRIED).filter_map(|(cover, other)| {
            let wrapper = self.hole.writer.choice(&Expression::hole(), &cover.entry.expression, &other.expression);
            self.hole.inside(&wrapper, |lane| Value::Bool(cover.lanes >> lane & 1 == 1))
        })
    }

    /// The most promising first, and only the best for each rest.
    fn splits(&self, conditions: &[&'a Entry], lanes: LaneSet, room: usize) -> Vec<Split<'a>> {
        let split = |condition: &'a Entry, is_known_if_true: bool| {
            let side = lanes & if is_known_if_true { condition.truth } else { !condition.truth };
            let known = self.covers.shortest(side)?;
            let mut split = Split { condition, known, is_known_if_true, rest: lanes & !side, gain: 0.0 };
            let accounted: f64 = members(side).map(|lane| self.surprises[lane]).sum();
            split.gain = accounted - BITS_A_CHARACTER * self.cost(&split) as f64;
            (self.cost(&split) <= room).then_some(split)
        };
        let mut splits: Vec<Split> = conditions
            .par_iter()
            .flat_map_iter(|it| [true, false].into_iter().filter_map(|side| split(it, side)))
            .collect();
        splits.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        let mut seen = FxHashSet::default();
        splits.retain(|split| seen.insert(split.rest));
        splits
    }

    fn cost(&self, split: &Split) -> usize {
        split.condition.length + split.known.length + self.punctuation
    }

    /// With a hole for the unknown side.
    fn wrapper(&self, split: &Split) -> Expression {
        let writer = self.hole.writer;
        let condition = &split.condition.expression;
        let known = &split.known.expression;
        let is_zero = known.literal().is_some_and(|value| value.number() == 0.0);
        match split.is_known_if_true {
            true => writer.choice(condition, known, &Expression::hole()),
            false if is_zero && !writer.is_lua() && !split.condition.values.iter().any(|value| value.is_nan()) => {
                writer.binary(Op::And, condition, &Expression::hole())
            }
            false => writer.choice(condition, &Expression::hole(), known),
        }
    }
}

/// The first of those that split these lanes alike.
fn distinct<'a>(conditions: &[&'a Entry], lanes: LaneSet) -> Vec<&'a Entry> {
    let mut seen = FxHashSet::from_iter([0, lanes]);
    conditions.iter().copied().filter(|condition| seen.insert(condition.truth & lanes)).collect()
}

/// Formulas for all but a stretch of the inputs. One may be a rule that has an exception, or one piece of several.
pub(super) fn near_misses(hole: &Hole, longest: usize) -> Vec<Entry> {
    let mut lanes: Vec<usize> = members(hole.bound_lanes()).collect();
    lanes.sort_by_cached_key(|&lane| &hole.samples[lane].point);
    let longest = longest.min(hole.room().saturating_sub("j?:0".len()));
    if lanes.len() < FEWEST_LANES_TO_DROP_SOME || longest <= LONGEST_ENTRY {
        return Vec::new();
    }
    let stretches = [4, 2].into_iter().flat_map(|count| lanes.chunks(lanes.len().div_ceil(count)));
    let without = |stretch: &[usize]| stretch.iter().fold(hole.bound_lanes(), |set, lane| set & !(1 << lane));
    stretches
        .filter_map(|stretch| Entry::new(hole.workspace, scans::for_lanes(hole, without(stretch), longest)?))
        .collect()
}
