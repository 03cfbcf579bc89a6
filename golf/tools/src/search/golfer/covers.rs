//! Which of a hole's lanes each known expression suits.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::bank::{Entry, LONGEST_ENTRY};
use super::goal::Goal;
use super::hole::Hole;
use super::samples::{LaneSet, lane_set, members};

/// Of the bank's. Where goals are loose, nearly every entry suits a set of its own.
const MOST_COVERS: usize = 3000;

#[derive(Clone, Copy)]
pub(super) struct Cover<'a> {
    pub entry: &'a Entry,
    pub lanes: LaneSet,
}

pub(super) struct Covers<'a> {
    /// Shortest first. None suits only lanes that an earlier one suits.
    pub all: Vec<Cover<'a>>,
    /// For each lane, those that suit it.
    by_lane: Vec<Vec<Cover<'a>>>,
}

impl<'a> Covers<'a> {
    pub fn new(hole: &Hole, entries: Vec<&'a Entry>) -> Self {
        let cover = |entry: &'a Entry| Cover { entry, lanes: suited(hole, entry) };
        let mut found: Vec<Cover> = entries.into_par_iter().filter(|entry| !entry.is_boolean).map(cover).collect();
        found.sort_by_cached_key(|cover| (cover.entry.length, std::cmp::Reverse(cover.lanes.count_ones())));
        let mut covers = Self { all: Vec::new(), by_lane: vec![Vec::new(); LaneSet::BITS as usize] };
        let mut seen = FxHashSet::from_iter([0]);
        for cover in found {
            let has_place = covers.all.len() < MOST_COVERS || cover.entry.length > LONGEST_ENTRY;
            if has_place && seen.insert(cover.lanes) && covers.shortest(cover.lanes).is_none() {
                covers.all.push(cover);
                members(cover.lanes).for_each(|lane| covers.by_lane[lane].push(cover));
            }
        }
        covers
    }

    /// The shortest that suits all these lanes.
    pub fn shortest(&self, lanes: LaneSet) -> Option<&'a Entry> {
        let fewest = members(lanes).map(|lane| &self.by_lane[lane]).min_by_key(|covers| covers.len())?;
        fewest.iter().find(|cover| lanes & !cover.lanes == 0).map(|cover| cover.entry)
    }
}

pub(super) fn suited(hole: &Hole, entry: &Entry) -> LaneSet {
    let suits = |(goal, &value): (&Goal, &f64)| !goal.is_free() && goal.accepts(value);
    lane_set(hole.goals.iter().zip(&entry.values).map(suits))
}

/// For each lane, roughly how many bits it takes to tell its goal: more if that is rare, or far from the others.
pub(super) fn surprises(hole: &Hole) -> Vec<f64> {
    let sorted = |mut numbers: Vec<f64>| {
        numbers.sort_by(f64::total_cmp);
        numbers
    };
    let middle = |numbers: &[f64]| numbers.get(numbers.len() / 2).copied().unwrap_or(0.0);
    let values = sorted(members(hole.bound_lanes()).map(|lane| hole.goals[lane].value).collect());
    let median = middle(&values);
    let usual_distance = middle(&sorted(values.iter().map(|value| (value - median).abs()).collect())).max(1.0);
    let surprise = |value: f64| {
        let alike = values.iter().filter(|&&other| other == value).count().max(1);
        let distance = Some((value - median).abs() / usual_distance).filter(|it| it.is_finite()).unwrap_or(1e3);
        (values.len().max(1) as f64 / alike as f64).log2() + distance.max(1.0).log2()
    };
    hole.goals.iter().map(|goal| surprise(goal.value)).collect()
}
