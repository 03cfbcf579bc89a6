//! One expression for another.

use super::context::Context;
use super::numbers::number;
use crate::javascript::{Kind, Node, shortest_number};
use crate::shrink::dweet::edit::Edit;
use crate::shrink::dweet::flow::is_context_member;

fn bracketed(node: Node) -> String {
    format!("({})", node.text())
}

fn swaps<'a>(context: &Context<'a>, offer: impl Fn(Node<'a>) -> Option<Vec<String>>) -> Vec<Edit> {
    context.each(|node| Some(offer(node)?.into_iter().map(move |text| Edit::swap(node, text))))
}

/// Each is the same for the values that dweets usually have.
pub(super) fn likely(context: &Context) -> Vec<Edit> {
    let mut edits = swaps(context, usually);
    edits.extend(context.each(|node| {
        let [parameters, body] = *node.children().last_chunk().filter(|_| node.kind() == Kind::Function)?;
        let parameters = if parameters.children().is_empty() { "_" } else { parameters.text() };
        let arrow = format!("{parameters}=>{}", body.text());
        Some([match node.children()[0] {
            name if name.is_variable() => Edit::replace(node, format!("{}={arrow};", name.text())),
            _ if node.span().len() < context.tree.text.len() => Edit::swap(node, arrow),
            _ => return None,
        }])
    }));
    edits.extend(context.each(|node| is_regrouping(node).then(|| [Edit::replace(node, node.bare().text())])));
    edits
}

/// Brackets that only rounding, or the order of evaluation, can tell from none.
fn is_regrouping(node: Node) -> bool {
    let Some(parent) = node.parent().filter(|_| node.kind() == Kind::Parens) else { return false };
    match (parent.kind(), node.bare().kind()) {
        (Kind::Binary("+"), Kind::Binary("+" | "-")) => true,
        (Kind::Binary("*") | Kind::Unary("-" | "+"), Kind::Binary("*" | "/")) => true,
        (Kind::Binary(outer @ ("&" | "|" | "^")), Kind::Binary(inner)) => outer == inner,
        (_, inner) => inner == Kind::Sequence,
    }
}

fn usually(node: Node) -> Option<Vec<String>> {
    Some(match (node.kind(), &node.children()[..]) {
        (Kind::Boolean(truth), _) => vec![u8::from(truth).to_string()],
        (Kind::Unary("!"), [bit]) => vec![u8::from(number(*bit)? == 0.0).to_string()],
        (Kind::Unary("+"), [a]) => vec![a.text().into()],
        (Kind::Assign("+="), [target, one]) if number(*one) == Some(1.0) => vec![format!("++{}", target.text())],
        (Kind::Assign("="), [size, _]) if matches!(size.text(), "c.width" | "c.height") => vec!["c.width|=0".into()],
        (Kind::Member, _) if node.text() == "c.width" && !node.is_target() => vec!["1920".into()],
        (Kind::Member, _) if node.text() == "c.height" && !node.is_target() => vec!["1080".into()],
        (Kind::Logical(operator @ ("&&" | "||")), [a, b]) => {
            let mut texts = vec![format!("{}{}{}", bracketed(*a), &operator[1..], bracketed(*b))];
            if operator == "&&" {
                texts.push(format!("{}?{}:0", bracketed(*a), bracketed(*b)));
            }
            let other = if operator == "&&" { "||" } else { "&&" };
            texts.extend(tested_for_zero(*a).map(|value| format!("{}{other}{}", bracketed(value), bracketed(*b))));
            texts
        }
        (Kind::Conditional, [test, yes, no]) => {
            let [test_text, yes_text, no_text] = [test, yes, no].map(|part| bracketed(*part));
            let turned = tested_for_zero(*test).map(|value| format!("{}?{no_text}:{yes_text}", bracketed(value)));
            let shortened = match (number(*yes), number(*no)) {
                (Some(1.0), Some(0.0)) => Some(test_text),
                (_, Some(0.0)) => Some(format!("{test_text}&&{yes_text}")),
                _ => with_choice_inside(*test, yes.bare(), no.bare()),
            };
            turned.into_iter().chain(shortened).collect()
        }
        (Kind::Binary(operator), [a, b]) => binary(node, operator, *a, *b),
        (Kind::Call, [callee, arguments @ ..]) => call(*callee, arguments),
        _ => return None,
    })
}

/// The `a` of `!a`, `a==0` or `a<1`.
fn tested_for_zero(test: Node<'_>) -> Option<Node<'_>> {
    match (test.bare().kind(), &test.bare().children()[..]) {
        (Kind::Unary("!"), [value]) => Some(*value),
        (Kind::Binary("=="), [value, zero]) if number(*zero) == Some(0.0) => Some(*value),
        (Kind::Binary("<"), [value, one]) if number(*one) == Some(1.0) => Some(*value),
        _ => None,
    }
}

/// `c?a+=X:a+=Y` is `a+=c?X:Y`, and `c?f(X):f(Y)` is `f(c?X:Y)`.
fn with_choice_inside(test: Node, yes: Node, no: Node) -> Option<String> {
    let (parts, others) = (yes.children(), no.children());
    let are_alike =
        matches!(yes.kind(), Kind::Assign(_) | Kind::Call) && yes.kind() == no.kind() && parts.len() == others.len();
    let differing: Vec<_> = parts.into_iter().zip(others).filter(|(part, other)| part.text() != other.text()).collect();
    let [(part, other)] = differing[..] else { return None };
    let (before, after) =
        (&yes.text()[..part.span().start - yes.span().start], &yes.text()[part.span().end - yes.span().start..]);
    are_alike.then(|| format!("{before}({}?{}:{}){after}", bracketed(test), bracketed(part), bracketed(other)))
}

fn binary(node: Node, operator: &str, left: Node, right: Node) -> Vec<String> {
    let a = bracketed(left);
    let b = bracketed(right);
    let negated =
        |node: Node| node.bare().parts().filter(|_| node.bare().kind() == Kind::Unary("-")).map(|[it]| bracketed(it));
    let mut texts = match (operator, number(right)) {
        ("===" | "!==", _) => vec![format!("{a}{}{b}", &operator[..2])],
        ("==", Some(0.0)) => vec![format!("!{a}"), format!("{a}<1")],
        (">" | "!=", Some(0.0)) if node.is_test() => vec![a.clone()],
        ("!=", _) if node.is_test() => vec![format!("{a}-{b}")],
        ("<=", Some(limit)) => vec![format!("{a}<{}", shortest_number(limit + 1.0))],
        (">=", Some(limit)) if limit >= 1.0 => vec![format!("{a}>{}", shortest_number(limit - 1.0))],
        ("*" | "/", Some(1.0)) | ("+" | "-", Some(0.0)) => vec![a.clone()],
        ("*", Some(by)) if by > 0.0 => vec![format!("{a}/{}", shortest_number(1.0 / by))],
        ("/", Some(by)) if by > 0.0 => vec![format!("{a}*{}", shortest_number(1.0 / by))],
        ("**", Some(2.0)) => vec![format!("{a}*{a}")],
        _ => Vec::new(),
    };
    match (operator, negated(left), negated(right)) {
        ("+", _, Some(b)) => texts.push(format!("{a}-{b}")),
        ("-", _, Some(b)) => texts.push(format!("{a}+{b}")),
        ("+", Some(a), _) => texts.push(format!("{b}-{a}")),
        _ => {}
    }
    // Two constants in one sum or product, such as `i*3*4`.
    if let (Kind::Binary(inner), Some([rest, first]), Some(second)) =
        (left.bare().kind(), left.bare().parts(), number(right))
        && let Some(first) = number(first)
    {
        let joined = match (inner, operator) {
            ("*", "*") | ("/", "/") => first * second,
            ("*", "/") | ("/", "*") => first / second,
            ("+", "+") | ("-", "-") => first + second,
            ("+", "-") | ("-", "+") => first - second,
            _ => f64::NAN,
        };
        texts.extend(
            (joined.is_finite() && joined >= 0.0)
                .then(|| format!("{}{inner}{}", bracketed(rest), shortest_number(joined))),
        );
    }
    texts
}

fn call(callee: Node, arguments: &[Node]) -> Vec<String> {
    let name = callee.text();
    let given = arguments.iter().map(|argument| argument.text()).collect::<Vec<_>>();
    let mut texts = match (name, &given[..]) {
        ("Math.floor" | "Math.trunc" | "parseInt", [a]) => vec![format!("({a})|0"), format!("~~({a})")],
        ("Math.round", [a]) => vec![format!("({a})+.5|0")],
        ("Math.sqrt", [a]) => vec![format!("({a})**.5")],
        ("Math.pow", [a, b]) => vec![format!("({a})**({b})")],
        ("Math.min", [a, b]) => vec![format!("({a})<({b})?{a}:{b}")],
        ("Math.max", [a, b]) => vec![format!("({a})>({b})?{a}:{b}")],
        (_, [only]) if arguments[0].kind() == Kind::Text => vec![format!("{name}`{}`", &only[1..only.len() - 1])],
        _ => Vec::new(),
    };
    // A last argument that is the default, or that the function does not take. In other functions it may be a bound.
    let draws = |name: &str| name == "R" || is_context_member(name) && !name.ends_with("Text");
    if let [rest @ .., last] = &given[..]
        && callee.last_name().is_some_and(draws)
        && arguments[rest.len()].inside().all(|node| !node.is_variable())
        && !last.is_empty()
    {
        texts.push(format!("{name}({})", rest.join(",")));
    }
    texts
}

/// Other calls, or the same in another order.
pub(super) fn redrawn(context: &Context) -> Vec<Edit> {
    context.each(|node| {
        let children = node.children();
        Some(match (node.kind(), children.first()?.text()) {
            (Kind::Call, "x.clearRect") => vec![Edit::swap(node, "c.width|=0")],
            (Kind::Call, "x.arc" | "x.ellipse") if children.len() > 5 => vec![Edit::replace(*children.last()?, "7")],
            (Kind::For(_), _) => {
                let ([Some(start), Some(test), Some(update)], _) = node.loop_parts()? else { return None };
                let [counter, limit] = test.parts().filter(|_| test.kind() == Kind::Binary("<"))?;
                let first = start.inside();
                let [_, zero] = first.filter_map(Node::assignment).find(|[name, _]| name.text() == counter.text())?;
                let down = Edit::swap(zero, limit.text()).and(Edit::replace(test, format!("{}--", counter.text())));
                vec![down.and(Edit::replace(Some(update).filter(|update| update.kind() == Kind::Update)?, ""))]
            }
            _ => return None,
        })
    })
}
