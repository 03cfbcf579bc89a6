//! Text, in the letters of the font's memory or in sprites.

use super::Machine;
use super::letters::{FONT_BYTES, METRICS};
use super::memory::FONT;
use super::sheet::{Inks, SIDE, Sheet, Stamp, Tile};
use super::sprites::{Transparent, moved};

#[derive(Clone, Copy)]
pub(crate) struct Type {
    pub is_fixed: bool,
    pub scale: i32,
    /// The second 128 letters.
    pub is_small: bool,
}

impl Machine {
    /// Returns the width. The palette map does not apply.
    pub fn print(&mut self, text: &[u8], at: [i32; 2], color: i32, style: Type) -> i32 {
        let [width, height] =
            self.memory.array(FONT + usize::from(style.is_small) * FONT_BYTES + METRICS).map(i32::from);
        let mut inks = [None; 16];
        // TIC-80 takes the remainder with its sign, and -1 is its mark for no colour.
        inks[1] = Some((color & 15) as u8).filter(|_| color % 16 != -1);
        self.write(text, at, Sheet::FONT, &inks, [if style.is_fixed { width } else { width - 2 }, height], style)
    }

    /// Returns the width.
    pub fn print_sprites(&mut self, text: &[u8], at: [i32; 2], clear: Transparent, cell: [i32; 2], style: Type) -> i32 {
        self.write(text, at, self.sheet().other_half(), &self.inks(clear), cell, style)
    }

    /// `cell` is the advance of a blank or fixed letter, and of a line.
    fn write(&mut self, text: &[u8], at: [i32; 2], sheet: Sheet, inks: &Inks, cell: [i32; 2], style: Type) -> i32 {
        let mut pen = at;
        let mut furthest = at[0];
        for &letter in text.iter().take_while(|&&letter| letter != 0) {
            if letter == b'\n' {
                furthest = furthest.max(pen[0]);
                pen = moved([at[0], pen[1]], [0, cell[1]], style.scale);
            } else {
                let width = self.letter(sheet.tile(letter ^ u8::from(style.is_small) << 7), pen, inks, style);
                pen = moved(pen, [if style.is_fixed || width == 0 { cell[0] } else { width + 1 }, 0], style.scale);
            }
        }
        furthest.max(pen[0]).wrapping_sub(at[0])
    }

    /// Returns its width, which leaves out blank columns at either side unless it is fixed.
    fn letter(&mut self, tile: Tile, at: [i32; 2], inks: &Inks, Type { is_fixed, scale, .. }: Type) -> i32 {
        let stamp = Stamp::of(tile, &self.memory, inks);
        let columns =
            if is_fixed { u8::MAX } else { stamp.drawn.to_le_bytes().into_iter().fold(0, |all, row| all | row) };
        let first = columns.trailing_zeros() as i32;
        if !self.clip.misses(at, [scale.wrapping_mul(SIDE); 2]) {
            stamp.pixels().for_each(|([x, y], ink)| self.dot(moved(at, [x - first, y], scale), scale, ink));
        }
        (SIDE - columns.leading_zeros() as i32 - first).max(0)
    }
}
