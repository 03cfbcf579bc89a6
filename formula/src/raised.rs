//! Which error a formula raised. A value only records that there was one, so the cause is traced back afterwards.

use crate::graph::{Graph, Id, Node};
use crate::meaning::is_true;
use crate::operator::{Language, Op, Syntax};
use crate::value::Value;

const NO_INTEGER: &str = "number has no integer representation";

/// Why this node is an error, in the words that Lua would use. `values` holds the value of each node.
pub fn raised_error(graph: &Graph, values: &[Value], mut id: Id) -> Option<String> {
    if values[id] != Value::Error {
        return None;
    }
    loop {
        id = match graph[id] {
            Node::Select(language, [condition, yes, no]) if values[condition] != Value::Error => {
                if is_true(language, values[condition]) { yes } else { no }
            }
            ref node => match node.operands().iter().find(|&&operand| values[operand] == Value::Error) {
                Some(&operand) => operand,
                None => return Some(own_error(node, values)),
            },
        };
    }
}

fn own_error(node: &Node, values: &[Value]) -> String {
    match *node {
        Node::Apply(Language::Lua, op, operands) => operator_error(op, operands.map(|id| values[id])),
        Node::Lookup(Language::Lua, _, index) => argument_error("byte", &[values[index]]),
        Node::Constant(_) => "attempt to index a row that the list does not have".into(),
        _ => "an operation has no result for these operands".into(),
    }
}

fn operator_error(op: Op, operands: [Value; 2]) -> String {
    let [left, right] = operands.map(type_name);
    match (Language::Lua.syntax(op), wrong_type(&operands)) {
        (Some(Syntax::Call(name, _)), None) if op == Op::Fmod => format!("bad argument to '{name}' (zero)"),
        (Some(Syntax::Call(name, _)), _) if op == Op::Ult && operands[0].integer().is_none() => {
            argument_error(name, &operands[..1])
        }
        (Some(Syntax::Call(name, _)), _) => argument_error(name, &operands),
        _ if op.is_comparison() && left == right => format!("attempt to compare two {left} values"),
        _ if op.is_comparison() => format!("attempt to compare {left} with {right}"),
        (_, Some(name)) if op.is_bitwise() => format!("attempt to perform bitwise operation on a {name} value"),
        (_, Some(name)) => format!("attempt to perform arithmetic on a {name} value"),
        _ if op == Op::FloorDiv => "attempt to divide by zero".into(),
        _ if op == Op::Rem => "attempt to perform 'n%0'".into(),
        _ => NO_INTEGER.into(),
    }
}

fn argument_error(function: &str, arguments: &[Value]) -> String {
    let cause = wrong_type(arguments).map_or(NO_INTEGER.into(), |name| format!("number expected, got {name}"));
    format!("bad argument to '{function}' ({cause})")
}

fn wrong_type(operands: &[Value]) -> Option<&'static str> {
    operands.iter().copied().map(type_name).find(|&name| name != "number")
}

fn type_name(value: Value) -> &'static str {
    match value {
        Value::Int(_) | Value::Float(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Char(_) => "string",
        Value::Nil | Value::Error => "nil",
    }
}
