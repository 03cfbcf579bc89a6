//! Starts the runners that make sound.

use std::sync::Arc;
use std::time::Duration;

use adit_engine::effect::{Inputs, KnobValues, Score, Spec};
use adit_engine::error::Error;
use adit_engine::files::FilesRead;
use adit_engine::geometry::Size;

use super::handle::{Event, Handover, Runner};
use super::launch::Launch;
use super::module::ModuleFile;
use super::protocol::Role;
use crate::clock::Clock;

/// A large module takes longer to load than a frame may on the stage.
const LEAST_MODULE_TIMEOUT: Duration = Duration::from_secs(10);

impl Runner {
    /// Starts an effect for its audio function alone. It has no `state` from before.
    pub(crate) fn start_function(
        launch: &Launch,
        clock: Clock,
        live: bool,
        inputs: Inputs,
        pinned: FilesRead,
    ) -> Result<Self, Error> {
        Self::start(Role::AudioFunction, launch, clock, live, inputs, &Handover::default(), pinned)
    }

    /// Waits until it has loaded. What the script says meanwhile, the runner of its picture has said.
    pub(crate) fn load_function(launch: &Launch, inputs: Inputs, pinned: FilesRead) -> Result<Self, Error> {
        let mut runner = Self::start_function(launch, Clock::system(), false, inputs, pinned)?;
        while !matches!(runner.next_event()?, Event::Loaded) {}
        Ok(runner)
    }

    /// Waits until it has loaded. Errors are told as in the file `name`.
    pub(crate) fn load_module(
        launch: &Launch,
        name: String,
        file: ModuleFile,
        live: bool,
    ) -> Result<(Self, Arc<Score>), Error> {
        let mut launch = Launch { spec: Spec { name, ..Spec::default() }, ..launch.clone() };
        launch.limits.timeout = launch.limits.timeout.max(LEAST_MODULE_TIMEOUT);
        // It aborts when it is refused memory.
        let crash_message = format!("this {} module is damaged, or has {}", file.format, launch.limits.out_of_memory());
        let inputs = Inputs::unattended(0.0, 0.0, Size::clamped(1, 1), KnobValues::new());
        let role = Role::Module(file);
        let mut runner =
            Self::start(role, &launch, Clock::system(), live, inputs, &Handover::default(), FilesRead::new())?;
        runner.crash_message = Some(crash_message);
        loop {
            if let Event::Score(score) = runner.next_event()? {
                return Ok((runner, score.into()));
            }
        }
    }
}
