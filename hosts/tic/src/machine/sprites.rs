//! Sprites and the map.

use super::Machine;
use super::memory::SEGMENT;
use super::sheet::{Inks, MAP_SIZE, SIDE, Sheet, Stamp, Tile, map_address};

/// A bit for each colour that is not drawn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Transparent(u16);

impl FromIterator<i32> for Transparent {
    fn from_iter<I: IntoIterator<Item = i32>>(colors: I) -> Self {
        let bit = |color: i32| 1u16.checked_shl((color as u8).into()).unwrap_or(0);
        Self(colors.into_iter().take(16).fold(0, |bits, color| bits | bit(color)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub transparent: Transparent,
    pub scale: i32,
    /// 1 mirrors left and right, and 2 top and bottom.
    pub flip: i32,
    /// In quarters, clockwise.
    pub turns: i32,
}

impl Look {
    /// Among so many columns and rows. `by_turn` is what each quarter adds to the flip.
    fn mirrored(self, [x, y]: [i32; 2], [width, height]: [i32; 2], by_turn: [i32; 4]) -> [i32; 2] {
        let flip = self.flip ^ by_turn[(self.turns & 3) as usize];
        [if flip & 1 == 0 { x } else { width - 1 - x }, if flip & 2 == 0 { y } else { height - 1 - y }]
    }

    fn turned(self, [x, y]: [i32; 2]) -> [i32; 2] {
        if self.turns & 1 == 0 { [x, y] } else { [y, x] }
    }
}

/// Cells of the map, and where the first is drawn.
pub(crate) struct Region {
    pub first: [i32; 2],
    pub size: [i32; 2],
    pub at: [i32; 2],
}

impl Region {
    /// Each cell, wrapped into the map, with its place on the screen.
    pub fn cells(self, scale: i32) -> impl Iterator<Item = ([i32; 2], [i32; 2])> {
        let steps = (0..self.size[1]).flat_map(move |row| (0..self.size[0]).map(move |column| [column, row]));
        steps.map(move |step| {
            let cell = [0, 1].map(|axis| self.first[axis].wrapping_add(step[axis]).rem_euclid(MAP_SIZE[axis]));
            (cell, moved(self.at, step, scale.wrapping_mul(SIDE)))
        })
    }
}

pub(super) fn moved(at: [i32; 2], steps: [i32; 2], step: i32) -> [i32; 2] {
    [0, 1].map(|axis| at[axis].wrapping_add(steps[axis].wrapping_mul(step)))
}

impl Machine {
    pub(super) fn sheet(&self) -> Sheet {
        Sheet::of(self.memory.byte(SEGMENT))
    }

    pub(super) fn inks(&self, Transparent(bits): Transparent) -> Inks {
        std::array::from_fn(|color| (bits >> color & 1 == 0).then(|| self.ink(color as i32)))
    }

    /// Nothing, outside the map.
    pub fn map_cell(&mut self, cell: [i32; 2]) -> Option<&mut u8> {
        let is_inside = (0..MAP_SIZE[0]).contains(&cell[0]) && (0..MAP_SIZE[1]).contains(&cell[1]);
        self.memory.part(map_address(cell), 1).first_mut().filter(|_| is_inside)
    }

    pub fn map_tile(&mut self, number: u8, at: [i32; 2], look: Look) {
        self.draw_tile(self.sheet().tile(number), at, look);
    }

    /// `size` is in tiles.
    pub fn sprite(&mut self, number: i32, at: [i32; 2], size: [i32; 2], look: Look) {
        let step = look.scale.wrapping_mul(SIDE);
        if number < 0 || self.clip.misses(at, size.map(|tiles| tiles.wrapping_mul(step))) {
            return;
        }
        let sheet = self.sheet();
        let by_turn = if matches!(look.flip & 3, 0 | 3) { [0, 2, 3, 1] } else { [0, 1, 3, 2] };
        for place in (0..size[0]).flat_map(|column| (0..size[1]).map(move |row| [column, row])) {
            let [column, row] = look.mirrored(place, size, by_turn);
            let tile = sheet
                .sprite(number.wrapping_add(column).wrapping_add(row.wrapping_mul(sheet.columns())) as u32 as usize);
            self.draw_tile(tile, moved(at, look.turned(place), step), look);
        }
    }

    fn draw_tile(&mut self, tile: Tile, at: [i32; 2], look: Look) {
        if self.clip.misses(at, [look.scale.wrapping_mul(SIDE); 2]) {
            return;
        }
        let inks = self.inks(look.transparent);
        for (pixel, ink) in Stamp::of(tile, &self.memory, &inks).pixels() {
            let place = look.mirrored(look.turned(pixel), [SIDE; 2], [0, 1, 3, 2]);
            self.dot(moved(at, place, look.scale), look.scale, ink);
        }
    }

    #[inline(always)]
    pub(super) fn dot(&mut self, [x, y]: [i32; 2], scale: i32, ink: u8) {
        if scale == 1 { self.plot(x, y, ink) } else { self.fill_rectangle([x, y, scale, scale], ink) }
    }
}
