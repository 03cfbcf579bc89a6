//! Removes what the parser does not need. Each removal is parsed again, so none can change the meaning.

use std::ops::Range;

use super::parse::with_sameness;
use super::tree::{Kind, Tree};

/// Without comments, and without needless space, semicolons and brackets. Only `within` is looked at.
pub(crate) fn tighten(text: &str, within: Range<usize>) -> Option<String> {
    let tree = Tree::parse(text)?;
    let touches = |span: &Range<usize>| span.start <= within.end && within.start <= span.end;
    // Removals are marked in place, so that spans stay valid.
    let mut bytes: Vec<Option<u8>> = text.bytes().map(Some).collect();
    let spelt = |bytes: &[Option<u8>]| String::from_utf8(bytes.iter().flatten().copied().collect()).unwrap_or_default();
    let gaps = gaps(&tree);
    with_sameness(text, |is_same| {
        // Each span becomes one byte or nothing.
        let mut attempt = |changes: &[(Range<usize>, Option<u8>)]| {
            let mut changed = bytes.clone();
            for (span, byte) in changes {
                changed[span.clone()].fill(None);
                changed[span.start] = *byte;
            }
            let is_kept = is_same(&spelt(&changed));
            if is_kept {
                bytes = changed;
            }
            is_kept
        };
        for gap in gaps.into_iter().filter(touches) {
            [None, Some(b' '), Some(b';'), Some(b'\n')].into_iter().any(|byte| attempt(&[(gap.clone(), byte)]));
        }
        for span in tree.of_kind(Kind::Parens).map(|node| node.span()).filter(touches) {
            let close = (span.end - 1..span.end, None);
            [None, Some(b' ')].into_iter().any(|open| attempt(&[(span.start..span.start + 1, open), close.clone()]));
        }
        for (place, _) in text.match_indices([';', ',']).filter(|(place, _)| touches(&(*place..place + 1))) {
            attempt(&[(place..place + 1, None)]);
        }
    })?;
    Some(spelt(&bytes))
}

/// Runs of white space and comments.
fn gaps(tree: &Tree) -> Vec<Range<usize>> {
    let spaces = tree.text.match_indices(char::is_whitespace).map(|(place, space)| place..place + space.len());
    let mut parts: Vec<Range<usize>> = spaces.chain(tree.comments.iter().cloned()).collect();
    parts.sort_by_cached_key(|part| part.start);
    parts.dedup_by(|next, run| {
        let is_joined = next.start <= run.end;
        if is_joined {
            run.end = run.end.max(next.end);
        }
        is_joined
    });
    parts.retain(|part| !part.is_empty());
    parts
}
