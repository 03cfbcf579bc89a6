//! New variables for what is written again and again.

use std::collections::HashMap;

use super::way::Way;
use crate::lua::{Edit, Kind, Node, Place, Survey};

/// Larger ones seldom repeat, and comparing them all would take long.
const MOST_NODES: usize = 40;
/// A repeat is looked for among so many of the later places that have the same text.
const MOST_REPEATS: usize = 32;

/// The places that hold the same, in order.
fn repeats<'a>(survey: &'a Survey, is_wanted: impl Fn(Place) -> bool) -> Vec<Vec<Place<'a>>> {
    let mut groups = HashMap::<&Node, Vec<Place>>::new();
    let is_value =
        |place: &Place| !place.is_statement() && place.setter().is_none() && place.span().len() <= MOST_NODES;
    for place in survey.places().filter(is_value).filter(|&place| !survey.knowledge.is_exposed && is_wanted(place)) {
        groups.entry(place.node()).or_default().push(place);
    }
    let mut groups: Vec<Vec<Place>> = groups.into_values().filter(|places| places.len() > 1).collect();
    groups.sort_by_cached_key(|places| places[0].id);
    groups
}

fn with_variable(before: Place, places: &[Place]) -> Edit {
    let variable = Node::variable(before.survey.new_variable());
    let swaps = places.iter().map(|&place| Edit::swap(place, variable.clone()));
    swaps.chain([Edit::insert_before(before, Node::assign(variable.clone(), places[0].copy()))]).collect()
}

/// A function of the library, a long number or a string, under a name that is set at the start.
pub(super) fn named(survey: &Survey) -> Vec<Edit> {
    let is_wanted = |place: Place| match place.kind {
        Kind::Constant(_) => survey.chunk.print(&place).len() > 2,
        Kind::Text(_) => place.parent().is_some_and(|parent| !matches!(parent.kind, Kind::Index | Kind::Pair)),
        Kind::Variable(variable) => survey.is_fixed(variable) && survey.knowledge.path(&place).is_some(),
        _ => survey.knowledge.path(&place).is_some(),
    };
    let alias = |places: Vec<Place>| {
        let owner = places[0].inside().find_map(|place| place.as_variable()).filter(|&owner| !survey.is_fixed(owner));
        // One of `m.sin` must come after that of `m`.
        let setter = owner.map(|owner| survey.only_write(owner)?.setter().filter(|_| survey.is_set_before_use(owner)));
        let before = match setter {
            Some(setter) => setter.filter(|it| it.runs_once())?.parent()?.part(setter?.index() + 1)?,
            None => survey.root().part(0)?,
        };
        Some(with_variable(before, &places))
    };
    repeats(survey, is_wanted).into_iter().filter_map(alias).collect()
}

/// A value that is worked out twice.
pub(super) fn shared(survey: &Survey) -> Vec<Edit> {
    let is_wanted = |place: Place| {
        matches!(place.kind, Kind::Binary(_) | Kind::Call | Kind::Index)
            && !survey.needs_its_locals()
            && survey.knowledge.has_one_value(&place)
            && survey.effects(&place).is_repeatable()
    };
    let from_first = |places: &[Place]| {
        let statement = places[0].statement()?;
        let effects = survey.effects(&places[0]);
        let way_to = |&place: &Place| {
            Way::to(place, statement.parent()?, statement.index()).filter(|way| way.effects.is_apart_from(&effects))
        };
        // Where it might not have run, it might raise an error.
        way_to(&places[0]).filter(|way| !way.is_conditional)?;
        let reached: Vec<Place> =
            places.iter().take(MOST_REPEATS).copied().filter(|place| way_to(place).is_some()).collect();
        (reached.len() > 1).then(|| with_variable(statement, &reached))
    };
    let groups = repeats(survey, is_wanted);
    groups.iter().flat_map(|places| (0..places.len() - 1).filter_map(|first| from_first(&places[first..]))).collect()
}
