//! The top level, where a variable needs no function around it, and often no declaration.

use super::conditions::sequence;
use crate::minify::facts::Facts;
use crate::minify::program::Program;
use crate::minify::scopes::{Origin, hoisted};
use crate::minify::syntax::{Flavor, Id, Kind, Node};

/// A program that ends with a call of a function that hides its variables needs no such function, since no other
/// script is there to see them.
pub(super) fn unwrap(program: &mut Program) {
    let is_strict = program.root.is_strict();
    let is_alone = program.root.children.len() == 1;
    let Some([call]) = program.root.children.last().filter(|last| last.kind == Kind::Effect).map(|it| &it.children[..])
    else {
        return;
    };
    let (Kind::Call { .. }, [function]) = (&call.kind, &call.children[..]) else { return };
    let Kind::Function(Flavor { is_async: false, is_generator: false, .. }) = function.kind else { return };
    let [_, parameters, body] = &function.children[..] else { return };
    let mut variables = Vec::new();
    hoisted(body, &mut variables);
    for statement in &body.children {
        let is_definition = statement.kind == Kind::Declared;
        (if is_definition { &statement.children[0].children[0] } else { statement }).targets(&mut variables);
    }
    let facts = program.facts();
    let is_needless = function.is_anonymous()
        && parameters.children.is_empty()
        && (is_alone || is_strict || !body.is_strict())
        && facts.may_move_code
        && !facts.traits.has_open_window
        && !facts.uses_its_call(function)
        && variables.iter().all(|&id| !facts.variables[id].is_pinned && !facts.usage[id].is_deleted)
        && !body.has(&|node| node.kind == Kind::Return, &|node| !node.is_function());
    if is_needless && let Some(mut last) = program.root.children.pop() {
        program.root.children.append(&mut last.children[0].children[0].children[2].children);
    }
}

/// In sloppy code, an assignment makes a global. So a top-level variable that is set first needs no declaration.
pub(super) fn undeclare(program: &mut Program) {
    let facts = program.facts();
    if program.root.is_strict() || facts.traits.has_open_window {
        return;
    }
    let mut variables = Vec::new();
    hoisted(&program.root, &mut variables);
    program
        .root
        .children
        .iter()
        .filter(|it| it.kind == Kind::Declaration("let"))
        .for_each(|it| it.targets(&mut variables));
    let mut is_needless = vec![false; facts.variables.len()];
    for id in variables {
        let usage = &facts.usage[id];
        is_needless[id] = usage.is_set_first && usage.has_value && !facts.variables[id].is_pinned;
    }
    let mut undeclared = Vec::new();
    assign(&mut program.root, &facts, &is_needless, &mut undeclared);
    undeclared.into_iter().for_each(|id| program.variables[id].origin = Origin::Global);
}

fn assign(node: &mut Node, facts: &Facts, is_needless: &[bool], undeclared: &mut Vec<Id>) {
    let is_loop = node.kind == Kind::For;
    let is_list = matches!(node.kind, Kind::Block | Kind::Case);
    let may_go = |declarator: &Node| declarator.children[0].variable().is_some_and(|id| is_needless[id]);
    for mut child in std::mem::take(&mut node.children) {
        let Kind::Declaration(keyword) = child.kind else {
            if !child.is_function() && child.kind != Kind::Class {
                assign(&mut child, facts, is_needless, undeclared);
            }
            node.children.push(child);
            continue;
        };
        let mut assignment = |mut declarator: Node| {
            undeclared.extend(declarator.children[0].variable());
            if declarator.children[1].is_absent() {
                Node::default()
            } else {
                Kind::Assign("=").with(declarator.take_children::<2>())
            }
        };
        if is_loop && child.children.iter().all(may_go) {
            node.children.push(child.children.into_iter().map(assignment).fold(Node::default(), sequence));
        } else if is_list {
            // Those that have no value come first, so that they need only one keyword.
            let may_come_first = |declarator: &Node| {
                declarator.children[1].is_absent()
                    && declarator.children[0].variable().is_some_and(|id| facts.usage[id].is_set_first)
            };
            let (bare, set): (Vec<_>, _) = child.children.into_iter().partition(may_come_first);
            node.children.push(Kind::Declaration(keyword).with(bare));
            node.children.extend(set.into_iter().map(|declarator| {
                match may_go(&declarator) && !declarator.children[1].is_absent() {
                    true => Kind::Effect.with([assignment(declarator)]),
                    false => Kind::Declaration(keyword).with([declarator]),
                }
            }));
        } else {
            node.children.push(child);
        }
    }
}
