//! The syntax tree of both languages.

use std::rc::Rc;
use std::sync::Arc;

use crate::error::Span;
use crate::operator::Op;
use crate::value::Value;

pub(super) struct Expression {
    pub form: Form,
    pub span: Span,
}

pub(super) enum Form {
    Constant(Value),
    Name(String),
    /// UTF-16 units in JS, and bytes in Lua.
    Text(Arc<[u16]>),
    List(Vec<Expression>),
    /// A Lua table in which some values have keys.
    Record(Vec<(Option<Expression>, Expression)>),
    Function(Rc<Function>),
    Prefix(Op, Box<Expression>),
    /// An operand and what is done to it, from left to right. It is flat, so length costs no depth.
    Chain(Box<Expression>, Vec<(Link, Span)>),
    /// A condition and its two values.
    Ternary(Box<[Expression; 3]>),
    Assign(String, Box<Expression>),
    /// `x++` or `x--`.
    Postfix(String, Op),
    /// JS's comma, or any brackets.
    Sequence(Vec<Expression>),
}

pub(super) enum Link {
    Infix(Op, Expression),
    /// Lua's `..`.
    Join(Expression),
    Call(Vec<Expression>),
    Index(Expression),
    Member(String),
}

pub(super) struct Parameter {
    pub name: String,
    pub span: Span,
    pub default: Option<Expression>,
}

pub(super) struct Function {
    pub parameters: Vec<Parameter>,
    /// The names of JS's `var`.
    pub hoisted: Vec<String>,
    pub body: Vec<Statement>,
}

pub(super) enum Statement {
    Declare(Vec<String>, Vec<Expression>),
    Assign(Vec<String>, Vec<Expression>),
    Evaluate(Expression),
    If(Expression, [Vec<Statement>; 2]),
    Block(Vec<Statement>),
    Return(Vec<Expression>),
}
