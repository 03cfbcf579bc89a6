//! Operators on literals.

use crate::javascript::shortest_number;
use crate::minify::syntax::{Kind, Node};

pub(super) fn number_of(node: &Node) -> Option<f64> {
    match (&node.kind, node.children.first().map(|operand| &operand.kind)) {
        (Kind::Number(number), _) => Some(*number),
        (Kind::Unary("-"), Some(Kind::Number(number))) => Some(-number),
        _ => None,
    }
}

fn literal(number: f64) -> Node {
    let magnitude = Kind::Number(number.abs()).alone();
    if number.is_sign_negative() { Kind::Unary("-").with([magnitude]) } else { magnitude }
}

/// How many characters it takes, if it is a literal.
pub(super) fn literal_length(node: &Node) -> Option<usize> {
    match &node.kind {
        Kind::Boolean(_) => Some("!0".len()),
        Kind::Null => Some("null".len()),
        Kind::Undefined => Some("void 0".len()),
        Kind::Text(text) => Some(text.len() + 2),
        _ => {
            number_of(node).filter(|it| it.is_finite()).map(|it| shortest_number(it.abs()).len() + node.children.len())
        }
    }
}

pub(super) fn truth_of(node: &Node) -> Option<bool> {
    match &node.kind {
        Kind::Boolean(truth) => Some(*truth),
        Kind::Null | Kind::Undefined => Some(false),
        Kind::Text(text) => Some(!text.is_empty()),
        _ => number_of(node).map(|number| number != 0.0),
    }
}

/// The value of an operator on two numbers, if that is no longer.
pub(super) fn folded(operator: &str, left: &Node, right: &Node) -> Option<Node> {
    let a = number_of(left)?;
    let b = number_of(right)?;
    let bits = |number: f64| number.trunc().rem_euclid(2f64.powi(32)) as u32 as i32;
    let truth = |truth| Some(Kind::Boolean(truth).alone());
    let value = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => a % b,
        "&" => (bits(a) & bits(b)).into(),
        "|" => (bits(a) | bits(b)).into(),
        "^" => (bits(a) ^ bits(b)).into(),
        "<<" => bits(a).wrapping_shl(bits(b) as u32).into(),
        ">>" => bits(a).wrapping_shr(bits(b) as u32).into(),
        "<" => return truth(a < b),
        ">" => return truth(a > b),
        "<=" => return truth(a <= b),
        ">=" => return truth(a >= b),
        "==" | "===" => return truth(a == b),
        "!=" | "!==" => return truth(a != b),
        _ => return None,
    };
    let written = literal_length(left)? + operator.len() + literal_length(right)?;
    Some(literal(value)).filter(|value| literal_length(value).is_some_and(|length| length <= written))
}

/// `'a'+'b'`, and `x+'a'+1`. Whether it took the right operand.
pub(super) fn join_texts(left: &mut Node, right: &Node) -> bool {
    let more = match right.kind {
        Kind::Text(ref more) => more.to_string(),
        Kind::Number(whole) if whole.fract() == 0.0 && whole < 1e15 => whole.to_string(),
        _ => return false,
    };
    let last = if left.kind == Kind::Binary("+") { &mut left.children[1] } else { left };
    let Kind::Text(text) = &mut last.kind else { return false };
    *text = format!("{text}{more}").into();
    true
}
