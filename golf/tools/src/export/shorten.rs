//! One formula as short JavaScript: folded, ported, and searched for a shorter equal.

use std::time::Duration;

use adit_formula::internal::{Formula, Graph, Kinds, Language, Node, Op, Value, print};

use crate::check::{Check, Verdict};
use crate::comparison::Comparison;
use crate::error::{Error, Result};
use crate::port::port;
use crate::search::{Search, Target};
use crate::source::Source;

/// It is exhausted long before the time is up, so the answer does not depend on the machine.
const LONGEST_SEARCHED: usize = 7;
const SEARCH_TIME: Duration = Duration::from_secs(2);
const MOST_INPUTS: u128 = 1 << 22;
const SAMPLES: u32 = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// It holds for the whole tunnel, and so is no function.
    Whole,
    Layer,
    /// It is clamped to between 0 and 1.
    Level,
    /// As a switcher is read.
    Brightness,
}

#[derive(Clone)]
pub(super) struct Code {
    pub code: String,
    /// If it is a constant.
    pub value: Option<f64>,
}

impl Code {
    pub fn of(value: f64) -> Self {
        Self { code: spelt(Value::Float(value)), value: Some(value) }
    }

    /// Unless it is a constant, a statement gives it this name.
    pub fn named(self, name: &str, statements: &mut String) -> Self {
        if self.value.is_none() {
            *statements += &format!("{name}=({});", self.code);
        }
        Self { code: self.value.map_or(name.into(), |_| self.code), ..self }
    }
}

fn spelt(value: Value) -> String {
    let mut graph = Graph::default();
    let id = graph.constant(value);
    print(&Formula::new(Language::Js, &graph, &[id], &[])).unwrap_or_default()
}

pub(super) struct Shortener {
    check: Check,
    seconds: f64,
    is_quick: bool,
}

impl Shortener {
    pub fn new(seconds: f64, is_quick: bool) -> Result<Self> {
        let most_inputs = Some(if is_quick { 1 << 12 } else { MOST_INPUTS });
        let check = Check { comparison: Comparison::Absolute(1e-6), most_inputs, ..Check::default() };
        let mut shortener = Self { check, seconds, is_quick };
        shortener.declare(&[format!("w=0.0..{seconds:?}"), "x=1e-9..1024.0".into()])?;
        Ok(shortener)
    }

    pub fn declare(&mut self, ranges: &[String]) -> Result<()> {
        ranges.iter().try_for_each(|range| self.check.domain.declare(range))
    }

    /// The least and the most that a formula of the time was seen to give.
    pub fn reach(&self, formula: &Formula) -> [f64; 2] {
        let at =
            |step| formula.evaluate(&[Value::Float(self.seconds * f64::from(step) / f64::from(SAMPLES))])[0].number();
        let values = (0..=SAMPLES).map(at).map(|value| if value.is_nan() { f64::INFINITY } else { value });
        values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
    }

    pub fn code(&self, formula: Formula, kind: Use) -> Result<Code> {
        let source = Source::of_formula(folded(&formula));
        let graph = &source.formula.graph;
        let output = source.formula.outputs[0];
        let level = |value: Value| match kind {
            Use::Brightness if !value.is_on() => 0.0,
            Use::Brightness => value.number().abs().min(1.0),
            Use::Level => value.number().clamp(0.0, 1.0),
            _ => value.number(),
        };
        let value = graph.value_of(output).map(level);
        let mut code = port(&source, Language::Js, &self.check)?.text;
        if let Some(value) = value {
            let is_shorter = code.len() < Code::of(value).code.len() && matches!(kind, Use::Whole | Use::Layer);
            return Ok(if is_shorter { Code { code, value: Some(value) } } else { Code::of(value) });
        }
        let space = self.check.domain.bind(&[&source], &[])?;
        let facts = space.facts()[space.outputs[0][0]];
        let is_whole = source.formula.variables.iter().all(|variable| matches!(&*variable.name, "j" | "p"));
        if is_whole && !self.is_quick {
            code = self.searched(&source, code.len())?.unwrap_or(code);
        }
        let is_level = !facts.may_be_nan && facts.low >= 0.0 && facts.high <= 1.0;
        code = match kind {
            Use::Level | Use::Brightness if is_level || facts.kinds.without(Kinds::ERROR).is(Kinds::BOOL) => code,
            Use::Level => format!("Math.min(1,Math.max(0,({code})))"),
            Use::Brightness if facts.may_be_nan => format!("Math.min(1,Math.abs(({code})))||0"),
            Use::Brightness if facts.low >= 0.0 => format!("Math.min(1,({code}))"),
            Use::Brightness => format!("Math.min(1,Math.abs(({code})))"),
            _ => code,
        };
        Ok(Code { code: format!("({code})"), value: None })
    }

    fn searched(&self, source: &Source, length: usize) -> Result<Option<String>> {
        let search = Search {
            check: Check { comparison: Comparison::Exact, ..self.check.clone() },
            language: Language::Js,
            operators: None,
            literals: None,
            time: SEARCH_TIME,
            memory: 256 << 20,
            longest: LONGEST_SEARCHED.min(length - 1),
            threads: None,
        };
        match search.run_without_fallback(&Target::Formula(source.clone())).map(|found| found.best) {
            Ok(Some((formula, Verdict::Proved(_)))) if formula.len() < length => Ok(Some(formula)),
            Ok(_) | Err(Error::Failed(_) | Error::Mismatch(_)) => Ok(None),
        }
    }
}

/// With constants worked out where that is shorter, and without the errors of values that are dropped.
fn folded(formula: &Formula) -> Formula {
    let old = &formula.graph;
    let mut graph = Graph::default();
    let mut ids = Vec::new();
    let mut lengths = Vec::new();
    for (id, node) in old.nodes().iter().enumerate() {
        let value = old.value_of(id);
        let written = node.operands().iter().map(|&id| lengths[id]).fold(1, usize::saturating_add);
        let length = value.map_or(usize::MAX, |value| spelt(value).replace("Math.", "").len());
        lengths.push(if node.operands().is_empty() { length } else { length.min(written) });
        let new = match (node, value) {
            (_, Some(value)) if length <= written && value != Value::Error => Node::Constant(value),
            (&Node::Apply(_, Op::Then, [_, kept]), _) => graph[ids[kept]].clone(),
            (&Node::Apply(language, Op::Mul, [left, right]), _) if let Some(divisor) = halving(old.value_of(right)) => {
                Node::Apply(language, Op::Div, [ids[left], graph.constant(Value::Float(divisor))])
            }
            _ => node.renumbered(|id| ids[id]),
        };
        ids.push(graph.add(new));
    }
    Formula::new(formula.language, &graph, &[ids[formula.outputs[0]]], &formula.variables)
}

/// The power of two that a factor below 1 divides by.
fn halving(factor: Option<Value>) -> Option<f64> {
    factor.map(Value::number).filter(|it| it.to_bits() << 12 == 0 && (1e-3..1.0).contains(it)).map(f64::recip)
}
