//! Tries every input, on all cores.

use adit_formula::internal::Batch;
use rayon::prelude::*;

use super::tally::{Pair, Tally};

const ROWS: u64 = 512;

/// A batch runs along the longest axis, so what depends only on the others is computed once for it.
pub(super) fn exhaust(pair: Pair) -> Tally {
    let space = pair.space;
    let counts: Vec<u64> = space.ranges().map(|range| range.count() as u64).collect();
    let longest = (0..counts.len()).max_by_key(|&axis| counts[axis]);
    let batches_along = |axis: usize| if Some(axis) == longest { counts[axis].div_ceil(ROWS) } else { counts[axis] };

    let start = || (Batch::new(&space.graph), vec![Vec::new(); counts.len()], Tally::default());
    let tallies = (0..(0..counts.len()).map(batches_along).product()).into_par_iter().fold(
        start,
        |(mut batch, mut columns, mut tally), mut number: u64| {
            let mut first = Vec::with_capacity(counts.len());
            for (axis, range) in space.ranges().enumerate() {
                let [low, high] = range.steps();
                let rows = if Some(axis) == longest { ROWS } else { 1 };
                let from = low + (number % batches_along(axis) * rows) as i64;
                number /= batches_along(axis);
                columns[axis].clear();
                columns[axis].extend((from..high.min(from + rows as i64 - 1) + 1).map(|step| range.value(step)));
                first.push(from);
            }
            batch.run(&columns);
            let point = |row: usize| {
                (0..first.len()).map(|axis| first[axis] + if Some(axis) == longest { row as i64 } else { 0 }).collect()
            };
            tally.add(pair, &batch, &columns, point);
            (batch, columns, tally)
        },
    );
    tallies.map(|(.., tally)| tally).reduce(Tally::default, Tally::merged)
}
