//! A list for each tile of a strip, all in one block of memory.

use std::ops::Range;

use crate::simd::LANES;

const END: u32 = u32::MAX;

pub(super) struct Bins {
    /// For each tile, its first link.
    firsts: Vec<u32>,
    /// An item, and the next link.
    links: Vec<[u32; 2]>,
}

impl Bins {
    pub fn new(width: usize) -> Self {
        Self { firsts: vec![END; width.div_ceil(LANES)], links: Vec::with_capacity(width / 2) }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.firsts.fill(END);
        self.links.clear();
    }

    /// Puts an item first in each tile that has one of these columns.
    #[inline(always)]
    pub fn prepend(&mut self, item: usize, columns: Range<usize>) {
        let end = columns.end.div_ceil(LANES).min(self.firsts.len());
        for first in self.firsts.get_mut(columns.start / LANES..end).unwrap_or_default() {
            let next = std::mem::replace(first, self.links.len() as u32);
            self.links.push([item as u32, next]);
        }
    }

    /// The first tile from this one on that has an item in either, or else the number of tiles.
    #[inline(always)]
    pub fn next_in_either(&self, other: &Self, from: usize) -> usize {
        let pairs = self.firsts[from..].iter().zip(&other.firsts[from..]);
        from + pairs.take_while(|&(&own, &others)| own & others == END).count()
    }

    #[inline(always)]
    pub fn of<'a, T>(&'a self, tile: usize, items: &'a [T]) -> Bin<'a, T> {
        Bin { links: &self.links, items, link: self.firsts[tile] }
    }
}

/// One tile's items.
pub(super) struct Bin<'a, T> {
    links: &'a [[u32; 2]],
    items: &'a [T],
    link: u32,
}

impl<'a, T> Bin<'a, T> {
    #[inline(always)]
    pub fn first(&self) -> Option<&'a T> {
        self.links.get(self.link as usize).map(|&[item, _]| &self.items[item as usize])
    }

    #[inline(always)]
    pub fn next_if(&mut self, is_wanted: impl FnOnce(&T) -> bool) -> Option<&'a T> {
        let item = self.first().filter(|item| is_wanted(item))?;
        self.link = self.links[self.link as usize][1];
        Some(item)
    }
}

impl<'a, T> Iterator for Bin<'a, T> {
    type Item = &'a T;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a T> {
        self.next_if(|_| true)
    }
}
