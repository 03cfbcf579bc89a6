//! Versions of a program that note what happens as they run.

use std::collections::HashSet;

use super::quick_test::QuickTest;
use crate::javascript::{Kind, Node, Tree};

/// Sums up the values that pass each place in a frame. Random numbers depend on the frame alone, and so are no state.
const SUMS: &str = "$$sums={};$$seed=0;\
    Math.random=()=>(Math.sin(++$$seed+frame*.37)+1)*1e4%1;\
    $$read=(id,value)=>{\
        const size=typeof value=='string'||Array.isArray(value)?value.length:typeof value=='number'?value:+!!value;\
        $$sums[id]=($$sums[id]??1)*.999+(Number.isFinite(size)?size:.1);\
        return value}";
const TAKE_SUMS: &str = "[Object.entries($$sums).map(sum=>sum.join('=')).join(),$$sums={},$$seed=0][0]";

/// The program, with each node's text passed through `wrap`.
pub(super) fn instrumented(tree: &Tree, wrap: &dyn Fn(Node, String) -> String) -> String {
    fn spell(text: &str, node: Node, wrap: &dyn Fn(Node, String) -> String) -> String {
        let mut spelt = String::new();
        let mut done = node.span().start;
        for child in node.children() {
            // A shorthand property is two nodes in one place.
            if let Some(between) = text.get(done..child.span().start).filter(|_| !child.span().is_empty()) {
                spelt.extend([between, &spell(text, child, wrap)]);
                done = child.span().end;
            }
        }
        wrap(node, spelt + text.get(done..node.span().end).unwrap_or_default())
    }
    spell(&tree.text, tree.root(), wrap)
}

/// An expression that fetches a value from somewhere, and that may be wrapped in a call.
fn is_read(node: Node) -> bool {
    let fetches = matches!(node.kind(), Kind::Name | Kind::Member | Kind::Index | Kind::Update | Kind::Call)
        || matches!(node.kind(), Kind::Assign(operator) if operator != "=");
    let must_stay = |parent: Node| match parent.kind() {
        Kind::Unary("typeof") => true,
        // An owner, such as `x`, and a link of an optional chain.
        Kind::Member | Kind::Index => node.outer().place() == 0,
        _ => false,
    };
    let is_wrappable = !node.is_target() && !node.is_callee() && !node.is_shorthand();
    fetches && is_wrappable && !node.outer().parent().is_some_and(must_stay)
}

/// The expressions whose values depend on the frames before. Nothing, if that cannot be found out.
pub(super) fn state_readers<'a>(tree: &'a Tree, quick_test: &QuickTest) -> Option<Vec<Node<'a>>> {
    let summed = |node: Node, text: String| if is_read(node) { format!(" $$read({},{text})", node.id) } else { text };
    let text = instrumented(tree, &summed);
    let frames = quick_test.frames();
    // Both runs have these frames, with different ones before each.
    let few = [0, frames[2], frames[3], frames[frames.len() - 1]];
    let sums = |frames: &[u64]| -> Option<HashSet<(u64, String)>> {
        let listings = frames.iter().zip(quick_test.after_each(SUMS, &text, frames, TAKE_SUMS)?);
        let shared = listings.filter(|(frame, _)| few.contains(frame));
        Some(
            shared
                .flat_map(|(&frame, listing)| listing.split(',').map(|sum| (frame, sum.into())).collect::<Vec<_>>())
                .collect(),
        )
    };
    let all = sums(frames)?;
    let some = sums(&few[..if frames.len() > few.len() { 4 } else { 3 }])?;
    let ids: HashSet<usize> =
        all.symmetric_difference(&some).filter_map(|(_, sum)| sum.split_once('=')?.0.parse().ok()).collect();
    Some(tree.nodes().filter(|node| ids.contains(&node.id)).collect())
}
