//! The libraries that a formula may use, and constant tables.

use std::f64::consts;

use super::lower::Lowering;
use super::state::{Key, Lowered};
use crate::error::{Result, Span, refuse};
use crate::graph::Node;
use crate::operator::{Language, Op, Syntax};
use crate::table::Table;
use crate::value::Value::{self, Float, Int};

const JS_CONSTANTS: [(&str, Value); 8] = [
    ("PI", Float(consts::PI)),
    ("E", Float(consts::E)),
    ("LN2", Float(consts::LN_2)),
    ("LN10", Float(consts::LN_10)),
    ("LOG2E", Float(consts::LOG2_E)),
    ("LOG10E", Float(consts::LOG10_E)),
    ("SQRT2", Float(consts::SQRT_2)),
    ("SQRT1_2", Float(consts::FRAC_1_SQRT_2)),
];
const LUA_CONSTANTS: [(&str, Value); 4] = [
    ("pi", Float(consts::PI)),
    ("huge", Float(f64::INFINITY)),
    ("maxinteger", Int(i64::MAX)),
    ("mininteger", Int(i64::MIN)),
];

pub(crate) fn library_constants(language: Language) -> &'static [(&'static str, Value)] {
    if language == Language::Js { &JS_CONSTANTS } else { &LUA_CONSTANTS }
}

impl Lowering {
    /// The maths library's members are globals too, as in a script or under `with(Math)`.
    pub fn global(&mut self, name: &str) -> Option<Lowered> {
        Some(match (self.language, name) {
            (Language::Js, "Math") => Lowered::Library("Math"),
            (Language::Js, "S") => Lowered::Builtin("sin"),
            (Language::Js, "C") => Lowered::Builtin("cos"),
            (Language::Js, "T") => Lowered::Builtin("tan"),
            (Language::Js, "NaN") => self.scalar_of(Float(f64::NAN)),
            (Language::Js, "Infinity") => self.scalar_of(Float(f64::INFINITY)),
            (Language::Js, "undefined") => self.scalar_of(Value::Nil),
            (Language::Js, "E") => return None,
            (Language::Lua, "math") => Lowered::Library("math"),
            (Language::Lua, "string") => Lowered::Library("string"),
            (Language::Lua, "select") => Lowered::Builtin("select"),
            (Language::Lua, "tonumber") => Lowered::Builtin("tonumber"),
            _ => self.maths(name)?,
        })
    }

    fn maths(&mut self, name: &str) -> Option<Lowered> {
        let constants = library_constants(self.language);
        let constant = constants.iter().find(|constant| constant.0 == name).map(|constant| self.scalar_of(constant.1));
        constant.or(self.functions(name).next().map(|(_, name, _)| Lowered::Builtin(name)))
    }

    fn functions(&self, wanted: &str) -> impl Iterator<Item = (Op, &'static str, usize)> {
        self.language.operators().iter().filter_map(move |&(op, syntax)| match syntax {
            Syntax::Call(name, count) if name == wanted => Some((op, name, count)),
            _ => None,
        })
    }

    pub fn member(&mut self, owner: Lowered, name: &str, span: &Span) -> Result<Lowered> {
        let length = if self.language == Language::Js { "length" } else { "#" };
        let has_nil =
            |items: &[usize]| items.iter().any(|&id| self.graph.value_of(id).is_none_or(|value| value == Value::Nil));
        let found = match (&owner, name) {
            (Lowered::Record(fields), _)
                if name == length && fields.iter().all(|field| field.1.is_row() && field.0 == Key::Listed) =>
            {
                Some(self.scalar_of(Int(fields.len() as i64)))
            }
            (Lowered::Record(fields), _) => fields.iter().rfind(|it| it.0.is_named(name)).map(|it| it.1.clone()),
            (Lowered::Library("string"), "byte") => Some(Lowered::Builtin("byte")),
            (Lowered::Library("string"), "sub") => Some(Lowered::Builtin("sub")),
            (Lowered::Library("Math" | "math"), "random") => return refuse("a formula cannot be random", span),
            (Lowered::Library("Math" | "math"), _) => self.maths(name),
            (Lowered::Text(units), "charCodeAt") if self.language == Language::Js => {
                Some(Lowered::CodeOf(units.clone()))
            }
            (Lowered::Text(units), ":byte") => Some(Lowered::CodeOf(units.clone())),
            (Lowered::Text(_), ":sub") => Some(Lowered::Method("sub", owner.clone().into())),
            (Lowered::Slice(_), ":byte") => Some(Lowered::Method("byte", owner.clone().into())),
            (Lowered::Text(units), _) if name == length => Some(self.scalar_of(Int(units.len() as i64))),
            (Lowered::List(items), _) if name == length && (self.language == Language::Js || !has_nil(items)) => {
                Some(self.scalar_of(Int(items.len() as i64)))
            }
            _ => None,
        };
        found.map_or_else(|| refuse(format!("a formula cannot use '{}' here", name.trim_start_matches(':')), span), Ok)
    }

    pub fn index(&mut self, owner: Lowered, index: Lowered, span: &Span) -> Result<Lowered> {
        let table = match owner {
            Lowered::Text(units) if self.language == Language::Js => Table::Chars(units),
            Lowered::List(items) => {
                self.spend(items.len(), span)?;
                let constant =
                    |&id| self.graph.value_of(id).filter(|value| !matches!(value, Value::Error | Value::Char(_)));
                match items.iter().map(constant).collect() {
                    Some(values) => Table::List(values),
                    None => return refuse("a formula can index only a list of constant numbers", span),
                }
            }
            _ => return refuse("a formula can index only a constant list or string", span),
        };
        self.look_up(table, &index, span)
    }

    pub fn look_up(&mut self, table: Table, index: &Lowered, span: &Span) -> Result<Lowered> {
        if let Table::Chars(units) | Table::Codes(units) = &table {
            self.spend(units.len(), span)?;
        }
        let index = self.scalar(index, span)?;
        Ok(Lowered::Scalar(self.graph.add(Node::Lookup(self.language, table, index))))
    }

    pub fn call_builtin(&mut self, name: &'static str, arguments: &[Lowered], span: &Span) -> Result<Lowered> {
        match (name, arguments) {
            ("byte" | "sub" | "tonumber", [string, rest @ ..]) => return self.call_on_string(name, string, rest, span),
            ("select", [first, rest @ ..]) => {
                let first = self.scalar(first, span)?;
                return match self.graph.value_of(first).and_then(Value::integer) {
                    Some(first @ 1..) => Ok(Lowered::Values(rest.iter().skip(first as usize - 1).cloned().collect())),
                    _ => refuse("a formula can select only from a constant place", span),
                };
            }
            _ => {}
        }
        let operands = arguments.iter().map(|argument| self.scalar(argument, span)).collect::<Result<Vec<_>>>()?;
        let takes_any = matches!(name, "min" | "max" | "hypot");
        let function = self.functions(name).find(|&(.., count)| count == operands.len() || takes_any);
        let (Some((op, ..)), [first, rest @ ..]) = (function, &operands[..]) else {
            return refuse(format!("in a formula, {name} cannot take {} such arguments", operands.len()), span);
        };
        Ok(Lowered::Scalar(match (op, rest) {
            (Op::Min | Op::Max, []) if self.language == Language::Lua => *first,
            (Op::Hypot, []) => self.apply(Op::Abs, *first, *first),
            (_, []) => self.apply(op, *first, *first),
            _ => rest.iter().fold(*first, |left, &right| self.apply(op, left, right)),
        }))
    }
}
