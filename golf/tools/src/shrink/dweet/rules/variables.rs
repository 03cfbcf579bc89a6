//! Declarations and assignments.

use super::context::Context;
use crate::javascript::{Kind, Node, is_on_the_page};
use crate::shrink::dweet::edit::Edit;

/// An assignment is tried at this many of the uses after it, as the first in the text may not run first.
const USES_TRIED: usize = 3;

pub(super) fn undeclared(context: &Context) -> Vec<Edit> {
    context.each(|node| {
        let declarators = Some(node.children()).filter(|_| node.kind() == Kind::Declaration)?;
        let is_entangled = node.inside().any(|it| it.kind() == Kind::Binding && may_meet_another(context, it.text()));
        if is_entangled && !context.guards().are_none() {
            return None;
        }
        let keyword = node.span().start..declarators.first()?.span().start;
        let set: Vec<&str> = declarators.iter().filter(|it| it.children().len() > 1).map(|it| it.text()).collect();
        Some([Edit::at(keyword.clone(), ""), Edit::at(keyword.start..declarators.last()?.span().end, set.join(","))])
    })
}

/// Whether, as a global, it could be shared with another variable of its name, or with another call of a function.
fn may_meet_another(context: &Context, name: &str) -> bool {
    context.exposure.variables.iter().filter(|variable| variable.name == name).count() > 1
        || context.tree.mentions(name).any(|mention| mention.function_depth() > 1)
}

/// A variable that is never read, is read once, or only repeats a number or another variable.
pub(super) fn inlined(context: &Context) -> Vec<Edit> {
    context.each(|node| {
        let [name, value] = node.assignment()?;
        let unassigned = Edit::at(node.span().start..value.span().start, "");
        let reads = context.tree.mentions(name.text()).filter(|read| !read.is_target());
        let replaced = |text: &str| reads.clone().map(|read| Edit::swap(read, text)).collect::<Edit>();
        // The page reads some globals, such as `onclick` and `frame`.
        if name.text().len() > 1 && is_on_the_page(name.text()) {
            return None;
        }
        let mut edits =
            vec![unassigned.clone(), Edit::remove(node).unwrap_or(unassigned.clone()).and(replaced(value.text()))];
        if matches!(value.bare().kind(), Kind::Assign(_) | Kind::Update) {
            edits.extend(value.bare().children().first().map(|twin| unassigned.clone().and(replaced(twin.text()))));
        }
        let outer = node.outer().parent().and_then(Node::assignment);
        edits.extend(outer.map(|[twin, _]| unassigned.and(replaced(twin.text()))));
        Some(edits)
    })
}

/// `a=b;f(a)` is `f(a=b)`, `f(i);i++` is `f(i++)`, and `a=9;f(9)` is `f(a=9)`.
pub(super) fn folded(context: &Context) -> Vec<Edit> {
    context.each(|node| {
        let parts = Some(node.children()).filter(|_| matches!(node.kind(), Kind::Assign(_) | Kind::Update))?;
        let removal = Edit::remove(node)?;
        let target = parts.first()?.text();
        let reads = |text| {
            let is_read = move |read: &Node| read.text() == text && read.kind() != Kind::Effect && !read.is_target();
            context.tree.nodes().filter(is_read)
        };
        let after = |read: &Node| read.span().start >= node.span().end;
        let before = |read: &Node| read.span().end <= node.span().start;
        let mut places: Vec<(Node, String)> = Vec::new();
        let mut add = |reads: Vec<Node<'_>>, text: String| {
            places.extend(
                reads
                    .iter()
                    .take(USES_TRIED)
                    .filter_map(|read| Some((context.tree.nodes().nth(read.id)?, text.clone()))),
            );
        };
        let earlier = |text| reads(text).filter(before).collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>();
        if node.kind() == Kind::Update {
            let step = node.text().replace(target, "");
            for text in [format!("{step}{target}"), format!("{target}{step}")] {
                add(reads(target).filter(after).collect(), text.clone());
                add(reads(target).filter(after).collect::<Vec<_>>().into_iter().rev().collect(), text.clone());
                add(earlier(target), text);
            }
        } else {
            add(reads(target).filter(after).collect(), node.text().into());
        }
        if let Some([_, value]) = node.assignment() {
            add(reads(value.text()).filter(after).collect(), node.text().into());
            add(earlier(value.text()), node.text().into());
        }
        Some(places.into_iter().map(move |(read, text)| removal.clone().and(Edit::swap(read, text))))
    })
}
