//! The variables and their ranges. Binding formulas to a [`Domain`] gives a [`Space`] of inputs.

use std::fmt;
use std::path::Path;

use adit_formula::internal::{EXACT, Facts, Formula, Graph, Id, Kinds, Language, Node, Refusal, Value, Variable};

use crate::comparison::{rank, unrank};
use crate::error::{Result, trouble};
use crate::source::Source;

const TUNNEL: [&str; 4] = ["j", "p", "t", "a"];
const MAX_VARIABLES: usize = 64;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    Whole(i64, i64),
    Real(f64, f64),
}

impl Range {
    /// Values are numbered in order: whole numbers as themselves, and reals by their rank.
    pub(crate) fn steps(self) -> [i64; 2] {
        match self {
            Self::Whole(low, high) => [low, high],
            Self::Real(low, high) => [rank(low), rank(high)],
        }
    }

    pub(crate) fn value(self, step: i64) -> Value {
        if let Self::Whole(..) = self { Value::Int(step) } else { Value::Float(unrank(step)) }
    }

    /// The step of the value in the range that is nearest to a number.
    pub(crate) fn step_near(self, number: f64) -> i64 {
        let [low, high] = self.steps();
        if let Self::Whole(..) = self { number.round() as i64 } else { rank(number) }.clamp(low, high)
    }

    pub(crate) fn ends(self) -> [f64; 2] {
        self.steps().map(|step| self.value(step).number())
    }

    pub(crate) fn count(self) -> u128 {
        u128::from(self.steps()[0].abs_diff(self.steps()[1])) + 1
    }

    pub(crate) fn facts(self) -> Facts {
        let [low, high] = self.ends();
        match self {
            Self::Whole(..) => Facts::whole(Kinds::INT, low, high),
            Self::Real(..) => Facts { may_have_fraction: true, ..Facts::whole(Kinds::FLOAT, low, high) },
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(low, high) => write!(f, "{low}..{high}"),
            Self::Real(low, high) => write!(f, "{low:?}..{high:?}"),
        }
    }
}

#[derive(Clone)]
enum Rule {
    Range(Range),
    /// It follows from other variables.
    Derived(Source),
}

#[derive(Clone)]
pub struct Domain {
    rules: Vec<(String, Rule)>,
    /// The names that the user gave ranges to, in order.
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

    /// `j=0..23`, `t=0.0..300.0`, `k=960`, or a formula such as `t=n/60`.
    pub fn declare(&mut self, declaration: &str) -> Result<()> {
        let is_name = |name: &str| {
            !name.starts_with(|c: char| c.is_ascii_digit())
                && name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
        };
        let parts = declaration.split_once('=').map(|(name, rule)| (name.trim(), rule.trim()));
        let Some((name, rule)) = parts.filter(|(name, _)| !name.is_empty() && is_name(name)) else {
            return trouble(format!("'{declaration}' is not a range such as j=0..23 or t=0.0..300.0"));
        };
        let rule = read_rule(rule).map_err(|error| error.within(format!("the range of {name}")))?;
        self.given.retain(|given| given != name);
        self.given.extend(matches!(rule, Rule::Range(_)).then(|| name.into()));
        match self.rules.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = rule,
            None => self.rules.push((name.into(), rule)),
        }
        if self.rules.len() > MAX_VARIABLES {
            trouble(format!("the limit is {MAX_VARIABLES} variables"))
        } else {
            Ok(())
        }
    }

    pub fn ranges(&self) -> Vec<(String, Range)> {
        self.rules
            .iter()
            .filter_map(|(name, rule)| if let Rule::Range(range) = rule { Some((name.clone(), *range)) } else { None })
            .collect()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(|(name, _)| name.as_str())
    }

    /// Which of the domain's variables a formula's is. A parameter of another name is `j`, `p`, `t` or `a` by its place.
    pub(crate) fn place_of(&self, variable: &Variable, source: &Source) -> Result<usize> {
        let find = |name: &str| self.names().position(|known| known == name);
        let (by_name, by_place) = (find(&variable.name), variable.position.and_then(|place| find(TUNNEL.get(place)?)));
        if source.is_called_by_tunnel { by_place.or(by_name) } else { by_name.or(by_place) }.ok_or_else(|| {
            let (name, known) = (&variable.name, self.names().collect::<Vec<_>>().join(", "));
            let message = format!("unknown variable '{name}': there are {known}, and --var {name}=0..9 would add it");
            source.refuse(&Refusal { message, span: variable.span.clone() })
        })
    }

    /// Puts formulas in one graph, whose inputs are the ranges that they use or that are `kept`.
    pub(crate) fn bind(&self, sources: &[&Source], kept: &[&str]) -> Result<Space> {
        let mut binder = Binder { domain: self, graph: Graph::default(), ids: vec![None; self.rules.len()], depth: 0 };
        let mut outputs = sources.iter().map(|source| binder.formula(source)).collect::<Result<Vec<_>>>()?;
        let places = kept.iter().filter_map(|kept| self.names().position(|name| name == *kept));
        outputs.push(places.map(|place| binder.variable(place)).collect::<Result<_>>()?);

        let variables: Vec<Variable> = self.names().map(Variable::named).collect();
        let pruned = Formula::new(Language::Js, &binder.graph, &outputs.concat(), &variables);
        let mut ids = pruned.outputs.into_iter();
        let is_used = |(name, _): &(String, Range)| pruned.variables.iter().any(|variable| variable.name == *name);
        Ok(Space {
            graph: pruned.graph,
            axes: self.ranges().into_iter().filter(is_used).collect(),
            outputs: outputs.iter().map(|each| ids.by_ref().take(each.len()).collect()).collect(),
        })
    }
}

fn read_rule(text: &str) -> Result<Rule> {
    let Some((low, high)) = text.split_once("..").or(text.parse::<f64>().is_ok().then_some((text, text))) else {
        return Ok(Rule::Derived(Source::find(text, Path::new(""))?));
    };
    let [low, high] = [low, high.trim_start_matches('=')].map(str::trim);
    let is_whole = [low, high].iter().all(|end| end.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()));
    // `0...9` could be read in two ways.
    let number = |end: &str| end.parse::<f64>().ok().filter(|number| number.is_finite() && !text.contains("..."));
    match (number(low), number(high)) {
        (Some(from), Some(to)) if from > to => {
            trouble(format!("{text} is reversed, and so empty; both ends are included"))
        }
        (Some(from), Some(to)) if is_whole && from.abs().max(to.abs()) >= EXACT => {
            trouble("a whole-number range is limited to ±2^53")
        }
        (Some(from), Some(to)) if is_whole => Ok(Rule::Range(Range::Whole(from as i64, to as i64))),
        (Some(from), Some(to)) => Ok(Rule::Range(Range::Real(from + 0.0, to + 0.0))),
        _ => trouble(format!("'{text}' needs a finite number at each end, as in 0..23 or 0.0..300.0")),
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
            (_, (name, _)) if self.depth > MAX_VARIABLES => {
                return trouble(format!("the variable {name} follows from itself"));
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
pub(crate) struct Space {
    pub graph: Graph,
    /// The graph's inputs.
    pub axes: Vec<(String, Range)>,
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

    pub fn named(&self, point: &[i64]) -> Vec<(String, Value)> {
        self.axes.iter().map(|(name, _)| name.clone()).zip(self.inputs(point)).collect()
    }

    pub fn describe(&self, point: &[i64]) -> String {
        describe(&self.named(point))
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

pub(crate) fn describe(inputs: &[(String, Value)]) -> String {
    let each: Vec<String> = inputs.iter().map(|(name, value)| format!("{name}={value}")).collect();
    if each.is_empty() { "any input".into() } else { each.join(", ") }
}
