//! Lua's `string.sub`, and strings as numbers. A slice becomes a look-up in a table of all that it can be.

use std::sync::Arc;

use super::lexer::{Kind, tokens};
use super::lower::Lowering;
use super::state::Lowered;
use super::strings::decoded;
use crate::error::{Result, Span, refuse};
use crate::graph::{Id, Node};
use crate::operator::{Language, Op};
use crate::table::Table;
use crate::value::Value;

/// A part of a constant string, whose ends depend on the inputs.
#[derive(Clone, PartialEq)]
pub(super) struct Slice {
    units: Arc<[u16]>,
    ends: [Id; 2],
}

impl Lowered {
    pub fn is_string(&self) -> bool {
        match self {
            Self::Choice(_, sides) => sides.iter().any(Self::is_string),
            _ => matches!(self, Self::Text(_) | Self::Slice(_)),
        }
    }
}

impl Lowering {
    /// `sub`, `byte` or `tonumber`.
    pub fn call_on_string(&mut self, name: &str, string: &Lowered, rest: &[Lowered], span: &Span) -> Result<Lowered> {
        let rest = rest.iter().map(|argument| self.scalar(argument, span)).collect::<Result<Vec<Id>>>()?;
        let constant = |id: Id| self.graph.value_of(id).and_then(Value::integer);
        let first_code = |units: &[u16]| units.first().map_or(Value::Nil, |&unit| Value::Int(unit.into()));
        let id = match (name, string, &rest[..]) {
            ("sub", Lowered::Text(units), &[from]) => {
                let last = self.graph.constant(Value::Int(-1));
                return self.slice(units, [from, last], span);
            }
            ("sub", Lowered::Text(units), &[from, to]) => return self.slice(units, [from, to], span),
            ("byte", Lowered::Text(units), &[index]) => {
                return self.look_up(Table::Codes(units.clone()), &Lowered::Scalar(index), span);
            }
            ("byte", _, []) => self.of_string(string, &first_code, span)?,
            ("tonumber", _, []) => self.of_string(string, &numeral, span)?,
            ("tonumber", _, &[base]) if let Some(base @ 2..=36) = constant(base) => {
                let whole = |units: &[u16]| i64::from_str_radix(decoded(units).trim_matches(is_space), base as u32);
                self.of_string(string, &|units| whole(units).map_or(Value::Nil, Value::Int), span)?
            }
            _ => return refuse(format!("in a formula, {name} cannot take these arguments"), span),
        };
        Ok(Lowered::Scalar(id))
    }

    /// Lua's arithmetic takes a string as the number that it spells.
    pub fn operand(&mut self, op: Op, lowered: Lowered, span: &Span) -> Result<Id> {
        use Op::{Add, Div, FloorDiv, Mul, Neg, Pow, Rem, Sub};
        let is_arithmetic = matches!(op, Neg | Add | Sub | Mul | Div | FloorDiv | Rem | Pow);
        match self.first(lowered) {
            string if self.language == Language::Lua && is_arithmetic && string.is_string() => {
                self.of_string(&string, &numeral, span)
            }
            other => self.scalar(&other, span),
        }
    }

    /// `==` or `~=`.
    pub fn compare_strings(&mut self, op: Op, left: &Lowered, right: &Lowered, span: &Span) -> Result<Id> {
        let ((Lowered::Text(known), other) | (other, Lowered::Text(known))) = (left, right) else {
            return refuse("a formula can compare a string only with a constant string", span);
        };
        let found = self.of_string(other, &|units| if *units == **known { Value::Int(1) } else { Value::Nil }, span)?;
        let one = self.graph.constant(Value::Int(1));
        Ok(self.apply(op, found, one))
    }

    fn slice(&mut self, units: &Arc<[u16]>, ends: [Id; 2], span: &Span) -> Result<Lowered> {
        self.spend(units.len(), span)?;
        Ok(match ends.map(|id| self.graph.value_of(id).and_then(Value::integer)) {
            [Some(from), Some(to)] => Lowered::Text(part(units, from, to).into()),
            _ => Lowered::Slice(Slice { units: units.clone(), ends }),
        })
    }

    fn of_string(&mut self, string: &Lowered, function: &dyn Fn(&[u16]) -> Value, span: &Span) -> Result<Id> {
        match string {
            Lowered::Text(units) => self.spend(units.len(), span).map(|()| self.graph.constant(function(units))),
            Lowered::Slice(slice) => self.of_slice(slice, function, span),
            Lowered::Choice(condition, sides) => {
                let yes = self.deeper(span, |this| this.of_string(&sides[0], function, span))?;
                let no = self.deeper(span, |this| this.of_string(&sides[1], function, span))?;
                Ok(self.graph.select(Language::Lua, [*condition, yes, no]))
            }
            Lowered::Scalar(id) if self.graph.value_of(*id) == Some(Value::Nil) => Ok(*id),
            _ => refuse("a string is needed here", span),
        }
    }

    fn of_slice(&mut self, slice: &Slice, function: &dyn Fn(&[u16]) -> Value, span: &Span) -> Result<Id> {
        let Slice { units, ends: [from, to] } = slice;
        self.spend(units.len(), span)?;
        let as_byte = |unit: &u16| u8::try_from(function(&[*unit]).integer()?).ok().map(u16::from);
        // `byte` counts places as `sub` does, and makes for a plain port.
        if from == to
            && function(&[]) == Value::Nil
            && let Some(codes) = units.iter().map(as_byte).collect()
        {
            let place = self.as_integer(*from);
            return Ok(self.graph.add(Node::Lookup(Language::Lua, Table::Codes(codes), place)));
        }
        let reach = units.len() as i64 + 1;
        let places = -reach..=reach;
        let count = 2 * units.len() + 3;
        let mut index = self.place_in(*from, reach);
        let ends: Vec<[i64; 2]> = if from == to {
            places.map(|place| [place; 2]).collect()
        } else {
            self.spend(count.saturating_mul(count).min(u32::MAX as usize), span)?;
            let width = self.graph.constant(Value::Int(count as i64));
            let row = self.apply(Op::Mul, index, width);
            let column = self.place_in(*to, reach);
            index = self.apply(Op::Add, row, column);
            places.clone().flat_map(|from| places.clone().map(move |to| [from, to])).collect()
        };
        self.spend(ends.iter().map(|&[from, to]| part(units, from, to).len()).sum::<usize>() / 8, span)?;
        let values = ends.into_iter().map(|[from, to]| function(part(units, from, to))).collect();
        let one = self.graph.constant(Value::Int(1));
        let index = self.apply(Op::Add, index, one);
        Ok(self.graph.add(Node::Lookup(Language::Lua, Table::List(values), index)))
    }

    /// It raises an error where `sub` would.
    fn as_integer(&mut self, id: Id) -> Id {
        let zero = self.graph.constant(Value::Int(0));
        self.apply(Op::BitOr, id, zero)
    }

    /// Counts from 0 at `-reach`. An end that is further out gives the same slice as one at the `reach`.
    fn place_in(&mut self, end: Id, reach: i64) -> Id {
        let [low, high] = [-reach, reach].map(|limit| self.graph.constant(Value::Int(limit)));
        let end = self.as_integer(end);
        let raised = self.apply(Op::Max, end, low);
        let clamped = self.apply(Op::Min, raised, high);
        self.apply(Op::Add, clamped, high)
    }
}

/// Places count from 1, and negative ones from the end.
fn part(units: &[u16], from: i64, to: i64) -> &[u16] {
    let length = units.len() as i64;
    let [from, to] = [from, to].map(|place| if place < 0 { place + length + 1 } else { place });
    units.get((from.clamp(1, length + 1) - 1) as usize..to.clamp(0, length) as usize).unwrap_or_default()
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

/// The number that a string spells, or nil.
fn numeral(units: &[u16]) -> Value {
    let text = decoded(units);
    let text = text.trim_matches(is_space);
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let tokens = tokens(Language::Lua, digits).unwrap_or_default();
    match tokens.first().filter(|token| token.text == digits).map(|token| &token.kind) {
        Some(&Kind::Number(value)) if text.starts_with('-') => {
            crate::meaning::apply(Language::Lua, Op::Neg, value, value)
        }
        Some(&Kind::Number(value)) => value,
        _ => Value::Nil,
    }
}
