//! What candidates are made of, and what each part costs to print.

use std::fmt;

use adit_formula::internal::{
    ATOM, EXACT, Formula, Graph, Id, Language, Node, Op, Syntax, UNARY, Value, Variable, apply, print,
};

use super::problem::Problem;
use crate::error::{Result, fail};

const USUAL_LITERALS: &str = "0..99,.1,.2,.3,.4,.5,.6,.7,.8,.9";
const MOST_LITERALS: usize = 100_000;
const LONGEST_OWN_CONSTANT: usize = 5;

/// How tightly an expression binds, and whether it is one of Lua's booleans, which take no arithmetic.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Class {
    pub precedence: u8,
    pub is_boolean: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Operator {
    /// `None` is a pair of brackets.
    pub op: Option<Op>,
    pub is_binary: bool,
    pub length: usize,
    pub gives: Class,
    /// The least that each operand may be.
    pub takes: [Class; 2],
}

impl Class {
    pub const ATOM: Self = Self { precedence: ATOM, is_boolean: false };

    pub fn admits(self, operand: Class) -> bool {
        operand.precedence >= self.precedence && operand.is_boolean == self.is_boolean
    }
}

pub(super) struct Atom {
    pub node: Node,
    pub length: usize,
}

pub(super) struct Grammar {
    pub language: Language,
    pub operators: Vec<Operator>,
    pub atoms: Vec<Atom>,
    variables: Vec<Variable>,
    literals: String,
}

/// Lua's errors, and its integers that no float holds, are NaN here, and spread.
#[inline(always)]
pub(super) fn compute(language: Language, op: Op, a: f64, b: f64) -> f64 {
    if language == Language::Js {
        return apply(language, op, Value::Float(a), Value::Float(b)).number();
    }
    let value = |number: f64| match op {
        Op::And | Op::Or | Op::Not => Value::Bool(number != 0.0),
        _ => Value::Float(number),
    };
    let result = apply(language, op, value(a), value(b)).number();
    if result.abs() < EXACT && !a.is_nan() && !b.is_nan() { result + 0.0 } else { f64::NAN }
}

impl Grammar {
    pub fn new(problem: &Problem, given_operators: Option<&str>, given_literals: Option<&str>) -> Result<Self> {
        let language = problem.language;
        let target = &problem.target.formula;
        let names: Vec<&str> = problem.names.iter().map(String::as_str).collect();
        let literals = given_literals.unwrap_or(USUAL_LITERALS).to_owned();
        let mut grammar = Self::new_with(language, operators(language, given_operators)?, &names, &numbers(&literals)?);
        let own = (0..target.graph.nodes().len())
            .filter_map(|id| target.graph.value_of(id))
            .map(|value| value.number().abs())
            .filter(|number| number.is_finite() && given_literals.is_none());
        let own: Vec<Atom> = own.map(|number| grammar.atom(literal(number))).collect();
        grammar.atoms.extend(own.into_iter().filter(|atom| atom.length <= LONGEST_OWN_CONSTANT));
        Ok(Self { literals, ..grammar })
    }

    /// With every operator, and so many variables of one character.
    pub fn of_literals(language: Language, variables: usize, literals: &[f64]) -> Self {
        Self::new_with(language, operators(language, None).unwrap_or_default(), &vec!["x"; variables], literals)
    }

    fn new_with(language: Language, operators: Vec<Operator>, names: &[&str], literals: &[f64]) -> Self {
        let variables = names.iter().map(|name| Variable::named(name)).collect();
        let grammar = Self { language, operators, atoms: Vec::new(), variables, literals: String::new() };
        let nodes = (0..names.len()).map(Node::Input).chain(literals.iter().copied().map(literal));
        Self { atoms: nodes.map(|node| grammar.atom(node)).collect(), ..grammar }
    }

    fn atom(&self, node: Node) -> Atom {
        let mut graph = Graph::default();
        let id = graph.add(node.clone());
        Atom { node, length: self.text(&graph, id).chars().count() }
    }

    /// What the real printer prints.
    pub fn text(&self, graph: &Graph, id: Id) -> String {
        print(&Formula::new(self.language, graph, &[id], &self.variables)).unwrap_or_default()
    }

    /// Whether `left op right` has a twin of the same length and precedence with its operands swapped.
    pub fn has_mirror(&self, operator: &Operator, left: Class, right: Class) -> bool {
        let mirror = operator.op.and_then(Op::mirrored);
        mirror.is_some()
            && self
                .operators
                .iter()
                .any(|other| other.op == mirror && other.takes[0].admits(right) && other.takes[1].admits(left))
    }
}

impl fmt::Display for Grammar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut spellings = Vec::new();
        for op in self.operators.iter().filter_map(|operator| operator.op) {
            spellings
                .extend(self.language.syntax(op).and_then(spelling).filter(|spelling| !spellings.contains(spelling)));
        }
        write!(f, "the operators {} and the literals {}", spellings.join(" "), self.literals)
    }
}

fn spelling(syntax: Syntax) -> Option<&'static str> {
    match syntax {
        Syntax::Prefix(spelling) | Syntax::Infix(spelling, _) => Some(spelling),
        Syntax::Call(..) => None,
    }
}

fn operators(language: Language, wanted: Option<&str>) -> Result<Vec<Operator>> {
    // On numbers, these only repeat shorter ones.
    let rows = language
        .operators()
        .iter()
        .filter(|(op, _)| !matches!(op, Op::Plus | Op::StrictEq | Op::StrictNe | Op::Coalesce));
    let rows: Vec<(Op, Syntax, &str)> =
        rows.filter_map(|&(op, syntax)| Some((op, syntax, spelling(syntax)?))).collect();
    let wanted: Option<Vec<&str>> = wanted.map(|list| list.split([' ', ',']).filter(|word| !word.is_empty()).collect());
    if let Some(unknown) = wanted.iter().flatten().find(|word| rows.iter().all(|row| row.2 != **word)) {
        return fail(format!("a search in {language} has no operator '{unknown}'; put spaces between them"));
    }
    let is_lua = language == Language::Lua;
    let class = |precedence, is_boolean| Class { precedence, is_boolean };
    let chosen = rows.into_iter().filter(|row| wanted.as_ref().is_none_or(|wanted| wanted.contains(&row.2))).map(
        |(op, syntax, spelling)| {
            let is_logic = is_lua && matches!(op, Op::And | Op::Or | Op::Not);
            let (is_binary, precedence, takes) = match syntax {
                Syntax::Infix(_, precedence) => (true, precedence, language.operand_precedences(op, precedence)),
                _ => (false, UNARY, [UNARY; 2]),
            };
            let spaces = if is_logic && is_binary { 2 } else { 0 };
            let gives = class(precedence, is_logic || is_lua && op.is_comparison());
            Operator {
                op: Some(op),
                is_binary,
                length: spelling.len() + spaces,
                gives,
                takes: takes.map(|least| class(least, is_logic)),
            }
        },
    );
    let brackets = [false, true].into_iter().filter(|&is_boolean| is_lua || !is_boolean).map(|is_boolean| Operator {
        op: None,
        is_binary: false,
        length: 2,
        gives: class(ATOM, is_boolean),
        takes: [class(0, is_boolean); 2],
    });
    Ok(chosen.chain(brackets).collect())
}

fn literal(number: f64) -> Node {
    Node::Constant(Value::Float(number).integer().map_or(Value::Float(number), Value::Int))
}

pub(super) fn usual_literals() -> Vec<f64> {
    numbers(USUAL_LITERALS).unwrap_or_default()
}

fn numbers(list: &str) -> Result<Vec<f64>> {
    let mut numbers = Vec::new();
    for item in list.split([',', ' ']).filter(|item| !item.is_empty()) {
        let range = item.split_once("..").and_then(|(low, high)| Some(low.parse::<u32>().ok()?..=high.parse().ok()?));
        match (range, item.parse::<f64>()) {
            (Some(range), _) if !range.is_empty() => numbers.extend(range.take(MOST_LITERALS + 1).map(f64::from)),
            (_, Ok(number)) if (0.0..EXACT).contains(&number) => numbers.push(number),
            _ => return fail(format!("'{item}' is not a literal such as 7 or .5, or a range such as 0..99")),
        }
        if numbers.len() > MOST_LITERALS {
            return fail(format!("a search is limited to {MOST_LITERALS} literals"));
        }
    }
    Ok(numbers)
}
