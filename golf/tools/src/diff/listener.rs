//! Who is told of warnings and progress while programs run.

use std::collections::HashSet;

pub trait Listener {
    fn warning(&mut self, _message: String) {}
    fn progress(&mut self, _done: u64, _total: u64) {}
}

impl Listener for () {}

/// Passes each warning on once, as every run gives it again.
pub(crate) struct WithoutRepeats<'a> {
    listener: &'a mut dyn Listener,
    warned: HashSet<String>,
}

impl<'a> WithoutRepeats<'a> {
    pub fn new(listener: &'a mut dyn Listener) -> Self {
        Self { listener, warned: HashSet::new() }
    }
}

impl Listener for WithoutRepeats<'_> {
    fn warning(&mut self, message: String) {
        if self.warned.insert(message.clone()) {
            self.listener.warning(message);
        }
    }

    fn progress(&mut self, done: u64, total: u64) {
        self.listener.progress(done, total);
    }
}
