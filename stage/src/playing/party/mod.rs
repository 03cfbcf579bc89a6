//! The big screen of a party: every coder's picture and code at once.
//!
//! A [`Party`] takes code from the network, and gives it to each `coder`, who has an effect of their own. The host's
//! `keys` change the `wall`, `layout` finds the tiles, and `view` draws them. The `archive` keeps the versions that ran,
//! and the wall itself for a restart.

mod archive;
mod coder;
mod keys;
mod layout;
mod view;
mod wall;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use adit_engine::display::Display;
use adit_engine::effect::Kind;
use adit_engine::error::Error;
use adit_system::signals;

use super::FRAME;
use super::log::Log;
use crate::clock::Clock;
use crate::network::{Inbox, Link, Post, Source};
use crate::runner::Launch;
use crate::sound::Listener;
use archive::Archive;
use coder::{Coder, Presence};
use view::View;
use wall::{Countdown, Showing, Wall};

const MOST_ON_WALL: usize = 32;
/// With those who have been removed.
const MOST_CODERS: usize = 99;
const SAVE_EVERY: Duration = Duration::from_millis(500);

pub struct PartyOptions {
    pub source: Source,
    /// For every coder, but for its spec.
    pub launch: Launch,
    pub kinds: Vec<&'static Kind>,
    pub archive: Option<PathBuf>,
    pub title: Option<String>,
    pub countdown: Option<Duration>,
    pub size_limit: Option<usize>,
    /// Seconds for each, when they take turns. Given that, they do so from the start.
    pub turn: Option<f64>,
    /// A sound input's name.
    pub listen: Option<String>,
    pub fullscreen: bool,
}

pub struct Party {
    display: Box<dyn Display>,
    clock: Clock,
    last_tick: Instant,
    inbox: Inbox,
    /// Where coders send their code.
    place: String,
    link: Link,
    launch: Launch,
    kinds: Vec<&'static Kind>,
    coders: Vec<Coder>,
    wall: Wall,
    view: View,
    listener: Option<Listener>,
    archive: Option<Archive>,
    /// The wall has changed since it was saved.
    is_unsaved: bool,
    saved_at: Instant,
    has_turned_away: bool,
    log: Log,
    /// Takes what the coders' effects print.
    muted_log: Log,
}

/// Until the host quits, or the display is lost.
pub fn host(display: impl Display + 'static, options: PartyOptions) -> Result<(), Error> {
    let terminal: [Box<dyn Write + Send>; 2] = [Box::new(io::stdout()), Box::new(io::stderr())];
    let mut party = Party::open(Box::new(display), Clock::system(), terminal, options)?;
    signals::hold();
    let outcome = party.run();
    party.close();
    signals::release();
    outcome
}

impl Party {
    pub fn open(
        mut display: Box<dyn Display>,
        clock: Clock,
        terminal: [Box<dyn Write + Send>; 2],
        options: PartyOptions,
    ) -> Result<Self, Error> {
        let mut log = Log::new(clock.clone(), terminal);
        let (archive, saved) = options.archive.as_deref().map(Archive::open).transpose()?.unzip();
        let saved = saved.flatten().unwrap_or_default();
        let wall = Wall::new(saved.wall, &options, clock.now());
        let (inbox, place) = Inbox::open(options.source)?;
        log.terminal_only(format!("waiting for code at {place}; F1 lists the keys"));
        if let Some(folder) = &options.archive {
            log.terminal_only(format!("the versions that run are kept in {}", folder.display()));
        }
        display.set_title(&format!("adit: {}", wall.title.as_deref().unwrap_or("party")));
        if options.fullscreen {
            display.toggle_fullscreen().unwrap_or_else(|error| log.warning(&error));
            display.show_pointer(false);
        }
        Ok(Self {
            display,
            last_tick: clock.now(),
            inbox,
            place,
            link: Ok(()),
            launch: options.launch,
            coders: saved.coders.into_iter().map(|saved| Coder::new(saved, &options.kinds, clock.now())).collect(),
            kinds: options.kinds,
            wall,
            view: View::new(clock.now()),
            listener: options.listen.map(Listener::new),
            archive,
            is_unsaved: true,
            saved_at: clock.now(),
            has_turned_away: false,
            log,
            muted_log: Log::new(clock.clone(), [Box::new(io::sink()), Box::new(io::sink())]),
            clock,
        })
    }

    /// The wall has its own pace, so it does not wake for each runner's reply.
    fn run(&mut self) -> Result<(), Error> {
        while self.step()? && !signals::is_pending() {
            thread::sleep(FRAME.saturating_sub(self.clock.since(self.last_tick)).min(FRAME / 2));
        }
        Ok(())
    }

    /// Does what is due, and never waits. Returns whether the party goes on.
    pub fn step(&mut self) -> Result<bool, Error> {
        let elapsed = FRAME * self.clock.since(self.last_tick).div_duration_f64(FRAME) as u32;
        self.last_tick += elapsed;
        if !elapsed.is_zero() {
            if !self.take_input()? {
                return Ok(false);
            }
            self.take_posts();
            self.tick(elapsed.as_secs_f64());
        }
        for coder in self.coders.iter_mut().filter(|coder| coder.saved.presence != Presence::Removed) {
            if let Some(running) = coder.update(&self.launch, &self.clock, &mut self.muted_log) {
                self.archive.iter().for_each(|archive| archive.keep(coder.file_stem(), &running));
                self.is_unsaved = true;
            }
        }
        if self.is_unsaved && self.clock.since(self.saved_at) >= SAVE_EVERY {
            self.save();
        }
        if !elapsed.is_zero() {
            self.present()?;
        }
        Ok(true)
    }

    /// Waits for the disk.
    pub fn close(mut self) {
        self.save();
        self.archive.take().into_iter().flat_map(Archive::close).for_each(|error| self.log.warning(&error));
        self.log.close();
    }

    fn save(&mut self) {
        self.is_unsaved = false;
        self.saved_at = self.clock.now();
        if let Some(archive) = &self.archive {
            let coders = self.coders.iter().map(|coder| coder.saved.clone()).collect();
            archive.save_wall(self.wall.saved(self.clock.now()), coders);
        }
    }

    fn take_posts(&mut self) {
        for (nick, post) in self.inbox.take() {
            match self.coders.iter_mut().find(|coder| coder.saved.nick.eq_ignore_ascii_case(&nick)) {
                Some(coder) => self.is_unsaved |= coder.take(post, &self.kinds),
                None => self.admit(nick, post),
            }
        }
        self.inbox.take_notices().into_iter().for_each(|notice| self.log.terminal_only(notice));
        let link = self.inbox.link();
        if link.is_ok() != self.link.is_ok() {
            match &link {
                Ok(()) => self.log.notice(format!("{} is there", self.place)),
                Err(why) => self.log.warning(&Error::new(why).in_file(&self.place)),
            }
        }
        self.link = link;
        self.archive.iter().flat_map(Archive::errors).for_each(|error| self.log.warning(&error));
    }

    fn present_count(&self) -> usize {
        self.coders.iter().filter(|coder| coder.saved.presence != Presence::Removed).count()
    }

    fn admit(&mut self, nick: String, post: Post) {
        if self.present_count() < MOST_ON_WALL && self.coders.len() < MOST_CODERS {
            self.log.terminal_only(format!("{nick} has joined"));
            let mut coder = Coder::new(coder::Saved::new(nick, self.coders.len() + 1), &self.kinds, self.clock.now());
            coder.take(post, &self.kinds);
            self.coders.push(coder);
            self.is_unsaved = true;
        } else if !std::mem::replace(&mut self.has_turned_away, true) {
            let limits = format!("{MOST_ON_WALL} at once, and {MOST_CODERS} in one archive");
            self.log.warning(&Error::new(format!("{nick} is turned away: a party is limited to {limits}")));
        }
    }

    fn tick(&mut self, seconds: f64) {
        if let Some(Err(why)) = self.listener.as_mut().and_then(Listener::change) {
            self.log.warning(&Error::new(format!("no sound input, so the party goes on without it: {why}")));
        }
        let spectrum = self.listener.as_mut().map_or_else(Arc::default, |listener| listener.after(seconds));
        if self.wall.has_just_run_out(self.clock.now())
            && let Some(archive) = &self.archive
        {
            let entries = self.coders.iter().filter_map(|coder| Some((coder.file_stem(), coder.saved.ran.clone()?)));
            entries.for_each(|(file_stem, code)| archive.keep_at_zero(file_stem, code));
        }
        self.wall.take_turns(seconds, &self.shown_coders());
        for (index, tile) in self.tiles() {
            self.coders[index].advance(seconds, tile.picture.size(), &spectrum);
        }
    }

    /// By index: those who are neither hidden nor removed.
    fn shown_coders(&self) -> Vec<usize> {
        (0..self.coders.len()).filter(|&index| self.coders[index].saved.presence == Presence::Shown).collect()
    }

    fn tiles(&self) -> Vec<(usize, layout::Tile)> {
        let mut shown = self.shown_coders();
        match self.wall.showing {
            Showing::One | Showing::Turns if shown.contains(&self.wall.chosen) => shown = vec![self.wall.chosen],
            Showing::Battle(pair) if pair.iter().all(|index| shown.contains(index)) => shown = pair.into(),
            _ => {}
        }
        let has_header = self.wall.title.is_some() || self.wall.countdown.is_some();
        let tiles = layout::tiles(self.display.size(), has_header, shown.len());
        shown.into_iter().zip(tiles).collect()
    }
}
