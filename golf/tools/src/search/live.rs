//! Sets of a group's contexts, with a bit for each.

pub(super) const GROUP: usize = 256;

/// Which contexts of a group are still in the running.
pub(super) type Live = [u64; GROUP / 64];

#[inline(always)]
pub(super) fn is_any(live: Live) -> bool {
    live.into_iter().fold(0, |any, word| any | word) != 0
}

/// Whether no word has two.
#[inline(always)]
pub(super) fn are_few(live: Live) -> bool {
    !is_any(live.map(|word| word & word.wrapping_sub(1)))
}

#[inline(always)]
pub(super) fn both(a: Live, b: Live) -> Live {
    std::array::from_fn(|word| a[word] & b[word])
}

#[inline(always)]
pub(super) fn either(a: Live, b: Live) -> Live {
    std::array::from_fn(|word| a[word] | b[word])
}

#[inline(always)]
pub(super) fn without(a: Live, b: Live) -> Live {
    std::array::from_fn(|word| a[word] & !b[word])
}

pub(super) fn set_of(places: impl Iterator<Item = usize>) -> Live {
    let mut live = Live::default();
    places.for_each(|place| live[place / 64] |= 1 << (place % 64));
    live
}

pub(super) fn chosen<T>(contexts: &[T], is_chosen: impl Fn(&T) -> bool) -> Live {
    set_of((0..contexts.len()).filter(|&place| is_chosen(&contexts[place])))
}

pub(super) fn members(live: Live) -> impl Iterator<Item = usize> {
    (0..live.len()).flat_map(move |word| bits(live[word]).map(move |bit| word * 64 + bit))
}

/// The places of those that are set.
#[inline(always)]
pub(super) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
