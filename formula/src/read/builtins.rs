//! The libraries that a formula may use, and constant tables.

use std::f64::consts;

use super::lower::Lowering;
use super::script;
use super::state::Thing;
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

impl Lowering<'_> {
    /// The maths library's members are globals too, as in a script or under `with(Math)`.
    pub fn global(&mut self, name: &str) -> Option<Thing> {
        Some(match (self.language, name) {
            (Language::Js, "Math") => Thing::Library("Math"),
            (Language::Js, "S") => Thing::Builtin("sin"),
            (Language::Js, "C") => Thing::Builtin("cos"),
            (Language::Js, "T") => Thing::Builtin("tan"),
            (Language::Js, "NaN") => self.scalar_of(Float(f64::NAN)),
            (Language::Js, "Infinity") => self.scalar_of(Float(f64::INFINITY)),
            (Language::Js, "undefined") => self.scalar_of(Value::Nil),
            (Language::Js, "E") => return None,
            (Language::Lua, "math") => Thing::Library("math"),
            (Language::Lua, "string") => Thing::Library("string"),
            (Language::Lua, "select") => Thing::Builtin("select"),
            _ if let Some(name) = script::FUNCTIONS.iter().find(|it| **it == name && self.script.is_some()) => {
                Thing::Builtin(name)
            }
            _ => self.maths(name)?,
        })
    }

    fn maths(&mut self, name: &str) -> Option<Thing> {
        let constants = if self.language == Language::Js { &JS_CONSTANTS[..] } else { &LUA_CONSTANTS };
        let constant = constants.iter().find(|constant| constant.0 == name).map(|constant| self.scalar_of(constant.1));
        constant.or(self.functions(name).next().map(|(_, name, _)| Thing::Builtin(name)))
    }

    fn functions(&self, wanted: &str) -> impl Iterator<Item = (Op, &'static str, usize)> {
        self.language.operators().iter().filter_map(move |&(op, syntax)| match syntax {
            Syntax::Call(name, count) if name == wanted => Some((op, name, count)),
            _ => None,
        })
    }

    pub fn member(&mut self, owner: Thing, name: &str, span: &Span) -> Result<Thing> {
        let length = if self.language == Language::Js { "length" } else { "#" };
        let has_nil =
            |items: &[usize]| items.iter().any(|&id| self.graph.value_of(id).is_none_or(|value| value == Value::Nil));
        let found = match (&owner, name) {
            (Thing::Record(fields), _) => fields.iter().rfind(|it| it.0.is_named(name)).map(|it| it.1.clone()),
            (Thing::Library("string"), "byte") => Some(Thing::Builtin("byte")),
            (Thing::Library("Math" | "math"), "random") => return refuse("a formula cannot be random", span),
            (Thing::Library("Math" | "math"), _) => self.maths(name),
            (Thing::Text(units), "charCodeAt") if self.language == Language::Js => Some(Thing::CodeOf(units.clone())),
            (Thing::Text(units), ":byte") => Some(Thing::CodeOf(units.clone())),
            (Thing::Text(units), _) if name == length => Some(self.scalar_of(Int(units.len() as i64))),
            (Thing::List(items), _) if name == length && (self.language == Language::Js || !has_nil(items)) => {
                Some(self.scalar_of(Int(items.len() as i64)))
            }
            _ => None,
        };
        found.map_or_else(|| refuse(format!("a formula cannot use '{}' here", name.trim_start_matches(':')), span), Ok)
    }

    pub fn index(&mut self, owner: Thing, index: Thing, span: &Span) -> Result<Thing> {
        let table = match owner {
            Thing::Text(units) if self.language == Language::Js => Table::Chars(units),
            Thing::List(items) => {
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

    pub fn look_up(&mut self, table: Table, index: &Thing, span: &Span) -> Result<Thing> {
        if let Table::Chars(units) | Table::Codes(units) = &table {
            self.spend(units.len(), span)?;
        }
        let index = self.scalar(index, span)?;
        Ok(Thing::Scalar(self.graph.add(Node::Lookup(self.language, table, index))))
    }

    pub fn call_builtin(&mut self, name: &'static str, arguments: &[Thing], span: &Span) -> Result<Thing> {
        match (name, arguments) {
            _ if script::FUNCTIONS.contains(&name) => return self.call_script_function(name, arguments, span),
            ("byte", [Thing::Text(units), index]) => return self.look_up(Table::Codes(units.clone()), index, span),
            ("select", [first, rest @ ..]) => {
                let first = self.scalar(first, span)?;
                return match self.graph.value_of(first).and_then(Value::integer) {
                    Some(first @ 1..) => Ok(Thing::Values(rest.iter().skip(first as usize - 1).cloned().collect())),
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
        Ok(Thing::Scalar(match (op, rest) {
            (Op::Min | Op::Max, []) if self.language == Language::Lua => *first,
            (Op::Hypot, []) => self.apply(Op::Abs, *first, *first),
            (_, []) => self.apply(op, *first, *first),
            _ => rest.iter().fold(*first, |left, &right| self.apply(op, left, right)),
        }))
    }
}
