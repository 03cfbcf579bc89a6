//! The music as the stage's clock, and the spectrum of that or of an input.

use std::sync::Arc;

use adit_engine::effect::{Audio, MadeSound, Score, Spectrum};
use adit_engine::error::Error;

use super::live_effect::LiveEffect;
use super::log::Log;
use super::music_file::MusicFile;
use super::synth::Synth;
use crate::clock::Clock;
use crate::sound::{Analysis, Listener, Music, Player, Stream};

/// The picture may be this far from the music, in seconds, so that it moves in whole frames.
const NEAR_ENOUGH: f64 = 0.01;
/// Each frame makes up this part of a larger drift.
const SLEW: f64 = 0.1;
/// After a far seek, the spectrum catches up by this many steps at a time.
const STEPS_AT_ONCE: u64 = 50;
/// At the start and after a seek, time waits for sound that is being made, but for no more seconds than this.
const LONGEST_WAIT: f64 = 0.5;

enum Source {
    Silence,
    File(Box<MusicFile>),
    /// With the index of the effect whose function it is.
    Function(usize, Box<Synth>),
}

pub(super) struct Soundtrack {
    clock: Clock,
    source: Source,
    music: Option<(Analysis, Player)>,
    /// Once an effect has made sound with its frames.
    stream: Option<Stream>,
    listener: Option<Listener>,
    silence: Arc<Spectrum>,
    /// The time that the next tick starts from, unless there is a seek.
    expected: Option<f64>,
    /// Whether time has moved at all.
    has_begun: bool,
    /// The seconds for which time has stood still, waiting for sound.
    waited: f64,
}

impl Soundtrack {
    pub fn new(listen: Option<String>, clock: Clock) -> Self {
        Self {
            clock,
            source: Source::Silence,
            music: None,
            stream: None,
            listener: listen.map(Listener::new),
            silence: Arc::default(),
            expected: None,
            has_begun: false,
            waited: 0.0,
        }
    }

    /// Loads the music when its name or its file changes, and tells of the devices. `index` is that of the effect.
    pub fn update(&mut self, effect: &LiveEffect, index: usize, log: &mut Log) {
        self.choose_source(effect, index);
        if let Source::File(file) = &mut self.source
            && let Some(music) = file.update(effect.time(), &effect.launch, log)
        {
            self.play(music);
        }
        let playing = self.music.as_mut().and_then(|(_, player)| player.change());
        let playing = playing.or_else(|| self.stream.as_mut()?.change());
        for (what, change) in [("sound", playing), ("sound input", self.listener.as_mut().and_then(Listener::change))] {
            match change {
                Some(Ok(())) => log.notice(format!("the {what} is back")),
                Some(Err(why)) => log.warning(&Error::new(format!("no {what}, so the show goes on without it: {why}"))),
                None => {}
            }
        }
    }

    /// Keeps an audio function going. It is called between ticks too, so that a new version catches up sooner.
    pub fn make_sound(&mut self, effect: &LiveEffect, index: usize, log: &mut Log) {
        self.choose_source(effect, index);
        if let Source::Function(_, synth) = &mut self.source {
            synth.update(effect, log);
        }
    }

    pub fn stream(&mut self, sound: Vec<MadeSound>) {
        if !sound.is_empty() {
            self.stream.get_or_insert_with(Stream::new).send(sound.into_iter().flat_map(|made| made.samples));
        }
    }

    fn choose_source(&mut self, effect: &LiveEffect, index: usize) {
        self.source = match (&effect.timing.audio, &self.source) {
            (None, Source::Silence) => return,
            (Some(Audio::File(path)), Source::File(file)) if file.path == *path => return,
            (Some(Audio::Function), Source::Function(owner, _)) if *owner == index => return,
            (None, _) => Source::Silence,
            (Some(Audio::File(path)), _) => Source::File(MusicFile::new(path).into()),
            (Some(Audio::Function), _) => Source::Function(index, Synth::new(self.clock.clone()).into()),
        };
        self.music = None;
        if let Source::Function(_, synth) = &self.source {
            self.play(Music::of_blocks(synth.blocks.clone()));
        }
    }

    fn play(&mut self, music: Music) {
        let analysis = Analysis::new(music);
        let player = Player::new(analysis.music.clone());
        self.music = Some((analysis, player));
    }

    pub fn length(&self) -> Option<f64> {
        self.music.as_ref()?.0.music.seconds
    }

    pub fn score(&self) -> Option<&Arc<Score>> {
        self.music.as_ref()?.0.music.score.as_ref()
    }

    /// That of the audio function.
    pub fn error(&self) -> Option<&Error> {
        if let Source::Function(_, synth) = &self.source { synth.error.as_ref() } else { None }
    }

    /// Whether the runner of an audio function is at work.
    pub fn is_busy(&self) -> bool {
        matches!(&self.source, Source::Function(_, synth) if synth.is_busy())
    }

    /// Whether the sound at this time is still being made.
    fn is_awaited(&self, time: f64) -> bool {
        match &self.source {
            Source::Silence => false,
            Source::File(file) => file.is_awaited(time),
            Source::Function(_, synth) => synth.is_awaited(time),
        }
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
            let is_loading = matches!(&self.source, Source::File(file) if file.is_loading());
            if is_loading && (time == 0.0 || !self.has_begun) {
                return 0.0;
            }
            self.has_begun = true;
            return seconds;
        };
        if self.expected != Some(time) && self.waited < LONGEST_WAIT && self.is_awaited(time) {
            self.waited += seconds;
            self.pause();
            return 0.0;
        }
        self.waited = 0.0;
        self.has_begun = true;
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
        // A spectrum that was taken from missing sound would be kept.
        let most_steps = if self.is_awaited(time + NEAR_ENOUGH) { 0 } else { STEPS_AT_ONCE };
        match (&mut self.listener, &mut self.music, &self.source) {
            (Some(listener), ..) => listener.after(seconds),
            (_, Some((analysis, _)), Source::Function(..)) => analysis.follow(time, most_steps),
            (_, Some((analysis, _)), _) => analysis.at(time, most_steps),
            _ => self.silence.clone(),
        }
    }
}
