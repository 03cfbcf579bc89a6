//! The end of a loop's body can stand in the loop's head, which saves a comma or the braces.

use super::conditions::sequence;
use crate::minify::syntax::{Kind, Node};

pub(super) fn move_tails(node: &mut Node) {
    node.children.iter_mut().for_each(move_tails);
    let (Kind::For, [start, _, update, body]) = (&node.kind, &mut node.children[..]) else { return };
    // A closure sees the variables of its own turn, and the head those of the next.
    let is_obstacle = |inner: &Node| {
        matches!(inner.kind, Kind::Jump("continue", _))
            || start.is_lexical() && (inner.is_function() || inner.kind == Kind::Class)
    };
    if body.children.iter().any(Node::is_lexical) || body.has(&is_obstacle, &|_| true) {
        return;
    }
    let tail = match &mut body.children[..] {
        [_, Node { kind: Kind::Effect, .. }] => body.children.pop().map(|mut last| last.children[0].take()),
        [Node { kind: Kind::Effect, children, .. }] if update.is_absent() && children[0].kind == Kind::Sequence => {
            let last = children[0].children.pop();
            if let [only] = &mut children[0].children[..] {
                children[0] = only.take();
            }
            last
        }
        _ => None,
    };
    if let Some(tail) = tail {
        *update = sequence(tail, update.take());
    }
}
