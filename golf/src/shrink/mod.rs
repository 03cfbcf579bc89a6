//! Golfs a dweet.
//!
//! The `rules` look at its `tree`, and offer each `edit` that might be shorter once `tighten`ed. One is
//! taken if it passes the `screen`, and keeps off what no run could `reach`. In the end the result must
//! pass a full diff: a step that fails it is barred, and the search goes on from before that step.

mod edit;
mod reach;
mod rules;
mod screen;
pub(crate) mod tighten;
pub(crate) mod tree;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use crate::diff::{Diff, Finding, Listener, Program};
use crate::error::{Result, trouble};
use crate::pack::{length, on_a_deep_stack, pack, unpack};
use rules::{Answers, Context, RULES, Rule, Trust};
use screen::Screen;
use tree::Tree;

/// In characters.
const LONGEST: usize = 8192;
/// How often the search goes on after a step has failed the full diff.
const RETRIES: usize = 4;
/// What messages call the shrunk program.
const RESULT: &str = "the shrunk dweet";

pub struct Shrink {
    /// What the result must pass. With a tolerance, steps that change the picture a little are tried too.
    pub diff: Diff,
    /// For the search. The last diff takes what it needs.
    pub time: Duration,
}

#[derive(Clone)]
pub struct Step {
    pub name: &'static str,
    /// The program after it.
    pub text: String,
    key: String,
}

pub struct Shrunk {
    pub steps: Vec<Step>,
    /// What the full diff said, if any step was taken.
    pub finding: Option<Finding>,
    pub ran_out_of_time: bool,
    /// Whether only exact steps were tried, as it uses input, the date or something unsupported.
    pub is_partly_unseen: bool,
}

struct Search<'a> {
    screen: &'a Screen,
    answers: &'a Answers,
    deadline: Instant,
    allows_loss: bool,
    failed: HashSet<String>,
    steps: Vec<Step>,
}

impl Shrink {
    pub fn run(&self, original: &Program, listener: &mut (dyn Listener + Send)) -> Result<Shrunk> {
        let inner = unpack(original, self.diff.settings)?;
        let start = inner.as_deref().unwrap_or(original.text.trim());
        if length(start) > LONGEST {
            return trouble(format!("{} is longer than the limit of {LONGEST} characters", original.name));
        }
        on_a_deep_stack(|| {
            let screen = Screen::new(original, self.diff.settings, self.diff.tolerance)?;
            let unpacked = inner.clone().map(|text| Step { name: "unpack", text, key: String::new() });
            let mut search = Search {
                screen: &screen,
                answers: &Answers::default(),
                deadline: Instant::now() + self.time,
                allows_loss: self.diff.tolerance.is_some(),
                failed: HashSet::new(),
                steps: unpacked.into_iter().collect(),
            };
            let (mut retries, mut ran_out_of_time) = (0, false);
            loop {
                if retries <= RETRIES {
                    search.go_on(start);
                    ran_out_of_time |= Instant::now() > search.deadline;
                }
                let steps = self.finished(original, search.steps.clone(), inner.is_some());
                let finding = steps.last().map(|last| self.judge(self.diff, original, last, listener)).transpose();
                let diff = match finding {
                    Ok(Some(Finding::Differs(at))) => Diff { frames: self.diff.frames.min(at.frame + 1), ..self.diff },
                    Err(error) if !error.to_string().starts_with(RESULT) => return Err(error),
                    Err(_) => self.diff,
                    Ok(finding) => {
                        return Ok(Shrunk {
                            steps,
                            finding,
                            ran_out_of_time,
                            is_partly_unseen: screen.is_partly_unseen,
                        });
                    }
                };
                let passes =
                    |step: &Step| matches!(self.judge(diff, original, step, listener), Ok(Finding::Same { .. }));
                let good = search.steps[..search.steps.len().saturating_sub(1)].partition_point(passes);
                search.failed.extend(search.steps.drain(good..).next().map(|step| step.key));
                retries += 1;
            }
        })
    }

    fn judge(&self, diff: Diff, original: &Program, step: &Step, listener: &mut dyn Listener) -> Result<Finding> {
        diff.run([original, &Program { name: RESULT.into(), text: step.text.clone() }], listener)
    }

    /// What came packed is packed again. No steps are left if the end is no shorter than the start.
    fn finished(&self, original: &Program, mut steps: Vec<Step>, was_packed: bool) -> Vec<Step> {
        if let Some(last) = steps.last().filter(|_| was_packed)
            && let Ok(Some(text)) = pack(&Program { text: last.text.clone(), ..original.clone() }, self.diff.settings)
        {
            steps.push(Step { name: "pack", text, key: String::new() });
        }
        let is_shorter = steps.last().is_some_and(|last| length(&last.text) < length(original.text.trim()));
        if is_shorter { steps } else { Vec::new() }
    }
}

impl Search<'_> {
    /// Takes steps until no rule has one. After each, the rules are asked again from the first.
    fn go_on(&mut self, start: &str) {
        while let Some(tree) = Tree::parse(self.steps.last().map_or(start, |step| &step.text)) {
            let context = Context::new(&tree, self.screen, self.answers, self.deadline);
            let Some(step) = RULES.iter().find_map(|rule| self.step_by(rule, &context)) else { break };
            self.steps.push(step);
        }
    }

    fn step_by(&mut self, rule: &Rule, context: &Context) -> Option<Step> {
        let is_barred = match rule.trust {
            Trust::Exact => false,
            Trust::Calls | Trust::Pictures => self.screen.is_partly_unseen,
            Trust::Lossy => self.screen.is_partly_unseen || !self.allows_loss,
        };
        let (old, has_time) = (&context.tree.text, || Instant::now() < self.deadline);
        if is_barred || !has_time() {
            return None;
        }
        let mut steps: Vec<Step> = Vec::new();
        for edit in (rule.offer)(context).iter().take_while(|_| has_time()) {
            let key = edit.key(old);
            if !self.failed.contains(&key)
                && let Some(text) = edit.apply(old).filter(|text| length(text) < length(old))
                && (rule.trust == Trust::Exact || !context.guarded().iter().any(|span| edit.touches(span)))
            {
                steps.push(Step { name: rule.name, text, key });
            }
        }
        steps.sort_by_key(|step| length(&step.text));
        steps.into_iter().take_while(|_| has_time()).find(|step| {
            let looks = self.allows_loss || rule.trust == Trust::Pictures;
            let passes = self.screen.has_same_calls(&step.text) || looks && self.screen.has_same_pictures(&step.text);
            if !passes {
                self.failed.insert(step.key.clone());
            }
            passes
        })
    }
}
