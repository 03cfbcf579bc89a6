//! Shorter ways to write a function. An arrow or a method cannot be constructed, and a parameter counts in a `length`.

use super::{Plan, Step};
use crate::javascript::TIMERS;
use crate::minify::facts::{Facts, is_handler};
use crate::minify::program::Program;
use crate::minify::scopes::{Origin, Variable};
use crate::minify::syntax::{Flavor, Id, Kind, Node};

/// What may be done with a function.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    OnlyCalled,
    NeverConstructed,
    Anything,
}

struct Shortener<'a> {
    facts: &'a Facts,
    plan: Plan,
    /// The one that the program uses most.
    keyword: &'static str,
    variables: &'a mut Vec<Variable>,
}

pub(super) fn shorten_functions(program: &mut Program, plan: Plan) {
    let facts = &program.facts();
    let count = |test: fn(Origin) -> bool| facts.variables.iter().filter(|variable| test(variable.origin)).count();
    let keyword = if count(Origin::is_lexical) > count(|origin| origin == Origin::Var) { "let" } else { "var" };
    Shortener { facts, plan, keyword, variables: &mut program.variables }.visit(&mut program.root);
}

fn make_arrow(function: &mut Node) {
    if let Kind::Function(flavor) = function.kind {
        function.kind = Kind::Function(Flavor { is_arrow: true, ..flavor });
    }
}

impl Shortener<'_> {
    fn visit(&mut self, node: &mut Node) {
        node.children.iter_mut().for_each(|child| self.visit(child));
        for place in 0..node.children.len() {
            if node.children[place].is_function() && node.children[place].is_anonymous() {
                self.expression(node, place);
            }
        }
        if self.plan.has(Step::DeclareArrows) {
            self.declarations(node);
        }
    }

    fn unknown_fate(&self) -> Fate {
        if self.facts.constructs_unknown { Fate::Anything } else { Fate::NeverConstructed }
    }

    fn fate_in(&self, variable: Id) -> Fate {
        let usage = &self.facts.usage[variable];
        let variable = &self.facts.variables[variable];
        match usage.escapes || variable.is_exposed {
            _ if usage.is_constructor => Fate::Anything,
            true if variable.origin == Origin::Global && is_handler(&variable.name) && usage.reads == 0 => {
                Fate::OnlyCalled
            }
            true => self.unknown_fate(),
            false => Fate::OnlyCalled,
        }
    }

    fn is_timer(&self, callee: &Node) -> bool {
        callee.variable().is_some_and(|id| {
            let Variable { name, origin, is_exposed, .. } = &self.facts.variables[id];
            *origin == Origin::Global
                && !is_exposed
                && (TIMERS.contains(&&**name) || &**name == "requestAnimationFrame")
        })
    }

    fn expression(&mut self, parent: &mut Node, place: usize) {
        let first = &parent.children[0];
        let fate = match (&parent.kind, place) {
            (Kind::Method(_) | Kind::Declared, _) => return,
            (Kind::Call { .. }, 0) => Fate::OnlyCalled,
            (Kind::Call { .. }, 1) if self.is_timer(first) => Fate::OnlyCalled,
            (Kind::Declarator | Kind::Assign("="), 1) if let Some(id) = first.variable() => self.fate_in(id),
            _ => self.unknown_fate(),
        };
        let may_be_method = parent.kind == Kind::Property && first.kind != Kind::Text("__proto__".into());
        let function = &mut parent.children[place];
        if self.plan.has(Step::ArrowExpressions) && fate != Fate::Anything {
            if may_be_method && !function.is_arrow() && self.facts.has_distinct_parameters(function) {
                parent.kind = Kind::Method("".into());
            } else if self.facts.may_be_arrow(function) {
                make_arrow(function);
            }
        }
        self.fit_parameters(function, fate);
    }

    /// An arrow that is only called loses its unused parameters, and may get one so that it needs no brackets.
    fn fit_parameters(&mut self, function: &mut Node, fate: Fate) {
        if fate != Fate::OnlyCalled || !function.is_arrow() || self.facts.traits.is_dynamic {
            return;
        }
        let is_unused = |parameter: &mut Node| {
            let usage = parameter.variable().map(|id| &self.facts.usage[id]);
            usage.is_some_and(|usage| usage.reads + usage.writes == 0 && usage.declarations == 1)
        };
        let parameters = &mut function.children[1].children;
        while parameters.pop_if(is_unused).is_some() {}
        if parameters.is_empty() && self.plan.has(Step::PadParameters) {
            parameters.push(Kind::Name(self.variables.len()).alone());
            self.variables.push(Variable::new("_".into(), Origin::Parameter));
        }
    }

    /// `function f(){}` becomes `let f=()=>{}`. It moves to the top of its block if it is needed before its place.
    fn declarations(&mut self, block: &mut Node) {
        let facts = self.facts;
        let mut early = Vec::new();
        for statement in block.children.iter_mut().filter(|statement| statement.kind == Kind::Declared) {
            let function = &mut statement.children[0];
            let Some(id) = function.children[0].variable() else { continue };
            let fate = self.fate_in(id);
            if fate == Fate::Anything
                || !facts.is_constant(id)
                || facts.variables[id].is_pinned
                || !facts.may_be_arrow(function)
            {
                continue;
            }
            make_arrow(function);
            self.fit_parameters(function, fate);
            let declarator = Kind::Declarator.with([function.children[0].take(), function.take()]);
            *statement = Kind::Declaration(self.keyword).alone();
            (if facts.usage[id].is_set_in_place { &mut statement.children } else { &mut early }).push(declarator);
        }
        if !early.is_empty() {
            block.children.insert(usize::from(block.is_strict()), Kind::Declaration(self.keyword).with(early));
        }
    }
}
