//! Runs a program on unknown inputs, and records the graph of what it computes.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use super::parser::MAX_NESTING;
use super::state::{Closure, Lowered, Scope, State};
use super::syntax::{Expression, Function, Statement};
use crate::error::{Result, Span, refuse};
use crate::graph::{Formula, Graph, Id, Node, Variable};
use crate::operator::{Language, Op};
use crate::value::Value;

/// Calls are expanded, so a short text can ask for any amount of work.
const MAX_STEPS: usize = 2_000_000;
const MAX_DEPTH: usize = 16 * MAX_NESTING;

pub(super) struct Lowering {
    pub language: Language,
    pub graph: Graph,
    pub variables: Vec<Variable>,
    pub state: State,
    /// The nodes that may give a JS string.
    pub texts: HashSet<Id>,
    /// `words.lua`, once a word has been called.
    pub words: Option<Rc<Function>>,
    bare_names: BTreeSet<String>,
    last_condition: Span,
    cells_made: usize,
    steps: usize,
    depth: usize,
}

impl Lowering {
    pub fn new(language: Language) -> Self {
        let mut graph = Graph::default();
        let state = State::new(&mut graph);
        Self {
            language,
            graph,
            variables: Vec::new(),
            state,
            texts: HashSet::new(),
            words: None,
            bare_names: BTreeSet::new(),
            last_condition: 0..0,
            cells_made: 0,
            steps: 0,
            depth: 0,
        }
    }

    pub fn formula(mut self, program: Rc<Function>, whole: &Span) -> Result<Formula> {
        let outputs = self.program(program, whole)?;
        Ok(Formula {
            bare_names: self.bare_names.into(),
            ..Formula::new(self.language, &self.graph, &outputs, &self.variables)
        })
    }

    fn program(&mut self, function: Rc<Function>, whole: &Span) -> Result<Vec<Id>> {
        let mut result = self.call(&Closure { function, scope: Scope::default() }, Vec::new(), whole)?;
        if let Lowered::Closure(closure) = self.first(result.clone()) {
            let inputs =
                closure.function.parameters.iter().take_while(|parameter| parameter.default.is_none()).zip(0..);
            let inputs = inputs
                .map(|(parameter, position)| self.input(&parameter.name, Some(position), &parameter.span))
                .collect();
            result = self.call(&closure, inputs, whole)?;
        }
        let mut outputs = Vec::new();
        for lowered in if let Lowered::Values(results) = result { results } else { vec![result] } {
            match lowered {
                Lowered::List(items) => outputs.extend(items.iter()),
                _ => outputs.push(self.scalar(&lowered, whole)?),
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

    pub fn input(&mut self, name: &str, position: Option<usize>, span: &Span) -> Lowered {
        let known = self.variables.iter().position(|variable| variable.name == name && variable.position == position);
        let index = known.unwrap_or(self.variables.len());
        self.variables.extend(known.is_none().then(|| Variable { name: name.into(), position, span: span.clone() }));
        Lowered::Scalar(self.graph.add(Node::Input(index)))
    }

    pub fn spend(&mut self, steps: usize, span: &Span) -> Result<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            return refuse("this recurses, or is past the limit of size once its calls are expanded", span);
        }
        Ok(())
    }

    pub fn scalar_of(&mut self, value: Value) -> Lowered {
        Lowered::Scalar(self.graph.constant(value))
    }

    pub fn first(&mut self, lowered: Lowered) -> Lowered {
        match lowered {
            Lowered::Values(results) => results.into_iter().next().unwrap_or_else(|| self.scalar_of(Value::Nil)),
            _ => lowered,
        }
    }

    pub fn scalar(&mut self, lowered: &Lowered, span: &Span) -> Result<Id> {
        match self.first(lowered.clone()) {
            Lowered::Scalar(id) => Ok(id),
            Lowered::Slice(_) => refuse("a number is needed here; tonumber makes one of a string", span),
            Lowered::Text(_) | Lowered::List(_) | Lowered::Record(_) | Lowered::Choice(..) => {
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
    pub fn evaluated(&mut self, lowered: &Lowered) {
        match lowered {
            _ if self.language != Language::Lua => {}
            Lowered::Scalar(id) if !self.graph[*id].operands().is_empty() => {
                self.state.failure = self.after_failure(*id)
            }
            Lowered::List(items) => items.iter().for_each(|&id| self.evaluated(&Lowered::Scalar(id))),
            Lowered::Values(results) => results.iter().for_each(|lowered| self.evaluated(lowered)),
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

    pub fn merge(&mut self, condition: Id, yes: Lowered, no: Lowered, span: &Span) -> Result<Lowered> {
        Ok(match (yes, no) {
            (yes, no) if yes == no => yes,
            (Lowered::Scalar(yes), Lowered::Scalar(no)) => Lowered::Scalar(self.choose(condition, yes, no)),
            (Lowered::List(yes), Lowered::List(no)) if yes.len() == no.len() => {
                self.spend(yes.len(), span)?;
                Lowered::List(yes.iter().zip(no.iter()).map(|(&yes, &no)| self.choose(condition, yes, no)).collect())
            }
            (Lowered::Values(mut yes), Lowered::Values(mut no)) => {
                let count = yes.len().max(no.len());
                let nil = self.scalar_of(Value::Nil);
                yes.resize(count, nil.clone());
                no.resize(count, nil);
                Lowered::Values(
                    yes.into_iter()
                        .zip(no)
                        .map(|(yes, no)| self.merge(condition, yes, no, span))
                        .collect::<Result<_>>()?,
                )
            }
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
        let if_true = side(self, true)?;
        let mut yes = std::mem::replace(&mut self.state, before);
        let if_false = side(self, false)?;
        let mut no = self.state.clone();

        for (cell, lowered) in yes.cells {
            let merged = match no.cells.remove(&cell) {
                Some(other) => self.merge(condition, lowered, other, span)?,
                None => lowered,
            };
            self.state.cells.insert(cell, merged);
        }
        for name in yes.globals.keys().chain(no.globals.keys()).cloned().collect::<BTreeSet<_>>() {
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

    fn unassigned(&mut self, name: &str, span: &Span) -> Lowered {
        let Some(global) = self.global(name) else { return self.input(name, None, span) };
        self.bare_names.insert(name.into());
        global
    }

    pub fn get(&mut self, name: &str, scope: &Scope, span: &Span) -> Lowered {
        let known = scope.get(name).map_or_else(|| self.state.globals.get(name), |cell| self.state.cells.get(cell));
        known.cloned().unwrap_or_else(|| self.unassigned(name, span))
    }

    pub fn set(&mut self, name: &str, scope: &Scope, lowered: Lowered) {
        match scope.get(name) {
            Some(&cell) => self.state.cells.insert(cell, lowered),
            None => self.state.globals.insert(name.into(), lowered),
        };
    }

    fn declare(&mut self, name: &str, scope: &mut Scope, lowered: Option<Lowered>) {
        let lowered = lowered.unwrap_or_else(|| self.scalar_of(Value::Nil));
        self.steps += if Rc::strong_count(scope) > 1 { scope.len() } else { 1 };
        self.cells_made += 1;
        Rc::make_mut(scope).insert(name.into(), self.cells_made);
        self.state.cells.insert(self.cells_made, lowered);
    }

    pub fn call(&mut self, closure: &Closure, arguments: Vec<Lowered>, span: &Span) -> Result<Lowered> {
        let function = &closure.function;
        let mut scope = closure.scope.clone();
        let mut arguments = arguments.into_iter();
        for name in &function.hoisted {
            self.declare(name, &mut scope, None);
        }
        for parameter in &function.parameters {
            let lowered = match (arguments.next(), &parameter.default) {
                (Some(Lowered::Scalar(given)), Some(_))
                    if !matches!(self.graph[given], Node::Constant(Value::Float(_)) | Node::Input(_)) =>
                {
                    return refuse("a formula cannot compute an argument that has a default", span);
                }
                (None, Some(default)) => Some(self.expression(default, &scope)?),
                (given, _) => given,
            };
            self.declare(&parameter.name, &mut scope, lowered);
        }
        let not_yet = self.graph.constant(Value::Bool(false));
        let caller = (std::mem::replace(&mut self.state.has_returned, not_yet), self.state.result.take());
        self.statements(&function.body, scope.clone())?;
        self.statements(&[Statement::Return(Vec::new())], scope)?;
        self.state.has_returned = caller.0;
        Ok(std::mem::replace(&mut self.state.result, caller.1).unwrap_or(Lowered::Values(Vec::new())))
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
                let mut results = self.stored_values(values, scope)?.into_iter();
                names.iter().for_each(|name| self.declare(name, scope, results.next()));
            }
            Statement::Assign(names, values) => {
                let mut results = self.stored_values(values, scope)?;
                let nil = self.scalar_of(Value::Nil);
                results.resize(names.len(), nil);
                names.iter().zip(results).rev().for_each(|(name, lowered)| self.set(name, scope, lowered));
            }
            Statement::Evaluate(expression) => drop(self.stored_values(std::slice::from_ref(expression), scope)?),
            Statement::Block(body) => self.deeper(&(0..0), |this| this.statements(body, scope.clone()))?,
            Statement::If(condition, sides) => {
                let id = self.number(condition, scope)?;
                self.evaluated(&Lowered::Scalar(id));
                self.last_condition = condition.span.clone();
                let side = |this: &mut Self, truth: bool| {
                    this.deeper(&condition.span, |this| this.statements(&sides[usize::from(!truth)], scope.clone()))
                };
                self.branch(id, &condition.span, side)?;
            }
            Statement::Return(values) => {
                let results = self.values(values, scope)?;
                results.iter().skip(1).for_each(|lowered| self.evaluated(lowered));
                let results = Lowered::Values(results);
                self.state.result = Some(if self.language == Language::Lua { results } else { self.first(results) });
                self.state.has_returned = self.graph.constant(Value::Bool(true));
            }
        }
        Ok(())
    }

    /// In Lua, a call at the end of a list gives all its values.
    pub fn values(&mut self, expressions: &[Expression], scope: &Scope) -> Result<Vec<Lowered>> {
        let mut results = Vec::new();
        for (index, expression) in expressions.iter().enumerate() {
            match self.expression(expression, scope)? {
                Lowered::Values(all) if index + 1 == expressions.len() => results.extend(all),
                lowered => results.push(self.first(lowered)),
            }
            self.spend(results.len().saturating_sub(index + 1), &expression.span)?;
        }
        Ok(results)
    }

    pub fn stored_values(&mut self, expressions: &[Expression], scope: &Scope) -> Result<Vec<Lowered>> {
        let results = self.values(expressions, scope)?;
        results.iter().for_each(|lowered| self.evaluated(lowered));
        Ok(results)
    }

    pub fn number(&mut self, expression: &Expression, scope: &Scope) -> Result<Id> {
        let lowered = self.expression(expression, scope)?;
        self.scalar(&lowered, &expression.span)
    }
}
