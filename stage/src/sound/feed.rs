//! Fills music from its start, with what one runner makes.

use std::sync::Arc;

use adit_engine::error::Error;
use adit_engine::files::FileRequest;

use super::blocks::{Blocks, block_at};
use crate::runner::{Event, Message, Runner};

pub(crate) struct Feed {
    /// Until it has made all.
    runner: Option<Runner>,
    blocks: Arc<Blocks>,
    made: u64,
    wanted: u64,
    /// Those that the runner had read when it ended.
    files: Vec<FileRequest>,
}

impl Feed {
    /// The runner has loaded, and is asked for so many seconds.
    pub(super) fn new(mut runner: Runner, blocks: Arc<Blocks>, seconds: f64) -> Self {
        let wanted = block_at(seconds) + 1;
        runner.request_sound(0..wanted);
        Self { runner: Some(runner), blocks, made: 0, wanted, files: Vec::new() }
    }

    /// Whether the sound up to this time is as it will stay.
    pub fn has_reached(&self, time: f64) -> bool {
        self.runner.is_none() || self.made > block_at(time)
    }

    pub fn wait_for(&mut self, time: f64, message: &mut dyn FnMut(Message)) -> Result<(), Error> {
        while !self.has_reached(time) {
            let Some(runner) = &mut self.runner else { break };
            match runner.next_event()? {
                Event::Message(said) => runner.pass_on(said, message),
                event => self.take(event),
            }
        }
        Ok(())
    }

    /// Takes what is ready. After an error, the rest is silence.
    pub fn poll(&mut self) -> Result<(), Error> {
        const EVENTS_AT_ONCE: usize = 1024;
        for _ in 0..EVENTS_AT_ONCE {
            let polled = self.runner.as_mut().map_or(Ok(None), Runner::poll);
            let Some(event) = polled.inspect_err(|_| self.runner = None)? else { break };
            self.take(event);
        }
        Ok(())
    }

    pub fn files(&self) -> Vec<FileRequest> {
        self.runner.iter().flat_map(|runner| runner.files_read.keys()).chain(&self.files).cloned().collect()
    }

    fn take(&mut self, event: Event) {
        if let Event::Sound(block) = event {
            self.blocks.put(block);
            self.made += 1;
            if let Some(runner) = self.runner.take_if(|_| self.made == self.wanted) {
                self.files = runner.files_read.keys().cloned().collect();
            }
        }
    }
}
