//! Writes one small song in each of the four formats, from the formats' descriptions.
//!
//! It has four channels, patterns of 64 rows, speed 6 and tempo 125: a row lasts 0.12 s. Its one sample is a looped
//! sine wave.

use std::f64::consts::TAU;

/// In samples.
pub const WAVE: usize = 8;
const LOOP: usize = 8 * WAVE;
const ROWS: usize = 64;
const CHANNELS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Mod,
    Xm,
    S3m,
    It,
}

pub const FORMATS: [Format; 4] = [Format::Mod, Format::Xm, Format::S3m, Format::It];

#[derive(Clone, Copy)]
pub enum Command {
    /// Semitones above the note at which the sample has its own rate.
    Note(u8),
    Speed(u8),
    Tempo(u8),
    Jump(u8),
    Break(u8),
    /// With 0 it marks the start.
    Loop(u8),
    RowDelay(u8),
    /// The format's own number for an effect, and its parameter.
    Raw(u8, u8),
}

/// Each pattern lists its commands with their rows. Those of one row take the channels from the left.
pub struct Song<'a> {
    pub orders: &'a [u8],
    pub patterns: &'a [&'a [(usize, Command)]],
}

#[derive(Clone, Copy, Default)]
struct Cell {
    note: Option<u8>,
    effect: [u8; 2],
}

impl Command {
    fn cell(self, format: Format) -> Cell {
        let decimal = |row: u8| if format == Format::It { row } else { row / 10 * 16 + row % 10 };
        let [protracker, screamtracker] = match self {
            Self::Note(note) => return Cell { note: Some(note), effect: [0; 2] },
            Self::Speed(speed) => [[0xf, speed], [1, speed]],
            Self::Tempo(tempo) => [[0xf, tempo], [20, tempo]],
            Self::Jump(order) => [[0xb, order], [2, order]],
            Self::Break(row) => [[0xd, decimal(row)], [3, decimal(row)]],
            Self::Loop(times) => [[0xe, 0x60 + times], [19, 0xb0 + times]],
            Self::RowDelay(rows) => [[0xe, 0xe0 + rows], [19, 0xe0 + rows]],
            Self::Raw(effect, parameter) => [[effect, parameter]; 2],
        };
        Cell { note: None, effect: if matches!(format, Format::Mod | Format::Xm) { protracker } else { screamtracker } }
    }
}

fn wave() -> impl Iterator<Item = u8> {
    (0..LOOP).map(|index| ((index as f64 / WAVE as f64 * TAU).sin() * 100.0).round() as i8 as u8)
}

fn put(file: &mut Vec<u8>, at: usize, bytes: &[u8]) {
    file.resize(file.len().max(at + bytes.len()), 0);
    file[at..at + bytes.len()].copy_from_slice(bytes);
}

fn words<const N: usize>(numbers: [usize; N]) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| (number as u16).to_le_bytes()).collect()
}

fn longs<const N: usize>(numbers: [usize; N]) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| (number as u32).to_le_bytes()).collect()
}

impl Song<'_> {
    pub fn file(&self, format: Format) -> Vec<u8> {
        match format {
            Format::Mod => self.as_mod(31),
            Format::Xm => self.as_xm(),
            Format::S3m => self.as_s3m(8363),
            Format::It => self.as_it(8363),
        }
    }

    /// Each pattern's bytes. `pack` gets a cell and its channel.
    fn packed(&self, format: Format, end_of_row: &[u8], pack: impl Fn(Cell, u8) -> Vec<u8>) -> Vec<Vec<u8>> {
        let pack_row = |commands: &[(usize, Command)], row: usize| {
            let cells = commands.iter().filter(|(at, _)| *at == row).map(|(_, command)| command.cell(format));
            let cells = cells.chain([Cell::default(); CHANNELS]).take(CHANNELS).zip(0..);
            cells.flat_map(|(cell, channel)| pack(cell, channel)).chain(end_of_row.iter().copied()).collect::<Vec<_>>()
        };
        self.patterns.iter().map(|commands| (0..ROWS).flat_map(|row| pack_row(commands, row)).collect()).collect()
    }

    /// With 15 samples it is Soundtracker's, and has no tag.
    pub fn as_mod(&self, samples: usize) -> Vec<u8> {
        let mut file = Vec::new();
        let words_long = (LOOP / 2) as u8;
        put(&mut file, 42, &[0, words_long, 0, 64, 0, 0, 0, words_long]);
        put(&mut file, 20 + samples * 30, &[&[self.orders.len() as u8, 120], self.orders].concat());
        file.resize(20 + samples * 30 + 130, 0);
        file.extend(if samples == 31 { &b"M.K."[..] } else { b"" });
        let patterns = self.packed(Format::Mod, &[], |Cell { note, effect: [effect, parameter] }, _| {
            let period = note.map_or(0, |note| (428.0 / (f64::from(note) / 12.0).exp2()).round() as u16);
            [period.to_be_bytes(), [u8::from(note.is_some()) << 4 | effect, parameter]].concat()
        });
        file.into_iter().chain(patterns.concat()).chain(wave()).collect()
    }

    fn as_xm(&self) -> Vec<u8> {
        let mut file = b"Extended Module: ".to_vec();
        put(&mut file, 37, b"\x1aFastTracker v2.00   \x04\x01");
        file.extend(longs([276]));
        file.extend(words([self.orders.len(), 0, CHANNELS, self.patterns.len(), 1, 1, 6, 125]));
        file.extend(self.orders);
        file.resize(336, 0);
        for pattern in self.packed(Format::Xm, &[], |Cell { note, effect: [effect, parameter] }, _| {
            vec![note.map_or(0, |note| 49 + note), note.is_some().into(), 0, effect, parameter]
        }) {
            file.extend([longs([9]), vec![0], words([ROWS, pattern.len()]), pattern].concat());
        }
        let instrument = file.len();
        file.extend(longs([263]));
        put(&mut file, instrument + 27, &[words([1]), longs([40])].concat());
        put(&mut file, instrument + 263, &[longs([LOOP, 0, LOOP]), vec![64, 0, 1, 128]].concat());
        file.resize(instrument + 303, 0);
        file.extend(wave().zip([0].into_iter().chain(wave())).map(|(level, before)| level.wrapping_sub(before)));
        file
    }

    pub fn as_s3m(&self, rate: usize) -> Vec<u8> {
        const SAMPLE: usize = 0x200;
        const LEVELS: usize = SAMPLE + 0x50;
        let mut file = Vec::new();
        put(&mut file, 28, &[0x1a, 16, 0, 0]);
        file.extend(words([self.orders.len(), 1, self.patterns.len(), 0, 0x1320, 2]));
        file.extend(b"SCRM\x40\x06\x7d\xb0");
        put(&mut file, 64, &[&[0, 8, 1, 9][..], &[255; 28], self.orders, &words([SAMPLE / 16])].concat());
        let pointers = file.len();
        put(&mut file, SAMPLE, &[1]);
        put(
            &mut file,
            SAMPLE + 14,
            &[words([LEVELS / 16]), longs([LOOP, 0, LOOP]), vec![64, 0, 0, 1], longs([rate])].concat(),
        );
        put(&mut file, SAMPLE + 76, b"SCRS");
        file.extend(wave().map(|level| level ^ 0x80));
        let patterns =
            self.packed(Format::S3m, &[0], |Cell { note, effect: [effect, parameter] }, channel| match note {
                Some(note) => vec![0x20 | channel, (4 + note / 12) << 4 | (note % 12), 1],
                None => vec![0x80 | channel, effect, parameter],
            });
        for (index, pattern) in patterns.into_iter().enumerate() {
            let at = file.len().next_multiple_of(16);
            put(&mut file, pointers + 2 * index, &words([at / 16]));
            put(&mut file, at, &[words([pattern.len() + 2]), pattern].concat());
        }
        file
    }

    pub fn as_it(&self, rate: usize) -> Vec<u8> {
        const SAMPLE: usize = 0x200;
        let mut file = b"IMPM".to_vec();
        put(&mut file, 0x20, &words([self.orders.len(), 0, 1, self.patterns.len(), 0x214, 0x214, 9, 0]));
        file.extend([128, 48, 6, 125, 128]);
        put(&mut file, 0x40, &[&[32; 64], &[64; 64], self.orders, &longs([SAMPLE])].concat());
        let pointers = file.len();
        put(&mut file, SAMPLE, b"IMPS");
        put(&mut file, SAMPLE + 0x11, &[64, 0x11, 64]);
        put(&mut file, SAMPLE + 0x2e, &[vec![1, 32], longs([LOOP, 0, LOOP, rate, 0, 0, SAMPLE + 0x50, 0])].concat());
        file.extend(wave());
        let patterns =
            self.packed(Format::It, &[0], |Cell { note, effect: [effect, parameter] }, channel| match note {
                Some(note) => vec![0x81 + channel, 3, 60 + note, 1],
                None => vec![0x81 + channel, 8, effect, parameter],
            });
        for (index, pattern) in patterns.into_iter().enumerate() {
            let at = file.len();
            put(&mut file, pointers + 4 * index, &longs([at]));
            file.extend([words([pattern.len(), ROWS, 0, 0]), pattern].concat());
        }
        file
    }
}
