//! The console without its language.
//!
//! A [`Machine`] has `memory`, and draws on the `screen` in it: `shapes`, `triangles`, and `sprites` and `text` from a
//! `sheet`, with our own `letters`. `input` and the sound are set up before each tick. After it, `scan_out` turns the
//! two video banks into a picture.
//!
//! Numbers wrap and round as they do in TIC-80 on x86, since carts are written by trial.

mod input;
mod letters;
pub(crate) mod memory;
mod scan_out;
mod screen;
mod shapes;
mod sheet;
mod sprites;
mod text;
mod triangles;

use std::sync::Arc;

use adit_engine::effect::Spectrum;

use crate::cart::{BANK_COUNT, Bank, SECOND_PALETTE, SECTIONS};
use crate::sound::Sound;
use input::Input;
pub(crate) use input::{Controls, KEY_COUNT, Repeat};
use memory::{BORDER, MAPPING, Memory, PALETTE, PALETTE_BYTES, SEGMENT};
pub(crate) use scan_out::{BORDER_ROWS, Picture};
use screen::Clip;
pub(crate) use screen::{HEIGHT, WIDTH};
pub(crate) use sprites::{Look, Region, Transparent};
pub(crate) use text::Type;
pub(crate) use triangles::{Corner, Texture};

const SYNC_PALETTE: u8 = 1 << 5;
const SYNC_SCREEN: u8 = 1 << 7;

pub(crate) struct Machine {
    pub memory: Memory,
    banks: [Bank; BANK_COUNT],
    clip: Clip,
    /// One over the distance of each pixel. It is empty until `ttri` needs it.
    depths: Vec<f64>,
    /// The sections that `sync` has copied in this tick, and will not copy again.
    synced: u8,
    pub input: Input,
    pub sound: Sound,
    pub picture: Picture,
    pub spectrum: Arc<Spectrum>,
    /// Since the cart started.
    pub frames: u64,
    /// In seconds since 1970.
    pub date: u64,
    pub traces: Vec<String>,
    /// At first, and after `reset`.
    pub must_boot: bool,
    pub has_exited: bool,
}

/// Towards zero. What does not fit is the lowest number.
#[inline(always)]
pub(crate) fn whole(number: f64) -> i32 {
    if number.abs() < 2_147_483_648.0 { number as i32 } else { i32::MIN }
}

#[inline(always)]
fn floor(number: f64) -> i32 {
    let towards_zero = whole(number);
    towards_zero.saturating_sub((f64::from(towards_zero) > number).into())
}

impl Machine {
    pub fn new(banks: [Bank; BANK_COUNT]) -> Self {
        const UNCHANGED_COLORS: [u8; 8] = [0x10, 0x32, 0x54, 0x76, 0x98, 0xba, 0xdc, 0xfe];
        const SYSTEM_POINTER: u8 = 0x80;
        let mut memory = Memory::new();
        for video_bank in [1, 0] {
            memory.select_video_bank(video_bank);
            memory.write(PALETTE, &banks[0][PALETTE..][..PALETTE_BYTES]);
            memory.write(MAPPING, &UNCHANGED_COLORS);
            memory.write(SEGMENT, &[2]);
        }
        memory.write(BORDER + 3, &[SYSTEM_POINTER]);
        Self {
            input: Input::new(&mut memory),
            sound: Sound::new(&mut memory),
            memory,
            banks,
            clip: Clip::WHOLE,
            depths: Vec::new(),
            synced: 0,
            picture: Picture::new(),
            spectrum: Arc::default(),
            frames: 0,
            date: 0,
            traces: Vec::new(),
            must_boot: true,
            has_exited: false,
        }
    }

    /// Loads the font and the cart's first bank. An empty screen is left out.
    pub fn boot(&mut self) {
        letters::install(&mut self.memory);
        let has_screen = self.banks[0][..PALETTE].iter().any(|&byte| byte != 0);
        self.sync(if has_screen { u8::MAX } else { !SYNC_SCREEN }, 0, false);
        self.synced = 0;
    }

    pub fn begin_tick(&mut self, frames: u64, controls: Controls) {
        self.frames = frames;
        self.synced = 0;
        self.sound.begin_tick(&mut self.memory);
        self.input.begin_tick(&mut self.memory, controls);
    }

    /// What the row callbacks poke after this is not heard.
    pub fn end_tick(&mut self) {
        self.input.end_tick();
        self.sound.end_tick(&self.memory);
    }

    /// Copies the sections whose bits are set between memory and one of the cart's banks.
    pub fn sync(&mut self, sections: u8, bank: usize, to_cart: bool) {
        let sections = sections & !self.synced;
        self.synced |= sections;
        let bank = &mut self.banks[bank];
        let copy = |held: &mut [u8], stored: &mut [u8]| {
            if to_cart { stored.copy_from_slice(held) } else { held.copy_from_slice(stored) }
        };
        for section in SECTIONS.iter().filter(|section| sections & section.sync_bit & !SYNC_PALETTE != 0) {
            copy(self.memory.part(section.address, section.length), &mut bank[section.address..][..section.length]);
        }
        if sections & SYNC_PALETTE != 0 {
            copy(&mut self.memory.video_bank_mut(0)[PALETTE..][..PALETTE_BYTES], &mut bank[PALETTE..][..PALETTE_BYTES]);
            let second = &mut bank[SECOND_PALETTE..][..PALETTE_BYTES];
            if second.iter().any(|&byte| byte != 0) {
                copy(&mut self.memory.video_bank_mut(1)[PALETTE..][..PALETTE_BYTES], second);
            }
        }
    }
}
