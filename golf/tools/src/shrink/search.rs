//! Takes one step after another, each of which passes the quick test.

use std::collections::HashSet;
use std::time::Instant;

use super::quick_test::QuickTest;
use super::rules::{Answers, Context, Offer, RULES, exposure};
use crate::error::Result;
use crate::javascript::{Tree, on_a_deep_stack};
use crate::pack::length;

#[derive(Clone)]
pub struct Step {
    pub name: &'static str,
    /// The program after it.
    pub text: String,
    pub(super) key: String,
    pub(super) is_exact: bool,
}

pub(super) struct Search<'a> {
    pub quick_test: &'a QuickTest,
    pub answers: &'a Answers,
    pub start: &'a str,
    pub allows_loss: bool,
    pub is_exact_only: bool,
    /// The keys of steps that are not to be tried again.
    pub failed: HashSet<String>,
    pub steps: Vec<Step>,
}

impl Step {
    pub(super) fn exact(name: &'static str, text: String) -> Self {
        Self { name, text, key: String::new(), is_exact: true }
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

impl Search<'_> {
    /// Goes on until no rule has a step, and says whether it got so far. After each, the rules start from the first.
    pub fn go_on(&mut self, deadline: Instant) -> bool {
        self.quick_test.deadline.set(deadline);
        while let Some(tree) = Tree::parse(self.steps.last().map_or(self.start, |step| &step.text)) {
            let context = Context::new(&tree, self.quick_test, self.answers);
            let Some(step) = RULES.iter().find_map(|&(name, offer)| self.step_by(name, offer, &context)) else { break };
            self.steps.push(step);
        }
        Instant::now() < deadline
    }

    fn step_by(&mut self, name: &'static str, offer: Offer, context: &Context) -> Option<Step> {
        let old = &context.tree.text;
        let has_time = || Instant::now() < self.quick_test.deadline.get();
        let edits = match offer {
            _ if !has_time() => return None,
            Offer::Exact(offer) => offer(&context.exposure),
            _ if self.is_exact_only => return None,
            Offer::Lossy(_) if !self.allows_loss => return None,
            Offer::Calls(offer) | Offer::Pictures(offer) | Offer::Lossy(offer) => offer(context),
        };
        let is_exact = matches!(offer, Offer::Exact(_));
        let mut steps: Vec<Step> = Vec::new();
        for edit in edits.iter().take_while(|_| has_time()) {
            let key = edit.key(old);
            if !self.failed.contains(&key)
                && let Some(text) = if is_exact { edit.apply_exactly(context.tree) } else { edit.apply(old) }
                && length(&text) < length(old)
                && (is_exact || context.guards().allow(edit))
            {
                steps.push(Step { name, text, key, is_exact });
            }
        }
        steps.sort_by_key(|step| length(&step.text));
        steps.into_iter().take_while(|_| has_time()).find(|step| {
            let looks = self.allows_loss || matches!(offer, Offer::Pictures(_));
            let passes =
                self.quick_test.has_same_calls(&step.text) || looks && self.quick_test.has_same_pictures(&step.text);
            if !passes && has_time() {
                self.failed.insert(step.key.clone());
            }
            passes
        })
    }
}
