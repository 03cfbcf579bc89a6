//! JavaScript's own grammar.

use std::rc::Rc;

use super::parser::{Parser, with_result};
use super::syntax::{Expression, Form, Function, Link, Statement};
use crate::error::{Result, refuse};
use crate::operator::Op;
use crate::value::Value;

impl Parser<'_> {
    pub fn js_program(&mut self) -> Result<Rc<Function>> {
        self.function(Vec::new(), |parser| Ok(with_result(parser.js_statements("")?, parser.span())))
    }

    fn js_statements(&mut self, closer: &str) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        while self.peek() != closer {
            statements.extend(self.js_statement()?);
        }
        Ok(statements)
    }

    fn js_block(&mut self) -> Result<Vec<Statement>> {
        self.expect("{")?;
        let statements = self.nested(|parser| parser.js_statements("}"))?;
        self.advance();
        Ok(statements)
    }

    fn js_statement(&mut self) -> Result<Vec<Statement>> {
        let statements = match self.peek() {
            ";" => Vec::new(),
            "{" => return Ok(vec![Statement::Block(self.js_block()?)]),
            "if" => return self.nested(Self::js_if),
            "function" if self.ahead(1).text != "(" => {
                let name = self.ahead(1).text.to_owned();
                self.hoisted.push(name.clone());
                return Ok(vec![Statement::Assign(vec![name], vec![self.js_operand()?])]);
            }
            "return" => {
                self.advance();
                let value = (!self.is_at_statement_end()).then(|| self.js_sequence()).transpose()?;
                vec![Statement::Return(value.into_iter().collect())]
            }
            keyword @ ("var" | "let" | "const") => {
                self.advance();
                self.separated(|parser| parser.js_declaration(keyword == "var"))?.into_iter().flatten().collect()
            }
            _ => vec![Statement::Evaluate(self.js_sequence()?)],
        };
        if self.accept(";") || self.is_at_statement_end() { Ok(statements) } else { self.unexpected("an operator") }
    }

    fn is_at_statement_end(&self) -> bool {
        matches!(self.peek(), ";" | "}" | "") || self.ahead(0).starts_line
    }

    fn js_if(&mut self) -> Result<Vec<Statement>> {
        self.advance();
        self.expect("(")?;
        let condition = self.js_sequence()?;
        self.expect(")")?;
        let yes = self.js_statement()?;
        let no = if self.accept("else") { self.js_statement()? } else { Vec::new() };
        Ok(vec![Statement::If(condition, [yes, no])])
    }

    fn js_declaration(&mut self, is_hoisted: bool) -> Result<Option<Statement>> {
        let name = self.name()?;
        let value = self.accept("=").then(|| self.expression()).transpose()?;
        if is_hoisted {
            self.hoisted.push(name.clone());
            return Ok(value.map(|value| Statement::Assign(vec![name], vec![value])));
        }
        Ok(Some(Statement::Declare(vec![name], value.into_iter().collect())))
    }

    pub fn js_sequence(&mut self) -> Result<Expression> {
        let start = self.span();
        let items = self.separated(Self::expression)?;
        Ok(self.since(&start, Form::Sequence(items)))
    }

    pub fn js_assignment(&mut self) -> Result<Expression> {
        let start = self.span();
        if self.is_at_arrow() {
            let parameters = if self.accept("(") { self.until(")", Self::parameter)? } else { vec![self.parameter()?] };
            self.advance();
            let function = self.function(parameters, |parser| match parser.peek() {
                "{" => parser.js_block(),
                _ => Ok(vec![Statement::Return(vec![parser.expression()?])]),
            })?;
            return Ok(self.since(&start, Form::Function(function)));
        }
        let left = self.operators(0)?;
        if self.accept("?") {
            let yes = self.expression()?;
            self.expect(":")?;
            let no = self.expression()?;
            return Ok(self.since(&start, Form::Ternary([left, yes, no].into())));
        }
        let op = match self.peek().strip_suffix('=') {
            Some("") => None,
            Some(spelling) if self.infix(spelling).is_some() => self.infix(spelling).map(|(op, _)| op),
            _ => return Ok(left),
        };
        let name = variable(&left)?;
        let span = self.advance();
        let mut value = self.expression()?;
        if let Some(op) = op {
            value = self.since(&start, Form::Chain(left.into(), vec![(Link::Infix(op, value), span)]));
        }
        Ok(self.since(&start, Form::Assign(name, value.into())))
    }

    fn is_at_arrow(&self) -> bool {
        // Parameters start with a name, which spares deep brackets a long look ahead.
        let may_be = self.peek() != "(" || self.ahead(1).text == ")" || matches!(self.ahead(2).text, "," | ")" | "=");
        let mut depth = 0;
        let closes = |count: &usize| {
            depth += i32::from(self.ahead(*count).text == "(") - i32::from(self.ahead(*count).text == ")");
            depth <= 0 || self.ahead(*count).text.is_empty()
        };
        may_be && (0..).find(closes).is_some_and(|last| self.ahead(last + 1).text == "=>")
    }

    pub fn js_operand(&mut self) -> Result<Expression> {
        let start = self.span();
        let step = |text| [("++", Op::Add), ("--", Op::Sub)].into_iter().find(|step| step.0 == text).map(|step| step.1);
        if let Some(op) = step(self.peek()) {
            self.advance();
            let target = self.word()?;
            let name = variable(&target)?;
            let old = self.since(&start, Form::Prefix(Op::Plus, target.into()));
            let one = self.since(&start, Form::Constant(Value::Float(1.0)));
            let new = self.since(&start, Form::Chain(old.into(), vec![(Link::Infix(op, one), start.clone())]));
            return Ok(self.since(&start, Form::Assign(name, new.into())));
        }
        let first = match self.peek() {
            "(" => {
                self.advance();
                let inner = self.js_sequence()?;
                self.expect(")")?;
                self.since(&start, inner.form)
            }
            "[" => self.js_array()?,
            "function" => {
                self.at += 1 + usize::from(self.ahead(1).text != "(");
                self.expect("(")?;
                let parameters = self.until(")", Self::parameter)?;
                let function = self.function(parameters, Self::js_block)?;
                return Ok(self.since(&start, Form::Function(function)));
            }
            _ => self.word()?,
        };
        let operand = self.suffixed(first)?;
        let Some(op) = step(self.peek()).filter(|_| !self.ahead(0).starts_line) else { return Ok(operand) };
        self.advance();
        Ok(self.since(&start, Form::Postfix(variable(&operand)?, op)))
    }

    fn js_array(&mut self) -> Result<Expression> {
        let start = self.advance();
        let mut items = Vec::new();
        while !self.accept("]") {
            let hole = Expression { form: Form::Constant(Value::Nil), span: self.span() };
            items.push(if self.peek() == "," { hole } else { self.expression()? });
            if !self.accept(",") && self.peek() != "]" {
                return self.unexpected("']'");
            }
        }
        Ok(self.since(&start, Form::List(items)))
    }
}

fn variable(target: &Expression) -> Result<String> {
    match &target.form {
        Form::Name(name) => Ok(name.clone()),
        _ => refuse("a formula can assign only to a variable", &target.span),
    }
}
