//! Turns each name into the variable that it means. After this, code may move with no fear that a name is captured:
//! names are given again at the end. Only a variable that is pinned to its name needs care.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::syntax::{Id, Kind, Node};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// No declaration: it is the page's, or an assignment makes it.
    Global,
    Var,
    Let,
    /// `const` or `class`.
    Constant,
    Function,
    /// Of a function or a `catch`.
    Parameter,
    /// The name of a function or a class that is an expression.
    OwnName,
}

impl Origin {
    pub fn is_lexical(self) -> bool {
        matches!(self, Self::Let | Self::Constant)
    }
}

#[derive(Clone)]
pub(super) struct Variable {
    pub name: Rc<str>,
    pub origin: Origin,
    pub is_top_level: bool,
    /// It keeps its name.
    pub is_pinned: bool,
    /// Something other than its mentions may read or set it, or a mention may mean something else.
    pub is_exposed: bool,
}

impl Variable {
    pub fn new(name: Rc<str>, origin: Origin) -> Self {
        Self { name, origin, is_top_level: false, is_pinned: false, is_exposed: false }
    }

    pub fn expose(&mut self) {
        self.is_pinned = true;
        self.is_exposed = true;
    }
}

pub(super) struct Resolved {
    /// The first are the globals, one for each word.
    pub variables: Vec<Variable>,
    /// Whether a `with` or a direct `eval` decides at run time what some name means.
    pub is_dynamic: bool,
}

struct Resolver {
    resolved: Resolved,
    /// For each word, the variables of that name that are in scope, the innermost last.
    visible: Vec<Vec<Id>>,
    /// The variables that are in scope with their words, the innermost last.
    open: Vec<(usize, Id)>,
    /// So many of `open` have been exposed to an `eval`.
    seen_by_eval: usize,
    /// A variable before this one is declared outside the innermost `with`.
    first_inside_with: Id,
    /// Names whose one declaration touches two variables, as that of a function in a block does.
    ambiguous: FxHashSet<Rc<str>>,
}

pub(super) fn resolve(root: &mut Node, words: &[Rc<str>]) -> Resolved {
    let global = |name: &Rc<str>| Variable::new(name.clone(), Origin::Global);
    let mut resolver = Resolver {
        resolved: Resolved { variables: words.iter().map(global).collect(), is_dynamic: false },
        visible: (0..words.len()).map(|word| vec![word]).collect(),
        open: Vec::new(),
        seen_by_eval: 0,
        first_inside_with: 0,
        ambiguous: FxHashSet::from_iter(["arguments".into(), "eval".into()]),
    };
    resolver.declare_body(root, words.len(), &[]);
    resolver.resolved.variables.iter_mut().for_each(|variable| variable.is_top_level = true);
    resolver.children(root);
    let Resolver { mut resolved, ambiguous, .. } = resolver;
    resolved.variables.iter_mut().filter(|variable| ambiguous.contains(&variable.name)).for_each(Variable::expose);
    resolved
}

/// The variables that `var` declares in a statement or a block.
pub(super) fn hoisted(node: &Node, found: &mut Vec<Id>) {
    match node.kind {
        Kind::Declaration("var") => node.targets(found),
        Kind::Function(_) | Kind::Class | Kind::Effect | Kind::Declaration(_) | Kind::Return => {}
        _ => node.children.iter().for_each(|child| hoisted(child, found)),
    }
}

impl Resolver {
    fn meaning(&self, word: usize) -> Id {
        self.visible[word].last().copied().unwrap_or(word)
    }

    /// The scope's variables start at `first`. A second declaration there is of the same variable.
    fn declare(&mut self, word: usize, origin: Origin, first: Id) -> Id {
        if self.meaning(word) < first {
            let variables = &mut self.resolved.variables;
            let name = variables[word].name.clone();
            variables.push(Variable::new(name, origin));
            self.visible[word].push(variables.len() - 1);
            self.open.push((word, variables.len() - 1));
        }
        self.meaning(word)
    }

    fn declare_targets(&mut self, pattern: &Node, origin: Origin, first: Id) -> Vec<Id> {
        let mut words = Vec::new();
        pattern.targets(&mut words);
        words.into_iter().map(|word| self.declare(word, origin, first)).collect()
    }

    fn declare_lexicals(&mut self, statements: &[Node], first: Id, is_body: bool) {
        for statement in statements.iter().filter(|statement| statement.is_lexical()) {
            let declared = &statement.children[0];
            let pattern = if statement.kind == Kind::Declared { &declared.children[0] } else { statement };
            let origin = match statement.kind {
                Kind::Declaration("let") => Origin::Let,
                _ if declared.is_function() => Origin::Function,
                _ => Origin::Constant,
            };
            for id in self.declare_targets(pattern, origin, first) {
                if origin == Origin::Function && !is_body {
                    self.ambiguous.insert(self.resolved.variables[id].name.clone());
                }
            }
        }
    }

    /// A `var` that has the name of one of `parameters` is that parameter.
    fn declare_body(&mut self, body: &Node, first: Id, parameters: &[Id]) {
        let mut words = Vec::new();
        hoisted(body, &mut words);
        let first = parameters.first().copied().unwrap_or(first);
        for word in words {
            self.declare(word, Origin::Var, first);
        }
        self.declare_lexicals(&body.children, first, true);
    }

    fn children(&mut self, node: &mut Node) {
        node.children.iter_mut().for_each(|child| self.visit(child));
    }

    fn visit(&mut self, node: &mut Node) {
        let opened = self.open.len();
        let first = self.resolved.variables.len();
        match node.kind {
            Kind::Name(word) => {
                let id = self.meaning(word);
                if id < self.first_inside_with {
                    self.resolved.variables[id].expose();
                }
                node.kind = Kind::Name(id);
            }
            Kind::Declared => {
                let mut name = node.children[0].children[0].take();
                self.visit(&mut name);
                self.children(node);
                node.children[0].children[0] = name;
            }
            Kind::Function(_) => self.function(node),
            Kind::StaticBlock => {
                self.declare_body(&node.children[0], first, &[]);
                self.children(&mut node.children[0]);
            }
            Kind::With => {
                self.resolved.is_dynamic = true;
                self.visit(&mut node.children[0]);
                let inside = self.resolved.variables.len();
                let outer = std::mem::replace(&mut self.first_inside_with, inside);
                self.visit(&mut node.children[1]);
                self.first_inside_with = outer;
            }
            Kind::Switch => {
                self.visit(&mut node.children[0]);
                let first = self.resolved.variables.len();
                node.children[1..].iter().for_each(|case| self.declare_lexicals(&case.children, first, false));
                node.children[1..].iter_mut().for_each(|case| self.children(case));
            }
            _ => {
                self.enter(node, first);
                self.children(node);
            }
        }
        for (word, _) in self.open.drain(opened..) {
            self.visible[word].pop();
        }
        self.seen_by_eval = self.seen_by_eval.min(opened);
    }

    fn enter(&mut self, node: &Node, first: Id) {
        match node.kind {
            Kind::Block | Kind::For | Kind::ForEach(_) => self.declare_lexicals(&node.children, first, false),
            Kind::Class => drop(self.declare_targets(&node.children[0], Origin::OwnName, first)),
            Kind::Catch => {
                // In `catch(e){var e=1}`, the value goes to another variable than the one that is declared.
                let mut words = Vec::new();
                hoisted(&node.children[1], &mut words);
                for id in self.declare_targets(&node.children[0], Origin::Parameter, first) {
                    if words.iter().any(|&word| self.meaning(word) == id) {
                        self.ambiguous.insert(self.resolved.variables[id].name.clone());
                    }
                }
            }
            Kind::Call { .. } if node.children[0].variable().is_some_and(|word| self.is_named(word, "eval")) => {
                self.resolved.is_dynamic = true;
                self.open[self.seen_by_eval..].iter().for_each(|&(_, id)| self.resolved.variables[id].expose());
                self.seen_by_eval = self.open.len();
            }
            _ => {}
        }
    }

    fn is_named(&self, id: Id, name: &str) -> bool {
        &*self.resolved.variables[id].name == name
    }

    fn function(&mut self, function: &mut Node) {
        let is_arrow = function.is_arrow();
        let [name, parameters, body] = &mut function.children[..] else { return };
        self.declare_targets(name, Origin::OwnName, self.resolved.variables.len());
        self.visit(name);
        let ids = self.declare_targets(parameters, Origin::Parameter, self.resolved.variables.len());
        let is_simple = parameters.children.iter().all(|parameter| parameter.variable().is_some());
        let has_twins = ids.windows(2).any(|pair| pair[1] <= pair[0]);
        self.children(parameters);
        // With a default or a pattern, a `var` of a parameter's name is a copy of it.
        let mut words = Vec::new();
        hoisted(body, &mut words);
        let functions = body.children.iter().filter(|statement| statement.kind == Kind::Declared);
        words.extend(functions.filter_map(|declared| declared.children[0].children[0].variable()));
        let has_copy = !is_simple && words.iter().any(|&word| ids.binary_search(&self.meaning(word)).is_ok());
        self.declare_body(body, self.resolved.variables.len(), &ids);
        self.children(body);
        let is_arguments = |node: &Node| node.variable().is_some_and(|id| self.is_named(id, "arguments"));
        let is_aliased = !is_arrow && body.has(&is_arguments, &|node| !node.is_function() || node.is_arrow());
        for id in ids {
            let variable = &mut self.resolved.variables[id];
            variable.is_pinned |= has_twins;
            variable.is_exposed |= has_twins || has_copy || is_aliased;
        }
    }
}
