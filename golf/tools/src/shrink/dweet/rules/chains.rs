//! Sums and products, whose terms may be grouped otherwise but for rounding.

use std::collections::BTreeMap;
use std::ops::Range;

use super::context::{Context, free_name};
use crate::javascript::{Kind, Node};
use crate::shrink::dweet::edit::Edit;

/// Longer chains are not looked into.
const MOST_TERMS: usize = 8;

/// The terms of a whole sum or product, each with whether it is added or multiplied, and not the opposite.
fn terms(node: Node<'_>) -> Option<Vec<(Node<'_>, bool)>> {
    let pair =
        [["+", "-"], ["*", "/"]].into_iter().find(|pair| pair.iter().any(|it| node.kind() == Kind::Binary(it)))?;
    let is_link = |node: Node| pair.iter().any(|it| node.kind() == Kind::Binary(it));
    if node.parent().is_some_and(is_link) {
        return None;
    }
    let mut terms = Vec::new();
    let mut rest = node;
    while let Some([left, right]) = rest.parts().filter(|_| is_link(rest)) {
        terms.push((right, rest.kind() == Kind::Binary(pair[0])));
        rest = left;
    }
    terms.push((rest, true));
    terms.reverse();
    (terms.len() <= MOST_TERMS).then_some(terms)
}

/// `2*a*b*a*a` is `2*a**3*b`.
pub(super) fn powers(context: &Context) -> Vec<Edit> {
    context.each(|node| {
        let factors = terms(node).filter(|_| matches!(node.kind(), Kind::Binary("*" | "/")))?;
        let power = |first: usize| {
            let (factor, is_multiplied) = factors[first];
            // The others may repeat `(a=b)` as `a`.
            let repeated = factor.bare().assignment().map_or(factor.text(), |[name, _]| name.text());
            let is_same = |&place: &usize| factors[place].0.text() == repeated && factors[place].1 == is_multiplied;
            let others: Vec<usize> = (first + 1..factors.len()).filter(is_same).collect();
            let removal = |&place: &usize| Edit::at(factors[place - 1].0.span().end..factors[place].0.span().end, "");
            let raised = Edit::replace(factor, format!("({})**{}", factor.text(), others.len() + 1));
            (!others.is_empty()).then(|| raised.and(others.iter().map(removal).collect()))
        };
        Some((0..factors.len()).filter_map(power).collect::<Vec<_>>())
    })
}

/// Each call, and each row of terms that could stand in brackets.
fn formulas(node: Node<'_>) -> Vec<Range<usize>> {
    let Some(terms) = terms(node) else {
        let is_formula = matches!(node.kind(), Kind::Call | Kind::Binary("%" | "**" | "&" | "|" | "^" | "<<" | ">>"));
        return is_formula.then(|| node.span()).into_iter().collect();
    };
    let rows = (0..terms.len())
        .filter(|&first| terms[first].1)
        .flat_map(|first| (first + 1..terms.len()).map(move |last| [first, last]));
    rows.map(|[first, last]| terms[first].0.span().start..terms[last].0.span().end).collect()
}

/// A variable for a formula that is written several times. It is set at its first use, or before that use's statement.
pub(super) fn shared(context: &Context) -> Vec<Edit> {
    let Some(name) = free_name(&context.exposure, context.tree.root()) else { return Vec::new() };
    let mut groups: BTreeMap<&str, Vec<(Node, Range<usize>)>> = BTreeMap::new();
    for node in context.tree.nodes() {
        formulas(node)
            .into_iter()
            .for_each(|span| groups.entry(&context.tree.text[span.clone()]).or_default().push((node, span)));
    }
    let mut edits = Vec::new();
    for (text, mut places) in groups.into_iter().filter(|(_, places)| places.len() > 1) {
        places.sort_by_cached_key(|(_, span)| span.start);
        let named = |from: usize| {
            places[from..].iter().map(|(_, span)| Edit::at(span.clone(), format!("({name})"))).collect::<Edit>()
        };
        let (holder, first) = places[0].clone();
        edits.push(Edit::at(first, format!("({name}={text})")).and(named(1)));
        let is_listed = |node: &Node| {
            node.parent().is_some_and(|it| matches!(it.kind(), Kind::Sequence | Kind::Body | Kind::Block))
        };
        for item in holder.ancestors().filter(|outer| outer.kind() == Kind::Effect || is_listed(outer)) {
            let end = if item.is_statement() && item.kind() != Kind::Effect { ";" } else { "," };
            edits.push(Edit::insert(item.span().start, format!(" {name}={text}{end}")).and(named(0)));
        }
    }
    edits
}
