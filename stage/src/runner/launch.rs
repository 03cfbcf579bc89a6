//! All that it takes to start an effect.

use std::path::PathBuf;

use adit_engine::effect::{Builder, KnobValues, Limits, Spec, TimingFlags};

#[derive(Clone)]
pub struct Launch {
    pub spec: Spec,
    pub limits: Limits,
    pub timing_flags: TimingFlags,
    /// Those of its knob file.
    pub saved_knob_values: KnobValues,
    /// For the spec's folders of source code.
    pub builder: Builder,
    /// The program whose `runner` command calls `serve`. Without one, it is this program.
    pub runner_program: Option<PathBuf>,
}

impl Launch {
    /// The saved values, with these in place of those that have the same name.
    pub fn knob_values_with(&self, flags: &KnobValues) -> KnobValues {
        self.saved_knob_values.clone().into_iter().chain(flags.clone()).collect()
    }
}
