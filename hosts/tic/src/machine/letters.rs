//! Our own two fonts. Each letter is as wide as TIC-80's, so that text lies where its author put it.

use super::memory::{FONT, Memory};

pub(super) const FONT_BYTES: usize = 1024;
/// A font's advance and the height of its lines, in the place of its last letter.
pub(super) const METRICS: usize = 127 * 8;
const ROWS: usize = 6;

/// Each is bands of letters in order from `!`, with a blank line between two bands.
const FONTS: [(&str, u8); 2] = [(include_str!("letters.txt"), 6), (include_str!("small_letters.txt"), 4)];

pub(super) fn install(memory: &mut Memory) {
    for (index, (drawing, advance)) in FONTS.into_iter().enumerate() {
        let font = memory.part(FONT + index * FONT_BYTES, FONT_BYTES);
        font.fill(0);
        font[METRICS..][..2].copy_from_slice(&[advance, ROWS as u8]);
        let mut first = usize::from(b'!');
        for band in drawing.split("\n\n") {
            for (row, line) in band.lines().enumerate() {
                for (letter, pixels) in (first..).zip(line.split_whitespace()) {
                    font[letter * 8 + row] = pixels.bytes().rfold(0, |bits, pixel| bits << 1 | u8::from(pixel == b'#'));
                }
            }
            first += band.lines().next().unwrap_or_default().split_whitespace().count();
        }
    }
}
