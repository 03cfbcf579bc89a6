//! A place in a formula that the methods try to fill with something shorter.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use adit_formula::internal::{Value, read};

use super::Workspace;
use super::bank::Entry;
use super::expression::Expression;
use super::goal::Goal;
use super::samples::{LaneSet, Sample, lane_set};
use super::writer::Writer;

/// The shortest whole formula that has been offered.
struct Best {
    /// Before any offer, the length to beat.
    length: usize,
    formula: Option<Expression>,
}

#[derive(Clone)]
pub(super) struct Hole<'a> {
    pub workspace: &'a Workspace,
    pub writer: &'a Writer,
    pub samples: &'a [Sample],
    /// One for each sample.
    pub goals: Vec<Goal>,
    /// Whether it takes one of Lua's booleans.
    pub is_boolean: bool,
    /// The parts of what fills it now, which are likely to be of use.
    pub pieces: Arc<[Entry]>,
    /// The whole formula, with the hole in it.
    context: Expression,
    /// What the context adds to a filler's length, at least.
    overhead: usize,
    /// Holes inside this one share it.
    best: Arc<Mutex<Best>>,
}

impl<'a> Hole<'a> {
    /// The place of a whole formula, which must be shorter than `length`.
    pub fn whole(workspace: &'a Workspace, samples: &'a [Sample], length: usize) -> Option<Self> {
        let is_boolean = workspace.needs_boolean();
        let is_truth = workspace.samples.comparison.is_boolean();
        let value = |lane: usize| match samples[lane].wanted.value {
            value if is_boolean => value,
            value if is_truth => Value::Int(value.is_on().into()),
            Value::Int(whole) => Value::Int(whole),
            value => Value::Float(value.number()),
        };
        Self::new(workspace, samples, Expression::hole(), length, value)
    }

    /// Each place where a formula has this part.
    pub fn of_part(workspace: &'a Workspace, formula: &Expression, part: &Expression) -> Option<Self> {
        let samples = workspace.samples.lanes();
        let context = formula.replaced(part, &Expression::hole());
        let length = workspace.writer.length(formula);
        let mut hole = Self::new(workspace, samples, context, length, |lane| part.evaluate(&samples[lane].inputs))?;
        // The part may have brackets that its successor can do without.
        hole.overhead = hole.overhead.max(length.saturating_sub(workspace.writer.length(part) + "()".len()));
        hole.pieces = part.nearest_parts().into_iter().filter_map(|piece| Entry::new(workspace, piece)).collect();
        Some(hole)
    }

    fn new(
        workspace: &'a Workspace,
        samples: &'a [Sample],
        context: Expression,
        length: usize,
        value: impl Fn(usize) -> Value,
    ) -> Option<Self> {
        let writer = &workspace.writer;
        let goal = |(lane, sample)| Goal::around(value(lane), &context, sample, writer.language);
        let goals: Vec<Goal> = samples.iter().enumerate().map(goal).collect::<Option<_>>()?;
        let is_boolean = writer.is_lua() && (0..samples.len()).all(|lane| matches!(value(lane), Value::Bool(_)));
        let overhead = writer.length(&context) - 1;
        let best = Arc::new(Mutex::new(Best { length, formula: None }));
        Some(Self { workspace, writer, samples, goals, is_boolean, pieces: Arc::default(), context, overhead, best })
    }

    /// The hole in a `wrapper` that fills this one. `value` gives a value for it that suits each lane.
    pub fn inside(&self, wrapper: &Expression, value: impl Fn(usize) -> Value) -> Option<Self> {
        let added = self.writer.length(wrapper) - 1;
        if added >= self.room() || !self.workspace.has_time() {
            return None;
        }
        let inner = Self::new(self.workspace, self.samples, self.context.filled(wrapper), 0, value)?;
        let overhead = inner.overhead.max(self.overhead + added);
        Some(Self { overhead, pieces: self.pieces.clone(), best: self.best.clone(), ..inner })
    }

    /// As [`Self::inside`], for a wrapper that turns `undone(value)` into each goal's value.
    pub fn inside_number(&self, wrapper: &Expression, undone: impl Fn(f64) -> f64) -> Option<Self> {
        self.inside(wrapper, |lane| Value::Float(undone(self.goals[lane].value)))
    }

    fn best(&self) -> MutexGuard<'_, Best> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// No longer filler can make the shortest formula yet.
    pub fn room(&self) -> usize {
        self.best().length.saturating_sub(self.overhead + 1)
    }

    pub fn is_whole_formula(&self) -> bool {
        self.context == Expression::hole()
    }

    /// The lanes in which its value matters.
    pub fn bound_lanes(&self) -> LaneSet {
        lane_set(self.goals.iter().take(self.workspace.samples.lanes().len()).map(|goal| !goal.is_free()))
    }

    /// Its pieces and the bank's expressions, up to a length.
    pub fn entries(&self, longest: usize) -> impl Iterator<Item = &Entry> {
        let pieces = self.pieces.iter().filter(move |piece| piece.length <= longest);
        pieces.chain(self.workspace.bank().entries.iter().take_while(move |entry| entry.length <= longest))
    }

    /// The whole formula and its length, if this filler makes it right in each sample and the shortest yet.
    pub fn improved_by(&self, filler: &Expression) -> Option<(Expression, usize)> {
        if !self.samples.iter().zip(&self.goals).all(|(sample, goal)| goal.is_met_by(filler.evaluate(&sample.inputs))) {
            return None;
        }
        let formula = self.context.filled(filler);
        let text = self.writer.text(&formula)?;
        let length = text.chars().count();
        // The reader refuses a string where a number is needed, which a tree does not notice.
        let is_better = length < self.best().length
            && !self.workspace.refused.contains(&text)
            && read(self.writer.language, &text).is_ok();
        is_better.then_some((formula, length))
    }

    pub fn offer(&self, filler: &Expression) {
        if let Some((formula, length)) = self.improved_by(filler) {
            *self.best() = Best { length, formula: Some(formula) };
        }
    }

    pub fn into_best(self) -> Option<Expression> {
        self.best().formula.take()
    }
}
