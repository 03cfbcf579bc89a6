//! Which variables may not have the same name: those of one scope, and any from outside that it mentions.

use rustc_hash::FxHashSet;

use super::scopes::Variable;
use super::syntax::{Id, Kind, Node, Role};

pub(super) const TOP: usize = 0;

#[derive(Default)]
pub(super) struct Scope {
    parent: usize,
    pub is_function: bool,
    /// In the order of their first mentions.
    pub members: Vec<Id>,
    /// Those of outer scopes that are mentioned inside this one.
    pub visitors: Vec<Id>,
}

pub(super) struct Conflicts {
    /// Each before those inside it.
    pub scopes: Vec<Scope>,
    /// For each variable. A pinned one counts as a global.
    pub homes: Vec<usize>,
    /// For each variable, the scopes whose visitor it is.
    pub visited: Vec<Vec<usize>>,
    pub mention_counts: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Place {
    scope: usize,
    /// Where a `var` would go.
    function: usize,
    /// Where a name that is declared here goes.
    home: usize,
}

impl Conflicts {
    pub fn new(root: &Node, variables: &[Variable]) -> Self {
        let count = variables.len();
        let scopes = vec![Scope::default()];
        let mut found =
            Self { scopes, homes: vec![TOP; count], visited: vec![Vec::new(); count], mention_counts: vec![0; count] };
        let mut mentions = Vec::new();
        found.children(root, Role::Value, Place { scope: TOP, function: TOP, home: TOP }, &mut mentions);
        for &(id, _) in &mentions {
            if variables[id].is_pinned {
                found.homes[id] = TOP;
            }
            if found.mention_counts[id] == 0 {
                found.scopes[found.homes[id]].members.push(id);
            }
            found.mention_counts[id] += 1;
        }
        let mut seen = FxHashSet::default();
        for (id, mut scope) in mentions {
            while scope > found.homes[id] && seen.insert((id, scope)) {
                if !found.scopes[scope].members.is_empty() {
                    found.scopes[scope].visitors.push(id);
                    found.visited[id].push(scope);
                }
                scope = found.scopes[scope].parent;
            }
        }
        found
    }

    /// Some may come twice, and it is among them itself.
    pub fn rivals(&self, id: Id) -> impl Iterator<Item = Id> {
        let home = &self.scopes[self.homes[id]];
        let inner = self.visited[id].iter().flat_map(|&scope| &self.scopes[scope].members);
        home.members.iter().chain(&home.visitors).chain(inner).copied()
    }

    fn children(&mut self, node: &Node, role: Role, place: Place, mentions: &mut Vec<(Id, usize)>) {
        for (index, child) in node.children.iter().enumerate() {
            match node.kind {
                // A body may not declare the name of a parameter again.
                Kind::Function(_) | Kind::Catch | Kind::StaticBlock if child.kind == Kind::Block => {
                    self.children(child, Role::Value, place, mentions);
                }
                _ => self.visit(child, node.role_of(index, role), place, mentions),
            }
        }
    }

    fn enter(&mut self, node: &Node, outer: Place) -> Place {
        let is_function = matches!(node.kind, Kind::Function(_) | Kind::StaticBlock);
        let scope = self.scopes.len();
        self.scopes.push(Scope { parent: outer.scope, is_function, ..Scope::default() });
        Place { scope, function: if is_function { scope } else { outer.function }, home: scope }
    }

    fn visit(&mut self, node: &Node, role: Role, outer: Place, mentions: &mut Vec<(Id, usize)>) {
        let place = match node.kind {
            Kind::Name(id) => {
                if role == Role::Declared {
                    self.homes[id] = outer.home;
                }
                return mentions.push((id, outer.scope));
            }
            Kind::Declared => {
                let definition = &node.children[0];
                self.visit(&definition.children[0], Role::Declared, Place { home: outer.scope, ..outer }, mentions);
                let inner = self.enter(definition, outer);
                for part in &definition.children[1..] {
                    match part.kind {
                        Kind::Block => self.children(part, Role::Value, inner, mentions),
                        _ => self.visit(part, Role::Value, inner, mentions),
                    }
                }
                return;
            }
            Kind::Declaration(keyword) => {
                Place { home: if keyword == "var" { outer.function } else { outer.scope }, ..outer }
            }
            Kind::Function(_) | Kind::StaticBlock | Kind::Class | Kind::Catch => self.enter(node, outer),
            Kind::Block | Kind::For | Kind::ForEach(_) | Kind::Switch => self.enter(node, outer),
            _ => outer,
        };
        self.children(node, role, place, mentions);
    }
}
