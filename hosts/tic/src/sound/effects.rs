//! Sound effects, which are also the music's instruments: 30 steps of wave, volume, chord and pitch, each with a loop.

use super::{LOUDEST, REGISTER_BYTES};
use crate::machine::memory::{EFFECTS, Memory, REGISTERS, STEREO, WAVES};

pub const EFFECT_COUNT: i32 = 64;
const STEPS: usize = 30;
const HIGHEST_KEY: i32 = 103;

pub(crate) struct Effect([u8; 2 * STEPS + 6]);

impl Effect {
    pub fn read(memory: &Memory, number: u8) -> Self {
        Self(memory.array(EFFECTS + usize::from(number) * size_of::<Self>()))
    }

    /// In semitones from the lowest C.
    pub fn key(&self) -> i32 {
        i32::from(self.0[2 * STEPS] & 7) * 12 + i32::from(self.0[2 * STEPS + 1] & 15)
    }

    /// From -4 to 3.
    pub fn speed(&self) -> i32 {
        i32::from((self.0[2 * STEPS] as i8) << 1 >> 5)
    }

    /// The step that the wave, the volume, the chord and the pitch have each come to.
    fn positions(&self, step: i64) -> [usize; 4] {
        [0, 1, 2, 3].map(|part| {
            let looped = self.0[2 * STEPS + 2 + part];
            let (start, length) = (i64::from(looped & 15), i64::from(looped >> 4));
            let position = if length > 0 && step > start { start + (step - start) % length } else { step };
            position.min(STEPS as i64 - 1) as usize
        })
    }
}

/// In whole hertz. Key 57 is A at 440.
pub(super) fn frequency(key: i32) -> i32 {
    (440.0 * (f64::from(key.clamp(0, HIGHEST_KEY) - 57) / 12.0).exp2()).round() as i32
}

#[derive(Clone, Copy)]
pub(crate) struct Note {
    pub effect: u8,
    pub key: i32,
    /// In ticks. If it is negative, it has no end.
    pub duration: i32,
    pub speed: i32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Voice {
    pub note: Option<Note>,
    /// Left and right.
    pub volume: [u8; 2],
    ticks: i64,
}

impl Voice {
    pub const SILENT: Self = Self::new(None, [0; 2]);

    pub const fn new(note: Option<Note>, volume: [u8; 2]) -> Self {
        Self { note, volume, ticks: 0 }
    }

    /// Fills a channel's register, with so many semitones and hertz added. Returns its positions, unless it has ended.
    pub fn advance(&mut self, memory: &mut Memory, channel: usize, semitones: i32, hertz: i32) -> Option<[u8; 4]> {
        let note = self.note.as_mut()?;
        note.duration -= i32::from(note.duration > 0);
        if note.duration == 0 {
            return None;
        }
        let effect = Effect::read(memory, note.effect);
        let speed = i64::from(note.speed);
        let positions = effect.positions(if speed > 0 { self.ticks * (1 + speed) } else { self.ticks / (1 - speed) });
        self.ticks += 1;

        let [wave_at, volume_at, chord_at, pitch_at] = positions.map(|position| 2 * position);
        let Effect(bytes) = effect;
        let [flags, muted_sides] = [bytes[2 * STEPS], bytes[2 * STEPS + 1] >> 4];
        let volume = LOUDEST - (bytes[volume_at] & 15);
        if volume > 0 {
            let chord = i32::from(bytes[chord_at + 1] & 15) * if flags & 0x80 == 0 { 1 } else { -1 };
            let bend = i32::from(bytes[pitch_at + 1] as i8 >> 4) * if flags & 8 == 0 { 1 } else { 16 };
            let frequency = frequency(note.key.saturating_add(semitones + chord)) + bend + hertz;
            let register = REGISTERS + channel * REGISTER_BYTES;
            memory.write(register, &(frequency as u16 & 0xfff | u16::from(volume) << 12).to_le_bytes());
            memory.write(register + 2, &memory.array::<16>(WAVES + usize::from(bytes[wave_at] >> 4) * 16));
            let [left, right] = [0, 1].map(|side| if muted_sides >> side & 1 == 0 { self.volume[side] } else { 0 });
            memory.write(STEREO + channel, &[left | right << 4]);
        }
        Some(positions.map(|position| position as u8))
    }
}
