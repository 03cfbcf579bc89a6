//! Agreement that says nothing: two errors agree, and so do two NaNs.

use adit_formula::internal::{Kinds, Language, Node, Op, Value};

use super::{Caveat, Check, Difference, Verdict};
use crate::comparison::Comparison;
use crate::domain::Space;

/// A larger domain is sampled, so that a caveat never costs much more than its verdict.
const MOST_INPUTS: u128 = 1 << 24;

impl Check {
    /// Where the space's first formula raises an error.
    pub(crate) fn failures(&self, space: &Space) -> Option<Difference> {
        let facts = space.facts();
        if !space.outputs[0].iter().any(|&id| facts[id].kinds.has(Kinds::ERROR)) {
            return None;
        }
        let mut space = space.clone();
        let fine = space.graph.constant(Value::Bool(true));
        let after_all = space.outputs[0]
            .iter()
            .rfold(fine, |rest, &id| space.graph.add(Node::Apply(Language::Lua, Op::Then, [id, rest])));
        space.outputs = vec![vec![after_all], vec![fine]];
        if let Verdict::Differs(failures) = self.judge(&space) { Some(failures) } else { None }
    }

    /// For two formulas that agree.
    pub(super) fn vacuity(&self, space: &Space) -> Option<Caveat> {
        let most_inputs = Some(self.most_inputs.map_or(MOST_INPUTS, |most| most.min(MOST_INPUTS)));
        let check = Check { most_inputs, comparison: Comparison::Exact, domain: self.domain.clone() };
        if let Some(mut failures) = check.failures(space) {
            let values = space.evaluate(&failures.point);
            failures.errors = [0, 1].map(|formula| space.error(formula, &values));
            return Some(Caveat::Errors(failures));
        }
        check.gives_no_number(space).then_some(Caveat::NoNumbers)
    }

    fn gives_no_number(&self, space: &Space) -> bool {
        let outputs = space.outputs[..2].concat();
        let first = space.evaluate(&space.point(0));
        if !outputs.iter().all(|&id| first[id].number().is_nan()) {
            return false;
        }
        let mut space = space.clone();
        let nans = vec![space.graph.constant(Value::Float(f64::NAN)); outputs.len()];
        space.outputs = vec![outputs, nans];
        self.judge(&space).difference().is_none()
    }
}
