//! Golfs a dweet.
//!
//! The `rules` look at its tree, and offer each `edit` that might be shorter. One must pass the `quick_test`, and keep
//! off the `guards`. Those come from what runs did not `reach`, from a `probe` for state, and from the `flow` of values.

mod edit;
mod flow;
mod guards;
mod probe;
mod quick_test;
mod reach;
mod rules;

use std::time::{Duration, Instant};

use super::search::{Search, Step, Warrant};
use super::{Golfer, QUICK_TEST_SHARE, Restriction, Shrink, Shrunk};
use crate::diff::{Diff, Finding, Listener, Program};
use crate::error::{Result, fail};
use crate::javascript::{Tree, on_a_deep_stack};
use crate::pack::{length, packed};
use crate::unpack::unpack;
use quick_test::QuickTest;
use rules::{Answers, Context, Offer, RULES, exposure};

/// In characters.
const LONGEST: usize = 8192;

struct DweetGolfer<'a> {
    original: &'a Program,
    was_packed: bool,
    quick_test: QuickTest,
    answers: Answers,
}

impl Shrink {
    pub fn run(&self, original: &Program, listener: &mut (dyn Listener + Send)) -> Result<Shrunk> {
        let deadline = Instant::now() + self.time;
        let inner = unpack(original, self.diff.settings)?;
        let start = inner.as_deref().unwrap_or(original.text.trim());
        if length(start) > LONGEST {
            return fail(format!("{} is longer than the limit of {LONGEST} characters", original.name));
        }
        on_a_deep_stack(|| {
            let quick_test =
                QuickTest::new(original, self.diff.settings, self.diff.tolerance, self.time.mul_f64(QUICK_TEST_SHARE))?;
            let golfer = DweetGolfer { original, was_packed: inner.is_some(), quick_test, answers: Answers::default() };
            let mut search = self.search_from(start);
            search.steps.extend(inner.iter().map(|text| Step::exact("unpack", text.clone())));
            Ok(self.shrink(&golfer, search, listener, deadline))
        })
    }
}

/// Each step that an exact rule offers, with no run to check it: for the test that holds them against an engine.
pub fn exact_steps(text: &str) -> Result<Vec<Step>> {
    on_a_deep_stack(|| {
        let Some(tree) = Tree::parse(text) else { return Ok(Vec::new()) };
        let exposure = exposure(&tree);
        let mut steps = Vec::new();
        for &(name, offer) in RULES {
            let Offer::Exact(offer) = offer else { continue };
            let texts = offer(&exposure).into_iter().filter_map(|edit| edit.apply_exactly(&tree));
            steps.extend(texts.filter(|new| new != text).map(|new| Step::exact(name, new)));
        }
        Ok(steps)
    })
}

impl Golfer for DweetGolfer<'_> {
    fn restriction(&self) -> Option<Restriction> {
        self.quick_test.restriction
    }

    fn frame_time(&self) -> Duration {
        self.quick_test.frame_time
    }

    fn next_step(&self, search: &mut Search) -> Option<Step> {
        self.quick_test.deadline.set(search.deadline);
        let tree = Tree::parse(search.text())?;
        let context = Context::new(&tree, &self.quick_test, &self.answers);
        RULES.iter().find_map(|&(name, offer)| self.step_by(name, offer, &context, search))
    }

    /// What came packed is packed again.
    fn finished(&self, steps: &[Step]) -> Vec<Step> {
        let mut steps = steps.to_vec();
        let repacked = steps.last().filter(|_| self.was_packed).and_then(|last| packed(&last.text));
        steps.extend(repacked.map(|text| Step::exact("pack", text)));
        let is_shorter = steps.last().is_some_and(|last| length(&last.text) < length(self.original.text.trim()));
        if is_shorter { steps } else { Vec::new() }
    }

    fn compare(&self, diff: Diff, text: &str, listener: &mut dyn Listener) -> Result<Finding> {
        diff.run([self.original, &Program { name: "the shrunk dweet".into(), text: text.into() }], listener)
    }
}

impl DweetGolfer<'_> {
    fn step_by(&self, name: &'static str, offer: Offer, context: &Context, search: &mut Search) -> Option<Step> {
        let old = &context.tree.text;
        let edits = match offer {
            Offer::Exact(offer) if search.takes(Warrant::Exact) => offer(&context.exposure),
            Offer::Calls(offer) | Offer::Pictures(offer) if search.takes(Warrant::Runs) => offer(context),
            Offer::Lossy(offer) if search.takes(Warrant::Likeness) => offer(context),
            _ => return None,
        };
        let is_exact = matches!(offer, Offer::Exact(_));
        let mut steps: Vec<Step> = Vec::new();
        for edit in edits.iter().take_while(|_| search.has_time()) {
            let key = edit.key(old);
            if !search.failed.contains(&key)
                && let Some(text) = if is_exact { edit.apply_exactly(context.tree) } else { edit.apply(old) }
                && length(&text) < length(old)
                && (is_exact || context.guards().allow(edit))
            {
                steps.push(Step { name, text, key, is_exact });
            }
        }
        steps.sort_by_cached_key(|step| length(&step.text));
        let looks = search.allows_loss || matches!(offer, Offer::Pictures(_));
        search.first_passing(steps, |step| {
            self.quick_test.has_same_calls(&step.text) || looks && self.quick_test.has_same_pictures(&step.text)
        })
    }
}
