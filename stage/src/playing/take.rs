//! One runner of an audio function, which keeps a little ahead of what is heard. All times are in seconds.

use std::time::Instant;

use adit_engine::effect::Inputs;
use adit_engine::error::Error;
use adit_engine::files::FilesRead;

use super::log::Log;
use crate::clock::Clock;
use crate::runner::{Block, Event, Launch, Message, Runner};
use crate::sound::{Blocks, block_at};

/// It starts this long before it is heard, so that its filters and echoes have filled.
const WARM_UP: f64 = 1.0;
/// For when nothing can be heard meanwhile, as after a seek.
const SHORT_WARM_UP: f64 = 0.25;
/// Sound that is nearer than this may be on its way to the device, so it is not replaced.
const SPLICE_AHEAD: f64 = 0.1;
const FIRST_LEAD: f64 = 0.3;
/// Long enough to find that a version hangs, and to start the one before it.
pub(super) const LONGEST_LEAD: f64 = 2.0;
/// Each second. A lead that was built up at full speed would take a core from the frames.
const LEAD_GROWTH: f64 = 0.5;
const BLOCKS_AT_ONCE: u64 = 64;
const EVENTS_AT_ONCE: usize = 256;
/// It is too slow if it has been behind for this long, with no seek.
const PATIENCE: f64 = 5.0;

pub(super) struct Take {
    pub version: u64,
    runner: Runner,
    clock: Clock,
    has_loaded: bool,
    /// The block that it makes next, and when it was first asked for one.
    progress: Option<(u64, Instant)>,
    /// When it was last ahead of what is heard.
    last_ahead: Instant,
    has_warned: bool,
    pub has_caught_up: bool,
}

impl Take {
    pub fn start(
        version: u64,
        launch: &Launch,
        clock: &Clock,
        inputs: Inputs,
        files: FilesRead,
    ) -> Result<Self, Error> {
        Ok(Self {
            version,
            runner: Runner::start_function(launch, clock.clone(), true, inputs, files)?,
            clock: clock.clone(),
            has_loaded: false,
            progress: None,
            last_ahead: clock.now(),
            has_warned: false,
            has_caught_up: false,
        })
    }

    /// From then on, it cannot go back in time.
    pub fn has_begun(&self) -> bool {
        self.progress.is_some()
    }

    pub fn next_block(&self) -> u64 {
        self.progress.map_or(0, |(next, _)| next)
    }

    pub fn is_busy(&self) -> bool {
        self.runner.is_busy()
    }

    /// Puts what it has made into `blocks`, and asks for more. `time` is what is being heard.
    pub fn advance(&mut self, time: f64, length: Option<f64>, blocks: &Blocks, log: &mut Log) -> Result<(), Error> {
        for _ in 0..EVENTS_AT_ONCE {
            match self.runner.poll()? {
                None => break,
                Some(Event::Loaded) => self.has_loaded = true,
                Some(Event::Sound(block)) => self.store(block, time, blocks),
                // What a script says while it loads, the runner of its picture has said.
                Some(Event::Message(Message::Print(line))) if self.has_loaded => log.print(line),
                Some(Event::Message(Message::Warning(error))) if self.has_loaded => log.warning(&error),
                Some(_) => {}
            }
        }
        if self.has_loaded && !self.runner.is_busy() {
            let warm_up = if blocks.has(block_at(time)) { WARM_UP } else { SHORT_WARM_UP };
            self.request(time, warm_up, length);
        }
        if self.next_block() > block_at(time) {
            self.last_ahead = self.clock.now();
        } else if self.clock.since(self.last_ahead).as_secs_f64() > PATIENCE && !self.has_warned {
            self.has_warned = true;
            log.warning(
                &self.runner.error("the audio function is too slow to be heard here; render can still use it".into()),
            );
        }
        Ok(())
    }

    fn store(&mut self, block: Block, time: f64, blocks: &Blocks) {
        if let Some((next, _)) = &mut self.progress {
            *next = block.number + 1;
        }
        let may_replace = block.number >= block_at(time + SPLICE_AHEAD);
        if !blocks.has(block.number) || self.has_caught_up {
            blocks.put(block);
        } else if may_replace {
            blocks.splice(block);
        }
        self.has_caught_up |= may_replace;
    }

    fn request(&mut self, time: f64, warm_up: f64, length: Option<f64>) {
        let (next, begun) = self.progress.get_or_insert((0, self.clock.now()));
        let earliest = block_at(time - warm_up);
        if *next < earliest {
            *next = earliest;
            self.has_caught_up = false;
        }
        let lead = LONGEST_LEAD.min(FIRST_LEAD + self.clock.since(*begun).as_secs_f64() * LEAD_GROWTH);
        // The device plays on past the demo's end for a moment, and gets silence.
        let until = (time + lead).min(length.map_or(f64::INFINITY, |length| length + FIRST_LEAD));
        let end = block_at(until).min(next.saturating_add(BLOCKS_AT_ONCE));
        if *next < end {
            self.runner.request_sound(*next..end);
        }
    }
}
