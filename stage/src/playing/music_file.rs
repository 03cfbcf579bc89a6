//! Loads a music file in the background, and again whenever it is saved.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use adit_engine::error::Error;

use super::log::Log;
use crate::runner::Launch;
use crate::sound::{Feed, Music};
use crate::watch::Stamp;

/// In seconds. A module takes over from its last version once it has been played this far ahead.
const LEAD: f64 = 0.25;

pub(super) struct MusicFile {
    pub path: PathBuf,
    stamp: Option<Stamp>,
    loading: Option<JoinHandle<Result<Loaded, Error>>>,
    /// The newest version, until it has been played as far as the one that is heard.
    waiting: Option<Loaded>,
    /// That of the version that is heard.
    feed: Option<Feed>,
    is_heard: bool,
}

type Loaded = (Music, Option<Feed>);

impl MusicFile {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), stamp: None, loading: None, waiting: None, feed: None, is_heard: false }
    }

    /// Returns a version that is to be heard from now on. After a bad save, the last good one goes on.
    pub fn update(&mut self, time: f64, launch: &Launch, log: &mut Log) -> Option<Music> {
        if let Some(Ok(loaded)) = self.loading.take_if(|thread| thread.is_finished()).map(JoinHandle::join) {
            match loaded {
                Ok((music, feed)) => {
                    music.warning.iter().for_each(|warning| log.warning(warning));
                    self.waiting = Some((music, feed));
                }
                Err(error) => log.warning(&error),
            }
        }
        let stamp = Some(Stamp::of(&self.path));
        if self.loading.is_none() && stamp != self.stamp {
            let (path, launch) = (self.path.clone(), launch.clone());
            self.loading = Some(thread::spawn(move || Music::open(&path, &launch, true)));
            self.stamp = stamp;
        }
        let waiting_feed = self.waiting.as_mut().and_then(|(_, feed)| feed.as_mut());
        for error in self.feed.iter_mut().chain(waiting_feed).filter_map(|feed| feed.poll().err()) {
            log.warning(&error);
        }
        let is_ready = |feed: &Feed| !self.is_heard || feed.has_reached(time + LEAD);
        let (music, feed) = self.waiting.take_if(|(_, feed)| feed.as_ref().is_none_or(is_ready))?;
        self.feed = feed;
        self.is_heard = true;
        Some(music)
    }

    /// Whether its first version is on its way.
    pub fn is_loading(&self) -> bool {
        !self.is_heard && self.loading.is_some()
    }

    /// Whether it is a module that has yet to be played as far as this time.
    pub fn is_awaited(&self, time: f64) -> bool {
        self.feed.as_ref().is_some_and(|feed| !feed.has_reached(time))
    }
}
