//! Builds and prints expressions in the answer's language.

use adit_formula::internal::{EXACT, Formula, Graph, Language, Op, Style, Syntax, Value, Variable, print_in};

use super::expression::Expression;

pub(super) struct Writer {
    pub language: Language,
    style: Style,
    /// The last is the hole.
    variables: Vec<Variable>,
}

impl Writer {
    pub fn new(language: Language, style: Style, names: &[String]) -> Self {
        let variables = names.iter().map(String::as_str).chain(["?"]).map(Variable::named).collect();
        Self { language, style: Style { are_bytes_in_range: true, ..style }, variables }
    }

    pub fn is_lua(&self) -> bool {
        self.language == Language::Lua
    }

    pub fn variables(&self) -> Vec<Expression> {
        (0..self.variables.len() - 1).map(Expression::variable).collect()
    }

    pub fn text(&self, expression: &Expression) -> Option<String> {
        let mut graph = Graph::default();
        let id = expression.add_to(&mut graph, self.variables.len() - 1);
        print_in(&self.style, &Formula::new(self.language, &graph, &[id], &self.variables))
    }

    /// A hole counts as one character. What cannot be printed is longer than anything.
    pub fn length(&self, expression: &Expression) -> usize {
        self.text(expression).map_or(u32::MAX as usize, |text| text.chars().count())
    }

    pub fn has_infix(&self, op: Op) -> bool {
        matches!(self.language.syntax(op), Some(Syntax::Infix(..)))
    }

    /// In Lua a whole number is an integer, unless it is shorter as a float such as `1e4`.
    pub fn number(&self, number: f64) -> Expression {
        let is_integer = self.is_lua() && number.fract() == 0.0 && number.abs() < EXACT;
        let is_round = number != 0.0 && number % 1000.0 == 0.0;
        Expression::constant(if is_integer && !is_round {
            Value::Int(number as i64)
        } else {
            Value::Float(number + 0.0)
        })
    }

    pub fn unary(&self, op: Op, operand: &Expression) -> Expression {
        Expression::unary(self.language, op, operand.clone())
    }

    pub fn binary(&self, op: Op, left: &Expression, right: &Expression) -> Expression {
        Expression::binary(self.language, op, left.clone(), right.clone())
    }

    pub fn with_number(&self, op: Op, left: &Expression, number: f64) -> Expression {
        self.binary(op, left, &self.number(number))
    }

    pub fn choice(&self, condition: &Expression, yes: &Expression, no: &Expression) -> Expression {
        Expression::choice(self.language, condition.clone(), yes.clone(), no.clone())
    }

    pub fn plus(&self, term: &Expression, offset: f64) -> Expression {
        match offset {
            0.0 => term.clone(),
            ..0.0 => self.with_number(Op::Sub, term, -offset),
            _ => self.with_number(Op::Add, term, offset),
        }
    }

    /// `term op factor + offset`, where `op` multiplies or divides, with no needless sign or number.
    pub fn scaled(&self, term: &Expression, op: Op, factor: f64, offset: f64) -> Expression {
        let product = |factor: f64| if factor == 1.0 { term.clone() } else { self.with_number(op, term, factor) };
        match factor {
            ..0.0 if offset != 0.0 => self.binary(Op::Sub, &self.number(offset), &product(-factor)),
            -1.0 => self.unary(Op::Neg, term),
            _ => self.plus(&product(factor), offset),
        }
    }

    /// The shortest way to round down. JS's rounds a negative number up.
    pub fn truncated(&self, term: &Expression) -> Expression {
        if self.is_lua() { self.with_number(Op::FloorDiv, term, 1.0) } else { self.with_number(Op::BitOr, term, 0.0) }
    }
}
