//! What a text has in common with the one that it was made from.

use std::ops::Range;

/// Two texts are in step again where so many bytes agree.
const AGREEING: usize = 8;
/// The most bytes that are skipped in both texts together, in one search for such a place.
const REACH: usize = 64;

/// A stretch of the old text that the new one has too.
pub(super) struct Run {
    pub old: Range<usize>,
    pub new_start: usize,
}

impl Run {
    pub fn moved(&self, old_place: usize) -> usize {
        old_place - self.old.start + self.new_start
    }
}

pub(super) fn common_length(a: &[u8], b: &[u8]) -> usize {
    let (a_words, b_words) = (a.as_chunks::<8>().0, b.as_chunks::<8>().0);
    let whole = 8 * a_words.iter().zip(b_words).take_while(|(a, b)| a == b).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

/// How many bytes of each to skip.
fn next_agreement(old: &[u8], new: &[u8]) -> Option<[usize; 2]> {
    let start = |text: &[u8], skipped: usize| text.get(skipped..)?.first_chunk::<AGREEING>().copied();
    let mut skips = (1..=REACH).flat_map(|both| (0..=both).map(move |in_old| [in_old, both - in_old]));
    skips.find(|&[in_old, in_new]| start(old, in_old).is_some_and(|bytes| Some(bytes) == start(new, in_new)))
}

/// In order. The first starts both texts and the last ends them, even if those are empty.
pub(super) fn runs(old: &[u8], new: &[u8]) -> Vec<Run> {
    let head = common_length(old, new);
    let words = old[head..].as_rchunks::<8>().1.iter().rev().zip(new[head..].as_rchunks::<8>().1.iter().rev());
    let whole = 8 * words.take_while(|(a, b)| a == b).count();
    let bytes = old[head..old.len() - whole].iter().rev().zip(new[head..new.len() - whole].iter().rev());
    let tail = whole + bytes.take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);

    let mut runs = vec![Run { old: 0..head, new_start: 0 }];
    let (mut in_old, mut in_new) = (head, head);
    while in_old < old.len() && in_new < new.len() {
        let Some([from_old, from_new]) = next_agreement(&old[in_old..], &new[in_new..]) else {
            in_old += REACH / 4;
            in_new += REACH / 4;
            continue;
        };
        in_old += from_old;
        in_new += from_new;
        let length = common_length(&old[in_old..], &new[in_new..]);
        runs.push(Run { old: in_old..in_old + length, new_start: in_new });
        in_old += length;
        in_new += length;
    }
    runs.push(Run { old: old.len()..old.len() + tail, new_start: new.len() });
    runs
}
