//! The music as the stage's clock, and the spectrum of that or of an input.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use adit_engine::effect::Spectrum;
use adit_engine::error::Error;

use super::log::Log;
use crate::sound::{Analysis, Listener, Music, Player};
use crate::watch::Stamp;

/// The picture may be this far from the music, in seconds, so that it moves in whole frames.
const NEAR_ENOUGH: f64 = 0.01;
/// Each frame makes up this part of a larger drift.
const SLEW: f64 = 0.1;
/// After a far seek, the spectrum catches up by this many steps at a time.
const STEPS_AT_ONCE: u64 = 50;

#[derive(Default)]
pub(super) struct Soundtrack {
    file: Option<(PathBuf, Stamp)>,
    loading: Option<JoinHandle<Result<Analysis, Error>>>,
    music: Option<(Analysis, Player)>,
    listener: Option<Listener>,
    silence: Arc<Spectrum>,
    /// The time that the next tick starts from, unless there is a seek.
    expected: Option<f64>,
}

impl Soundtrack {
    pub fn new(listen: Option<String>) -> Self {
        Self { listener: listen.map(Listener::new), ..Self::default() }
    }

    /// Loads the music when its name or its file changes, and tells of the devices.
    pub fn update(&mut self, path: Option<&Path>, log: &mut Log) {
        if let Some(Ok(loaded)) = self.loading.take_if(|thread| thread.is_finished()).map(JoinHandle::join) {
            match loaded {
                Ok(analysis) => {
                    if let Some(warning) = &analysis.music.warning {
                        log.warning(warning);
                    }
                    let player = Player::new(analysis.music.clone());
                    self.music = Some((analysis, player));
                }
                Err(error) => log.warning(&error),
            }
        }
        let file = path.map(|path| (path.to_owned(), Stamp::of(path)));
        if self.loading.is_none() && file != self.file {
            let load = |path: PathBuf| Music::open(&path).map(Analysis::new);
            self.loading = path.map(Path::to_owned).map(|path| thread::spawn(move || load(path)));
            self.file = file;
            self.music = None;
        }
        let playing = self.music.as_mut().and_then(|(_, player)| player.change());
        for (what, change) in [("sound", playing), ("sound input", self.listener.as_mut().and_then(Listener::change))] {
            match change {
                Some(Ok(())) => log.notice(format!("the {what} is back")),
                Some(Err(why)) => log.warning(&Error::new(format!("no {what}, so the show goes on without: {why}"))),
                None => {}
            }
        }
    }

    pub fn length(&self) -> Option<f64> {
        self.music.as_ref().map(|(analysis, _)| analysis.music.seconds())
    }

    pub fn pause(&mut self) {
        if let Some((_, player)) = &self.music {
            player.set(None);
        }
        self.expected = None;
    }

    /// How far time moves on from `time`, when the wall clock has moved by `seconds`.
    pub fn pace(&mut self, time: f64, seconds: f64) -> f64 {
        let Some((_, player)) = &self.music else {
            return if self.loading.is_some() && time == 0.0 { 0.0 } else { seconds };
        };
        let heard = player.time().filter(|_| self.expected == Some(time));
        if heard.is_none() {
            player.set(Some(time));
        }
        let drift = heard.map(|heard| heard - time - seconds).filter(|drift| drift.abs() > NEAR_ENOUGH);
        let seconds = (seconds + drift.unwrap_or(0.0) * SLEW).max(0.0);
        self.expected = Some(time + seconds);
        seconds
    }

    /// At `time`, when `seconds` have passed.
    pub fn spectrum(&mut self, time: f64, seconds: f64) -> Arc<Spectrum> {
        match (&mut self.listener, &mut self.music) {
            (Some(listener), _) => listener.after(seconds),
            (_, Some((analysis, _))) => analysis.at(time, STEPS_AT_ONCE),
            _ => self.silence.clone(),
        }
    }
}
