//! Takes out the variables that nothing reads or that only copy, and gives each of the others one value where it can.

use adit_formula::internal::EXACT;
use rustc_hash::FxHashMap;

use crate::compile::survey::{Effects, Survey};
use crate::compile::tree::{Kind, Node, Program, VariableId, Variables};

pub(super) fn simplify(program: &mut Program, survey: &Survey) {
    let mut values = FxHashMap::default();
    program.root.rewrite(&mut |node| drop_if_needless(node, survey, &mut values));
    substitute(&mut program.root, &values);

    let survey = &Survey::of(program);
    program.root.rewrite(&mut |node| {
        if node.kind == Kind::Block {
            start_later(node, survey);
            pass_on_constants(node, survey);
        }
    });
    let survey = &Survey::of(program);
    let variables = &mut program.variables;
    program.root.rewrite(&mut |node| {
        let parameters = node.declared();
        match node.kind {
            Kind::Block => renew(node, Vec::new(), survey, variables),
            Kind::Function(_) => renew(&mut node.children[0], parameters, survey, variables),
            _ => {}
        }
    });
}

/// Whether each read of a variable can be its value instead.
fn is_alias(variable: VariableId, value: &Node, survey: &Survey) -> bool {
    let usage = survey.usage(variable);
    let is_plain = |node: &Node| matches!(node.kind, Kind::Constant(_) | Kind::Get(_) | Kind::Operator(_));
    usage.writes == 0
        && match value.kind {
            Kind::Get(other) => survey.is_fixed(other),
            // A variable would not hold all the bits of a large integer.
            Kind::Constant(_) => {
                usage.reads == 1 || value.number().is_none_or(|it| it.abs() >= EXACT && it.is_finite())
            }
            Kind::Text(_) => usage.reads == 1,
            _ => {
                usage.reads == 1
                    && usage.is_static
                    && !value.any(&|it| !is_plain(it))
                    && survey.effects(value).is_timeless()
            }
        }
}

fn drop_if_needless(node: &mut Node, survey: &Survey, values: &mut FxHashMap<VariableId, Node>) {
    let is_unread = |variable| survey.usage(variable).reads == survey.usage(variable).reads_for_itself;
    match &mut node.kind {
        &mut (Kind::Let(variable) | Kind::Set(variable)) if is_unread(variable) => {
            node.kind = Kind::Block;
            node.children.push(node.origin.nil());
        }
        &mut Kind::Let(variable) if node.children.first().is_some_and(|value| is_alias(variable, value, survey)) => {
            values.insert(variable, node.children[0].take());
            node.take();
        }
        Kind::Unpack(variables) => {
            while variables.pop_if(|last| is_unread(*last)).is_some() {}
            match variables[..] {
                [] => *node = node.origin.block([node.children[0].take(), node.origin.nil()]),
                [only] => node.kind = Kind::Let(only),
                _ => {}
            }
        }
        _ => {}
    }
}

fn substitute(node: &mut Node, values: &FxHashMap<VariableId, Node>) {
    while let Some(value) = node.variable().and_then(|variable| values.get(&variable)) {
        let origin = if value.children.is_empty() { node.origin } else { value.origin };
        node.become_equal(Node { origin, ..value.clone() });
    }
    node.children.iter_mut().for_each(|child| substitute(child, values));
}

/// Whether it sets the variable on every way through it, before it might read it.
fn surely_sets(node: &Node, variable: VariableId) -> bool {
    match node.kind {
        Kind::Set(target) => target == variable && !node.children[0].mentions(variable),
        Kind::Block => {
            node.children.iter().find(|it| it.mentions(variable)).is_some_and(|it| surely_sets(it, variable))
        }
        Kind::If => {
            !node.children[0].mentions(variable) && node.children[1..].iter().all(|it| surely_sets(it, variable))
        }
        _ => false,
    }
}

/// Drops a first value that nothing sees. If an assignment in the same block follows, that becomes the declaration.
fn start_later(block: &mut Node, survey: &Survey) {
    for place in 0..block.children.len() {
        let (before, after) = block.children.split_at_mut(place + 1);
        let declaration = &mut before[place];
        let Kind::Let(variable) = declaration.kind else { continue };
        let usage = survey.usage(variable);
        if usage.writes == 0
            || !declaration.children.iter().all(|value| value.is_literal() || value.variable().is_some())
        {
            continue;
        }
        let is_unseen = declaration.children.first().is_none_or(|value| value.is_nil() && !usage.may_be_read_as_nil);
        // A function may use a static variable that is declared after it.
        let may_come_before = usage.is_static && is_unseen;
        let is_use = |node: &Node| match may_come_before {
            true => node.runs_any(&|it| matches!(it.kind, Kind::Get(other) | Kind::Set(other) if other == variable)),
            false => node.mentions(variable),
        };
        let is_alone = !usage.is_static || !usage.is_captured;
        match after.iter_mut().find(|statement| is_use(statement)) {
            Some(first)
                if first.kind == Kind::Set(variable)
                    && (is_alone || is_unseen)
                    && (first.children[0].is_function() || !is_use(&first.children[0])) =>
            {
                first.kind = Kind::Let(variable);
                declaration.take();
            }
            first if is_unseen || is_alone && first.as_ref().is_some_and(|first| surely_sets(first, variable)) => {
                declaration.children.clear();
            }
            _ => {}
        }
    }
}

/// After `x = 1` or `x = y`, reads of `x` become that, until either may have changed.
fn pass_on_constants(block: &mut Node, survey: &Survey) {
    for place in 0..block.children.len() {
        let (before, after) = block.children.split_at_mut(place + 1);
        let (Kind::Let(variable) | Kind::Set(variable), [value]) = (&before[place].kind, &before[place].children[..])
        else {
            continue;
        };
        let is_short =
            matches!(value.kind, Kind::Constant(_)) && super::size(value) <= 2 && !survey.is_fixed(*variable);
        let is_copy = value.variable().is_some_and(|other| other != *variable);
        if is_short || is_copy {
            let changes = |effects: Effects| {
                let mut watched = [Some(*variable), value.variable()].into_iter().flatten();
                effects.is_unknown || watched.any(|it| effects.writes.contains(&it))
            };
            let count = after.iter().rposition(|statement| statement.mentions(*variable)).map_or(0, |last| last + 1);
            let changes = |node: &Node| changes(survey.effects(node));
            after[..count].iter_mut().all(|statement| replace_reads(statement, *variable, value, &changes));
        }
    }
}

/// Whether the value still holds afterwards.
fn replace_reads(node: &mut Node, variable: VariableId, value: &Node, changes: &dyn Fn(&Node) -> bool) -> bool {
    if node.kind == Kind::Get(variable) {
        node.become_equal(Node { origin: node.origin, ..value.clone() });
        return true;
    }
    let holds = node.is_function() || !changes(node);
    if node.is_function() || node.is_loop() && !holds || !node.mentions(variable) {
        return holds;
    }
    if holds {
        node.children.iter_mut().all(|child| replace_reads(child, variable, value, &|_| false));
    } else if node.kind == Kind::If {
        if replace_reads(&mut node.children[0], variable, value, changes) {
            for side in &mut node.children[1..] {
                replace_reads(side, variable, value, changes);
            }
        }
    } else {
        node.children.iter_mut().all(|child| replace_reads(child, variable, value, changes));
    }
    holds
}

/// An assignment in a variable's own block starts a new variable, which has sharper facts.
fn renew(block: &mut Node, mut own: Vec<VariableId>, survey: &Survey, variables: &mut Variables) {
    for place in 0..block.children.len() {
        let (before, after) = block.children.split_at_mut(place + 1);
        match before[place].kind {
            Kind::Let(_) | Kind::Unpack(_) => own.extend(before[place].declared()),
            Kind::Set(old) if own.contains(&old) && !survey.usage(old).is_captured => {
                let new = variables.twin_of(old);
                before[place].kind = Kind::Let(new);
                after.iter_mut().for_each(|statement| statement.rename(&|it| if it == old { new } else { it }));
            }
            _ => {}
        }
    }
}
