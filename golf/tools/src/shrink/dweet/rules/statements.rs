//! Statements, and the places where an expression rides for free.

use super::context::Context;
use crate::javascript::{Kind, Node};
use crate::shrink::dweet::edit::Edit;

/// A statement as one expression, if it holds nothing else.
pub(super) fn expression(node: Node) -> Option<String> {
    match node.kind() {
        Kind::Effect => node.parts().map(|[inner]| inner.text().into()),
        Kind::Block | Kind::Body if !node.children().is_empty() => {
            Some(node.children().into_iter().map(expression).collect::<Option<Vec<_>>>()?.join(","))
        }
        Kind::If => Some(match node.children()[..] {
            [test, yes] => format!("({})&&({})", test.text(), expression(yes)?),
            [test, yes, no] => format!("({})?({}):({})", test.text(), expression(yes)?, expression(no)?),
            _ => return None,
        }),
        _ => None,
    }
}

/// Nothing is dropped beside state or an unreached branch, which might need it, nor a call that may draw some day.
pub(super) fn dropped(context: &Context) -> Vec<Edit> {
    let may_draw = |node: Node| {
        node.inside().any(|inner| {
            let callee = inner.children().first().map_or("", |callee| callee.text());
            matches!(inner.kind(), Kind::Call | Kind::Tagged) && callee.len() > 1 && !callee.ends_with("Path")
        })
    };
    let edits = context.each(|node| Some([Edit::remove(node).filter(|_| !may_draw(node))?]));
    if context.guards().are_none() { edits } else { Vec::new() }
}

/// The expressions of a statement that is a list of them.
fn items(statement: Node) -> Vec<Node> {
    match (statement.kind(), &statement.children()[..]) {
        (Kind::Effect, [list]) if list.kind() == Kind::Sequence => list.children(),
        (Kind::Effect, only) => only.to_vec(),
        (Kind::Block, statements) => statements.iter().copied().flat_map(items).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn into_loop_head(context: &Context) -> Vec<Edit> {
    context.each(|node| {
        let (parts, body) = match node.kind() {
            Kind::While => node.parts().map(|[test, body]| ([None, Some(test), None], body))?,
            _ => node.loop_parts()?,
        };
        let [start, test, update] = parts.map(|part| part.map_or("", Node::text));
        let joined = |a: &str, b: &str| if a.is_empty() || b.is_empty() { [a, b].concat() } else { format!("{a},{b}") };
        let head = |start: &str, test: &str, update: &str| {
            Edit::at(node.span().start..body.span().start, format!("for({start};{test};{update})"))
        };
        let mut edits = Vec::new();
        let before = node.place().checked_sub(1).and_then(|place| Some(node.parent()?.children()[place]));
        if let Some((before, text)) =
            before.filter(|before| before.is_statement()).and_then(|it| Some((it, expression(it)?)))
        {
            edits.push(Edit::replace(before, "").and(head(&joined(&text, start), test, update)));
            // The last thing before the loop may give a value to its first assignment.
            if let Some((&last, [name, value])) = items(before).last().zip(parts[0].and_then(Node::assignment)) {
                let start = format!("{}{}={}", last.text().trim_end_matches(value.text()), name.text(), value.text());
                edits.extend(Edit::remove(last).map(|removal| removal.and(head(&start, test, update))));
            }
        }
        let listed = items(body);
        for &item in listed.first().into_iter().chain(listed.last()).filter(|_| listed.len() > 1) {
            let moved = head(start, test, &joined(item.text(), update));
            edits.extend(Edit::remove(item).map(|removal| removal.and(moved)));
        }
        // A block around a statement and some expressions can lose its braces.
        if let (Kind::Block, [first, rest @ ..]) = (body.kind(), &body.children()[..])
            && let Some(rest) = rest.iter().copied().map(expression).collect::<Option<Vec<_>>>()
        {
            let end = if first.text().ends_with([';', '}']) { "" } else { ";" };
            let moved = head(start, test, &joined(&rest.join(","), update));
            edits.push(moved.and(Edit::replace(body, format!("{}{end}", first.text()))));
        }
        if let (Kind::Block, [first, inner]) = (body.kind(), &body.children()[..])
            && let Some((text, ([start, ..], _))) = expression(*first).zip(inner.loop_parts())
        {
            let rest = inner.text().strip_prefix("for(")?;
            edits.push(Edit::replace(body, format!("for({text}{}{rest};", if start.is_some() { "," } else { "" })));
        }
        Some(edits)
    })
}

/// `a,f()` is `f(a)`, if `f` takes nothing.
pub(super) fn into_arguments(context: &Context) -> Vec<Edit> {
    let unused: Vec<Node> =
        context.tree.nodes().filter(|node| node.is_unused() && node.kind() != Kind::Sequence).collect();
    let pairs = unused.windows(2).flat_map(|pair| [[pair[0], pair[1]], [pair[1], pair[0]]]);
    let folded = |[item, host]: [Node; 2]| {
        let call = host.inside().find(|call| call.kind() == Kind::Call && call.children().len() == 1)?;
        Some(Edit::remove(item)?.and(Edit::insert(call.span().end - 1, format!("({})", item.text()))))
    };
    pairs.filter_map(folded).collect()
}
