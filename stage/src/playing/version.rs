//! One version of an effect on the stage.

use std::time::{Duration, Instant};

use adit_engine::effect::{Inputs, SavedState};
use adit_engine::error::Error;
use adit_engine::files::FilesRead;

use super::log::Log;
use crate::clock::Clock;
use crate::runner::{Drawn, Event, Handover, Launch, Message, Role, Runner};

const EVENTS_AT_ONCE: usize = 128;
/// A frame is overdue once it has taken this much longer than expected.
const PATIENCE: Duration = Duration::from_millis(50);
/// For this long after a slow frame, another like it is expected.
const MEMORY: Duration = Duration::from_secs(10);

pub(super) struct Version {
    pub runner: Runner,
    clock: Clock,
    begun: Instant,
    /// How long it took to draw its first frame.
    pub start_up: Option<Duration>,
    /// How long it ran before it was last retired.
    pub ran: Duration,
    /// Whether it is what the files hold now.
    pub is_latest: bool,
    /// The last that it has given.
    pub warning: Option<Error>,
    last_frame: Duration,
    /// The last that took longer than `PATIENCE`, and when it ended.
    slow_frame: Option<(Duration, Instant)>,
}

/// What it takes to start a version again.
pub(super) struct Retired {
    pub files_read: FilesRead,
    /// Its own last state.
    pub saved: SavedState,
    pub start_up: Duration,
    pub ran: Duration,
    pub has_failed: bool,
}

impl Version {
    /// From the files as they are now, but for the `pinned` ones.
    pub fn start(
        launch: &Launch,
        clock: &Clock,
        inputs: &Inputs,
        handover: &Handover,
        pinned: FilesRead,
    ) -> Result<Self, Error> {
        let begun = clock.now();
        let runner = Runner::start(Role::Picture, launch, clock.clone(), true, inputs.clone(), handover, pinned)?;
        Ok(Self {
            runner,
            clock: clock.clone(),
            begun,
            start_up: None,
            ran: Duration::ZERO,
            is_latest: false,
            warning: None,
            last_frame: Duration::ZERO,
            slow_frame: None,
        })
    }

    pub fn age(&self) -> Duration {
        self.clock.since(self.begun)
    }

    pub fn is_overdue(&self) -> bool {
        let slow_frame = self.slow_frame.filter(|&(_, end)| self.clock.since(end) < MEMORY);
        let expected = slow_frame.map_or(self.last_frame, |(took, _)| took.max(self.last_frame));
        self.runner.drawing_for().is_some_and(|time| time > expected * 3 / 2 + PATIENCE)
    }

    /// Its next frame, if that is ready. The first is asked for once it has loaded, so that time never runs back.
    pub fn listen(&mut self, mut first_inputs: impl FnMut() -> Inputs, log: &mut Log) -> Result<Option<Drawn>, Error> {
        for _ in 0..EVENTS_AT_ONCE {
            let drawing_for = self.runner.drawing_for().unwrap_or_default();
            match self.runner.poll()? {
                None => break,
                Some(Event::Loaded) => self.runner.request(first_inputs(), true),
                Some(Event::Message(Message::Print(line))) => log.print(line),
                Some(Event::Message(Message::Warning(error))) => log.warning(self.warning.insert(error)),
                Some(Event::Score(_) | Event::Sound(_)) => {}
                Some(Event::Drawn(drawn)) => {
                    self.last_frame = drawing_for;
                    // A first frame is often slow, and says nothing of the others.
                    if drawing_for > PATIENCE && self.start_up.is_some() {
                        self.slow_frame = Some((drawing_for, self.clock.now()));
                    }
                    self.start_up = self.start_up.or(Some(self.age()));
                    return Ok(Some(drawn));
                }
            }
        }
        Ok(None)
    }

    pub fn retire(mut self, saved: &SavedState) -> Retired {
        Retired {
            files_read: std::mem::take(&mut self.runner.files_read),
            saved: saved.clone(),
            start_up: self.start_up.unwrap_or_default(),
            ran: self.ran + self.age(),
            has_failed: false,
        }
    }
}
