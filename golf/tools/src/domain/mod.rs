//! The variables and their ranges. Binding formulas to a [`Domain`] gives a [`Space`] of inputs.
//!
//! Each variable has a `rule`, which may be a `range`.

mod range;
mod rule;

use std::sync::Arc;

use adit_formula::internal::{
    Error as FormulaError, Facts, Formula, Graph, Id, Language, Node, Table, Value, Variable, raised_error,
};

use crate::error::{Result, fail};
use crate::source::Source;
pub use range::Range;
use rule::Rule;

const TUNNEL: [&str; 4] = ["j", "p", "t", "a"];
const MAX_VARIABLES: usize = 64;

#[derive(Clone)]
pub struct Domain {
    rules: Vec<(String, Rule)>,
    /// The names that the user gave ranges or lists to, in order.
    pub(crate) given: Vec<String>,
}

impl Default for Domain {
    fn default() -> Self {
        Self::of_tunnel(24, 4.4, None)
    }
}

impl Domain {
    pub fn of_tunnel(sides: usize, arc: f64, length: Option<i64>) -> Self {
        let length = length.unwrap_or(1000);
        let ranges = [Range::Whole(0, sides as i64 - 1), Range::Whole(0, length - 1), Range::Real(0.0, length as f64)];
        let angle = Source::new(Language::Js, &format!("(j+.5-{sides}/2)*{arc:e}/{sides}")).ok().map(Rule::Derived);
        let rules = TUNNEL.map(String::from).into_iter().zip(ranges.map(Rule::Range).into_iter().chain(angle));
        Self { rules: rules.collect(), given: Vec::new() }
    }

    /// `j=0..23`, `t=0.0..300.0`, `k=960`, `j=1,5,9`, or a formula such as `t=n/60`.
    pub fn declare(&mut self, declaration: &str) -> Result<()> {
        let is_name = |name: &str| {
            !name.starts_with(|c: char| c.is_ascii_digit())
                && name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
        };
        let parts = declaration.split_once('=').map(|(name, rule)| (name.trim(), rule.trim()));
        let Some((name, rule)) = parts.filter(|(name, _)| !name.is_empty() && is_name(name)) else {
            return fail(format!("'{declaration}' is not a range such as j=0..23 or t=0.0..300.0"));
        };
        let rule = Rule::read(rule).map_err(|error| error.within(format!("the range of {name}")))?;
        self.given.retain(|given| given != name);
        self.given.extend(rule.axis().map(|_| name.into()));
        match self.rules.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = rule,
            None => self.rules.push((name.into(), rule)),
        }
        if self.rules.len() > MAX_VARIABLES { fail(format!("the limit is {MAX_VARIABLES} variables")) } else { Ok(()) }
    }

    /// For a list, it is the range of its places.
    pub fn ranges(&self) -> Vec<(String, Range)> {
        self.rules.iter().filter_map(|(name, rule)| Some((name.clone(), rule.axis()?))).collect()
    }

    fn list(&self, wanted: &str) -> Option<Arc<[Value]>> {
        self.rules.iter().find_map(|(name, rule)| match rule {
            Rule::List(values) if name == wanted => Some(values.clone()),
            _ => None,
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(|(name, _)| name.as_str())
    }

    /// Which of the domain's variables a formula's is. A parameter of another name is `j`, `p`, `t` or `a` by its
    /// place.
    pub(crate) fn place_of(&self, variable: &Variable, source: &Source) -> Result<usize> {
        let find = |name: &str| self.names().position(|known| known == name);
        let by_name = find(&variable.name);
        let by_place = variable.position.and_then(|place| find(TUNNEL.get(place)?));
        if source.is_called_by_tunnel { by_place.or(by_name) } else { by_name.or(by_place) }.ok_or_else(|| {
            let name = &variable.name;
            let known = self.names().collect::<Vec<_>>().join(", ");
            let message = format!("unknown variable '{name}': there are {known}, and --var {name}=0..9 would add it");
            source.refuse(&FormulaError { message, span: variable.span.clone() })
        })
    }

    /// Puts formulas in one graph, whose inputs are the ranges that they use or that are `kept`.
    pub fn bind(&self, sources: &[&Source], kept: &[&str]) -> Result<Space> {
        let mut binder = Binder { domain: self, graph: Graph::default(), ids: vec![None; self.rules.len()], depth: 0 };
        let mut outputs = sources.iter().map(|source| binder.formula(source)).collect::<Result<Vec<_>>>()?;
        let places = kept.iter().filter_map(|kept| self.names().position(|name| name == *kept));
        outputs.push(places.map(|place| binder.variable(place)).collect::<Result<_>>()?);

        let variables: Vec<Variable> = self.names().map(Variable::named).collect();
        let pruned = Formula::new(Language::Js, &binder.graph, &outputs.concat(), &variables);
        let mut ids = pruned.outputs.into_iter();
        let is_used = |(name, _): &(String, Range)| pruned.variables.iter().any(|variable| variable.name == *name);
        let axes: Vec<_> = self.ranges().into_iter().filter(is_used).collect();
        Ok(Space {
            graph: pruned.graph,
            lists: axes.iter().map(|(name, _)| self.list(name)).collect(),
            axes,
            outputs: outputs.iter().map(|each| ids.by_ref().take(each.len()).collect()).collect(),
        })
    }
}

struct Binder<'a> {
    domain: &'a Domain,
    graph: Graph,
    ids: Vec<Option<Id>>,
    depth: usize,
}

impl Binder<'_> {
    fn formula(&mut self, source: &Source) -> Result<Vec<Id>> {
        let variables =
            source.formula.variables.iter().map(|variable| self.variable(self.domain.place_of(variable, source)?));
        let inputs = variables.collect::<Result<Vec<Id>>>()?;
        let ids = self.graph.import(&source.formula.graph, &inputs);
        Ok(source.formula.outputs.iter().map(|&id| ids[id]).collect())
    }

    fn variable(&mut self, place: usize) -> Result<Id> {
        let id = match (self.ids[place], &self.domain.rules[place]) {
            (Some(id), _) => id,
            (_, (_, Rule::Range(_))) => self.graph.add(Node::Input(place)),
            (_, (_, Rule::List(values))) => {
                let index = self.graph.add(Node::Input(place));
                self.graph.add(Node::Lookup(Language::Js, Table::List(values.clone()), index))
            }
            (_, (name, _)) if self.depth > MAX_VARIABLES => {
                return fail(format!("the variable {name} follows from itself"));
            }
            (_, (_, Rule::Derived(source))) => {
                self.depth += 1;
                let id = self.formula(source)?[0];
                self.depth -= 1;
                id
            }
        };
        Ok(*self.ids[place].insert(id))
    }
}

/// One input: a step along each axis.
pub(crate) type Point = Vec<i64>;

#[derive(Clone)]
pub struct Space {
    pub graph: Graph,
    /// The graph's inputs.
    pub axes: Vec<(String, Range)>,
    /// For each axis that counts the places of a list, its values.
    pub lists: Vec<Option<Arc<[Value]>>>,
    /// Each formula's values, and last the kept variables.
    pub outputs: Vec<Vec<Id>>,
}

impl Space {
    pub fn ranges(&self) -> impl Iterator<Item = Range> {
        self.axes.iter().map(|&(_, range)| range)
    }

    /// How many inputs there are, every float of a real range included.
    pub fn count(&self) -> u128 {
        self.ranges().fold(1, |count, range| count.saturating_mul(range.count()))
    }

    /// The inputs in order, with the last axis changing fastest.
    pub fn point(&self, mut number: u128) -> Point {
        let mut point = vec![0; self.axes.len()];
        for (step, (_, range)) in point.iter_mut().zip(&self.axes).rev() {
            *step = range.steps()[0].wrapping_add((number % range.count()) as i64);
            number /= range.count();
        }
        point
    }

    pub fn inputs(&self, point: &[i64]) -> Vec<Value> {
        self.ranges().zip(point).map(|(range, &step)| range.value(step)).collect()
    }

    /// Every node's value.
    pub fn evaluate(&self, point: &[i64]) -> Vec<Value> {
        let mut values = Vec::with_capacity(self.graph.nodes().len());
        self.graph.evaluate(&self.inputs(point), &mut values);
        values
    }

    /// One formula's values, of which an error in any is an error in all.
    pub fn results(&self, formula: usize, values: &[Value]) -> Vec<Value> {
        let results = self.outputs[formula].iter().map(|&id| values[id]);
        let has_failed = results.clone().any(|value| value == Value::Error);
        results.map(|value| if has_failed { Value::Error } else { value }).collect()
    }

    /// The error that one formula raises, if any.
    pub fn error(&self, formula: usize, values: &[Value]) -> Option<String> {
        self.outputs[formula].iter().find_map(|&id| raised_error(&self.graph, values, id))
    }

    /// The variables as the user knows them.
    pub fn named(&self, point: &[i64]) -> Vec<(String, Value)> {
        let value = |axis: usize, step: i64| match &self.lists[axis] {
            Some(values) => values[step as usize],
            None => self.axes[axis].1.value(step),
        };
        point.iter().enumerate().map(|(axis, &step)| (self.axes[axis].0.clone(), value(axis, step))).collect()
    }

    /// The input with these values. Any other variable is as near to 0 as it goes, or first in its list.
    pub fn point_of(&self, named: &[(String, Value)]) -> Point {
        let step = |((name, range), list): (&(String, Range), &Option<Arc<[Value]>>)| {
            let value = named.iter().find(|input| input.0 == *name).map(|input| input.1);
            match list {
                Some(values) => values.iter().position(|&listed| Some(listed) == value).unwrap_or(0) as i64,
                None => range.step_near(value.map_or(0.0, Value::number)),
            }
        };
        self.axes.iter().zip(&self.lists).map(step).collect()
    }

    /// A part of an axis as it would be declared: `j=0..23` or `j=1,5,9`.
    pub fn declaration(&self, axis: usize, part: Range) -> String {
        let values = match (&self.lists[axis], part.steps()) {
            (Some(values), [first, last]) => {
                values[first as usize..=last as usize].iter().map(Value::to_string).collect::<Vec<_>>().join(",")
            }
            (None, _) => part.to_string(),
        };
        format!("{}={values}", self.axes[axis].0)
    }

    pub fn describe(&self, point: &[i64]) -> String {
        describe(&self.named(point))
    }

    /// For one formula and its kept variables: with a formula of those in their place.
    pub(crate) fn with_candidate(&self, candidate: &Graph, output: Id) -> Self {
        let mut space = self.clone();
        let ids = space.graph.import(candidate, &self.outputs[1]);
        space.outputs[1] = vec![ids[output]];
        space
    }

    /// What is sure of each node, from the ranges alone.
    pub fn facts(&self) -> Vec<Facts> {
        infer_all(&self.graph, &self.ranges().map(Range::facts).collect::<Vec<_>>())
    }
}

pub(crate) fn infer_all(graph: &Graph, inputs: &[Facts]) -> Vec<Facts> {
    graph.nodes().iter().fold(Vec::new(), |mut facts, node| {
        facts.push(Facts::infer(node, inputs, &facts));
        facts
    })
}

pub fn describe(inputs: &[(String, Value)]) -> String {
    let each: Vec<String> = inputs.iter().map(|(name, value)| format!("{name}={value}")).collect();
    if each.is_empty() { "any input".into() } else { each.join(", ") }
}
