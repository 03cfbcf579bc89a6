//! Evaluates a graph for many inputs at once, so that choosing each operator costs next to nothing.

use crate::graph::{Graph, Id, Node};
use crate::meaning::apply;
use crate::operator::{Language, Op};
use crate::value::Value;

pub struct Batch<'a> {
    graph: &'a Graph,
    columns: Vec<Vec<Value>>,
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
        Self { graph, columns: vec![Vec::new(); graph.nodes().len()] }
    }

    /// Each input is a column of one length, or a single value that holds for all rows.
    pub fn run(&mut self, inputs: &[Vec<Value>]) {
        for (id, node) in self.graph.nodes().iter().enumerate() {
            let (earlier, [column, ..]) = self.columns.split_at_mut(id) else { return };
            column.clear();
            match *node {
                Node::Input(index) => column.extend_from_slice(&inputs[index]),
                Node::Apply(language, op, [a, b]) => apply_to_columns(language, op, &earlier[a], &earlier[b], column),
                _ => {
                    let rows = node.operands().iter().map(|&id| earlier[id].len()).max().unwrap_or(1);
                    column.extend((0..rows).map(|row| node.evaluate(&[], |id| at(&earlier[id], row))));
                }
            }
        }
    }

    /// One value for each row, or a single one.
    pub fn column(&self, id: Id) -> &[Value] {
        &self.columns[id]
    }

    #[inline(always)]
    pub fn value(&self, id: Id, row: usize) -> Value {
        at(&self.columns[id], row)
    }
}

#[inline(always)]
fn at(column: &[Value], row: usize) -> Value {
    column[row.min(column.len() - 1)]
}

fn apply_to_columns(language: Language, op: Op, a: &[Value], b: &[Value], results: &mut Vec<Value>) {
    let rows = a.len().max(b.len());
    specialised!(|language, op| results.extend((0..rows).map(|row| apply(language, op, at(a, row), at(b, row)))));
}
