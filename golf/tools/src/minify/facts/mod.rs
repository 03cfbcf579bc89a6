//! What is certain about a program, whatever values it meets.
//!
//! The `survey` is made once. It pins the globals that the `page` or a string may know by name. `usage` counts what is
//! done with each variable, and `timing` finds those that are never read before they are set. On these, `values` says
//! what an expression gives, and whether it can do anything else.

mod page;
mod survey;
mod timing;
mod usage;
mod values;

use rustc_hash::FxHashSet;

use super::program::Program;
use super::scopes::{Origin, Variable};
use super::syntax::{Id, Kind, Node};
pub(super) use page::{SHIM, is_handler};
pub(super) use survey::{Traits, survey};
pub(super) use usage::Usage;
pub(super) use values::Type;

/// Of one version of a program. They still hold after a rewrite that adds no mention, and moves no function.
pub(super) struct Facts {
    pub variables: Vec<Variable>,
    pub traits: Traits,
    pub usage: Vec<Usage>,
    /// Whether a function may meet `new`, other than through a variable that only ever holds it.
    pub constructs_unknown: bool,
    /// Whether code may move to another scope. It may not if two variables must have the same name.
    pub may_move_code: bool,
    types: Vec<Type>,
}

impl Facts {
    pub fn of(program: &Program) -> Self {
        let (usage, constructs_expression) = usage::count(program);
        let variables = program.variables.clone();
        let is_unknown_class = |(variable, usage): (&Variable, &Usage)| {
            let is_the_pages = variable.origin == Origin::Global && usage.writes == 0;
            let holds_one = usage.holds_function && usage.declarations == 1 && usage.writes == 0;
            usage.is_constructor && (variable.is_exposed || !is_the_pages && !holds_one)
        };
        let constructs_unknown =
            constructs_expression || program.traits.reflects || variables.iter().zip(&usage).any(is_unknown_class);
        let mut names = FxHashSet::default();
        let mut pinned =
            variables.iter().zip(&usage).filter(|(variable, usage)| variable.is_pinned && usage.is_present());
        let may_move_code = !program.traits.is_dynamic && pinned.all(|(variable, _)| names.insert(&variable.name));
        let types = vec![Type::Any; variables.len()];
        let mut facts =
            Self { traits: program.traits.clone(), variables, usage, constructs_unknown, may_move_code, types };
        facts.find_types(&program.root);
        facts
    }

    /// Whether each read gives the value that its one declaration gave it.
    pub fn is_constant(&self, id: Id) -> bool {
        let usage = &self.usage[id];
        let is_set_once = self.variables[id].origin != Origin::Var || usage.is_in_body;
        usage.is_set_first && is_set_once && usage.declarations == 1 && usage.writes == 0
    }

    /// Whether it may stand as an arrow, if nothing constructs it.
    pub fn may_be_arrow(&self, function: &Node) -> bool {
        let Kind::Function(flavor) = function.kind else { return false };
        !flavor.is_generator && self.has_distinct_parameters(function) && !self.uses_its_call(function)
    }

    /// Only a plain function may have two of one name, and those are pinned.
    pub fn has_distinct_parameters(&self, function: &Node) -> bool {
        function.children[1].children.iter().filter_map(Node::variable).all(|id| !self.variables[id].is_pinned)
    }

    /// Whether it uses `this`, `arguments` or the like.
    pub fn uses_its_call(&self, function: &Node) -> bool {
        let is_use = |node: &Node| match node.kind {
            Kind::This | Kind::Meta(_) => true,
            Kind::Name(id) => self.variables.get(id).is_some_and(|it| matches!(&*it.name, "arguments" | "eval")),
            _ => false,
        };
        function.children.iter().any(|part| part.has(&is_use, &|node| !node.is_function() || node.is_arrow()))
    }
}

/// A function takes the name of its variable. That shows if the program reads any `name`, and lets the function out.
pub(super) fn pin_function_names(program: &mut Program) {
    if program.traits.reads_names {
        let (usage, _) = usage::count(program);
        for (variable, usage) in program.variables.iter_mut().zip(usage) {
            let is_let_out = usage.escapes || usage.is_constructor && program.traits.reads_constructors;
            variable.is_pinned |= usage.names_function && (is_let_out || variable.origin == Origin::OwnName);
        }
    }
}
