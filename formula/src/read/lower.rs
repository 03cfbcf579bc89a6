//! Runs a program on unknown inputs, and records the graph of what it computes.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use super::parser::MAX_NESTING;
use super::settings::Reading;
use super::state::{Closure, Scope, State, Thing};
use super::syntax::{Expression, Function, Statement};
use crate::error::{Result, Span, refuse};
use crate::graph::{Formula, Graph, Id, Node, Variable};
use crate::operator::{Language, Op};
use crate::value::Value;

/// Calls are expanded, so a short text can ask for any amount of work.
const MAX_STEPS: usize = 2_000_000;
const MAX_DEPTH: usize = 16 * MAX_NESTING;

pub(super) struct Lowering<'a> {
    pub language: Language,
    pub graph: Graph,
    pub variables: Vec<Variable>,
    pub state: State,
    /// While a whole script is read.
    pub script: Option<Reading<'a>>,
    /// How many branches it is in.
    pub conditions: usize,
    /// The nodes that may give a JS string.
    pub texts: HashSet<Id>,
    last_condition: Span,
    cells_made: usize,
    steps: usize,
    depth: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(language: Language, script: Option<Reading<'a>>) -> Self {
        let mut graph = Graph::default();
        let no = graph.constant(Value::Bool(false));
        let state =
            State { cells: BTreeMap::new(), globals: BTreeMap::new(), has_returned: no, result: None, failure: no };
        let (variables, conditions, texts, last_condition, cells_made, steps, depth) = Default::default();
        Self { language, graph, variables, state, script, conditions, texts, last_condition, cells_made, steps, depth }
    }

    pub fn formula(mut self, program: Rc<Function>, whole: &Span) -> Result<Formula> {
        let outputs = self.program(program, whole)?;
        Ok(Formula::new(self.language, &self.graph, &outputs, &self.variables))
    }

    fn program(&mut self, function: Rc<Function>, whole: &Span) -> Result<Vec<Id>> {
        let mut result = self.call(&Closure { function, scope: Scope::default() }, Vec::new(), whole)?;
        if let Thing::Closure(closure) = self.first(result.clone()) {
            let inputs =
                closure.function.parameters.iter().take_while(|parameter| parameter.default.is_none()).zip(0..);
            let inputs = inputs
                .map(|(parameter, position)| self.input(&parameter.name, Some(position), &parameter.span))
                .collect();
            result = self.call(&closure, inputs, whole)?;
        }
        let mut outputs = Vec::new();
        for thing in if let Thing::Values(things) = result { things } else { vec![result] } {
            match thing {
                Thing::List(items) => outputs.extend(items.iter()),
                _ => outputs.push(self.scalar(&thing, whole)?),
            }
        }
        if outputs.iter().all(|&id| self.graph[id] == Node::Constant(Value::Nil)) {
            return refuse("this gives no value", whole);
        }
        if outputs.iter().any(|id| self.texts.contains(id)) {
            return refuse("this gives a string, and \"0\" is true in JS: put + before it to make a number", whole);
        }
        outputs[0] = self.after_failure(outputs[0]);
        Ok(outputs)
    }

    pub fn input(&mut self, name: &str, position: Option<usize>, span: &Span) -> Thing {
        let known = self.variables.iter().position(|variable| variable.name == name && variable.position == position);
        let index = known.unwrap_or(self.variables.len());
        self.variables.extend(known.is_none().then(|| Variable { name: name.into(), position, span: span.clone() }));
        Thing::Scalar(self.graph.add(Node::Input(index)))
    }

    pub fn spend(&mut self, steps: usize, span: &Span) -> Result<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            return refuse("this recurses, or is past the limit of size once its calls are expanded", span);
        }
        Ok(())
    }

    pub fn scalar_of(&mut self, value: Value) -> Thing {
        Thing::Scalar(self.graph.constant(value))
    }

    pub fn first(&mut self, thing: Thing) -> Thing {
        match thing {
            Thing::Values(things) => things.into_iter().next().unwrap_or_else(|| self.scalar_of(Value::Nil)),
            _ => thing,
        }
    }

    pub fn scalar(&mut self, thing: &Thing, span: &Span) -> Result<Id> {
        match self.first(thing.clone()) {
            Thing::Scalar(id) => Ok(id),
            Thing::Color(..) | Thing::Choice(..) => refuse("a number is needed here, not a colour or a name", span),
            Thing::Text(_) | Thing::List(_) | Thing::Record(_) => {
                refuse("a number is needed here; a string or a list can only be indexed", span)
            }
            _ => refuse("a number is needed here, not a function", span),
        }
    }

    pub fn apply(&mut self, op: Op, a: Id, b: Id) -> Id {
        let id = self.graph.add(Node::Apply(self.language, op, [a, b]));
        if op.is_lazy() && (self.texts.contains(&a) || self.texts.contains(&b)) {
            self.texts.insert(id);
        }
        id
    }

    fn after_failure(&mut self, id: Id) -> Id {
        let failure = self.state.failure;
        let cannot_have_failed = self.graph.value_of(failure).is_some_and(|value| value != Value::Error);
        if cannot_have_failed || failure == id { id } else { self.apply(Op::Then, failure, id) }
    }

    /// Lua raises an error even in a value that is then dropped.
    pub fn evaluated(&mut self, thing: &Thing) {
        match thing {
            _ if self.language != Language::Lua => {}
            Thing::Scalar(id) if !self.graph[*id].operands().is_empty() => self.state.failure = self.after_failure(*id),
            Thing::List(items) => items.iter().for_each(|&id| self.evaluated(&Thing::Scalar(id))),
            Thing::Values(things) => things.iter().for_each(|thing| self.evaluated(thing)),
            _ => {}
        }
    }

    fn choose(&mut self, condition: Id, yes: Id, no: Id) -> Id {
        let id = if yes == no { yes } else { self.graph.select(self.language, [condition, yes, no]) };
        if self.texts.contains(&yes) || self.texts.contains(&no) {
            self.texts.insert(id);
        }
        id
    }

    pub fn merge(&mut self, condition: Id, yes: Thing, no: Thing, span: &Span) -> Result<Thing> {
        Ok(match (yes, no) {
            (yes, no) if yes == no => yes,
            (Thing::Scalar(yes), Thing::Scalar(no)) => Thing::Scalar(self.choose(condition, yes, no)),
            (Thing::List(yes), Thing::List(no)) if yes.len() == no.len() => {
                self.spend(yes.len(), span)?;
                Thing::List(yes.iter().zip(no.iter()).map(|(&yes, &no)| self.choose(condition, yes, no)).collect())
            }
            (Thing::Color(space, yes), Thing::Color(same, no)) if space == same && yes.len() == no.len() => {
                Thing::Color(
                    space,
                    yes.iter().zip(no.iter()).map(|(&yes, &no)| self.choose(condition, yes, no)).collect(),
                )
            }
            (Thing::Values(mut yes), Thing::Values(mut no)) => {
                let (count, nil) = (yes.len().max(no.len()), self.scalar_of(Value::Nil));
                [&mut yes, &mut no].into_iter().for_each(|values| values.resize(count, nil.clone()));
                Thing::Values(
                    yes.into_iter()
                        .zip(no)
                        .map(|(yes, no)| self.merge(condition, yes, no, span))
                        .collect::<Result<_>>()?,
                )
            }
            (yes, no) if self.script.is_some() => self.choice(condition, yes, no),
            _ => return refuse("in a formula, only numbers may depend on a condition", span),
        })
    }

    /// Runs the side for true and the side for false, and merges what they changed.
    pub fn branch<T>(
        &mut self,
        condition: Id,
        span: &Span,
        mut side: impl FnMut(&mut Self, bool) -> Result<T>,
    ) -> Result<[T; 2]> {
        self.spend(self.state.cells.len() + self.state.globals.len(), span)?;
        let before = self.state.clone();
        self.conditions += 1;
        let if_true = side(self, true)?;
        let mut yes = std::mem::replace(&mut self.state, before);
        let if_false = side(self, false)?;
        let mut no = self.state.clone();
        self.conditions -= 1;

        for (cell, thing) in yes.cells {
            let merged = match no.cells.remove(&cell) {
                Some(other) => self.merge(condition, thing, other, span)?,
                None => thing,
            };
            self.state.cells.insert(cell, merged);
        }
        for name in yes.globals.keys().chain(no.globals.keys()).cloned().collect::<std::collections::BTreeSet<_>>() {
            let [yes, no] = [&mut yes.globals, &mut no.globals]
                .map(|globals| globals.remove(&name).unwrap_or_else(|| self.unassigned(&name, span)));
            let merged = self.merge(condition, yes, no, span)?;
            self.state.globals.insert(name, merged);
        }
        self.state.has_returned = self.choose(condition, yes.has_returned, no.has_returned);
        self.state.failure = self.choose(condition, yes.failure, no.failure);
        self.state.result = match (yes.result, no.result) {
            (Some(yes), Some(no)) => Some(self.merge(condition, yes, no, span)?),
            (yes, no) => yes.or(no),
        };
        Ok([if_true, if_false])
    }

    fn unassigned(&mut self, name: &str, span: &Span) -> Thing {
        self.global(name).unwrap_or_else(|| self.input(name, None, span))
    }

    pub fn get(&mut self, name: &str, scope: &Scope, span: &Span) -> Thing {
        let known = scope.get(name).map_or_else(|| self.state.globals.get(name), |cell| self.state.cells.get(cell));
        known.cloned().unwrap_or_else(|| self.unassigned(name, span))
    }

    pub fn set(&mut self, name: &str, scope: &Scope, thing: Thing) {
        match scope.get(name) {
            Some(&cell) => self.state.cells.insert(cell, thing),
            None => self.state.globals.insert(name.into(), thing),
        };
    }

    fn declare(&mut self, name: &str, scope: &mut Scope, thing: Option<Thing>) {
        let thing = thing.unwrap_or_else(|| self.scalar_of(Value::Nil));
        self.steps += if Rc::strong_count(scope) > 1 { scope.len() } else { 1 };
        self.cells_made += 1;
        Rc::make_mut(scope).insert(name.into(), self.cells_made);
        self.state.cells.insert(self.cells_made, thing);
    }

    pub fn call(&mut self, closure: &Closure, arguments: Vec<Thing>, span: &Span) -> Result<Thing> {
        let (function, mut scope, mut arguments) = (&closure.function, closure.scope.clone(), arguments.into_iter());
        for name in &function.hoisted {
            self.declare(name, &mut scope, None);
        }
        for parameter in &function.parameters {
            let thing = match (arguments.next(), &parameter.default) {
                (Some(Thing::Scalar(given)), Some(_))
                    if !matches!(self.graph[given], Node::Constant(Value::Float(_)) | Node::Input(_)) =>
                {
                    return refuse("a formula cannot compute an argument that has a default", span);
                }
                (None, Some(default)) => Some(self.expression(default, &scope)?),
                (given, _) => given,
            };
            self.declare(&parameter.name, &mut scope, thing);
        }
        let not_yet = self.graph.constant(Value::Bool(false));
        let caller = (std::mem::replace(&mut self.state.has_returned, not_yet), self.state.result.take());
        self.statements(&function.body, scope.clone())?;
        self.statements(&[Statement::Return(Vec::new())], scope)?;
        self.state.has_returned = caller.0;
        Ok(std::mem::replace(&mut self.state.result, caller.1).unwrap_or(Thing::Values(Vec::new())))
    }

    pub fn deeper<T>(&mut self, span: &Span, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let result = self.spend(1, span).and_then(|()| run(self));
        self.depth -= 1;
        result
    }

    fn statements(&mut self, statements: &[Statement], mut scope: Scope) -> Result<()> {
        let [no, yes] = [false, true].map(|truth| self.graph.constant(Value::Bool(truth)));
        for (index, statement) in statements.iter().enumerate() {
            match self.state.has_returned {
                never if never == no => self.statement(statement, &mut scope)?,
                always if always == yes => break,
                sometimes => {
                    let rest = |this: &mut Self, has_returned: bool| {
                        this.state.has_returned = if has_returned { yes } else { no };
                        this.state.result.take_if(|_| !has_returned);
                        this.deeper(&(0..0), |this| this.statements(&statements[index..], scope.clone()))
                    };
                    return self.branch(sometimes, &self.last_condition.clone(), rest).map(drop);
                }
            }
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement, scope: &mut Scope) -> Result<()> {
        match statement {
            Statement::Declare(names, values) => {
                let mut things = self.stored_values(values, scope)?.into_iter();
                names.iter().for_each(|name| self.declare(name, scope, things.next()));
            }
            Statement::Assign(names, values) => {
                let (mut things, nil) = (self.stored_values(values, scope)?, self.scalar_of(Value::Nil));
                things.resize(names.len(), nil);
                names.iter().zip(things).rev().for_each(|(name, thing)| self.set(name, scope, thing));
            }
            Statement::Evaluate(expression) => drop(self.stored_values(std::slice::from_ref(expression), scope)?),
            Statement::Block(body) => self.deeper(&(0..0), |this| this.statements(body, scope.clone()))?,
            Statement::If(condition, sides) => {
                let id = self.number(condition, scope)?;
                self.evaluated(&Thing::Scalar(id));
                self.last_condition = condition.span.clone();
                let side = |this: &mut Self, truth: bool| {
                    this.deeper(&condition.span, |this| this.statements(&sides[usize::from(!truth)], scope.clone()))
                };
                self.branch(id, &condition.span, side)?;
            }
            Statement::Return(values) => {
                let things = self.values(values, scope)?;
                things.iter().skip(1).for_each(|thing| self.evaluated(thing));
                let things = Thing::Values(things);
                self.state.result = Some(if self.language == Language::Lua { things } else { self.first(things) });
                self.state.has_returned = self.graph.constant(Value::Bool(true));
            }
        }
        Ok(())
    }

    /// In Lua, a call at the end of a list gives all its values.
    pub fn values(&mut self, expressions: &[Expression], scope: &Scope) -> Result<Vec<Thing>> {
        let mut things = Vec::new();
        for (index, expression) in expressions.iter().enumerate() {
            match self.expression(expression, scope)? {
                Thing::Values(all) if index + 1 == expressions.len() => things.extend(all),
                thing => things.push(self.first(thing)),
            }
            self.spend(things.len().saturating_sub(index + 1), &expression.span)?;
        }
        Ok(things)
    }

    pub fn stored_values(&mut self, expressions: &[Expression], scope: &Scope) -> Result<Vec<Thing>> {
        let things = self.values(expressions, scope)?;
        things.iter().for_each(|thing| self.evaluated(thing));
        Ok(things)
    }

    pub fn number(&mut self, expression: &Expression, scope: &Scope) -> Result<Id> {
        let thing = self.expression(expression, scope)?;
        self.scalar(&thing, &expression.span)
    }
}
