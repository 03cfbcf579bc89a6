//! Where a tile's pixels lie. The blit segment chooses the bits to a pixel, the page and the half of the sheet.

use super::memory::{FONT, MAP, Memory, TILES};

pub(super) const SIDE: i32 = 8;
pub(super) const MAP_SIZE: [i32; 2] = [240, 136];
/// A page has so many tiles across, and so many down.
const PAGE_TILES: usize = 16;

/// For each colour of a tile.
pub(super) type Inks = [Option<u8>; 16];

#[derive(Clone, Copy)]
pub(super) struct Sheet {
    address: usize,
    bits: usize,
    /// With fewer bits, so many tiles lie side by side in the room of one.
    pages: usize,
    page: usize,
    half: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Tile {
    /// In pixels, from the start of memory.
    first: usize,
    stride: usize,
    bits: usize,
}

impl Tile {
    #[inline(always)]
    fn color(self, memory: &Memory, x: i32, y: i32) -> u8 {
        memory.piece(self.first + y as usize * self.stride + x as usize, self.bits)
    }
}

/// A tile that is ready to be drawn.
pub(super) struct Stamp<'a> {
    /// A bit for each pixel that is not transparent, with a byte for each row.
    pub drawn: u64,
    rows: [u32; SIDE as usize],
    bits: usize,
    inks: &'a Inks,
}

impl<'a> Stamp<'a> {
    #[inline(always)]
    pub fn of(Tile { first, stride, bits }: Tile, memory: &Memory, inks: &'a Inks) -> Self {
        let rows = std::array::from_fn(|y| memory.word((first + y * stride) * bits / 8));
        let mut stamp = Self { drawn: 0, rows, bits, inks };
        stamp.drawn = if bits == 1 {
            let set = u64::from_le_bytes(rows.map(|row| row as u8));
            inks[0].map_or(0, |_| !set) | inks[1].map_or(0, |_| set)
        } else {
            (0..64).fold(0, |drawn, index| drawn | u64::from(stamp.ink(index).is_some()) << index)
        };
        stamp
    }

    #[inline(always)]
    fn ink(&self, index: usize) -> Option<u8> {
        self.inks[(self.rows[index / 8] >> (index % 8 * self.bits)) as usize & ((1 << self.bits) - 1) & 15]
    }

    /// The column, the row and the ink of each pixel that is drawn.
    pub fn pixels(&self) -> impl Iterator<Item = ([i32; 2], u8)> {
        let mut left = self.drawn;
        std::iter::from_fn(move || {
            let index = std::num::NonZero::new(left)?.trailing_zeros() as i32;
            left &= left - 1;
            Some(([index % SIDE, index / SIDE], self.ink(index as usize)?))
        })
    }
}

impl Sheet {
    pub const FONT: Self = Self { address: FONT, bits: 1, pages: 1, page: 0, half: 0 };

    pub fn of(segment: u8) -> Self {
        let segment = usize::from(segment & 15);
        let Some(pages) = (segment / 2).checked_ilog2().map(|power| 1 << power) else { return Self::FONT };
        Self { address: TILES, bits: 4 / pages, pages, page: segment % pages, half: segment / pages % 2 }
    }

    pub fn other_half(self) -> Self {
        Self { half: self.half ^ usize::from(self.address == TILES), ..self }
    }

    /// In tiles, over all its pages.
    pub fn columns(self) -> i32 {
        (self.pages * PAGE_TILES) as i32
    }

    /// Numbers run across all the pages, and on into the other half.
    pub fn sprite(self, number: usize) -> Tile {
        let columns = self.pages * PAGE_TILES;
        self.tile_at(number % columns, number / columns)
    }

    /// One of the 256 in its own page.
    #[inline(always)]
    pub fn tile(self, number: u8) -> Tile {
        self.tile_at(usize::from(number) % PAGE_TILES, usize::from(number) / PAGE_TILES)
    }

    #[inline(always)]
    fn tile_at(self, column: usize, row: usize) -> Tile {
        let side = SIDE as usize;
        let stride = side * self.pages;
        let column = (column + self.page * PAGE_TILES) & (self.pages * PAGE_TILES - 1);
        let row = (row + self.half * PAGE_TILES) % (2 * PAGE_TILES);
        let room = row * PAGE_TILES + (column >> self.pages.trailing_zeros());
        let start = (self.address * 8) >> self.bits.trailing_zeros();
        Tile { first: start + room * side * stride + (column & (self.pages - 1)) * side, stride, bits: self.bits }
    }

    /// It wraps around.
    #[inline(always)]
    pub fn color(self, memory: &Memory, x: i32, y: i32) -> u8 {
        let [column, row] = [x, y].map(|place| (place as u32 / SIDE as u32) as usize);
        self.tile_at(column, row).color(memory, x.rem_euclid(SIDE), y.rem_euclid(SIDE))
    }

    /// Of the map, as it is drawn with these tiles. It wraps around.
    #[inline(always)]
    pub fn map_color(self, memory: &Memory, x: i32, y: i32) -> u8 {
        let tile = self.tile(memory.byte(map_address([x, y].map(|place| place.div_euclid(SIDE)))));
        tile.color(memory, x.rem_euclid(SIDE), y.rem_euclid(SIDE))
    }
}

/// It wraps around.
#[inline(always)]
pub(super) fn map_address([x, y]: [i32; 2]) -> usize {
    MAP + (y.rem_euclid(MAP_SIZE[1]) * MAP_SIZE[0] + x.rem_euclid(MAP_SIZE[0])) as usize
}
