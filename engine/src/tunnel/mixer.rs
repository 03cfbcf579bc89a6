//! Draws ornaments on a row, four pixels at a time.
//!
//! It mixes in floating point and rounds once, since hundreds of faint halos overlap at the far end.

use std::ops::Range;

use super::cells::Bits;
use super::ornaments::Ornament;
use super::sweep::Sweep;
use crate::color::{Levels, Pixel, pack_four, unpack};
use crate::simd::*;

const LANES: usize = 4;

pub(super) struct Mixer {
    row: FloatRow,
    /// The coverage of the gate being drawn: the greatest of its segments'.
    gate: Vec<Four>,
    gate_columns: Vec<Range<usize>>,
    hard_edges: bool,
}

impl Mixer {
    pub fn new(width: usize, hard_edges: bool) -> Self {
        let chunks = width.div_ceil(LANES);
        let row = FloatRow { chunks: vec![[four_of(0.0); LANES]; chunks], loaded: Bits::new(chunks) };
        Self { row, gate: vec![four_of(0.0); chunks], gate_columns: Vec::new(), hard_edges }
    }

    #[inline(always)]
    pub fn draw_row(&mut self, ornaments: &[Ornament], y: usize, sweep: &Sweep, pixels: &mut [Pixel]) {
        let y = y as f32;
        let mut open_gate: Option<&Ornament> = None;
        for ornament in ornaments.iter().filter(|ornament| ornament.top < y && y < ornament.bottom) {
            let columns = ornament.columns(y, pixels.len());
            if columns.is_empty() {
                continue;
            }
            if let Some(gate) = open_gate.take_if(|gate| ornament.is_light() || gate.layer != ornament.layer) {
                self.blend_gate(gate, sweep, pixels);
            }
            if ornament.is_light() {
                self.add_light(*ornament, y, columns, sweep, pixels);
            } else {
                self.trace_segment(*ornament, y, columns);
                open_gate = Some(ornament);
            }
        }
        if let Some(gate) = open_gate {
            self.blend_gate(gate, sweep, pixels);
        }
        self.row.store(pixels);
    }

    #[inline(always)]
    fn add_light(&mut self, light: Ornament, y: f32, columns: Range<usize>, sweep: &Sweep, pixels: &[Pixel]) {
        for (columns, share) in sweep.visible(light.layer, columns) {
            for chunk in chunks(&columns) {
                let strengths = light.strength(xs(chunk), y, self.hard_edges) * share;
                self.row.mix(chunk, &columns, strengths, pixels, |below, strength| below + light.levels * strength);
            }
        }
    }

    #[inline(always)]
    fn trace_segment(&mut self, segment: Ornament, y: f32, columns: Range<usize>) {
        for chunk in chunks(&columns) {
            self.gate[chunk] = self.gate[chunk].max(segment.strength(xs(chunk), y, self.hard_edges));
        }
        self.gate_columns.push(columns);
    }

    #[inline(always)]
    fn blend_gate(&mut self, gate: &Ornament, sweep: &Sweep, pixels: &[Pixel]) {
        let above = gate.levels;
        let alpha = four_of(gate.levels.to_array()[3] / 255.0);
        let over = |below: Levels, strength: f32| {
            let below = below.min(four_of(255.0));
            below + (above - below * alpha) * strength
        };
        self.gate_columns.sort_unstable_by_key(|columns| columns.start);
        let mut done = 0;
        for columns in &self.gate_columns {
            for (columns, share) in sweep.visible(gate.layer, columns.start.max(done)..columns.end) {
                for chunk in chunks(&columns) {
                    self.row.mix(chunk, &columns, self.gate[chunk] * share, pixels, over);
                }
            }
            done = done.max(columns.end);
        }
        self.gate_columns.drain(..).for_each(|columns| self.gate[chunks(&columns)].fill(four_of(0.0)));
    }
}

fn chunks(columns: &Range<usize>) -> Range<usize> {
    columns.start / LANES..columns.end.div_ceil(LANES)
}

fn xs(chunk: usize) -> Four {
    four([0.0, 1.0, 2.0, 3.0]) + (chunk * LANES) as i32 as f32
}

/// The parts of a row that ornaments have touched.
struct FloatRow {
    chunks: Vec<[Levels; LANES]>,
    loaded: Bits,
}

impl FloatRow {
    /// Blends the pixels of a chunk that lie in `columns`.
    #[inline(always)]
    fn mix(
        &mut self,
        chunk: usize,
        columns: &Range<usize>,
        strengths: Four,
        pixels: &[Pixel],
        blend: impl Fn(Levels, f32) -> Levels,
    ) {
        let [start, end] = [columns.start, columns.end].map(|x| four_of(x as i32 as f32));
        let strengths = (xs(chunk).simd_ge(start) & xs(chunk).simd_lt(end)).select(strengths, four_of(0.0)).to_array();
        let rest = &pixels[chunk * LANES..];
        let below = match (self.loaded.insert(chunk), rest.first_chunk::<LANES>()) {
            (false, _) => self.chunks[chunk],
            (true, Some(&[a, b, c, d])) => [unpack(a), unpack(b), unpack(c), unpack(d)],
            (true, None) => std::array::from_fn(|lane| unpack(rest[lane.min(rest.len() - 1)])),
        };
        for lane in 0..LANES {
            self.chunks[chunk][lane] = blend(below[lane], strengths[lane]);
        }
    }

    #[inline(always)]
    fn store(&mut self, pixels: &mut [Pixel]) {
        self.loaded.drain(
            #[inline(always)]
            |chunk| {
                let packed = pack_four(self.chunks[chunk]);
                let rest = &mut pixels[chunk * LANES..];
                match rest.first_chunk_mut() {
                    Some(whole) => *whole = packed,
                    None => rest.copy_from_slice(&packed[..rest.len()]),
                }
            },
        );
    }
}
