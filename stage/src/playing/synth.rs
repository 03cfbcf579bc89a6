//! An audio function on the stage, through all its versions.
//!
//! The sound is made a little ahead of what is heard, by a [`Take`]. An edit, a failure or a seek backwards starts
//! another. The one that is `playing` goes on until the one that is `starting` has caught up, so nothing is missed.

use std::sync::Arc;

use adit_engine::effect::Inputs;
use adit_engine::error::Error;
use adit_engine::files::FilesRead;

use super::live_effect::LiveEffect;
use super::log::Log;
use super::take::{LONGEST_LEAD, Take};
use crate::clock::Clock;
use crate::runner::Launch;
use crate::sound::{Blocks, block_at};

const MOST_VERSIONS: usize = 8;
/// In seconds. The spectrum still needs some of what has been heard.
const KEPT_BEHIND: f64 = 0.5;

/// What it takes to start a version's sound.
struct Source {
    /// As [`LiveEffect::version`].
    version: u64,
    launch: Launch,
    inputs: Inputs,
    files: FilesRead,
    /// The block that it could not make.
    failed_at: Option<u64>,
}

pub(super) struct Synth {
    pub blocks: Arc<Blocks>,
    clock: Clock,
    /// Oldest first.
    sources: Vec<Source>,
    playing: Option<Take>,
    starting: Option<Take>,
    /// At the last update.
    time: f64,
    /// That of the newest version, unless none is left.
    pub error: Option<Error>,
}

impl Synth {
    pub fn new(clock: Clock) -> Self {
        Self {
            blocks: Arc::default(),
            clock,
            sources: Vec::new(),
            playing: None,
            starting: None,
            time: 0.0,
            error: None,
        }
    }

    /// Does what is due, and never waits.
    pub fn update(&mut self, effect: &LiveEffect, log: &mut Log) {
        let time = effect.time();
        if time < std::mem::replace(&mut self.time, time) {
            self.playing = None;
            // While the mouse drags the time back, no runner would get as far as loading.
            self.starting.take_if(|take| take.has_begun());
        }
        self.add_version(effect);
        self.start_take(log);

        let length = effect.timing.length;
        self.playing = self.playing.take().and_then(|take| self.advance(take, length, log));
        self.starting = self.starting.take().and_then(|take| self.advance(take, length, log));
        if let Some(take) = self.starting.take_if(|take| take.has_caught_up) {
            self.playing = Some(take);
        }
        // The opening is kept, so that the demo starts again with no gap.
        let near = block_at(time - KEPT_BEHIND)..block_at(time + 2.0 * LONGEST_LEAD);
        self.blocks.keep_only(&[0..block_at(LONGEST_LEAD), near]);
    }

    /// Whether the sound at this time is missing, and on its way.
    pub fn is_awaited(&self, time: f64) -> bool {
        let has_source = self.sources.is_empty() || self.best_source().is_some();
        has_source && !self.blocks.has(block_at(time))
    }

    pub fn is_busy(&self) -> bool {
        self.playing.iter().chain(&self.starting).any(Take::is_busy)
    }

    fn add_version(&mut self, effect: &LiveEffect) {
        let is_new = self.sources.last().is_none_or(|newest| newest.version != effect.version);
        let Some(runner) = effect.runner().filter(|_| is_new) else { return };
        // Of those that have failed, only the newest is ever tried again.
        self.sources.retain(|source| source.failed_at.is_none());
        if self.sources.len() == MOST_VERSIONS {
            let playing = self.playing.as_ref().map(|take| take.version);
            self.sources.remove(usize::from(Some(self.sources[0].version) == playing));
        }
        self.sources.push(Source {
            version: effect.version,
            launch: runner.launch.clone(),
            inputs: effect.inputs_for_sound(),
            files: runner.files_read.clone(),
            failed_at: None,
        });
        self.error = None;
    }

    /// The newest that has not failed, or else one that has yet to come to where it fails.
    fn best_source(&self) -> Option<&Source> {
        let newest_first = || self.sources.iter().rev();
        let fails_later = |source: &&Source| source.failed_at > Some(block_at(self.time + 2.0 * LONGEST_LEAD));
        let has_opening =
            |source: &&Source| self.time < LONGEST_LEAD && source.failed_at > Some(block_at(LONGEST_LEAD));
        let good = newest_first().find(|source| source.failed_at.is_none());
        good.or_else(|| newest_first().find(|source| fails_later(source) || has_opening(source)))
    }

    fn start_take(&mut self, log: &mut Log) {
        let Some(source) = self.best_source() else { return };
        let version = source.version;
        if self.starting.as_ref().or(self.playing.as_ref()).is_some_and(|take| take.version == version) {
            return;
        }
        match Take::start(version, &source.launch, &self.clock, source.inputs.clone(), source.files.clone()) {
            Ok(take) => self.starting = Some(take),
            Err(error) => self.fail(version, 0, error, log),
        }
    }

    /// Gives the take back, unless it has failed.
    fn advance(&mut self, mut take: Take, length: Option<f64>, log: &mut Log) -> Option<Take> {
        match take.advance(self.time, length, &self.blocks, log) {
            Ok(()) => Some(take),
            Err(error) => {
                self.fail(take.version, take.next_block(), error, log);
                None
            }
        }
    }

    /// An older version's error does not hide the error in what the files hold now.
    fn fail(&mut self, version: u64, block: u64, error: Error, log: &mut Log) {
        if let Some(source) = self.sources.iter_mut().find(|source| source.version == version) {
            source.failed_at = Some(block);
        }
        let is_newest = self.sources.last().is_some_and(|newest| newest.version == version);
        if is_newest && self.error.as_ref() != Some(&error) {
            log.error(self.error.insert(error));
        }
    }
}
