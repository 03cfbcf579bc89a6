//! Values as small whole digits, each times a step and plus an offset.

use adit_formula::internal::Op;

use super::expression::Expression;
use super::hole::Hole;
use super::numbers::{bounds, common_divisor};
use super::writer::Writer;

/// Values may be in tenths, quarters and so on.
const DENOMINATORS: [f64; 7] = [1.0, 2.0, 4.0, 8.0, 10.0, 20.0, 100.0];
const LARGEST_DIGIT: f64 = 65535.0;

/// A value is `(digit * step + offset) / denominator`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scale {
    pub step: f64,
    pub offset: f64,
    pub denominator: f64,
    /// Of the digits.
    pub largest: u64,
}

impl Scale {
    /// The plainest first.
    pub fn all_for(values: &[f64]) -> Vec<Self> {
        let is_whole_in =
            |parts: &f64| values.iter().all(|value| (value * parts).round() / parts == *value && value.abs() < 1e12);
        let Some(denominator) = DENOMINATORS.into_iter().find(is_whole_in) else { return Vec::new() };
        let wholes = || values.iter().map(|value| (value * denominator).round());
        let [least, most] = bounds(wholes());
        let divisor = |offset: f64| common_divisor(wholes().map(|whole| whole - offset));
        let mut scales = Vec::new();
        if least >= most {
            return scales;
        }
        // A one-digit offset may do where the least value has two.
        let offsets = [0.0, least, least.min(9.0)];
        let rising =
            offsets.into_iter().filter(|&offset| offset <= least).flat_map(|it| [(1.0, it), (divisor(it), it)]);
        for (step, offset) in rising.chain([(-divisor(most), most)]) {
            let largest = ((most - offset) / step).max((least - offset) / step);
            let scale = Self { step, offset, denominator, largest: largest as u64 };
            if largest <= LARGEST_DIGIT && !scales.contains(&scale) {
                scales.push(scale);
            }
        }
        scales
    }

    pub fn digit(&self, value: f64) -> u64 {
        (((value * self.denominator).round() - self.offset) / self.step) as u64
    }

    /// A gap is 0.
    pub fn digits(&self, entries: &[Option<f64>]) -> Vec<u64> {
        entries.iter().map(|entry| entry.map_or(0, |value| self.digit(value))).collect()
    }

    /// How many a digit takes.
    pub fn bits(&self) -> u32 {
        self.largest.max(1).ilog2() + 1
    }

    pub fn value_of(&self, writer: &Writer, digit: &Expression) -> Expression {
        writer.scaled(&writer.scaled(digit, Op::Mul, self.step, self.offset), Op::Div, self.denominator, 0.0)
    }

    /// Offers each spelling of a digit's value.
    pub fn offer(&self, hole: &Hole, digit: &Expression) {
        let writer = hole.writer;
        hole.offer(&self.value_of(writer, digit));
        if self.denominator != 1.0 {
            hole.offer(&writer.scaled(digit, Op::Div, self.denominator / self.step, self.offset / self.denominator));
        } else if self.offset > 0.0 && self.step > 0.0 {
            // It binds loosely, and so may save brackets.
            hole.offer(&writer.with_number(Op::BitOr, &writer.scaled(digit, Op::Mul, self.step, 0.0), self.offset));
        }
    }
}
