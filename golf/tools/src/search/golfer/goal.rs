//! Which values a hole may take at one input. That is found by trying values in its context.

use adit_formula::internal::{Language, Value};

use super::expression::Expression;
use super::samples::{Sample, Wanted};

/// A context that lets a value move by less than this share of itself only absorbs rounding.
const ROUNDING: f64 = 1e-13;
const FARTHEST: f64 = 1e10;
const BISECTIONS: usize = 24;
const PROBED_STEPS: [f64; 22] =
    [0.5, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 12., 15., 16., 24., 32., 60., 64., 256., 360., 1024., 65536.];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::search) enum Extent {
    /// Only the one value.
    Point,
    Interval,
    /// Others too, as under `%` or `&`.
    Scattered,
    /// Any value, as in a branch that is not taken.
    Free,
}

#[derive(Clone)]
pub(in crate::search) struct Goal {
    /// One value that is accepted.
    pub value: f64,
    /// Around it, all between these are accepted. Each is just outside, so that an end itself is not lost.
    pub low: f64,
    pub high: f64,
    pub extent: Extent,
    context: Expression,
    wanted: Wanted,
    /// Lua's booleans are 0 and 1 here.
    is_boolean: bool,
    language: Language,
}

impl Goal {
    /// `None` if the context does not accept this value.
    pub(super) fn around(value: Value, context: &Expression, sample: &Sample, language: Language) -> Option<Self> {
        let number = value.number();
        let mut goal = Self {
            value: number,
            low: number,
            high: number,
            extent: Extent::Scattered,
            context: context.at(&sample.inputs),
            wanted: sample.wanted,
            is_boolean: language == Language::Lua && matches!(value, Value::Bool(_)),
            language,
        };
        if !goal.is_met_by(value) {
            return None;
        }
        goal.extent = goal.explore();
        Some(goal)
    }

    fn explore(&mut self) -> Extent {
        if self.context.literal().is_some() {
            return Extent::Free;
        }
        if self.is_boolean {
            return if self.fits(1.0 - self.value) { Extent::Free } else { Extent::Point };
        }
        let constants = self.context.parts().into_iter().filter_map(|part| part.literal()).map(Value::number);
        let steps = PROBED_STEPS.into_iter().chain(constants).filter(|step| step.is_finite());
        let moved = steps.flat_map(|step| [self.value + step, self.value - step]);
        let probes: Vec<f64> = moved.chain([0.0, 1.0, -1.0, -self.value]).collect();
        let fitting: Vec<f64> = probes.iter().copied().filter(|&probe| self.fits(probe)).collect();
        if fitting.len() == probes.len() && self.fits(FARTHEST) && self.fits(-FARTHEST) {
            return Extent::Free;
        }
        if self.value.is_finite() {
            [self.low, self.high] = [-1.0, 1.0].map(|direction| self.end(direction));
        }
        let is_inside = |probe: &&f64| (self.low..=self.high).contains(*probe);
        match fitting.iter().filter(is_inside).count() {
            inside if inside < fitting.len() => Extent::Scattered,
            _ if self.low < self.high => Extent::Interval,
            _ => Extent::Point,
        }
    }

    fn end(&self, direction: f64) -> f64 {
        let at = |distance: f64| self.value + direction * distance;
        let mut near = ROUNDING * self.value.abs().max(1.0);
        if !self.fits(at(near)) {
            return self.value;
        }
        // Small steps only where a gap is likely, which a large one would jump.
        let further = |near: f64| near * if (1e-3..1e3).contains(&near) { 1.7 } else { 30.0 };
        while self.fits(at(further(near))) {
            near = further(near);
            if near > FARTHEST {
                return direction * f64::INFINITY;
            }
        }
        let mut far = further(near);
        for _ in 0..BISECTIONS {
            let middle = near.midpoint(far);
            *if self.fits(at(middle)) { &mut near } else { &mut far } = middle;
        }
        at(far)
    }

    fn fits(&self, number: f64) -> bool {
        let value = match Value::Float(number) {
            _ if self.is_boolean => Value::Bool(number != 0.0),
            float if self.language == Language::Lua => float.integer().map_or(float, Value::Int),
            float => float,
        };
        self.is_met_by(value)
    }

    /// As the language has it, where [`Self::accepts`] goes by what exploring found.
    pub fn is_met_by(&self, value: Value) -> bool {
        self.wanted.is_met_by(self.context.evaluate_with(&[], value))
    }

    #[inline]
    pub fn accepts(&self, number: f64) -> bool {
        match self.extent {
            Extent::Point => number == self.value || number.is_nan() && self.value.is_nan(),
            Extent::Interval => self.low <= number && number <= self.high && self.fits(number),
            Extent::Scattered => self.fits(number),
            Extent::Free => true,
        }
    }

    pub fn is_free(&self) -> bool {
        self.extent == Extent::Free
    }
}
