//! The versions of an effect that have run well, and the rescue that starts one of them again.

use std::time::{Duration, Instant};

use super::log::Log;
use super::version::{Retired, Version};
use crate::effect::Inputs;
use crate::runner::{Carried, Drawn, Launch};

const MOST_KEPT: usize = 16;
/// Large states and libraries shorten the history, down to two versions.
const MOST_BYTES: usize = 64 << 20;
/// How much longer than usual a version may take to start before an older one is started too.
const SLACK: Duration = Duration::from_millis(20);
/// When every version has failed, the last is tried this often: its trouble may pass with time.
const RETRY: Duration = Duration::from_secs(1);

struct Attempt {
    index: usize,
    /// It has failed with a later version's state, and now has its own.
    has_own_state: bool,
    version: Version,
}

#[derive(Default)]
pub(super) struct History {
    /// Oldest first.
    versions: Vec<Retired>,
    attempts: Vec<Attempt>,
    /// How many of the newest versions this rescue has started.
    tried: usize,
    next_attempt: Option<Instant>,
}

impl History {
    pub fn push(&mut self, version: Retired) {
        self.call_off();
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

    pub fn call_off(&mut self) {
        self.attempts.clear();
        (self.tried, self.next_attempt) = (0, None);
    }

    /// Carries a rescue on, and never waits. Versions start newest first, and the first to draw wins,
    /// so several that hang in the same way cost one short wait each, not a time-out.
    pub fn rescue(
        &mut self,
        launch: &Launch,
        inputs: &Inputs,
        carried: &Carried,
        log: &mut Log,
    ) -> Option<(Version, Drawn)> {
        for mut attempt in std::mem::take(&mut self.attempts) {
            match attempt.version.listen(|| inputs.clone(), log) {
                Ok(None) => self.attempts.push(attempt),
                Ok(Some(drawn)) => {
                    attempt.version.ran = self.versions[attempt.index].ran;
                    self.versions.truncate(attempt.index);
                    self.call_off();
                    return Some((attempt.version, drawn));
                }
                Err(_) if attempt.has_own_state || self.versions[attempt.index].saved == carried.saved => {}
                Err(_) => self.attempt(attempt.index, true, launch, inputs, carried),
            }
        }
        let (is_due, untried) =
            (self.next_attempt.is_none_or(|due| Instant::now() >= due), self.versions.len() - self.tried);
        if untried > 0 && (is_due || self.attempts.is_empty() && self.tried > 0) {
            self.tried += 1;
            self.attempt(untried - 1, false, launch, inputs, carried);
        } else if untried == 0 && self.attempts.is_empty() {
            self.versions.drain(..self.versions.len().saturating_sub(1));
            (self.tried, self.next_attempt) = (0, Some(Instant::now() + RETRY));
        }
        None
    }

    fn attempt(&mut self, index: usize, has_own_state: bool, launch: &Launch, inputs: &Inputs, carried: &Carried) {
        let retired = &self.versions[index];
        let saved = if has_own_state { &retired.saved } else { &carried.saved };
        let carried = Carried { picture: carried.picture.clone(), saved: saved.clone() };
        let version = Version::start(launch, inputs, &carried, retired.readings.clone());
        self.attempts.extend(version.ok().map(|version| Attempt { index, has_own_state, version }));
        self.next_attempt = Some(Instant::now() + retired.start_up * 3 / 2 + SLACK);
    }

    fn bytes(&self) -> usize {
        let files = self.versions.iter().flat_map(|version| version.readings.values().flatten().flatten());
        let states = self.versions.iter().flat_map(|version| version.saved.values());
        files.map(|bytes| bytes.len()).chain(states.map(Vec::len)).sum()
    }
}
