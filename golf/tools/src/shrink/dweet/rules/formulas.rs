//! The formula search, on pure parts whose variables are whole numbers in a steady range.

use std::time::{Duration, Instant};

use adit_formula::internal::Language;

use super::context::Context;
use crate::comparison::Comparison;
use crate::javascript::{Kind, Node};
use crate::shorter_formula::proved_shorter;
use crate::shrink::dweet::edit::Edit;
use crate::shrink::dweet::probe::instrumented;

const TIME_FOR_EACH: Duration = Duration::from_millis(700);
const MOST_VARIABLES: usize = 2;

fn variables(node: Node<'_>) -> Vec<&str> {
    let mut names: Vec<&str> = node.inside().filter(|node| node.is_variable()).map(Node::text).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn is_worth_searching(node: Node) -> bool {
    use Kind::{Binary, Conditional, Logical, Name, Number, Parens, Unary};
    let is_pure =
        |node: Node| matches!(node.kind(), Number(_) | Name | Unary(_) | Binary(_) | Logical(_) | Conditional | Parens);
    let is_compound =
        || node.inside().filter(|inner| inner.kind() != Parens && !inner.children().is_empty()).count() > 1;
    node.kind() != Parens
        && node.inside().all(is_pure)
        && is_compound()
        && (1..=MOST_VARIABLES).contains(&variables(node).len())
}

/// The program notes each value that the part's variables have there.
fn watched(node: Node, text: String) -> String {
    if !is_worth_searching(node) {
        return text;
    }
    let note = |name: &&str| format!("((globalThis.$$??={{}})['{} {name}']??=new Set).add({name}),", node.id);
    format!("({}{text})", variables(node).iter().map(note).collect::<String>())
}

pub(super) fn searched(context: &Context) -> Vec<Edit> {
    let is_wanted = |node: &Node| is_worth_searching(*node) && !context.guards().changes_with_time(*node);
    let parts: Vec<Node> = context.tree.nodes().filter(is_wanted).collect();
    let listing = "Object.entries(globalThis.$$??{}).map(([name,seen])=>[name,[...seen].sort((a,b)=>a-b)])\
                   .filter(([,seen])=>seen.every(Number.isSafeInteger)).map(([name,seen])=>`${name}=${seen[0]}..${seen.at(-1)}`)";
    let probe = || context.quick_test.early_and_late(&instrumented(context.tree, &watched), listing);
    let Some([early, all]) = (!parts.is_empty()).then(probe).flatten() else { return Vec::new() };
    // A range that has grown since the first frames may go on growing.
    let steady: Vec<&str> = all.split(',').filter(|range| early.split(',').any(|same| same == *range)).collect();
    let offer = |node: Node| {
        let place = format!("{} ", node.id);
        let ranges: Vec<&str> = steady.iter().filter_map(|range| range.strip_prefix(&place)).collect();
        let time = context.quick_test.deadline.get().checked_duration_since(Instant::now())?.min(TIME_FOR_EACH);
        let question = format!("{} {ranges:?} {}", node.text(), node.is_test());
        (ranges.len() == variables(node).len()).then_some(())?;
        let answer =
            context.answers.borrow_mut().entry(question).or_insert_with(|| shorter(node, &ranges, time)).clone();
        Some(Edit::swap(node, answer?))
    };
    parts.into_iter().filter_map(offer).collect()
}

fn shorter(node: Node, ranges: &[&str], time: Duration) -> Option<String> {
    let comparison = if node.is_test() { Comparison::Truth } else { Comparison::Exact };
    proved_shorter(Language::Js, node.text(), ranges, comparison, time)
}
