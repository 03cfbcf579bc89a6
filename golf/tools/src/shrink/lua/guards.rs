//! The parts of a program that runs cannot vouch for, which only exact steps may touch.
//!
//! As for a dweet, they are what no run reached, each bound on time that no run saw act, each use of state, and all that
//! those depend on.

use std::cell::OnceCell;
use std::time::Instant;

use super::idioms::Idiom;
use super::quick_test::QuickTest;
use super::reach::unseen;
use crate::lua::{Edit, Flow, Kind, Place, Survey};

/// For each node, whether it is guarded.
struct Guarded(Vec<bool>);

pub(super) struct Guards {
    /// What the text alone shows.
    of_state: Guarded,
    /// With what a run shows, which takes long.
    of_all: OnceCell<Guarded>,
}

impl Guards {
    pub fn find(survey: &Survey) -> Self {
        Self { of_state: Guarded::new(survey, Vec::new()), of_all: OnceCell::new() }
    }

    pub fn allow(
        &self,
        edit: &Edit,
        idiom: &Idiom,
        survey: &Survey,
        quick_test: &QuickTest,
        deadline: Instant,
    ) -> bool {
        let allows = |Guarded(nodes): &Guarded| match idiom.reaches_far {
            true => !nodes.contains(&true),
            false => edit.spans().all(|span| !nodes[span.clone()].contains(&true)),
        };
        allows(&self.of_state) && allows(self.of_all.get_or_init(|| Guarded::after_a_run(survey, quick_test, deadline)))
    }
}

impl Guarded {
    fn after_a_run(survey: &Survey, quick_test: &QuickTest, deadline: Instant) -> Self {
        let Some(unseen) = unseen(survey, quick_test, deadline) else { return Self::new(survey, vec![survey.root()]) };
        let time = Flow::of_time(survey);
        let branches = unseen.code.iter().filter(|code| code.is_conditional()).filter_map(|code| code.parent());
        let tests = branches.flat_map(Place::parts).filter(|part| !part.is_conditional());
        let bounds = unseen.bounds.iter().copied().filter(|&bound| time.reaches(bound));
        Self::new(survey, unseen.code.iter().copied().chain(tests).chain(bounds).collect())
    }

    fn new<'a>(survey: &'a Survey, mut places: Vec<Place<'a>>) -> Self {
        // What unreached code sets may change at any time.
        let set_there = places.iter().flat_map(|place| place.inside()).filter(|inner| inner.setter().is_some());
        let state = Flow::of_state(survey, set_there.filter_map(|it| it.as_variable()).flat_map(|it| survey.reads(it)));
        let is_computation = |place: &Place| match place.kind {
            Kind::Call | Kind::Method(_) => true,
            Kind::Block | Kind::List => false,
            _ => !place.is_statement() && !place.is_function(),
        };
        places.extend(survey.places().filter(|place| is_computation(place) && state.reaches(*place)));

        let mut nodes = vec![false; survey.root().span().len()];
        let mut are_followed = vec![false; survey.new_variable()];
        while let Some(place) = places.pop() {
            for inner in place.inside().filter(|inner| !std::mem::replace(&mut nodes[inner.id], true)) {
                let variable = inner.as_variable().filter(|&it| !std::mem::replace(&mut are_followed[it], true));
                for setter in variable.into_iter().flat_map(|it| survey.writes(it)).filter_map(Place::setter) {
                    match setter.kind {
                        Kind::Function => {
                            places.extend(survey.places().filter(|it| it.may_expand() && it.called().is_none()))
                        }
                        _ => places.extend(setter.parts().take(2)),
                    }
                }
            }
        }
        Self(nodes)
    }
}
