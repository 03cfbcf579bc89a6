//! Turns the two video banks into a picture, a row at a time, since a cart may change any of it between two rows.

use adit_engine::color::Pixel;

use super::Machine;
use super::memory::{BORDER, PALETTE, SCROLL};
use super::screen::{HEIGHT, WIDTH};

/// Above the picture, and as many below.
pub const BORDER_ROWS: usize = 4;
const COLUMNS: usize = WIDTH as usize;
const ROWS: usize = HEIGHT as usize;

pub(crate) struct Picture {
    pub pixels: Vec<Pixel>,
    /// For each row, with those above and below the picture.
    pub border: [Pixel; ROWS + 2 * BORDER_ROWS],
}

impl Picture {
    pub(super) fn new() -> Self {
        Self { pixels: vec![0; COLUMNS * ROWS], border: [0; _] }
    }
}

fn palette(bank: &[u8]) -> [Pixel; 16] {
    let (colors, _) = bank[PALETTE..].as_chunks();
    std::array::from_fn(|index| {
        let [red, green, blue] = colors[index];
        Pixel::from_le_bytes([red, green, blue, u8::MAX])
    })
}

/// The bytes that a bank shows in a row, and the column that comes first.
fn scrolled_row(bank: &[u8], y: usize) -> (&[u8], usize) {
    let [right, down] = [SCROLL, SCROLL + 1].map(|address| i32::from(bank[address] as i8));
    let row = (y as i32 + down).rem_euclid(HEIGHT) as usize;
    (&bank[row * COLUMNS / 2..][..COLUMNS / 2], right.rem_euclid(WIDTH) as usize)
}

/// `mix` is given the pixel that is there, and a colour.
#[inline(always)]
fn paint(pixels: &mut [Pixel], bytes: &[u8], mix: impl Fn(Pixel, usize) -> Pixel) {
    for ([left, right], &byte) in pixels.as_chunks_mut().0.iter_mut().zip(bytes) {
        *left = mix(*left, usize::from(byte & 15));
        *right = mix(*right, usize::from(byte >> 4));
    }
}

impl Machine {
    /// Rows count from the top of the border.
    pub fn scan_rows(&mut self, first: usize, last: usize) {
        let [back, front] = [0, 1].map(|bank| self.memory.video_bank(bank));
        let [back_palette, mut front_palette] = [back, front].map(palette);
        let clear = front[BORDER] & 15;
        let mut kept = [0; 16];
        kept[usize::from(clear)] = Pixel::MAX;
        front_palette[usize::from(clear)] = 0;
        for (row, border) in self.picture.border.iter_mut().enumerate().take(last.saturating_add(1)).skip(first) {
            *border = back_palette[usize::from(back[BORDER] & 15)];
            let Some(y) = row.checked_sub(BORDER_ROWS).filter(|&y| y < ROWS) else { continue };
            let pixels = &mut self.picture.pixels[y * COLUMNS..][..COLUMNS];
            let (bytes, first_column) = scrolled_row(back, y);
            paint(pixels, bytes, |_, color| back_palette[color]);
            pixels.rotate_left(first_column);
            let (bytes, first_column) = scrolled_row(front, y);
            if bytes != [clear * 0x11; COLUMNS / 2] {
                pixels.rotate_right(first_column);
                paint(pixels, bytes, |under, color| under & kept[color] | front_palette[color]);
                pixels.rotate_left(first_column);
            }
        }
    }
}
