//! Saying a thing once.

use std::collections::BTreeMap;

use super::context::{Context, free_name};
use crate::javascript::{Kind, Node, may_be_member};
use crate::shrink::dweet::edit::Edit;

const OWNERS: [&str; 2] = ["x", "Math"];

/// `with(x)` before a statement, or around them all.
pub(super) fn with(context: &Context) -> Vec<Edit> {
    // `with` would hide such a variable, perhaps where no run goes.
    if context.tree.nodes().any(|node| node.is_variable() && node.is_target() && may_be_member(node.text())) {
        return Vec::new();
    }
    let unprefixed = |node: Node, owner: &str| -> Edit {
        let members =
            node.inside().filter(|it| it.kind() == Kind::Member && it.parts().is_some_and(|[it]| it.text() == owner));
        members.map(|member| Edit::at(member.span().start..member.span().start + owner.len() + 1, "")).collect()
    };
    let mut edits = context.each(|node| {
        let before =
            move |owner| Edit::insert(node.span().start, format!(" with({owner})")).and(unprefixed(node, owner));
        node.is_statement().then(|| OWNERS.map(before))
    });
    let braces = |owner| Edit::insert(0, format!("with({owner}){{")).and(Edit::insert(context.tree.text.len(), "}"));
    edits.extend(OWNERS.map(|owner| braces(owner).and(unprefixed(context.tree.root(), owner))));
    edits
}

/// A name for what is written several times: an expression, or a member's name.
pub(super) fn repeated(context: &Context) -> Vec<Edit> {
    let Some(name) = free_name(&context.exposure, context.tree.root()) else { return Vec::new() };
    let mut groups: BTreeMap<&str, Vec<Node>> = BTreeMap::new();
    for node in context.tree.nodes().filter(|node| node.text().len() > 1) {
        use Kind::{Binary, Call, Conditional, Index, Member, Number, Template, Text, Unary};
        if matches!(
            node.kind(),
            Number(_) | Text | Template | Binary(_) | Unary(_) | Call | Member | Index | Conditional
        ) {
            groups.entry(node.text()).or_default().push(node);
        }
    }
    let mut edits = Vec::new();
    for (text, nodes) in groups.into_iter().filter(|(_, nodes)| nodes.len() > 1) {
        let all = |first: usize, defined: String, used: String| -> Edit {
            let each = nodes.iter().enumerate();
            each.map(|(place, &node)| Edit::swap(node, if place == first { &defined } else { &used })).collect()
        };
        // The first to run may be the last in the text, if the others are in a loop's head.
        for first in 0..nodes.len().min(4) {
            edits.push(all(first, format!("{name}={text}"), name.clone()));
            if let Some((owner, member)) = text.rsplit_once('.').filter(|_| nodes[0].kind() == Kind::Member) {
                edits.push(all(first, format!("{owner}[{name}='{member}']"), format!("{owner}[{name}]")));
            }
        }
        edits.push(Edit::insert(0, format!("{name}={text};")).and(all(nodes.len(), String::new(), name.clone())));
        // A variable that already holds it.
        for (place, holder) in nodes.iter().enumerate() {
            if let Some([variable, _]) = holder.outer().parent().and_then(Node::assignment) {
                let others = nodes.iter().enumerate().filter(|(other, _)| *other != place);
                edits.extend(others.map(|(_, &other)| Edit::swap(other, variable.text())));
            }
        }
    }
    edits
}
