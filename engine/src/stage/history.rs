//! The versions of an effect that have run well, to fall back on.

use std::time::Duration;

use crate::effect::Saved;
use crate::effect::files::Readings;

const MOST_KEPT: usize = 16;
/// Large states and libraries shorten the history, down to two versions.
const MOST_BYTES: usize = 64 << 20;

pub(super) struct Retired {
    pub readings: Readings,
    /// Its own last state.
    pub saved: Saved,
    pub ran: Duration,
}

#[derive(Default)]
pub(super) struct History {
    /// Oldest first.
    versions: Vec<Retired>,
    /// The newest has failed with the state of a later version.
    wants_own_state: bool,
}

impl History {
    pub fn push(&mut self, version: Retired) {
        self.versions.push(version);
        self.wants_own_state = false;
        while self.versions.len() > MOST_KEPT || self.versions.len() > 2 && self.bytes() > MOST_BYTES {
            // Those that ran longest are the likeliest to go on running.
            let older = self.versions.iter().enumerate().rev().skip(1);
            let shortest = older.min_by_key(|(_, version)| version.ran).map_or(0, |(index, _)| index);
            self.versions.remove(shortest);
        }
    }

    /// The files to try next, and the state that they need, if the present one will not do.
    pub fn next_try(&self) -> Option<(&Readings, Option<&Saved>)> {
        self.versions.last().map(|version| (&version.readings, self.wants_own_state.then_some(&version.saved)))
    }

    pub fn try_failed(&mut self, present: &Saved) {
        if self.wants_own_state || self.versions.last().is_some_and(|version| version.saved == *present) {
            self.take();
        } else {
            self.wants_own_state = true;
        }
    }

    /// Takes the newest version out, and returns how long it has run.
    pub fn take(&mut self) -> Duration {
        self.wants_own_state = false;
        self.versions.pop().map_or(Duration::ZERO, |version| version.ran)
    }

    fn bytes(&self) -> usize {
        let files = self.versions.iter().flat_map(|version| version.readings.values().flatten().flatten());
        let states = self.versions.iter().flat_map(|version| version.saved.values());
        files.map(|bytes| bytes.len()).chain(states.map(Vec::len)).sum()
    }
}
