//! The tracker. A track has 16 frames, each of which names a pattern for each channel. Its place is kept in memory,
//! where carts read it and poke it.

use std::f64::consts::TAU;

use super::effects::{Effect, Note, Voice, frequency};
use super::{CHANNELS, LOUDEST};
use crate::machine::memory::{MUSIC_STATE, Memory, PATTERNS, TRACKS};

pub const TRACK_COUNT: i32 = 8;
const FRAMES: u8 = 16;
const ROWS: i64 = 64;
const ROWS_IN_BEAT: i64 = 4;
const USUAL_TEMPO: i64 = 150;
const USUAL_SPEED: i64 = 6;
/// At a tempo of 1 and a speed of 1, a row lasts so many ticks.
const ROW_TICKS: i64 = 150;

const FRAME: usize = MUSIC_STATE + 1;
const ROW: usize = MUSIC_STATE + 2;
const FLAGS: usize = MUSIC_STATE + 3;
const LOOPS: u8 = 1;
const PLAYS_FRAME: u8 = 2;
const PLAYS_TRACK: u8 = 4;
const SUSTAINS: u8 = 8;

/// A negative number leaves the choice to the track.
pub(crate) struct Cue {
    pub track: u8,
    pub frame: i32,
    pub row: i32,
    pub loops: bool,
    pub sustains: bool,
    pub tempo: i32,
    pub speed: i32,
}

/// One channel's part of a row.
#[derive(Clone, Copy)]
struct Cell([u8; 3]);

#[derive(Clone, Copy, PartialEq)]
enum Command {
    None,
    Volume,
    Chord,
    Jump,
    Slide,
    Pitch,
    Vibrato,
    Delay,
}

impl Cell {
    const STOP: u8 = 1;
    const FIRST_NOTE: u8 = 4;

    fn note(self) -> u8 {
        self.0[0] & 15
    }

    fn command(self) -> Command {
        use Command::*;
        [None, Volume, Chord, Jump, Slide, Pitch, Vibrato, Delay][usize::from(self.0[1] >> 4 & 7)]
    }

    fn parameters(self) -> [u8; 2] {
        [self.0[0] >> 4, self.0[1] & 15]
    }

    fn value(self) -> i32 {
        i32::from(self.0[0] & 0xf0 | self.0[1] & 15)
    }
}

/// A channel, with what its commands have set. Each count of ticks starts with its command.
#[derive(Clone, Copy, Default)]
struct Part {
    voice: Voice,
    chord: [u8; 2],
    chord_ticks: i64,
    /// Half its period, and its depth.
    vibrato: [u8; 2],
    vibrato_ticks: i64,
    slide_from: i32,
    slide_length: i32,
    slide_ticks: i32,
    detune: i32,
    delayed: Option<Cell>,
    delay: i32,
}

impl Part {
    fn take(&mut self, cell: Cell, memory: &Memory) {
        if cell.note() != 0 {
            self.slide_ticks = 0;
            self.slide_from = self.voice.note.map_or(0, |note| note.key);
        }
        if let Some(semitone) = cell.note().checked_sub(Cell::FIRST_NOTE) {
            let Cell([_, middle, last]) = cell;
            let effect = middle >> 7 << 5 | last & 31;
            let key = i32::from(last >> 5) * 12 + i32::from(semitone);
            let speed = Effect::read(memory, effect).speed();
            self.voice = Voice::new(Some(Note { effect, key, duration: -1, speed }), self.voice.volume);
        } else if cell.note() == Cell::STOP {
            self.voice.note = None;
        }
        match cell.command() {
            Command::Volume => self.voice.volume = cell.parameters(),
            Command::Chord => (self.chord, self.chord_ticks) = (cell.parameters(), 0),
            Command::Vibrato => (self.vibrato, self.vibrato_ticks) = (cell.parameters(), 0),
            Command::Slide => self.slide_length = cell.value(),
            Command::Pitch => self.detune = cell.value() - 128,
            Command::None | Command::Jump | Command::Delay => {}
        }
    }

    fn advance(&mut self, memory: &mut Memory, channel: usize) {
        if let Some(Note { key, .. }) = self.voice.note {
            let [second, third] = self.chord;
            let mut semitones = [0, second, third][self.chord_ticks as usize % if third == 0 { 2 } else { 3 }].into();
            let mut hertz = self.detune;
            let [half_period, depth] = self.vibrato.map(i64::from);
            if half_period > 0 {
                let step = self.vibrato_ticks % (2 * half_period) * 16 / half_period;
                let sine = ((TAU * step as f64 / 32.0).sin() * 65536.0).round() as i64;
                hertz += ((sine * depth) >> 16) as i32;
            }
            if self.slide_ticks < self.slide_length {
                semitones = self.slide_from - key;
                hertz += (frequency(key) - frequency(self.slide_from)) * self.slide_ticks / self.slide_length;
            }
            self.voice.advance(memory, channel, semitones, hertz);
        }
        self.chord_ticks += 1;
        self.vibrato_ticks += 1;
        self.slide_ticks = self.slide_ticks.saturating_add(1);
        self.delay = (self.delay - 1).max(0);
    }
}

struct Track {
    address: usize,
    rows: i64,
    tempo: i64,
    speed: i64,
}

impl Track {
    /// They count from 1, and 0 is none.
    fn patterns(&self, memory: &Memory) -> [usize; CHANNELS] {
        let [low, middle, high] = memory.array(self.address + 3 * usize::from(memory.byte(FRAME)));
        [0, 6, 12, 18].map(|shift| (u32::from_le_bytes([low, middle, high, 0]) >> shift & 63) as usize)
    }

    fn row_at(&self, ticks: i64) -> i64 {
        ticks.saturating_mul(self.tempo).checked_div(self.speed * ROW_TICKS).unwrap_or(0)
    }

    fn ticks_at(&self, row: i64) -> i64 {
        (row * self.speed).saturating_mul(ROW_TICKS).checked_div(self.tempo).unwrap_or(0)
    }
}

#[derive(Default)]
pub(super) struct Music {
    parts: [Part; CHANNELS],
    /// Since the frame began.
    ticks: i64,
    /// The frame and the beat that follow this row.
    jump: Option<[u8; 2]>,
    tempo: Option<i64>,
    speed: Option<i64>,
}

impl Music {
    pub fn stop(&mut self, memory: &mut Memory) {
        memory.write(MUSIC_STATE, &[u8::MAX]);
        memory.write(FLAGS, &[memory.byte(FLAGS) & !(PLAYS_FRAME | PLAYS_TRACK)]);
        self.silence();
    }

    pub fn start(&mut self, memory: &mut Memory, cue: Cue) {
        let flags = PLAYS_TRACK | (u8::from(cue.loops) * LOOPS) | (u8::from(cue.sustains) * SUSTAINS);
        memory.write(MUSIC_STATE, &[cue.track, cue.frame.max(0) as u8, u8::MAX, flags]);
        [self.tempo, self.speed] = [cue.tempo, cue.speed].map(|given| (given >= 0).then_some(given.into()));
        self.ticks = self.track(memory).ticks_at(cue.row.max(0).into());
    }

    fn silence(&mut self) {
        self.parts = [Part { voice: Voice::new(None, [LOUDEST; 2]), ..Part::default() }; CHANNELS];
        self.jump = None;
    }

    fn track(&self, memory: &Memory) -> Track {
        let frame_bytes = 3 * usize::from(FRAMES);
        let address = TRACKS + usize::from(memory.byte(MUSIC_STATE)) * (frame_bytes + 3);
        let [tempo, fewer_rows, speed] = memory.array(address + frame_bytes);
        Track {
            address,
            rows: ROWS - i64::from(fewer_rows),
            tempo: self.tempo.unwrap_or(USUAL_TEMPO + i64::from(tempo as i8)),
            speed: self.speed.unwrap_or(USUAL_SPEED + i64::from(speed as i8)),
        }
    }

    pub fn advance(&mut self, memory: &mut Memory) {
        if memory.byte(FLAGS) & (PLAYS_FRAME | PLAYS_TRACK) == 0 {
            return;
        }
        let track = self.track(memory);
        let last_row = i64::from(memory.byte(ROW) as i8);
        let mut row = track.row_at(self.ticks);
        if let Some([frame, beat]) = self.jump.take_if(|_| row != last_row) {
            memory.write(FRAME, &[frame]);
            row = i64::from(beat) * ROWS_IN_BEAT;
            self.ticks = track.ticks_at(row);
        }
        if row >= track.rows {
            row = 0;
            if !self.next_frame(memory, &track) {
                return self.stop(memory);
            }
        }
        if row != last_row {
            memory.write(ROW, &[row as u8]);
            self.read_row(memory, &track, row.rem_euclid(ROWS) as usize);
        }
        self.parts.iter_mut().enumerate().for_each(|(channel, part)| part.advance(memory, channel));
        self.ticks = self.ticks.saturating_add(1);
    }

    /// Returns whether the music goes on.
    fn next_frame(&mut self, memory: &mut Memory, track: &Track) -> bool {
        let flags = memory.byte(FLAGS);
        self.ticks = 0;
        if flags & SUSTAINS == 0 {
            self.silence();
        }
        if flags & PLAYS_TRACK != 0 {
            let frame = memory.byte(FRAME).wrapping_add(1);
            memory.write(FRAME, &[frame]);
            if frame < FRAMES && track.patterns(memory) != [0; CHANNELS] {
                return true;
            } else if flags & LOOPS != 0 {
                memory.write(FRAME, &[0]);
            }
        }
        flags & LOOPS != 0
    }

    fn read_row(&mut self, memory: &Memory, track: &Track, row: usize) {
        for (part, pattern) in self.parts.iter_mut().zip(track.patterns(memory)).filter(|(_, pattern)| *pattern > 0) {
            let mut cell = Some(Cell(memory.array(PATTERNS + ((pattern - 1) * ROWS as usize + row) * 3)));
            if let Some(delayed) = cell.take_if(|cell| cell.command() == Command::Delay) {
                (part.delayed, part.delay) = (Some(delayed), delayed.value());
            }
            // As in TIC-80, a delayed note waits for the start of a row, and takes that row's place.
            if let Some(cell) = part.delayed.take_if(|_| part.delay == 0).or(cell) {
                part.take(cell, memory);
                self.jump = Some(cell.parameters()).filter(|_| cell.command() == Command::Jump).or(self.jump);
            }
        }
    }
}
