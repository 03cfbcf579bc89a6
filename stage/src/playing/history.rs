//! The versions of an effect that have run well, and the fallback that starts one of them again.

use std::time::{Duration, Instant};

use adit_engine::effect::Inputs;

use super::log::Log;
use super::version::{Retired, Version};
use crate::clock::Clock;
use crate::runner::{Drawn, Handover, Launch};

const MOST_KEPT: usize = 16;
/// Large states and libraries shorten the history, down to two versions.
const MOST_BYTES: usize = 64 << 20;
/// How much longer than usual a version may take to start before an older one is started too.
const SLACK: Duration = Duration::from_millis(20);
/// When every version has failed, the last is tried this often: its error may pass with time.
const RETRY: Duration = Duration::from_secs(1);

/// One of the versions, started again.
pub(super) struct Attempt {
    index: usize,
    /// It has failed with a later version's state, and now has its own.
    has_own_state: bool,
    pub version: Version,
}

pub(super) struct History {
    clock: Clock,
    /// Oldest first.
    versions: Vec<Retired>,
    attempts: Vec<Attempt>,
    /// How many of the newest versions this fallback has started.
    tried: usize,
    next_attempt: Option<Instant>,
}

impl History {
    pub fn new(clock: Clock) -> Self {
        Self { clock, versions: Vec::new(), attempts: Vec::new(), tried: 0, next_attempt: None }
    }

    /// The versions that it has started, none of which has drawn yet.
    pub fn starting(&self) -> impl Iterator<Item = &Version> {
        self.attempts.iter().map(|attempt| &attempt.version)
    }

    pub fn push(&mut self, version: Retired) {
        self.cancel_fallback();
        self.versions.retain(|older| !older.has_failed);
        self.versions.push(version);
        while self.versions.len() > MOST_KEPT || self.versions.len() > 2 && self.bytes() > MOST_BYTES {
            // Those that ran longest are the likeliest to go on running.
            let older = self.versions.iter().enumerate().rev().skip(1);
            let shortest = older.min_by_key(|(_, version)| version.ran).map_or(0, |(index, _)| index);
            self.versions.remove(shortest);
        }
    }

    /// A version that has failed is kept only if there is nothing else to show.
    pub fn push_failed(&mut self, version: Retired) {
        if self.versions.iter().all(|older| older.has_failed) {
            self.push(Retired { has_failed: true, ..version });
        }
    }

    pub fn cancel_fallback(&mut self) {
        self.attempts.clear();
        self.tried = 0;
        self.next_attempt = None;
    }

    /// Carries a fallback on, and never waits.
    pub fn fall_back(
        &mut self,
        launch: &Launch,
        inputs: &Inputs,
        handover: &Handover,
        log: &mut Log,
    ) -> Option<(Version, Drawn)> {
        let found = self.stand_in(launch, inputs, handover, log);
        if found.is_none() && !self.has_untried() && self.attempts.is_empty() {
            self.versions.drain(..self.versions.len().saturating_sub(1));
            self.tried = 0;
            self.next_attempt = Some(self.clock.now() + RETRY);
        }
        found.map(|(attempt, drawn)| (self.settle_on(attempt), drawn))
    }

    /// Forgets the versions that are newer than this one.
    pub fn settle_on(&mut self, mut attempt: Attempt) -> Version {
        attempt.version.ran = self.versions[attempt.index].ran;
        self.versions.truncate(attempt.index);
        self.cancel_fallback();
        attempt.version
    }

    pub fn has_untried(&self) -> bool {
        self.tried < self.versions.len()
    }

    /// As `fall_back`, but it forgets no version. They start newest first, and the first to draw wins, so several that
    /// hang in the same way cost one short wait each, not a time-out.
    pub fn stand_in(
        &mut self,
        launch: &Launch,
        inputs: &Inputs,
        handover: &Handover,
        log: &mut Log,
    ) -> Option<(Attempt, Drawn)> {
        for mut attempt in std::mem::take(&mut self.attempts) {
            match attempt.version.listen(|| inputs.clone(), log) {
                Ok(None) => self.attempts.push(attempt),
                Ok(Some(drawn)) => {
                    self.attempts.clear();
                    self.tried = self.versions.len() - attempt.index;
                    return Some((attempt, drawn));
                }
                Err(_) if attempt.has_own_state || self.versions[attempt.index].saved == handover.saved => {}
                Err(_) => self.attempt(attempt.index, true, launch, inputs, handover),
            }
        }
        let is_due = self.next_attempt.is_none_or(|due| self.clock.now() >= due);
        let untried = self.versions.len() - self.tried;
        if untried > 0 && (is_due || self.attempts.is_empty() && self.tried > 0) {
            self.tried += 1;
            self.attempt(untried - 1, false, launch, inputs, handover);
        }
        None
    }

    fn attempt(&mut self, index: usize, has_own_state: bool, launch: &Launch, inputs: &Inputs, handover: &Handover) {
        let retired = &self.versions[index];
        let saved = if has_own_state { &retired.saved } else { &handover.saved };
        let handover = Handover { picture: handover.picture.clone(), saved: saved.clone(), ..Handover::default() };
        let version = Version::start(launch, &self.clock, inputs, &handover, retired.files_read.clone());
        self.attempts.extend(version.ok().map(|version| Attempt { index, has_own_state, version }));
        self.next_attempt = Some(self.clock.now() + retired.start_up * 3 / 2 + SLACK);
    }

    fn bytes(&self) -> usize {
        let files = self.versions.iter().flat_map(|version| version.files_read.values().flatten().flatten());
        let states = self.versions.iter().flat_map(|version| version.saved.values());
        files.map(|bytes| bytes.len()).chain(states.map(Vec::len)).sum()
    }
}
