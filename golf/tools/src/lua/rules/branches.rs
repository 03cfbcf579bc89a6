//! Statements: blocks that need no ends, and branches that can be expressions.

use adit_formula::internal::{Op, Value};

use super::each;
use crate::lua::knowledge::Knowledge;
use crate::lua::sorts::Sort;
use crate::lua::{Edit, Kind, Node, Place, Survey};

impl Knowledge {
    /// `a,b=1,2` as two statements, if that is the same.
    pub(in crate::lua) fn parted(&self, statement: &Node) -> Option<Vec<Node>> {
        let [targets, values] = &statement.children[..] else { return None };
        let [targets, values] = [&targets.children, &values.children];
        (statement.is_setting() && targets.len() > 1 && targets.len() == values.len()).then_some(())?;
        for (index, target) in targets.iter().enumerate() {
            let variable = target.as_variable()?;
            let mut later = targets[index + 1..].iter().chain(&values[index + 1..]);
            later.all(|node| !self.effects(node).uses(variable)).then_some(())?;
        }
        let single = |(target, value): (&Node, &Node)| {
            Node::new(statement.kind.clone(), [target, value].map(|it| Node::list([it.clone()])))
        };
        Some(targets.iter().zip(values).map(single).collect())
    }
}

/// None of these is ever longer.
pub(super) fn flattened(survey: &Survey) -> Vec<Edit> {
    let spliced = |place: Place, block: Option<&Node>| {
        let statements = block.map_or(&[][..], |block| &block.children);
        let ends_early = statements.last().is_some_and(|last| last.kind == Kind::Return) && !place.is_last();
        (!ends_early && !survey.has_goto).then(|| Edit::replace(place, statements.iter().cloned()))
    };
    each(survey, |place| {
        let is_idle = |node: &Node| survey.effects(node).changes_nothing();
        let edit = match (&place.kind, &place.children[..]) {
            (Kind::Block, _) if place.is_statement() => spliced(place, Some(place.node()))?,
            (Kind::Assign, _) => Edit::replace(place, survey.knowledge.parted(&place)?),
            (Kind::If, [test, yes, no @ ..]) if let Some(value) = test.value() => {
                spliced(place, if matches!(value, Value::Nil | Value::Bool(false)) { no.first() } else { Some(yes) })?
            }
            (Kind::If, _) if is_idle(&place) => Edit::remove(place),
            (Kind::If, [_, _, no]) if no.children.is_empty() => Edit::remove(place.part(2)?),
            (Kind::For, [_, values, block]) if block.children.is_empty() && is_idle(values) => Edit::remove(place),
            (Kind::For, [_, values, _]) if values.children.get(2)?.whole() == Some(1) => {
                Edit::remove(place.part(1)?.part(2)?)
            }
            (Kind::Return, []) if place.parent()?.parent()?.is_function() => Edit::remove(place),
            (Kind::First, [call]) if survey.knowledge.has_one_value(call) => Edit::replace(place, [call.clone()]),
            _ => return None,
        };
        Some([edit])
    })
}

/// The test that is true when this one is not.
pub(super) fn opposite(test: Place) -> Node {
    let are_whole = test.parts().all(|operand| operand.sort() == Sort::Integer);
    let op = match test.kind {
        Kind::Unary(Op::Not) => return test.children[0].clone(),
        Kind::Binary(Op::Eq) => Op::Ne,
        Kind::Binary(Op::Ne) => Op::Eq,
        // With NaN, both would be false.
        Kind::Binary(Op::Lt) if are_whole => Op::Ge,
        Kind::Binary(Op::Le) if are_whole => Op::Gt,
        Kind::Binary(Op::Gt) if are_whole => Op::Le,
        Kind::Binary(Op::Ge) if are_whole => Op::Lt,
        _ => return Node::unary(Op::Not, test.copy()),
    };
    Node::new(Kind::Binary(op), test.children.iter().cloned())
}

fn choice(test: Node, yes: Node, no: Node) -> Node {
    Node::binary(Node::binary(test, Op::And, yes), Op::Or, no)
}

pub(super) fn condensed(survey: &Survey) -> Vec<Edit> {
    each(survey, |place| {
        let (test, yes) = place.part(0).zip(place.part(1)).filter(|_| place.kind == Kind::If)?;
        let only = yes.parts_of::<1>(Kind::Block).map(|[only]| only);
        let statements = match place.part(2) {
            Some(no) => {
                let swapped = Node::new(Kind::If, [opposite(test), no.copy(), yes.copy()]);
                let merged = only.zip(no.parts_of(Kind::Block)).and_then(|(yes, [no])| merged(test, yes, no));
                merged.into_iter().chain([swapped]).collect()
            }
            None => with_one_branch(test, only?),
        };
        Some(statements.into_iter().map(move |statement| Edit::replace(place, [statement])))
    })
}

fn with_one_branch(test: Place, only: Place) -> Vec<Node> {
    let survey = test.survey;
    let either_way =
        |value: Node| [Node::binary(test.copy(), Op::And, value.clone()), Node::binary(opposite(test), Op::Or, value)];
    match (&only.kind, only.single_setting()) {
        (Kind::If, _) if let [inner, block] = &only.children[..] => {
            vec![Node::new(Kind::If, [Node::binary(test.copy(), Op::And, inner.clone()), block.clone()])]
        }
        (Kind::Assign, Some([target, value])) if target.as_variable().is_some() && value.is_truthy() => {
            vec![Node::assign(target.copy(), choice(test.copy(), value.copy(), target.copy()))]
        }
        // The value goes to a variable that nothing reads. `unused` leaves that, since the call is not all of it.
        (Kind::Call | Kind::Method(_), _) if !survey.knowledge.is_exposed && !survey.needs_its_locals() => {
            let has_effect = !survey.effects(&only).changes_nothing();
            let values = either_way(only.copy()).into_iter().filter(|_| has_effect);
            values.map(|value| Node::assign(Node::variable(survey.new_variable()), value)).collect()
        }
        _ => Vec::new(),
    }
}

/// One statement for two that differ in one value.
fn merged(test: Place, yes: Place, no: Place) -> Option<Node> {
    let survey = test.survey;
    let (mut a, mut b) = (yes, no);
    let mut passed = Vec::new();
    matches!(yes.kind, Kind::Assign | Kind::Call | Kind::Return).then_some(())?;
    while a.kind == b.kind
        && a.children.len() == b.children.len()
        && (a == yes || a.kind == Kind::List || a.kind == Kind::Call)
    {
        let differing: Vec<_> = a.parts().zip(b.parts()).filter(|(a, b)| a.node() != b.node()).collect();
        let [pair] = differing[..] else { break };
        passed.extend(&a.node().children[..pair.0.index()]);
        (a, b) = pair;
    }
    let is_value = |it: Place| it.kind != Kind::List && it.setter().is_none() && survey.knowledge.has_one_value(&it);
    let test_effects = survey.effects(&test);
    let may_be_late = passed.into_iter().all(|node| survey.effects(node).commutes_with(&test_effects));
    (a != yes && is_value(a) && is_value(b) && may_be_late).then_some(())?;
    let value = match (a.is_truthy(), b.is_truthy()) {
        (true, _) => choice(test.copy(), a.copy(), b.copy()),
        (_, true) => choice(opposite(test), b.copy(), a.copy()),
        _ => return None,
    };
    Some(yes.substituted(&|node| std::ptr::eq(node, a.node()).then(|| value.clone())))
}
