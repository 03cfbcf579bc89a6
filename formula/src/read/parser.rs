//! The grammar that JS and Lua share: operators by precedence, calls, indexing and members.

use std::rc::Rc;

use super::lexer::{Kind, Token, tokens};
use super::syntax::{Expression, Form, Function, Link, Parameter, Statement};
use crate::error::{Result, Span, refuse};
use crate::operator::{Language, Op, Syntax, UNARY};

pub(super) const MAX_NESTING: usize = 256;

/// The precedence of the operands of Lua's `..`, which binds less than `+` and more than `<<`.
const JOINED: u8 = 11;

pub(super) struct Parser<'a> {
    pub language: Language,
    pub tokens: Vec<Token<'a>>,
    pub at: usize,
    depth: usize,
    /// The `var` names of the function that is being read.
    pub hoisted: Vec<String>,
}

impl<'a> Parser<'a> {
    pub fn new(language: Language, source: &'a str) -> Result<Self> {
        Ok(Self { language, tokens: tokens(language, source)?, at: 0, depth: 0, hoisted: Vec::new() })
    }

    pub fn ahead(&self, count: usize) -> &Token<'a> {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> &'a str {
        self.ahead(0).text
    }

    pub fn span(&self) -> Span {
        self.ahead(0).span.clone()
    }

    pub fn advance(&mut self) -> Span {
        let span = self.span();
        self.at += 1;
        span
    }

    pub fn accept(&mut self, text: &str) -> bool {
        let is_there = self.peek() == text;
        self.at += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) { Ok(()) } else { self.unexpected(&format!("'{text}'")) }
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        let message = match (self.peek(), self.language) {
            ("", _) => format!("the formula ends where {wanted} was expected"),
            ("for" | "while" | "repeat" | "do" | "goto", _) => "a formula cannot hold a loop".into(),
            ("!" | "?" | "&" | "*", Language::Lua) | ("#" | "and" | "or" | "not" | "then", Language::Js) => {
                format!(
                    "{wanted} was expected; this is read as {}, and only text that starts with lua: is Lua",
                    self.language
                )
            }
            (word @ ("typeof" | "new" | "null" | "this" | "void" | "switch" | "try" | "with" | "..."), _) => {
                format!("a formula cannot hold '{word}'")
            }
            _ => format!("{wanted} was expected"),
        };
        refuse(message, &self.span())
    }

    pub fn is_name(&self) -> bool {
        self.ahead(0).kind == Kind::Word && !self.language.is_keyword(self.peek())
    }

    pub fn name(&mut self) -> Result<String> {
        let name = if self.is_name() { self.peek().into() } else { self.unexpected("a name")? };
        self.advance();
        Ok(name)
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth > MAX_NESTING {
            return refuse(format!("nesting is limited to {MAX_NESTING} levels"), &self.span());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// An expression that reaches from `start` to the last token read.
    pub fn since(&self, start: &Span, form: Form) -> Expression {
        Expression { form, span: start.start..self.tokens[(self.at - 1).min(self.tokens.len() - 1)].span.end }
    }

    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.accept(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The items up to a closing bracket.
    pub fn until<T>(&mut self, closer: &str, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let items = if self.peek() == closer { Vec::new() } else { self.separated(item)? };
        self.expect(closer)?;
        Ok(items)
    }

    /// One expression, without JS's comma.
    pub fn expression(&mut self) -> Result<Expression> {
        self.nested(|parser| if parser.language == Language::Js { parser.js_assignment() } else { parser.operators(0) })
    }

    pub fn infix(&self, text: &str) -> Option<(Op, u8)> {
        self.language.operators().iter().find_map(|&(op, syntax)| match syntax {
            Syntax::Infix(spelling, precedence) if spelling == text => Some((op, precedence)),
            _ => None,
        })
    }

    /// Operands joined by operators of at least this precedence.
    pub fn operators(&mut self, least: u8) -> Result<Expression> {
        let first = self.prefixed()?;
        let mut links = Vec::new();
        let mut has_coalesce = false;
        let mut has_logic = false;
        loop {
            if self.language == Language::Lua && self.peek() == ".." && least <= JOINED {
                let span = self.advance();
                links.push((Link::Join(self.nested(|parser| parser.operators(JOINED))?), span));
            }
            let Some((op, precedence)) = self.infix(self.peek()).filter(|&(_, precedence)| precedence >= least) else {
                break;
            };
            has_coalesce = has_coalesce || op == Op::Coalesce;
            has_logic = has_logic || matches!(op, Op::And | Op::Or);
            let span = self.advance();
            if self.language == Language::Js
                && op == Op::Pow
                && matches!(first.form, Form::Prefix(..))
                && links.is_empty()
            {
                return refuse("JS needs brackets around a sign before **", &span);
            }
            if has_coalesce && has_logic {
                return refuse("JS needs brackets between ?? and && or ||", &span);
            }
            let [_, right] = self.language.operand_precedences(op, precedence);
            let operand =
                if op == Op::Pow { self.nested(|parser| parser.operators(right))? } else { self.operators(right)? };
            links.push((Link::Infix(op, operand), span));
        }
        Ok(self.chain(first, links))
    }

    fn chain(&self, first: Expression, links: Vec<(Link, Span)>) -> Expression {
        if links.is_empty() { first } else { self.since(&first.span.clone(), Form::Chain(first.into(), links)) }
    }

    fn prefixed(&mut self) -> Result<Expression> {
        let is_spelt = |row: &&(Op, Syntax)| matches!(row.1, Syntax::Prefix(spelling) if spelling == self.peek());
        let op = self.language.operators().iter().find(is_spelt).map(|row| row.0);
        if op.is_none() && !(self.language == Language::Lua && self.peek() == "#") {
            return if self.language == Language::Js { self.js_operand() } else { self.lua_operand() };
        }
        let start = self.advance();
        let operand = self.nested(|parser| parser.operators(UNARY))?.into();
        Ok(self.since(
            &start,
            match op {
                Some(op) => Form::Prefix(op, operand),
                None => Form::Chain(operand, vec![(Link::Member("#".into()), start.clone())]),
            },
        ))
    }

    /// A number, a string or a name.
    pub fn word(&mut self) -> Result<Expression> {
        let form = match &self.ahead(0).kind {
            Kind::Number(value) => Form::Constant(*value),
            Kind::Text(units) => Form::Text(units.clone()),
            _ if self.is_name() => Form::Name(self.peek().into()),
            _ if matches!(self.peek(), "true" | "false") => {
                Form::Constant(crate::value::Value::Bool(self.peek() == "true"))
            }
            _ => return self.unexpected("a value"),
        };
        Ok(Expression { form, span: self.advance() })
    }

    /// Any calls, indices and members after an operand.
    pub fn suffixed(&mut self, first: Expression) -> Result<Expression> {
        let mut links = Vec::new();
        loop {
            let start = self.span();
            let link = if self.accept("(") {
                Link::Call(self.until(")", Self::expression)?)
            } else if self.language == Language::Lua && self.peek() == "{" {
                Link::Call(vec![self.lua_operand()?])
            } else if self.language == Language::Lua && matches!(self.ahead(0).kind, Kind::Text(_)) {
                Link::Call(vec![self.word()?])
            } else if self.accept("[") {
                let index = if self.language == Language::Js { self.js_sequence()? } else { self.expression()? };
                self.expect("]")?;
                Link::Index(index)
            } else if self.accept(".") {
                Link::Member(self.name()?)
            } else if self.language == Language::Lua && self.accept(":") {
                Link::Member(format!(":{}", self.name()?))
            } else {
                return Ok(self.chain(first, links));
            };
            links.push((link, start.start..self.tokens[self.at - 1].span.end));
        }
    }

    pub fn parameter(&mut self) -> Result<Parameter> {
        let span = self.span();
        let name = self.name()?;
        let default = (self.language == Language::Js && self.accept("=")).then(|| self.expression()).transpose()?;
        Ok(Parameter { name, span, default })
    }

    pub fn function(
        &mut self,
        parameters: Vec<Parameter>,
        body: impl FnOnce(&mut Self) -> Result<Vec<Statement>>,
    ) -> Result<Rc<Function>> {
        let outer = std::mem::take(&mut self.hoisted);
        let body = body(self)?;
        Ok(Rc::new(Function { parameters, hoisted: std::mem::replace(&mut self.hoisted, outer), body }))
    }
}

/// A program gives what it returns, or else its last expression or the last thing that it names.
pub(super) fn with_result(mut body: Vec<Statement>, end: Span) -> Vec<Statement> {
    let last_name = match body.pop() {
        Some(Statement::Evaluate(last)) => {
            body.push(Statement::Return(vec![last]));
            return body;
        }
        Some(last) => {
            let name = if let Statement::Declare(names, _) | Statement::Assign(names, _) = &last {
                names.last().cloned()
            } else {
                None
            };
            body.push(last);
            name
        }
        None => None,
    };
    body.extend(last_name.map(|name| Statement::Return(vec![Expression { form: Form::Name(name), span: end }])));
    body
}
