//! The 96 KiB that a cart can address, of which the first 16 are one of two video banks.

pub const PALETTE: usize = 0x3fc0;
pub const PALETTE_BYTES: usize = 48;
pub const MAPPING: usize = 0x3ff0;
/// In video bank 1, it is the colour that is clear.
pub const BORDER: usize = 0x3ff8;
pub const SCROLL: usize = 0x3ff9;
pub const SEGMENT: usize = 0x3ffc;
pub const TILES: usize = 0x4000;
pub const SPRITES: usize = 0x6000;
pub const MAP: usize = 0x8000;
pub const GAMEPADS: usize = 0xff80;
pub const MOUSE: usize = 0xff84;
pub const KEYBOARD: usize = 0xff88;
pub const EFFECT_POSITIONS: usize = 0xff8c;
pub const REGISTERS: usize = 0xff9c;
pub const WAVES: usize = 0xffe4;
pub const EFFECTS: usize = 0x100e4;
pub const PATTERNS: usize = 0x11164;
pub const TRACKS: usize = 0x13e64;
pub const MUSIC_STATE: usize = 0x13ffc;
pub const STEREO: usize = 0x14000;
pub const PERSISTENT: usize = 0x14004;
pub const PERSISTENT_BYTES: usize = 1024;
pub const FLAGS: usize = 0x14404;
pub const FONT: usize = 0x14604;
pub const BUTTON_KEYS: usize = 0x14e04;
pub const PCM: usize = 0x14e24;
pub const SIZE: usize = 0x18000;

const VIDEO_BYTES: usize = TILES;
/// Video bank 1 lies after the rest, so that `vbank` copies nothing. With a power of two, a mask checks the bounds.
const STORED: usize = 1 << 17;

pub(crate) struct Memory {
    bytes: Box<[u8; STORED]>,
    /// Where the selected video bank is stored.
    video: usize,
}

impl Memory {
    pub fn new() -> Self {
        Self { bytes: Box::new([0; STORED]), video: 0 }
    }

    pub fn selected_video_bank(&self) -> usize {
        self.video / SIZE
    }

    pub fn select_video_bank(&mut self, bank: usize) {
        self.video = bank * SIZE;
    }

    pub fn video_bank(&self, bank: usize) -> &[u8] {
        &self.bytes[bank * SIZE..][..VIDEO_BYTES]
    }

    pub fn video_bank_mut(&mut self, bank: usize) -> &mut [u8] {
        &mut self.bytes[bank * SIZE..][..VIDEO_BYTES]
    }

    #[inline(always)]
    fn place(&self, address: usize) -> usize {
        (if address < VIDEO_BYTES { address + self.video } else { address }) % STORED
    }

    #[inline(always)]
    pub fn byte(&self, address: usize) -> u8 {
        self.bytes[self.place(address)]
    }

    pub fn array<const N: usize>(&self, address: usize) -> [u8; N] {
        std::array::from_fn(|index| self.byte(address + index))
    }

    /// From after the video bank.
    #[inline(always)]
    pub fn word(&self, address: usize) -> u32 {
        self.bytes[address % STORED..].first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes))
    }

    /// Sets pixels by their index. It finds the video bank only once.
    #[inline(always)]
    pub fn pen(&mut self, ink: u8) -> impl FnMut(usize) {
        let screen = &mut self.bytes[self.video..][..VIDEO_BYTES];
        let pair = (ink & 15) * 0x11;
        move |index| {
            let byte = &mut screen[index / 2 % VIDEO_BYTES];
            *byte ^= (*byte ^ pair) & [0x0f, 0xf0][index % 2];
        }
    }

    /// It lies all in the video bank, or all after it.
    #[inline(always)]
    pub fn part(&mut self, address: usize, length: usize) -> &mut [u8] {
        let place = self.place(address);
        &mut self.bytes[place..][..length]
    }

    pub fn write(&mut self, address: usize, bytes: &[u8]) {
        self.part(address, bytes.len()).copy_from_slice(bytes);
    }

    /// `index` counts pieces of 1, 2, 4 or 8 bits, of which the first in a byte is the lowest.
    #[inline(always)]
    pub fn piece(&self, index: usize, bits: usize) -> u8 {
        self.byte(index * bits / 8) >> (index * bits % 8) & u8::MAX >> (8 - bits)
    }

    #[inline(always)]
    pub fn set_piece(&mut self, index: usize, bits: usize, value: u8) {
        let shift = index * bits % 8;
        let mask = u8::MAX >> (8 - bits) << shift;
        let byte = &mut self.bytes[self.place(index * bits / 8)];
        *byte = *byte & !mask | value << shift & mask;
    }

    /// Outside, and with any other number of bits, it is 0.
    #[inline(always)]
    pub fn peek(&self, index: i32, bits: i32) -> u8 {
        if is_inside(index, bits) { self.piece(index as usize, bits as usize) } else { 0 }
    }

    #[inline(always)]
    pub fn poke(&mut self, index: i32, bits: i32, value: u8) {
        if is_inside(index, bits) {
            self.set_piece(index as usize, bits as usize, value);
        }
    }

    /// If either span is partly outside, it does nothing.
    pub fn copy(&mut self, to: i32, from: i32, length: i32) {
        let (Some(to), Some(from)) = (start_of(to, length), start_of(from, length)) else { return };
        let length = length as usize;
        if self.is_split(to, length) || self.is_split(from, length) {
            self.with_video_in_front(|bytes| bytes.copy_within(from..from + length, to));
        } else {
            let (to, from) = (self.place(to), self.place(from));
            self.bytes.copy_within(from..from + length, to);
        }
    }

    pub fn fill(&mut self, to: i32, value: u8, length: i32) {
        let Some(to) = start_of(to, length) else { return };
        let length = length as usize;
        if self.is_split(to, length) {
            self.with_video_in_front(|bytes| bytes[to..][..length].fill(value));
        } else {
            self.part(to, length).fill(value);
        }
    }

    fn is_split(&self, address: usize, length: usize) -> bool {
        self.video != 0 && address < VIDEO_BYTES && address + length > VIDEO_BYTES
    }

    fn with_video_in_front(&mut self, change: impl FnOnce(&mut [u8])) {
        let (front, back) = self.bytes.split_at_mut(SIZE);
        front[..VIDEO_BYTES].swap_with_slice(&mut back[..VIDEO_BYTES]);
        change(front);
        front[..VIDEO_BYTES].swap_with_slice(&mut back[..VIDEO_BYTES]);
    }
}

#[inline(always)]
fn is_inside(index: i32, bits: i32) -> bool {
    matches!(bits, 1 | 2 | 4 | 8) && u64::from(index as u32) * (bits as u64) < SIZE as u64 * 8
}

fn start_of(address: i32, length: i32) -> Option<usize> {
    let address = usize::try_from(address).ok()?;
    (address + usize::try_from(length).ok()? <= SIZE).then_some(address)
}
