//! How tables are held, and which functions give their results in an array.
//!
//! Those that may meet in one place must agree. A list keeps key 1 at index 0. A field has a short name, unless a key
//! may be any string: then each string has `$` before it, which keeps it apart from numbers and from `length`.

use std::collections::BTreeMap;

use adit_formula::internal::Op;
use rustc_hash::FxHashMap;

use crate::compile::natives::Builtin;
use crate::compile::tree::{Kind, Node, Program, Site, Text};

#[derive(Clone, Copy, Default)]
pub(super) struct Form {
    pub is_list: bool,
    pub has_any_text: bool,
    /// Nil may be stored in its list, so its `length` may be too large.
    pub may_hold_nil: bool,
    pub may_have_holes: bool,
    pub returns_array: bool,
}

pub(super) struct Layout {
    /// Each site leads on to the one that speaks for its group.
    leaders: FxHashMap<Site, Site>,
    forms: FxHashMap<Site, Form>,
    fields: BTreeMap<Text, String>,
}

/// `t[#t + 1] = v`.
pub(super) fn is_append(store: &Node) -> bool {
    let [table, key, _] = &store.children[..] else { return false };
    let (Kind::Operator(Op::Add), [length, one]) = (&key.kind, &key.children[..]) else { return false };
    length.kind == Kind::Length && one.number() == Some(1.0) && is_same_place(table, &length.children[0])
}

/// Whether both only name the same variable or field.
pub(super) fn is_same_place(a: &Node, b: &Node) -> bool {
    a.is_same(b) && !a.any(&|it| !matches!(it.kind, Kind::Get(_) | Kind::Index | Kind::Constant(_) | Kind::Text(_)))
}

fn sites(node: &Node) -> &[Site] {
    match (&node.kind, node.children.first()) {
        (Kind::Table(_) | Kind::Function(_), _) => std::slice::from_ref(&node.site),
        (Kind::Call, Some(callee)) => &callee.facts.functions,
        (
            Kind::Index
            | Kind::Store
            | Kind::Length
            | Kind::Each { .. }
            | Kind::Builtin(Builtin::Insert | Builtin::Remove),
            Some(table),
        ) => &table.facts.tables,
        _ => &[],
    }
}

fn note(node: &Node, form: &mut Form) {
    match (&node.kind, &node.children[..]) {
        (Kind::Table(names), values) => {
            form.is_list |= values.len() > names.len();
            form.may_hold_nil |= values[names.len()..].iter().any(|value| value.facts.may_be_nil());
        }
        (Kind::Function(_), [body]) => {
            form.returns_array |= body.runs_any(&|it| it.kind == Kind::Return && it.children.len() > 1);
        }
        (Kind::Index | Kind::Store, [_, key, value @ ..]) => {
            form.has_any_text |= key.facts.may_be_text() && !key.is_literal();
            if let ([value], true) = (value, key.facts.may_be_number()) {
                form.may_hold_nil |= value.facts.may_be_nil();
                form.may_have_holes |= !is_append(node);
            }
        }
        (Kind::Each { is_list: false, .. }, _) => form.has_any_text = true,
        (Kind::Builtin(_), [_, _, value]) => {
            (form.is_list, form.may_hold_nil) = (true, form.may_hold_nil | value.facts.may_be_nil())
        }
        (Kind::Call, _) => {}
        _ => form.is_list = true,
    }
}

impl Layout {
    pub fn of(program: &Program) -> Self {
        let mut layout = Self { leaders: FxHashMap::default(), forms: FxHashMap::default(), fields: BTreeMap::new() };
        program.root.visit(&mut |node| {
            for pair in sites(node).windows(2) {
                let [first, second] = [layout.leader(pair[0]), layout.leader(pair[1])];
                layout.leaders.extend((first != second).then_some((second, first)));
            }
        });
        let mut names: Vec<&Text> = Vec::new();
        program.root.visit(&mut |node| {
            if let Some(&site) = sites(node).first() {
                note(node, layout.forms.entry(layout.leader(site)).or_default());
            }
            match (&node.kind, node.children.get(1).map(|key| &key.kind)) {
                (Kind::Table(own), _) => names.extend(own),
                (Kind::Index | Kind::Store, Some(Kind::Text(name))) => names.push(name),
                _ => {}
            }
        });
        names.into_iter().for_each(|name| layout.name_field(name));
        layout
    }

    /// With its own first letter, if that is free.
    fn name_field(&mut self, name: &Text) {
        if self.fields.contains_key(name) {
            return;
        }
        let own = name.chars().filter(char::is_ascii_lowercase);
        let letters = own.chain('a'..='z').chain('A'..='Z').map(String::from);
        let mut names = letters.chain((self.fields.len()..).map(|number| format!("e{number}")));
        let free = names.find(|short| self.fields.values().all(|taken| taken != short));
        self.fields.insert(name.clone(), free.unwrap_or_default());
    }

    fn leader(&self, site: Site) -> Site {
        std::iter::successors(Some(site), |site| self.leaders.get(site).copied()).last().unwrap_or(site)
    }

    /// Of a table or a function that a node makes, uses or calls.
    pub fn form(&self, node: &Node) -> Form {
        sites(node).first().map_or(Form::default(), |&site| self.form_at(site))
    }

    fn form_at(&self, site: Site) -> Form {
        self.forms.get(&self.leader(site)).copied().unwrap_or_default()
    }

    pub fn field(&self, name: &Text) -> &str {
        self.fields.get(name).map_or("", String::as_str)
    }
}
