//! The four channels. Before each tick, the `music` and the `effects` fill their registers. The cart may poke those,
//! and then the `synth` plays them for a sixtieth of a second.

mod effects;
mod music;
mod synth;

use crate::machine::memory::{EFFECT_POSITIONS, Memory, PCM, REGISTERS, STEREO};
use effects::Voice;
pub(crate) use effects::{EFFECT_COUNT, Effect, Note};
use music::Music;
pub(crate) use music::{Cue, TRACK_COUNT};
pub(crate) use synth::{Synth, TICK_SAMPLES};

pub const CHANNELS: usize = 4;
/// The frequency and the volume, and a wave of 32 steps.
const REGISTER_BYTES: usize = 18;
const PCM_BYTES: usize = 128;
const LOUDEST: u8 = 15;

/// All that is heard in one tick.
#[derive(Clone, Copy)]
pub(crate) struct Registers {
    channels: [[u8; REGISTER_BYTES]; CHANNELS],
    stereo: [u8; CHANNELS],
    pcm: [u8; PCM_BYTES],
}

pub(crate) struct Sound {
    voices: [Voice; CHANNELS],
    music: Music,
    pub heard: Registers,
}

impl Sound {
    pub fn new(memory: &mut Memory) -> Self {
        let heard = Registers { channels: [[0; _]; _], stereo: [0; _], pcm: [0; _] };
        let mut sound = Self { voices: [Voice::SILENT; _], music: Music::default(), heard };
        memory.part(EFFECT_POSITIONS, 4 * CHANNELS).fill(u8::MAX);
        sound.stop_music(memory);
        sound
    }

    /// With no note, the channel stops.
    pub fn play_effect(&mut self, memory: &mut Memory, channel: usize, note: Option<Note>, volume: [u8; 2]) {
        self.voices[channel] = Voice::new(note, volume);
        memory.part(EFFECT_POSITIONS + 4 * channel, 4).fill(u8::MAX);
    }

    pub fn play_music(&mut self, memory: &mut Memory, cue: Cue) {
        self.stop_music(memory);
        self.music.start(memory, cue);
    }

    pub fn stop_music(&mut self, memory: &mut Memory) {
        self.music.stop(memory);
    }

    pub fn begin_tick(&mut self, memory: &mut Memory) {
        memory.part(REGISTERS, CHANNELS * REGISTER_BYTES).fill(0);
        memory.part(PCM, PCM_BYTES).fill(0);
        memory.part(STEREO, CHANNELS).fill(u8::MAX);
        self.music.advance(memory);
        for (channel, voice) in self.voices.iter_mut().enumerate().filter(|(_, voice)| voice.note.is_some()) {
            let positions = voice.advance(memory, channel, 0, 0);
            memory.write(EFFECT_POSITIONS + 4 * channel, &positions.unwrap_or([u8::MAX; 4]));
        }
    }

    pub fn end_tick(&mut self, memory: &Memory) {
        let channels = std::array::from_fn(|channel| memory.array(REGISTERS + channel * REGISTER_BYTES));
        self.heard = Registers { channels, stereo: memory.array(STEREO), pcm: memory.array(PCM) };
    }
}
