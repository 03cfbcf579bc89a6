//! Turns a table that is used only by constant keys into variables, and drops one that is never read.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::compile::heap::Key;
use crate::compile::survey::Survey;
use crate::compile::tree::{Kind, Node, Program, VariableId};

#[derive(Default)]
struct Uses {
    keys: Vec<Key>,
    stores: usize,
    /// Of the values that it is given, those that are new tables.
    new_tables: usize,
}

fn constant_key(access: &Node) -> Option<Key> {
    access.children.get(1).filter(|key| key.is_literal()).and_then(|key| Key::of(&key.facts))
}

fn accessed(node: &Node) -> Option<VariableId> {
    node.children.first().filter(|_| matches!(node.kind, Kind::Index | Kind::Store))?.variable()
}

pub(super) fn take_apart(program: &mut Program, survey: &Survey) {
    let mut uses: FxHashMap<VariableId, Uses> = FxHashMap::default();
    program.root.visit(&mut |node| match (&node.kind, node.children.first().map(|first| &first.kind)) {
        (&Kind::Let(variable) | &Kind::Set(variable), Some(Kind::Table(_))) => {
            let uses = uses.entry(variable).or_default();
            uses.new_tables += 1;
        }
        _ if let Some(variable) = accessed(node) => {
            let uses = uses.entry(variable).or_default();
            uses.keys.extend(constant_key(node));
            uses.stores += usize::from(node.kind == Kind::Store);
        }
        _ => {}
    });
    uses.retain(|&variable, uses| uses.new_tables.checked_sub(1) == Some(survey.usage(variable).writes));

    let mut fields: FxHashMap<VariableId, BTreeMap<Key, VariableId>> = FxHashMap::default();
    for (&table, uses) in &uses {
        if survey.is_fixed(table) && uses.keys.len() == survey.usage(table).reads {
            let own = fields.entry(table).or_default();
            for key in &uses.keys {
                let name = if let Key::Text(name) = key { name } else { "" };
                own.entry(key.clone()).or_insert_with(|| program.variables.add(name));
            }
        }
    }
    program.root.rewrite(&mut |node| {
        if node.kind == Kind::Block {
            node.children =
                std::mem::take(&mut node.children).into_iter().flat_map(|it| declared(it, &fields)).collect();
        }
        let Some(table) = accessed(node) else { return };
        if let Some(&field) = fields.get(&table).zip(constant_key(node)).and_then(|(fields, key)| fields.get(&key)) {
            node.kind = if node.kind == Kind::Index { Kind::Get(field) } else { Kind::Set(field) };
            node.children.drain(..2);
        } else if uses.get(&table).is_some_and(|uses| uses.stores == survey.usage(table).reads) {
            node.kind = Kind::Block;
            node.children.push(node.origin.nil());
        }
    });
}

/// The statements that take the place of one.
fn declared(mut statement: Node, fields: &FxHashMap<VariableId, BTreeMap<Key, VariableId>>) -> Vec<Node> {
    let at = statement.origin;
    let Kind::Let(variable) = statement.kind else { return vec![statement] };
    let Some(mut fields) = fields.get(&variable).cloned() else { return vec![statement] };
    let [Node { kind: Kind::Table(names), children: values, .. }] = statement.take_children() else {
        return Vec::new();
    };
    let keys = names.into_iter().map(Key::Text).chain((1..).map(Key::Whole));
    let bound = |(key, value): (Key, Node)| match fields.remove(&key) {
        Some(field) => value.origin.bind(field, value),
        None => value,
    };
    let given: Vec<Node> = keys.zip(values).map(bound).collect();
    let others = fields.into_values().map(|field| at.bind(field, at.nil()));
    given.into_iter().chain(others).chain([at.nil()]).collect()
}
