//! Takes one step after another. A language's rules offer them, and this says which may be taken.

use std::collections::HashSet;
use std::time::Instant;

use super::Golfer;

#[derive(Clone)]
pub struct Step {
    pub name: &'static str,
    /// The program after it.
    pub text: String,
    /// It stays the same while other parts of the text change, so a failed step is not tried again.
    pub(super) key: String,
    pub(super) is_exact: bool,
}

/// What shows that a step is right.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Warrant {
    /// The language's rules, so it may change what no run reached.
    Exact,
    /// Runs do the same.
    Runs,
    /// Runs draw nearly the same pictures.
    Likeness,
}

pub(super) struct Search {
    pub start: String,
    pub allows_loss: bool,
    pub is_exact_only: bool,
    pub deadline: Instant,
    /// The keys of steps that are not to be tried again.
    pub failed: HashSet<String>,
    pub steps: Vec<Step>,
}

impl Step {
    pub(super) fn exact(name: &'static str, text: String) -> Self {
        Self { name, text, key: String::new(), is_exact: true }
    }
}

impl Search {
    pub fn new(start: &str, allows_loss: bool) -> Self {
        Self {
            start: start.into(),
            allows_loss,
            is_exact_only: false,
            deadline: Instant::now(),
            failed: HashSet::new(),
            steps: Vec::new(),
        }
    }

    /// After the last step.
    pub fn text(&self) -> &str {
        self.steps.last().map_or(&self.start, |step| &step.text)
    }

    /// Goes on until no rule has a step, and says whether it got so far.
    pub fn go_on(&mut self, golfer: &impl Golfer, deadline: Instant) -> bool {
        self.deadline = deadline;
        while let Some(step) = golfer.next_step(self) {
            self.steps.push(step);
        }
        self.has_time()
    }

    pub fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    pub fn takes(&self, warrant: Warrant) -> bool {
        self.has_time()
            && match warrant {
                Warrant::Exact => true,
                Warrant::Runs => !self.is_exact_only,
                Warrant::Likeness => !self.is_exact_only && self.allows_loss,
            }
    }

    /// The first of these that passes a quick test.
    pub fn first_passing(&mut self, steps: Vec<Step>, passes: impl Fn(&Step) -> bool) -> Option<Step> {
        for step in steps {
            if self.has_time() && passes(&step) {
                return Some(step);
            } else if self.has_time() {
                self.failed.insert(step.key);
            }
        }
        None
    }
}
