//! Sound that a runner is still making, while it is being played.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use adit_engine::effect::SOUND_RATE;

use crate::locking::lock;
use crate::runner::{BLOCK, Block};

/// The number of the block that is heard at a time.
pub(crate) fn block_at(time: f64) -> u64 {
    (time * f64::from(SOUND_RATE)) as u64 / BLOCK as u64
}

/// Those that are missing are silent.
#[derive(Default)]
pub(crate) struct Blocks(Mutex<BTreeMap<u64, Vec<[i16; 2]>>>);

impl Blocks {
    pub fn has(&self, number: u64) -> bool {
        lock(&self.0).contains_key(&number)
    }

    pub fn put(&self, block: Block) {
        lock(&self.0).insert(block.number, block.samples);
    }

    /// It fades in over what was there, so that the change does not click.
    pub fn splice(&self, mut block: Block) {
        let mut old = [[0; 2]; BLOCK];
        self.copy(block.number.saturating_mul(BLOCK as u64), &mut old);
        for (index, (new, old)) in block.samples.iter_mut().zip(old).enumerate() {
            let part = index as f32 / BLOCK as f32;
            *new =
                [0, 1].map(|side| (f32::from(old[side]) * (1.0 - part) + f32::from(new[side]) * part).round() as i16);
        }
        self.put(block);
    }

    pub fn keep_only(&self, ranges: &[Range<u64>]) {
        lock(&self.0).retain(|number, _| ranges.iter().any(|range| range.contains(number)));
    }

    /// Copies the samples from number `first` on over `target`, which holds silence.
    pub(super) fn copy(&self, first: u64, mut target: &mut [[i16; 2]]) {
        let blocks = lock(&self.0);
        let mut number = first / BLOCK as u64;
        let mut skipped = (first % BLOCK as u64) as usize;
        while !target.is_empty() {
            let (part, rest) = target.split_at_mut(target.len().min(BLOCK - skipped));
            let samples = blocks.get(&number).into_iter().flatten().skip(skipped);
            part.iter_mut().zip(samples).for_each(|(slot, sample)| *slot = *sample);
            target = rest;
            number += 1;
            skipped = 0;
        }
    }
}
