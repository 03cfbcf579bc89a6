//! The formula search, on pure parts whose variables are integers in known ranges. Its answers are proved.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use adit_formula::internal::{Language, Op};

use crate::comparison::Comparison;
use crate::lua::library::Reading;
use crate::lua::sorts::Sort;
use crate::lua::{Edit, Kind, Node, Place, Survey, VariableId, parse};
use crate::shorter_formula::proved_shorter;

const TIME_FOR_EACH: Duration = Duration::from_millis(400);
const MOST_VARIABLES: usize = 2;

/// What the search has found for each question, from one version to the next.
pub(crate) type Answers = RefCell<HashMap<String, Option<String>>>;

fn is_arithmetic(node: &Node) -> bool {
    let is_other = |node: &Node| {
        !matches!(node.kind, Kind::Variable(_) | Kind::Unary(_) | Kind::Binary(_)) && node.number().is_none()
    };
    !node.any(&is_other)
}

/// Each is searched for when it is asked for.
pub(crate) fn searched(survey: &Survey, answers: &Answers, deadline: Instant) -> impl Iterator<Item = Edit> {
    let is_compound = |place: &Place| place.inside().filter(|inner| !inner.children.is_empty()).count() > 1;
    let parts = survey.places().filter(move |place| is_arithmetic(place) && is_compound(place));
    parts.filter_map(move |place| shorter(place, answers, deadline.checked_duration_since(Instant::now())?))
}

fn is_boolean(node: &Node) -> bool {
    match node.kind {
        Kind::Binary(Op::And | Op::Or) => node.children.iter().all(is_boolean),
        Kind::Unary(op) | Kind::Binary(op) => op.is_comparison() || op == Op::Not,
        _ => false,
    }
}

fn shorter(place: Place, answers: &Answers, time_left: Duration) -> Option<Edit> {
    let survey = place.survey;
    let variables: BTreeSet<VariableId> = place.inside().filter_map(|inner| inner.as_variable()).collect();
    (1..=MOST_VARIABLES).contains(&variables.len()).then_some(())?;
    let name = |variable: VariableId| &survey.chunk.variables[variable].name;
    let range = |&variable: &VariableId| {
        let mention = place.inside().find(|inner| inner.as_variable() == Some(variable))?;
        let [least, most] = mention.bounds().filter(|_| mention.sort() == Sort::Integer)?;
        Some(format!("{}={}..{}", name(variable), least.floor(), most.ceil()))
    };
    let ranges: Vec<String> = variables.iter().map(range).collect::<Option<_>>()?;
    let is_color = place.reading() == Some(Reading::Color) && place.sort() == Sort::Integer && is_small(place.bounds());
    let comparison = if is_color { Comparison::Modulo(16.0) } else { Comparison::Exact };
    let text = survey.chunk.print(&place);
    let search = || proved_shorter(Language::Lua, &text, &ranges, comparison, time_left.min(TIME_FOR_EACH));
    let answer = answers.borrow_mut().entry(format!("{text} {ranges:?} {is_color}")).or_insert_with(search).clone()?;

    let read = parse(&format!("return {answer}"), &survey.chunk.dialect).ok()?;
    let own = |node: &Node| {
        let wanted = &read.variables[node.as_variable()?].name;
        variables.iter().copied().find(|&variable| name(variable) == wanted).map(Node::variable)
    };
    let twin = Some(read.block.children.first()?.children.first()?).filter(|it| is_arithmetic(it))?.substituted(&own);
    // The search compares values as numbers.
    let sort = survey.knowledge.sort(&twin);
    let is_alike = match (is_boolean(&place), place.sort()) {
        (true, _) => is_boolean(&twin),
        (_, Sort::Integer) if is_color => sort == Sort::Integer,
        (_, Sort::Integer | Sort::Float) if sort == place.sort() => true,
        (_, old) => old.is_number() && sort.is_number() && place.takes_either_subtype(),
    };
    let edit = Edit::swap(place, twin);
    let stays_small = || edit.apply(survey).is_some_and(|chunk| is_small(Survey::of(&chunk).at(place.id).bounds()));
    (is_alike && (!is_color || stays_small())).then_some(edit)
}

/// Whether TIC-80 reads it as it is.
fn is_small(bounds: Option<[f64; 2]>) -> bool {
    bounds.is_some_and(|ends| ends.iter().all(|end| end.abs() < i32::MAX.into()))
}
