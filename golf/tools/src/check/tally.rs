//! Compares two formulas over batches of inputs, and keeps what is worth telling.

use adit_formula::internal::{Batch, Value};

use crate::comparison::{Comparison, distance};
use crate::domain::{Point, Space};

const MOST_EXAMPLES: usize = 512;
/// A larger relative gap is never called rounding.
pub(super) const CLOSE: f64 = 1e-6;

/// The first two formulas of a space.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub space: &'a Space,
    pub comparison: Comparison,
}

impl Pair<'_> {
    pub fn differs(self, point: &[i64]) -> bool {
        !self.agrees(&self.space.evaluate(point))
    }

    /// `values` holds the value of each node.
    pub fn agrees(self, values: &[Value]) -> bool {
        self.gap(|id| values[id]).is_none()
    }

    /// The widest gap between values that differ, and whether all of them are close.
    #[inline(always)]
    fn gap(self, value: impl Fn(usize) -> Value) -> Option<(f64, bool)> {
        let [a, b] = [0, 1].map(|formula| self.space.outputs[formula].iter().map(|&id| value(id)));
        if a.clone().zip(b.clone()).all(|(a, b)| self.comparison.agrees(a, b)) {
            return None;
        }
        if a.clone().any(|value| value == Value::Error) && b.clone().any(|value| value == Value::Error) {
            return None;
        }
        let differing = a.zip(b).filter(|&(a, b)| !self.comparison.agrees(a, b));
        Some(differing.fold((0.0, true), |(widest, is_close): (f64, bool), (a, b)| {
            let gap = Some(distance(a, b)).filter(|gap| !gap.is_nan()).unwrap_or(f64::INFINITY);
            (widest.max(gap), is_close && gap.is_finite() && gap <= CLOSE * a.number().abs().max(1.0))
        }))
    }
}

#[derive(Clone)]
pub(crate) struct Tally {
    pub tried: u64,
    pub differing: u64,
    /// By the sum of its inputs' magnitudes.
    pub smallest: Option<(f64, Point)>,
    pub widest: Option<(f64, Point)>,
    pub are_all_close: bool,
    pub examples: Vec<Point>,
}

impl Default for Tally {
    fn default() -> Self {
        Self { tried: 0, differing: 0, smallest: None, widest: None, are_all_close: true, examples: Vec::new() }
    }
}

impl Tally {
    /// `columns` are the inputs that the batch has run on, and `point` gives a row's steps.
    pub fn add(&mut self, pair: Pair, batch: &Batch, columns: &[Vec<Value>], point: impl Fn(usize) -> Point) {
        let rows = columns.iter().map(Vec::len).max().unwrap_or(1);
        self.tried += rows as u64;
        if let ([a], [b]) = (&pair.space.outputs[0][..], &pair.space.outputs[1][..])
            && let (Some(a), Some(b)) = (batch.numbers(*a), batch.numbers(*b))
            && a.len() == b.len()
            && (a == b || a.iter().zip(b).all(|(&a, &b)| pair.comparison.agrees(Value::Float(a), Value::Float(b))))
        {
            return;
        }
        let mut wants_example = self.examples.len() < MOST_EXAMPLES;
        for row in 0..rows {
            let Some((gap, is_close)) = pair.gap(|id| batch.value(id, row)) else { continue };
            let size: f64 = columns.iter().map(|column| column[row.min(column.len() - 1)].number().abs()).sum();
            if self
                .smallest
                .as_ref()
                .is_none_or(|(least, known)| size < *least || size == *least && point(row) < *known)
            {
                self.smallest = Some((size, point(row)));
            }
            if self.widest.as_ref().is_none_or(|(widest, _)| gap > *widest) {
                self.widest = Some((gap, point(row)));
            }
            if std::mem::take(&mut wants_example) {
                self.examples.push(point(row));
            }
            self.differing += 1;
            self.are_all_close &= is_close;
        }
    }

    /// `later` is of later inputs, so that the result does not depend on how the work was shared.
    pub fn merged(mut self, later: Self) -> Self {
        self.examples.extend(later.examples);
        self.examples.truncate(MOST_EXAMPLES);
        Self {
            tried: self.tried + later.tried,
            differing: self.differing + later.differing,
            smallest: self.smallest.into_iter().chain(later.smallest).reduce(|a, b| if b < a { b } else { a }),
            widest: self.widest.into_iter().chain(later.widest).reduce(|a, b| if b.0 > a.0 { b } else { a }),
            are_all_close: self.are_all_close && later.are_all_close,
            examples: self.examples,
        }
    }
}
