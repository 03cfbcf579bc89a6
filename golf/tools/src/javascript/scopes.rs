//! Which variable each name means.

use std::collections::{BTreeMap, HashSet};

use super::tree::{Kind, Node, Tree};

pub(crate) struct Variable<'a> {
    pub name: &'a str,
    /// The node that is its scope. A global has none.
    pub home: Option<Node<'a>>,
    pub mentions: Vec<Node<'a>>,
}

pub(super) struct Scopes<'a> {
    tree: &'a Tree,
    /// A scope's node, and a name that is declared there.
    declared: HashSet<(usize, &'a str)>,
    /// Names whose one declaration makes two variables, as a function in a block does.
    pub ambiguous: HashSet<&'a str>,
}

impl<'a> Scopes<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let bindings = || tree.of_kind(Kind::Binding).filter(|binding| binding.is_variable());
        let declared = bindings().filter_map(|binding| Some((declaring_scope(binding)?.id, binding.text()))).collect();
        let mut scopes = Self { tree, declared, ambiguous: HashSet::new() };
        for binding in bindings() {
            let name = binding.text();
            let scope = declaring_scope(binding);
            let is_block_function = binding.parent().is_some_and(|it| it.kind() == Kind::Function && it.is_declared())
                && !scope.is_some_and(holds_vars);
            // In `catch(e){var e=1}`, the value goes to another variable than the one that is declared.
            let id = |home: Option<Node>| home.map(|home| home.id);
            if is_block_function || id(scopes.home(binding, name)) != id(scope.and_then(|it| scopes.merged(it, name))) {
                scopes.ambiguous.insert(name);
            }
        }
        scopes
    }

    pub fn variables(&self) -> Vec<Variable<'a>> {
        let mut variables = BTreeMap::new();
        for mention in self.tree.nodes().filter(|node| node.is_variable()) {
            let name = mention.text();
            let home = self.home(mention, mention.text());
            let new = || Variable { name, home, mentions: Vec::new() };
            variables.entry((name, home.map(|home| home.id))).or_insert_with(new).mentions.push(mention);
        }
        variables.into_values().collect()
    }

    /// The scope of the variable that a name would mean at this place, unless that is global.
    pub fn home(&self, place: Node<'a>, name: &str) -> Option<Node<'a>> {
        let scope = around(place).find(|scope| self.declared.contains(&(scope.id, name)))?;
        self.merged(scope, name)
    }

    /// The objects of the `with` statements in which a name would be looked for first.
    pub fn withs(&self, place: Node<'a>, name: &str) -> Vec<Node<'a>> {
        let passed = around(place).take_while(|scope| !self.declared.contains(&(scope.id, name)));
        passed.filter(|scope| scope.kind() == Kind::With).filter_map(|with| with.children().first().copied()).collect()
    }

    /// A `var` starts with the value of the parameter of its name, so the two count as one.
    fn merged(&self, scope: Node<'a>, name: &str) -> Option<Node<'a>> {
        let parent = scope.parent()?;
        let is_shared =
            scope.kind() == Kind::Body && parent.is_function() && self.declared.contains(&(parent.id, name));
        Some(if is_shared { parent } else { scope })
    }
}

/// The nodes whose scope a place is in, innermost first.
fn around(place: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let steps = std::iter::once(place).chain(place.ancestors()).zip(place.ancestors());
    steps.filter_map(|(child, parent)| {
        let is_outside = match parent.kind() {
            Kind::With | Kind::Switch => child.place() == 0,
            Kind::Function | Kind::Class => parent.is_declared() && child.kind() == Kind::Binding,
            _ => false,
        };
        (!is_outside).then_some(parent)
    })
}

/// A function's body or the program, and not a case.
fn holds_vars(node: Node) -> bool {
    node.kind() == Kind::Body && node.parent().is_none_or(|parent| parent.kind() != Kind::Switch)
}

fn declaring_scope(binding: Node<'_>) -> Option<Node<'_>> {
    fn block_around(node: Node<'_>) -> Option<Node<'_>> {
        let is_block = |kind| matches!(kind, Kind::Block | Kind::For(_) | Kind::ForEach | Kind::Switch);
        node.ancestors().find(|&scope| is_block(scope.kind()) || holds_vars(scope))
    }
    let parent = binding.parent()?;
    if matches!(parent.kind(), Kind::Function | Kind::Class) {
        // `if(a)function f(){}` is in a block of its own.
        let is_arm = parent.parent()?.kind() == Kind::If;
        return match parent.is_declared() {
            true if is_arm => parent.parent(),
            true => block_around(parent),
            false => Some(parent),
        };
    }
    let owner =
        binding.ancestors().find(|it| matches!(it.kind(), Kind::Declaration | Kind::Parameters | Kind::Catch))?;
    match owner.kind() {
        Kind::Parameters => owner.parent(),
        Kind::Catch => Some(owner),
        _ if owner.is_var() => owner.ancestors().find(|&scope| holds_vars(scope)),
        _ => block_around(owner),
    }
}
