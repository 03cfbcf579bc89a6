//! Evaluates a graph for many inputs at once, so that choosing each operator costs next to nothing.

use std::borrow::Cow;

use crate::graph::{Graph, Id, Node};
use crate::meaning::apply;
use crate::operator::{Language, Op};
use crate::value::{EXACT, Value};

const TWIN_REACH: usize = 64;

pub struct Batch<'a> {
    graph: &'a Graph,
    columns: Vec<Column>,
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Bool,
    Int,
    Float,
}

/// One value for each row, or a single one for all.
#[derive(Clone, Default)]
struct Column {
    /// While all values have one type and floats hold them exactly, they are `numbers`, for tight loops.
    uniform: Option<Type>,
    numbers: Vec<f64>,
    mixed: Vec<Value>,
}

/// Makes a copy of `$body` for each common operator, in which `$language` and `$op` are constants.
#[macro_export]
#[doc(hidden)]
macro_rules! specialised {
    (|$language:ident, $op:ident| $body:expr) => {
        $crate::specialised!($language, $op, $body, Js Lua: [
            Neg BitNot Not Add Sub Mul Div Rem FloorDiv Pow BitAnd BitOr BitXor Shl Shr Lt Le Gt Ge Eq Ne And Or Sin Cos
        ])
    };
    ($language:ident, $op:ident, $body:expr, $($known:ident)*: $ops:tt) => {
        match $language {
            $($crate::internal::Language::$known => $crate::specialised!(@ $language, $op, $body, $known, $ops),)*
            _ => $body,
        }
    };
    (@ $language:ident, $op:ident, $body:expr, $known:ident, [$($common:ident)*]) => {
        match $op {
            $($crate::internal::Op::$common => {
                #[allow(non_upper_case_globals)]
                const $language: $crate::internal::Language = $crate::internal::Language::$known;
                #[allow(non_upper_case_globals)]
                const $op: $crate::internal::Op = $crate::internal::Op::$common;
                $body
            })*
            _ => $body,
        }
    };
}

impl<'a> Batch<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, columns: vec![Column::default(); graph.nodes().len()] }
    }

    /// Each input is a column of one length, or a single value that holds for all rows.
    pub fn run(&mut self, inputs: &[Vec<Value>]) {
        for (id, node) in self.graph.nodes().iter().enumerate() {
            let (earlier, [column, ..]) = self.columns.split_at_mut(id) else { return };
            match *node {
                Node::Input(index) => column.set(inputs[index].iter().copied()),
                Node::Apply(_, op @ (Op::Sin | Op::Cos), [a, _])
                    if let Some(twin) = twin(self.graph, earlier, op, a) =>
                {
                    column.clone_from(twin)
                }
                Node::Apply(language, op, [a, b]) if column.apply(language, op, &earlier[a], &earlier[b]) => {}
                _ => {
                    let rows = node.operands().iter().map(|&id| earlier[id].len()).max().unwrap_or(1);
                    column.set((0..rows).map(|row| node.evaluate(&[], |id| earlier[id].at(row))));
                }
            }
        }
    }

    /// A node's numeric values, one for each row or a single one, if they are all there is to them.
    pub fn numbers(&self, id: Id) -> Option<&[f64]> {
        self.columns[id].uniform.map(|_| &self.columns[id].numbers[..])
    }

    #[inline(always)]
    pub fn value(&self, id: Id, row: usize) -> Value {
        self.columns[id].at(row)
    }
}

/// A formula and its port take the same sines, which cost more than all the rest.
fn twin<'a>(graph: &Graph, earlier: &'a [Column], op: Op, operand: Id) -> Option<&'a Column> {
    let bits = |id: Id| earlier[id].numbers.iter().map(|number| number.to_bits());
    let is_number = |id: Id| matches!(earlier[id].uniform, Some(Type::Int | Type::Float));
    let is_twin = |node: &Node| matches!(*node, Node::Apply(_, same, [other, _]) if same == op && is_number(other) && bits(other).eq(bits(operand)));
    let found =
        graph.nodes().iter().zip(earlier).rev().take(TWIN_REACH).find(|(node, _)| is_number(operand) && is_twin(node));
    found.map(|(_, column)| column).filter(|column| column.uniform.is_some())
}

impl Type {
    #[inline(always)]
    fn of(value: Value) -> Option<Self> {
        match value {
            Value::Bool(_) => Some(Self::Bool),
            Value::Int(whole) if whole.unsigned_abs() < EXACT as u64 => Some(Self::Int),
            Value::Float(_) => Some(Self::Float),
            _ => None,
        }
    }

    #[inline(always)]
    fn value(self, number: f64) -> Value {
        match self {
            Self::Bool => Value::Bool(number != 0.0),
            Self::Int => Value::Int(number as i64),
            Self::Float => Value::Float(number),
        }
    }
}

impl Column {
    fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline(always)]
    fn at(&self, row: usize) -> Value {
        let row = row.min(self.len() - 1);
        self.uniform.map_or_else(|| self.mixed[row], |kind| kind.value(self.numbers[row]))
    }

    fn set(&mut self, values: impl ExactSizeIterator<Item = Value> + Clone) {
        if !self.set_uniform(values.clone()) {
            self.mixed.clear();
            self.mixed.extend(values);
        }
    }

    /// Returns whether the values were uniform.
    #[inline(always)]
    fn set_uniform(&mut self, values: impl ExactSizeIterator<Item = Value> + Clone) -> bool {
        let kind = values.clone().next().and_then(Type::of);
        let mut is_uniform = true;
        self.numbers.resize(values.len(), 0.0);
        for (number, value) in self.numbers.iter_mut().zip(values) {
            is_uniform &= Type::of(value) == kind;
            *number = value.number();
        }
        self.uniform = kind.filter(|_| is_uniform);
        self.uniform.is_some()
    }

    /// The quick way, where the operands can be taken as of one type. Returns whether it worked.
    fn apply(&mut self, language: Language, op: Op, a: &Column, b: &Column) -> bool {
        let keeps_types = op.is_lazy() || matches!(op, Op::Then | Op::StrictEq | Op::StrictNe | Op::Min | Op::Max);
        let kind = match (language, a.uniform, b.uniform) {
            (_, None, _) | (_, _, None) => return false,
            (Language::Js, ..) if !keeps_types => Type::Float,
            (_, Some(left), Some(right)) if left == right => left,
            (Language::Lua, Some(Type::Int | Type::Float), Some(Type::Int | Type::Float)) if !keeps_types => {
                Type::Float
            }
            _ => return false,
        };
        let rows = a.len().max(b.len());
        let [a, b] = [a, b].map(|column| {
            if column.len() < rows {
                Cow::Owned(vec![column.numbers[0]; rows])
            } else {
                Cow::Borrowed(&column.numbers[..])
            }
        });
        let pairs = a.iter().zip(b.iter());
        specialised!(|language, op| match kind {
            Type::Float =>
                self.set_uniform(pairs.map(|(&a, &b)| apply(language, op, Value::Float(a), Value::Float(b)))),
            Type::Int if language == Language::Lua => {
                self.set_uniform(pairs.map(|(&a, &b)| apply(language, op, Value::Int(a as i64), Value::Int(b as i64))))
            }
            _ if op.is_lazy() || op == Op::Not =>
                self.set_uniform(pairs.map(|(&a, &b)| apply(language, op, kind.value(a), kind.value(b)))),
            _ => false,
        })
    }
}
