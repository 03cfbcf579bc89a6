//! Shares a compiled function's rows among threads.

use std::sync::{Mutex, PoisonError};

use adit_engine::canvas::{Sampler, Wrap};
use adit_engine::color::{Pixel, opaque};
use adit_engine::geometry::Area;
use adit_engine::simd::*;
use adit_shade::{Column, Error as ShadeError, LANES as COLUMN, Machine, SingleResults};

use super::Compiled;
use crate::offscreen::Handle;

/// What depends on x alone is computed once for each band, so a band is tall if there are enough to share.
const BANDS_A_THREAD: usize = 6;
const TILE_ROWS: usize = 8;

/// What a run has found, besides its pixels.
pub(crate) struct Run<'a> {
    /// The pixels that are left to Lua, in order, and the gravest reason.
    pub left_out: Vec<[u16; 2]>,
    pub reason: Option<&'a ShadeError>,
    pub single_results: SingleResults,
}

impl Compiled {
    /// `rows` are those of the area.
    pub fn run(&self, rows: &mut [Pixel], area: Area) -> Run<'_> {
        with_samplers(&self.canvases, &[], &mut |samplers| {
            let height = area.bottom - area.top;
            let threads = rayon::current_num_threads();
            let band_rows = height.div_ceil(threads * BANDS_A_THREAD).next_multiple_of(TILE_ROWS).min(COLUMN);
            let stride = rows.len() / height;
            let program = &self.program;
            let bands = Mutex::new(rows.chunks_mut(band_rows * stride).enumerate());
            let pictures = |picture: usize, place: [&Column; 2], pixels: &mut [Pixel; COLUMN]| {
                dispatch!(level(), simd => samplers[picture].all_at(simd, place.map(|it| &it[..]), pixels));
            };
            let shares = rayon::broadcast(|_| {
                let mut machine = Machine::new(program, &pictures, level());
                let next = || bands.lock().unwrap_or_else(PoisonError::into_inner).next();
                std::iter::from_fn(next)
                    .for_each(|(band, rows)| machine.band(area.top + band * band_rows, rows, stride, opaque));
                (machine.left_out, machine.reason, machine.single_results)
            });
            let mut places = Vec::new();
            let reason = shares.iter().filter_map(|share| share.1).max();
            let single_results = shares.iter().map(|share| share.2).max().unwrap_or_default();
            shares.into_iter().for_each(|share| places.extend(share.0));
            places.sort_unstable_by_key(|&[x, y]| [y, x]);
            Run { left_out: places, reason: reason.map(|(_, number)| &program.fallbacks[number]), single_results }
        })
    }
}

fn with_samplers<T>(canvases: &[Handle], so_far: &[Sampler], work: &mut dyn FnMut(&[Sampler]) -> T) -> T {
    let Some((first, rest)) = canvases.split_first() else { return work(so_far) };
    first.with(|canvas| with_samplers(rest, &[so_far, &[canvas.sampler(Wrap::Repeat)]].concat(), work))
}
