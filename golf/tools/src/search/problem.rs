//! What a search is asked: a formula to agree with, and the variables that are on offer.

use adit_formula::internal::{Formula, Graph, Language, Node, Op, Style, Table, Value, Variable, print};

use crate::check::{Check, Report};
use crate::domain::{Range, Space};
use crate::error::{Result, fail};
use crate::port::names::is_variable_in;
use crate::source::Source;

pub enum Target {
    Formula(Source),
    /// A value for each input of the variables that were given, the last fastest; or for `j` from 0.
    Table(Vec<f64>),
}

pub(super) struct Problem {
    pub target: Source,
    pub check: Check,
    /// The answer's.
    pub language: Language,
    pub names: Vec<String>,
    /// The target as it is compared, and the variables.
    pub space: Space,
    /// For a table of bits, those as one number.
    pub mask: Option<String>,
}

impl Problem {
    pub fn new(target: &Target, check: &Check, language: Language) -> Result<Self> {
        let (target, check, mask) = match target {
            Target::Formula(source) => (source.clone(), check.clone(), None),
            Target::Table(values) => tabled(check, values)?,
        };
        if target.formula.outputs.len() > 1 {
            return fail("a search is for one value at a time");
        }
        // A variable is on offer if the target uses it, or the user gave it a range.
        let domain = &check.domain;
        let used = target.formula.variables.iter().map(|variable| domain.place_of(variable, &target));
        let used = used.collect::<Result<Vec<_>>>()?;
        let is_on_offer =
            |(place, name): &(usize, &str)| used.contains(place) || domain.given.iter().any(|it| it == name);
        let names: Vec<&str> = domain.names().enumerate().filter(is_on_offer).map(|(_, name)| name).collect();
        refuse_reserved(language, &names)?;
        let space = domain.bind(&[&target.as_compared(check.comparison)], &names)?;
        let names = names.into_iter().map(String::from).collect();
        Ok(Self { target, check, language, names, space, mask })
    }

    /// The place among `names` of a variable in some spelling of the target.
    pub fn variable_number(&self, variable: &Variable, source: &Source) -> Option<usize> {
        let name = self.check.domain.names().nth(self.check.domain.place_of(variable, source).ok()?)?;
        self.names.iter().position(|known| known == name)
    }

    /// An answer may use the short names that the target does, if it is in the same language.
    pub fn style(&self) -> Style {
        let formula = &self.target.formula;
        let mut style = Style::default();
        if formula.language == self.language {
            style.bare_names.clone_from(&formula.bare_names);
        }
        style
    }

    pub fn report(&self, answer: &str) -> Result<Report> {
        self.check.report(&self.target, &Source::new(self.language, answer)?)
    }
}

/// The table as a formula, the check that goes with it, and the table as a mask of bits if it is one.
fn tabled(check: &Check, values: &[f64]) -> Result<(Source, Check, Option<String>)> {
    let mut check = check.clone();
    if check.domain.given.is_empty() {
        check.domain.declare(&format!("j=0..{}", values.len() as i64 - 1))?;
    }
    let given: Vec<&str> = check.domain.given.iter().map(String::as_str).collect();
    let space: Space = check.domain.bind(&[], &given)?;
    refuse_reserved(Language::Js, &given)?;
    let mut index = String::new();
    for (axis, name) in given.iter().filter_map(|name| Some((space.axes.iter().position(|it| it.0 == *name)?, name))) {
        let place = match (&space.lists[axis], space.axes[axis].1) {
            (Some(listed), _) => {
                let term = |(place, value): (usize, &Value)| format!("({name}=={value})*{place}");
                listed.iter().enumerate().skip(usize::from(listed.len() > 1)).map(term).collect::<Vec<_>>().join("+")
            }
            (_, Range::Whole(0, _)) => name.to_string(),
            (_, Range::Whole(low, _)) => format!("{name}{:+}", -low),
            (_, Range::Real(..)) => {
                return fail(format!("a table needs whole-number ranges, and {name} is real"));
            }
        };
        index = if index.is_empty() { place } else { format!("({index})*{}+{place}", space.axes[axis].1.count()) };
    }
    if space.count() != values.len() as u128 {
        return fail(format!("the table has {} values, and the ranges have {} inputs", values.len(), space.count()));
    }
    let index = Source::new(Language::Js, &index)?.formula;
    let written = |build: &dyn Fn(&mut Graph, usize) -> usize| {
        let mut graph = index.graph.clone();
        let id = build(&mut graph, index.outputs[0]);
        let variables: Vec<Variable> = index.variables.clone();
        Source::new(Language::Js, &print(&Formula::new(Language::Js, &graph, &[id], &variables)).unwrap_or_default())
    };
    let entries = Table::List(values.iter().map(|&value| Value::Float(value)).collect());
    let source = written(&|graph, index| graph.add(Node::Lookup(Language::Js, entries.clone(), index)))?;

    let are_bits = values.len() < 32
        && (check.comparison.is_boolean() || values.iter().all(|&value| value == 0.0 || value == 1.0));
    let mask = are_bits.then(|| {
        written(&|graph, index| {
            let mask =
                values.iter().rev().fold(0.0, |mask, &value| mask * 2.0 + f64::from(Value::Float(value).is_on()));
            let [mask, one] = [mask, 1.0].map(|number| graph.constant(Value::Float(number)));
            let shifted = graph.add(Node::Apply(Language::Js, Op::Shr, [mask, index]));
            graph.add(Node::Apply(Language::Js, Op::BitAnd, [shifted, one]))
        })
    });
    Ok((source, check, mask.transpose()?.map(|mask| mask.text)))
}

fn refuse_reserved(language: Language, names: &[&str]) -> Result<()> {
    match names.iter().find(|name| !is_variable_in(language, name)) {
        Some(name) => fail(format!("'{name}' cannot be a variable in {language}; give it another name")),
        None => Ok(()),
    }
}
