//! One version of an effect on the stage.

use std::time::{Duration, Instant};

use super::log::Log;
use crate::effect::files::Readings;
use crate::effect::{Inputs, Problem, Saved};
use crate::runner::{Carried, Drawn, Event, Launch, Remark, Runner};

const EVENTS_AT_ONCE: usize = 128;

pub(super) struct Version {
    pub runner: Runner,
    pub begun: Instant,
    /// How long it took to draw its first frame.
    pub start_up: Option<Duration>,
    /// How long it ran before it was last retired.
    pub ran: Duration,
    /// Whether it is what the files hold now.
    pub is_latest: bool,
}

/// What it takes to start a version again.
pub(super) struct Retired {
    pub readings: Readings,
    /// Its own last state.
    pub saved: Saved,
    pub start_up: Duration,
    pub ran: Duration,
    pub has_failed: bool,
}

impl Version {
    /// From the files as they are now, but for the `pinned` ones.
    pub fn start(launch: &Launch, inputs: &Inputs, carried: &Carried, pinned: Readings) -> Result<Self, Problem> {
        let (begun, runner) = (Instant::now(), Runner::start(launch, true, inputs.clone(), carried, pinned)?);
        Ok(Self { runner, begun, start_up: None, ran: Duration::ZERO, is_latest: false })
    }

    /// Its next frame, if that is ready. The first is asked for once it has loaded, so that time never runs back.
    pub fn listen(
        &mut self,
        mut first_inputs: impl FnMut() -> Inputs,
        log: &mut Log,
    ) -> Result<Option<Drawn>, Problem> {
        for _ in 0..EVENTS_AT_ONCE {
            match self.runner.poll()? {
                None => break,
                Some(Event::Loaded) => self.runner.request(first_inputs(), true),
                Some(Event::Remark(Remark::Print(line))) => log.print(line),
                Some(Event::Remark(Remark::Warning(problem))) => log.warning(&problem),
                Some(Event::Drawn(drawn)) => {
                    self.start_up.get_or_insert(self.begun.elapsed());
                    return Ok(Some(drawn));
                }
            }
        }
        Ok(None)
    }

    pub fn retire(mut self, saved: &Saved) -> Retired {
        Retired {
            readings: std::mem::take(&mut self.runner.readings),
            saved: saved.clone(),
            start_up: self.start_up.unwrap_or_default(),
            ran: self.ran + self.begun.elapsed(),
            has_failed: false,
        }
    }
}
