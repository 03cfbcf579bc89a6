//! Expressions that have a shorter twin.

use adit_formula::internal::{EXACT, Language, Op, Value, apply};

use super::branches::opposite;
use super::each;
use crate::lua::knowledge::Knowledge;
use crate::lua::library::Reading;
use crate::lua::sorts::Sort;
use crate::lua::{Edit, Kind, Node, Place, Survey};

/// Past this, TIC-80 reads a number as the lowest integer.
const LARGEST_ARGUMENT: f64 = i32::MAX as f64;

pub(super) fn respelt(survey: &Survey) -> Vec<Edit> {
    if survey.knowledge.is_bewitched {
        return Vec::new();
    }
    each(survey, |place| {
        let twins = [folded(place), without_idle_operator(place), without_call(place), of_other_subtype(place)];
        let twins = twins.into_iter().chain([as_test(place), as_argument(place)]).flatten();
        let edits = twins.chain(equivalent(&survey.knowledge, &place)).map(move |twin| Edit::swap(place, twin));
        Some(edits.chain(shorter_statement(place))).filter(|_| place.setter().is_none())
    })
}

/// Those that are the same wherever they stand.
pub(in crate::lua) fn equivalent(known: &Knowledge, node: &Node) -> Vec<Node> {
    let (&Kind::Binary(op), [a, b]) = (&node.kind, &node.children[..]) else { return Vec::new() };
    let with = |op: Op, right: Node| Node::binary(a.clone(), op, right);
    let is_float = |it: &Node| known.sort(it) == Sort::Float;
    // The integer 0 has no sign to change, and the float has.
    let may_negate = |it: &Node, other: &Node| {
        is_float(it) || known.sort(other) == Sort::Integer || it.number().is_some_and(|number| number != 0.0)
    };
    let mut twins = Vec::new();
    match (op, &a.kind, &b.kind) {
        (Op::Add | Op::Sub, _, Kind::Unary(Op::Neg)) if may_negate(&b.children[0], a) => {
            twins.push(with(if op == Op::Add { Op::Sub } else { Op::Add }, b.children[0].clone()));
        }
        (Op::Add, Kind::Unary(Op::Neg), _)
            if may_negate(&a.children[0], b) && known.effects(a).commutes_with(&known.effects(b)) =>
        {
            twins.push(Node::binary(b.clone(), Op::Sub, a.children[0].clone()));
        }
        (Op::Sub, ..) if may_negate(b, a) && known.effects(a).commutes_with(&known.effects(b)) => {
            twins.push(Node::binary(Node::unary(Op::Neg, b.clone()), Op::Add, a.clone()));
        }
        (Op::Add, Kind::Variable(_), _) if a == b => twins.push(with(Op::Mul, Node::integer(2))),
        (Op::Mul, Kind::Variable(_), _) if b.whole() == Some(2) => twins.push(with(Op::Add, a.clone())),
        _ => {}
    }
    // Halving and doubling round alike.
    if let (Op::Mul | Op::Div, Some(factor)) = (op, b.number().filter(|&it| it.is_normal() && it.log2().fract() == 0.0))
        && is_float(node)
        && factor == 2f64.powi(factor.log2() as i32)
    {
        let reciprocal = Value::Float(1.0 / factor);
        let whole = reciprocal.integer().filter(|_| op == Op::Mul || is_float(a)).map(Value::Int);
        twins.push(with(if op == Op::Mul { Op::Div } else { Op::Mul }, Node::constant(whole.unwrap_or(reciprocal))));
    }
    twins
}

fn constant_value(node: &Node) -> Option<Value> {
    let value = match (&node.kind, &node.children[..]) {
        (&Kind::Constant(value @ (Value::Int(_) | Value::Float(_))), _) => value,
        (&Kind::Unary(op), [a]) if op != Op::Not => constant_value(a).map(|a| apply(Language::Lua, op, a, a))?,
        (&Kind::Binary(op), [a, b]) if !op.is_comparison() && !op.is_lazy() => {
            let [a, b] = [constant_value(a)?, constant_value(b)?];
            let value = apply(Language::Lua, op, a, b);
            // Maths libraries agree only on the powers that are whole.
            let is_whole = |it: Value| it.integer().is_some() && it.number().abs() < EXACT;
            Some(value).filter(|_| op != Op::Pow || [a, b, value].into_iter().all(is_whole))?
        }
        _ => return None,
    };
    value.number().is_finite().then_some(value)
}

fn folded(place: Place) -> Option<Node> {
    match (&place.kind, &place.children[..]) {
        (Kind::Join, [Node { kind: Kind::Text(a), .. }, Node { kind: Kind::Text(b), .. }]) => {
            Some(Kind::Text([&a[..], b].concat().into()).into())
        }
        // Integers, unlike floats, give the same in any order.
        (&Kind::Binary(op @ (Op::Add | Op::Sub | Op::Mul)), [inner, last])
            if let (&Kind::Binary(first_op), [start, first]) = (&inner.kind, &inner.children[..])
                && let (Some(first), Some(last)) = (first.whole(), last.whole())
                && place.sort() == Sort::Integer =>
        {
            let both = match (first_op, op) {
                (Op::Mul, Op::Mul) => first.checked_mul(last),
                (Op::Add, Op::Add) | (Op::Sub, Op::Sub) => first.checked_add(last),
                (Op::Add, Op::Sub) | (Op::Sub, Op::Add) => first.checked_sub(last),
                _ => None,
            };
            let merged = both.map(|both| Node::binary(start.clone(), first_op, Node::integer(both)));
            constant_value(&place).map(Node::constant).or(merged)
        }
        _ => constant_value(&place).filter(|_| place.value().is_none()).map(Node::constant),
    }
}

fn without_idle_operator(place: Place) -> Option<Node> {
    let Kind::Binary(op) = place.kind else { return None };
    let [a, b] = place.operands(op)?;
    let keeps_subtype = |it: Place| {
        it.sort().is_number()
            && (it.sort() == place.sort() && it.sort() != Sort::Number || place.takes_either_subtype())
    };
    let is_whole = |it: Place| it.sort() == Sort::Integer;
    let is_within = |it: Place, end: f64| it.bounds().is_some_and(|[least, most]| least >= 0.0 && most < end);
    Some(match (op, a.number(), b.number()) {
        (Op::Mul, _, Some(1.0)) | (Op::Sub, _, Some(0.0)) if b.whole().is_some() && a.sort().is_number() => a.copy(),
        (Op::Mul, Some(1.0), _) if a.whole().is_some() && b.sort().is_number() => b.copy(),
        (Op::Mul | Op::Div | Op::Pow, _, Some(1.0)) if keeps_subtype(a) => a.copy(),
        (Op::Mul, _, Some(-1.0)) if b.whole().is_some() => Node::unary(Op::Neg, a.copy()),
        (Op::Add | Op::BitOr, _, Some(0.0)) | (Op::FloorDiv, _, Some(1.0)) if is_whole(a) && is_whole(b) => a.copy(),
        (Op::Add, Some(0.0), _) if is_whole(a) && is_whole(b) => b.copy(),
        (Op::Sub, Some(0.0), _) if is_whole(a) && is_whole(b) => Node::unary(Op::Neg, b.copy()),
        (Op::FloorDiv, _, Some(1.0)) if a.kind == Kind::Binary(Op::Div) => floored(a, place)?,
        (Op::Rem, _, Some(end)) if keeps_subtype(a) && is_within(a, end) => a.copy(),
        _ => return None,
    })
}

/// What may stand in a place for a number that is rounded down. It may be of the other subtype.
fn floored(number: Place, place: Place) -> Option<Node> {
    let twin = match number.operands(Op::Div) {
        // Integers may not be divided by 0.
        Some([a, b])
            if b.number().is_some_and(|it| it != 0.0) || a.sort() == Sort::Float || b.sort() == Sort::Float =>
        {
            Node::binary(a.copy(), Op::FloorDiv, b.copy())
        }
        _ => Node::binary(number.copy(), Op::FloorDiv, Node::integer(1)),
    };
    let wanted = if place.kind == Kind::Call { Sort::Integer } else { Sort::Float };
    // The float may be -0, and its sign shows in these.
    let shows_sign = |parent: Place| {
        matches!(parent.kind, Kind::Binary(Op::Div | Op::Pow)) || parent.called().is_some_and(|it| it.contains("atan"))
    };
    let takes_either = place.takes_either_subtype() && !place.parent().is_some_and(shows_sign);
    (takes_either || place.survey.knowledge.sort(&twin) == wanted).then_some(twin)
}

fn without_call(place: Place) -> Option<Node> {
    let is_cart = place.survey.chunk.dialect.is_cart;
    match place.called().filter(|_| !place.is_statement())? {
        "math.floor" => match place.arguments_of("math.floor")? {
            [whole] if whole.sort() == Sort::Integer => Some(whole.copy()),
            [number] => floored(number, place),
        },
        "math.abs" => {
            let [number] = place.arguments_of("math.abs")?;
            number
                .bounds()
                .filter(|&[least, _]| least > 0.0 || least == 0.0 && number.sort() == Sort::Integer)
                .map(|_| number.copy())
        }
        "math.pow" if is_cart => place.arguments_of("math.pow").map(|[a, b]| Node::binary(a.copy(), Op::Pow, b.copy())),
        "math.random" => {
            let [_, most] = place.arguments_of("math.random").filter(|[least, _]| least.whole() == Some(1))?;
            Some(Node::call(place.children[0].clone(), [most.copy()]))
        }
        _ => None,
    }
}

/// `1e3` and `2`, for `1000` and `2.0`.
fn of_other_subtype(place: Place) -> Option<Node> {
    match place.kind {
        Kind::Index
            if place.survey.chunk.dialect.is_cart && place.survey.knowledge.path(&place) == Some("math.atan2") =>
        {
            Some(Node::new(Kind::Index, [place.children[0].clone(), Node::text("atan")]))
        }
        Kind::Constant(_) if !place.takes_either_subtype() || place.number()? >= EXACT => None,
        Kind::Constant(Value::Int(whole @ 1000..)) => Some(Node::float(whole as f64)),
        Kind::Constant(value @ Value::Float(_)) => value.integer().map(Node::integer),
        _ => None,
    }
}

fn as_test(place: Place) -> Option<Node> {
    match place.kind {
        Kind::Constant(Value::Bool(true)) if place.is_test() => Some(Node::integer(1)),
        Kind::Unary(Op::Not) => {
            place.part(0).filter(|it| it.kind != Kind::Unary(Op::Not) || place.is_test()).map(opposite)
        }
        Kind::Binary(op) if op.is_comparison() => {
            let [a, b] = place.operands(op).filter(|[a, _]| a.sort() == Sort::Integer)?;
            let bound = b.whole()?;
            let is_least = || {
                let is_remainder = a.operands(Op::Rem).is_some_and(|[_, divisor]| divisor.whole() > Some(0));
                is_remainder && bound == 0 || a.bounds().is_some_and(|[least, _]| least == bound as f64)
            };
            let (op, bound) = match op {
                Op::Le => (Op::Lt, bound.checked_add(1)?),
                Op::Ge => (Op::Gt, bound.checked_sub(1)?),
                Op::Eq if is_least() => (Op::Lt, bound.checked_add(1)?),
                Op::Ne if is_least() => (Op::Gt, bound),
                _ => return None,
            };
            Some(Node::binary(a.copy(), op, Node::integer(bound)))
        }
        _ => None,
    }
}

/// TIC-80 cuts most numbers towards zero, and takes a colour modulo 16.
fn as_argument(place: Place) -> Option<Node> {
    let reading = place.reading().filter(|&reading| reading != Reading::Number)?;
    let is_positive = |it: Place| it.bounds().is_some_and(|[least, most]| least >= 0.0 && most < LARGEST_ARGUMENT);
    let wraps_alike = |it: Place| {
        is_positive(it)
            || it.sort() == Sort::Integer
                && it.bounds().is_some_and(|ends| ends.iter().all(|end| end.abs() < LARGEST_ARGUMENT))
    };
    match (&place.kind, place.part(0), place.part(1).and_then(|right| right.number())) {
        _ if let Some(color) = place.whole().filter(|_| reading == Reading::Color && wraps_alike(place)) => {
            Some(Node::integer(color.rem_euclid(16))).filter(|twin| twin != place.node())
        }
        (Kind::Binary(Op::FloorDiv), Some(number), Some(1.0)) if is_positive(number) => Some(number.copy()),
        (Kind::Binary(Op::FloorDiv), Some(number), Some(1.0..)) if is_positive(number) => {
            Some(Node::new(Kind::Binary(Op::Div), place.children.iter().cloned()))
        }
        (Kind::Binary(Op::Rem), Some(color), Some(16.0)) | (Kind::Binary(Op::BitAnd), Some(color), Some(15.0))
            if reading == Reading::Color && wraps_alike(color) =>
        {
            Some(color.copy())
        }
        _ => None,
    }
}

fn shorter_statement(call: Place) -> Option<Edit> {
    let survey = call.survey;
    match call.called().filter(|_| call.is_statement())? {
        "cls" if survey.chunk.dialect.is_cart => {
            call.arguments_of("cls").filter(|[color]| color.number() == Some(0.0)).map(|[color]| Edit::remove(color))
        }
        "table.insert" => {
            let [table, value] =
                call.arguments_of("table.insert").filter(|[table, _]| table.as_variable().is_some())?;
            let end = Node::binary(Node::new(Kind::Length, [table.copy()]), Op::Add, Node::integer(1));
            let is_apart = survey.effects(&end).commutes_with(&survey.effects(&value));
            is_apart
                .then(|| Edit::replace(call, [Node::assign(Node::new(Kind::Index, [table.copy(), end]), value.copy())]))
        }
        _ => None,
    }
}
