//! Whether a value is an integer or a float, and where that makes no difference.

use adit_formula::internal::{Op, Value};

use super::knowledge::Knowledge;
use super::library::{Reading, Role};
use super::place::Place;
use super::survey::Survey;
use super::tree::{Kind, Node};

/// A variable of any sort may also be nil, if it has not been set yet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sort {
    /// No value has been seen so far.
    Unset,
    Integer,
    Float,
    Number,
    Any,
}

impl Sort {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unset, only) | (only, Self::Unset) => only,
            _ if self == other => self,
            (Self::Any, _) | (_, Self::Any) => Self::Any,
            _ => Self::Number,
        }
    }

    /// Of a sum or the like. Lua makes a number of a string there.
    fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Float, _) | (_, Self::Float) => Self::Float,
            (Self::Unset, _) | (_, Self::Unset) => Self::Unset,
            (Self::Integer, Self::Integer) => Self::Integer,
            _ => Self::Number,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Float | Self::Number)
    }
}

impl Knowledge {
    pub(super) fn find_sorts(&mut self, survey: &Survey) {
        let own: Vec<_> = survey.variables().filter(|&variable| !survey.is_fixed(variable)).collect();
        own.iter().for_each(|&variable| self.sorts[variable] = Sort::Unset);
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for &variable in &own {
                let sorts = survey.writes(variable).map(|write| self.sort_given(write));
                let sort = sorts.fold(self.sorts[variable], Sort::or);
                is_settled &= std::mem::replace(&mut self.sorts[variable], sort) == sort;
            }
        }
    }

    fn sort_given(&self, target: Place) -> Sort {
        match (target.given(), target.setter()) {
            (Some(value), _) => self.sort(&value),
            (_, Some(setter)) if setter.kind == Kind::For => {
                let values = &setter.children[1].children;
                self.sort(&values[0]).with(values.get(2).map_or(Sort::Integer, |step| self.sort(step)))
            }
            _ => Sort::Any,
        }
    }

    pub fn sort(&self, node: &Node) -> Sort {
        let of = |index: usize| self.sort(&node.children[index]);
        match node.kind {
            Kind::Constant(Value::Int(_)) => Sort::Integer,
            Kind::Constant(Value::Float(_)) => Sort::Float,
            _ if self.is_bewitched => Sort::Any,
            Kind::Variable(_) | Kind::Index if matches!(self.path(node), Some("math.pi" | "math.huge")) => Sort::Float,
            Kind::Variable(variable) => self.sorts.get(variable).copied().unwrap_or(Sort::Any),
            Kind::First => of(0),
            Kind::Length => Sort::Integer,
            Kind::Unary(op) | Kind::Binary(op) if op.is_bitwise() => Sort::Integer,
            Kind::Unary(Op::Neg) => of(0).with(Sort::Integer),
            Kind::Binary(Op::Div | Op::Pow) => Sort::Float,
            Kind::Binary(Op::Add | Op::Sub | Op::Mul | Op::Rem | Op::FloorDiv) => of(0).with(of(1)),
            Kind::Call => match (self.role(node), self.called(node), node.children.len() - 1) {
                (_, Some("math.abs"), 1) => of(1).with(Sort::Integer),
                (_, Some("math.min" | "math.max"), 1..) => (1..node.children.len()).map(of).fold(Sort::Unset, Sort::or),
                (Some(Role::Pure(sort)), ..) => sort,
                (Some(Role::Clock), ..) | (_, Some("math.random"), 0) | (_, Some("fft" | "ffts"), _) => Sort::Float,
                (Some(Role::Peek), ..) => Sort::Integer,
                (_, Some("math.random"), _) => Sort::Number,
                _ => Sort::Any,
            },
            _ => Sort::Any,
        }
    }
}

impl Place<'_> {
    pub fn sort(self) -> Sort {
        self.survey.knowledge.sort(&self)
    }

    /// How the library's function reads it, if it is an argument of one.
    pub fn reading(self) -> Option<Reading> {
        self.survey.chunk.dialect.reading(self.parent()?.called()?, self.index().checked_sub(1)?)
    }

    /// Whether an integer here does what the float of the same value does.
    pub fn takes_either_subtype(self) -> bool {
        let Some(parent) = self.parent().filter(|_| !self.survey.knowledge.is_bewitched) else { return false };
        let other_sort = || parent.part(1 - self.index()).map(Place::sort);
        match parent.kind {
            Kind::Binary(Op::Div | Op::Pow) => true,
            Kind::Binary(op) if op.is_comparison() || op.is_bitwise() => true,
            Kind::Binary(Op::Add | Op::Sub | Op::Mul | Op::Rem | Op::FloorDiv) => other_sort() == Some(Sort::Float),
            Kind::Index => self.index() == 1,
            Kind::List => self.index() == 1 && parent.parent().is_some_and(|it| it.kind == Kind::For),
            _ => self.reading().is_some(),
        }
    }

    /// Whether it is never nil or false.
    pub fn is_truthy(self) -> bool {
        match self.kind {
            Kind::Constant(value) => !matches!(value, Value::Nil | Value::Bool(false)),
            Kind::Text(_) | Kind::Table | Kind::Function | Kind::Loaded => true,
            Kind::Binary(Op::Or) => self.parts().any(Self::is_truthy),
            Kind::Variable(variable) => {
                let is_set_truthy = |write: Self| match write.given() {
                    Some(value) => {
                        value.as_variable().is_none() && value.kind != Kind::Binary(Op::Or) && value.is_truthy()
                    }
                    None => write.setter().is_some_and(|setter| setter.kind == Kind::For),
                };
                self.survey.is_set_before_use(variable) && self.survey.writes(variable).all(is_set_truthy)
            }
            _ => self.sort().is_number(),
        }
    }
}
