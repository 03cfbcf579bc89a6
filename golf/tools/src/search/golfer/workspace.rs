//! What all the methods share.

use std::sync::{Mutex, OnceLock};

use adit_formula::internal::{Style, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bank::{Bank, LONGEST_ENTRY};
use super::samples::Samples;
use super::writer::Writer;
use crate::comparison::Comparison;
use crate::domain::Point;
use crate::search::budget::Budget;
use crate::search::problem::Problem;

pub(super) struct Workspace {
    pub writer: Writer,
    pub samples: Samples,
    pub budget: Budget,
    /// Formulas that the judge has turned down, though they may suit every lane.
    pub refused: FxHashSet<String>,
    /// How far each scan has gone in vain, by a hash of its question.
    pub scanned: Mutex<FxHashMap<u64, usize>>,
    pub longest_entry: usize,
    bank: OnceLock<Bank>,
}

impl Workspace {
    /// For answers of up to `longest` characters.
    pub fn new(problem: &Problem, style: Style, longest: usize, budget: Budget) -> Self {
        Self {
            writer: Writer::new(problem.language, style, &problem.names),
            samples: Samples::new(problem.space.clone(), problem.check.comparison, problem.language),
            budget,
            refused: FxHashSet::default(),
            scanned: Mutex::default(),
            // No method adds less than this to an entry, and gives more than the exhaustive search.
            longest_entry: longest.saturating_sub("*.25".len()).clamp(1, LONGEST_ENTRY),
            bank: OnceLock::new(),
        }
    }

    pub fn has_time(&self) -> bool {
        self.budget.has_time().is_ok()
    }

    pub fn bank(&self) -> &Bank {
        self.bank.get_or_init(|| Bank::new(self))
    }

    /// Whether the answer must be one of Lua's booleans.
    pub fn needs_boolean(&self) -> bool {
        let is_ever_false = self.samples.all.iter().any(|sample| sample.wanted.value == Value::Bool(false));
        self.writer.is_lua() && self.samples.comparison == Comparison::Condition && is_ever_false
    }

    pub fn learn(&mut self, counterexample: Point) {
        let lane = self.samples.learn(counterexample);
        if let Some(bank) = self.bank.get_mut() {
            bank.set_lane(lane, &self.samples.all[lane]);
        }
    }
}
