//! One coder: what they have typed, and the effect that runs their code as a stranger's.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use adit_engine::effect::{Candidate, Inputs, Kind, KnobValues, Language, Spec, Spectrum};
use adit_engine::files::FileRequest;
use adit_engine::geometry::Size;
use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::editor::Editor;
use crate::network::{Code, Ending, Post, plain_nick};
use crate::playing::FRAME;
use crate::playing::live_effect::LiveEffect;
use crate::playing::log::Log;
use crate::playing::meter::Meter;
use crate::runner::Launch;

/// Each start takes a process. Of runs that come sooner than this after one, the last waits for its turn.
const BETWEEN_RUNS: Duration = Duration::from_millis(300);
/// The wall has to draw each new letter once, so a flood of them would hold it up.
const MOST_RARE_LETTERS: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Presence {
    #[default]
    Shown,
    /// Their versions still run once, and are kept.
    Hidden,
    /// Their messages are ignored.
    Removed,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Saved {
    pub nick: String,
    /// In the order of arrival, from 1.
    number: usize,
    pub presence: Presence,
    /// Their last message.
    latest: Code,
    /// The one that runs.
    pub ran: Option<Code>,
}

impl Saved {
    pub fn new(nick: String, number: usize) -> Self {
        Self { nick, number, ..Self::default() }
    }
}

pub(super) struct Running {
    pub code: Code,
    /// Otherwise it is an older one, which has taken over from one that failed.
    pub is_new: bool,
}

pub(super) struct Coder {
    pub saved: Saved,
    /// It only shows their text.
    pub editor: Editor,
    /// Of their text, in the unit of its kind.
    pub size: usize,
    pub effect: Option<LiveEffect>,
    pub meter: Meter,
    /// Those outside ASCII that their text has had.
    rare_letters: HashSet<char>,
    picture_size: Size,
    waiting: Option<Code>,
    started: Option<(Instant, Ending)>,
    /// As [`LiveEffect::version`].
    seen_version: u64,
}

impl Coder {
    pub fn new(saved: Saved, kinds: &[&Kind], now: Instant) -> Self {
        let mut coder = Self {
            waiting: saved
                .ran
                .clone()
                .or(Some(saved.latest.clone()).filter(|code| code.caret.is_none() && !code.text.is_empty())),
            saved: Saved { nick: plain_nick(&saved.nick), ..saved },
            editor: Editor::new(String::new(), Language::Lua, Vec::new()),
            size: 0,
            rare_letters: HashSet::new(),
            effect: None,
            meter: Meter::new(0, Duration::ZERO, now),
            picture_size: Size::clamped(240, 136),
            started: None,
            seen_version: 0,
        };
        coder.show_text(kinds);
        coder
    }

    /// The number keeps a nick such as `con` from naming a device.
    pub fn file_stem(&self) -> String {
        format!("{:02}-{}", self.saved.number, self.saved.nick)
    }

    fn path(&self, code: &Code) -> PathBuf {
        format!("{}.{}", self.file_stem(), code.ending.letters()).into()
    }

    /// Returns whether anything has changed. A message that is only sent again starts nothing.
    pub fn take(&mut self, Post { latest, run }: Post, kinds: &[&Kind]) -> bool {
        if self.saved.presence == Presence::Removed
            || latest == self.saved.latest && run.iter().all(|run| *run == latest)
        {
            return false;
        }
        self.waiting = run.or(self.waiting.take());
        self.saved.latest = latest;
        self.show_text(kinds);
        true
    }

    fn show_text(&mut self, kinds: &[&Kind]) {
        let Code { text, caret, .. } = &self.saved.latest;
        let path = self.path(&self.saved.latest);
        let file = Candidate { path: &path, flag: None, read: &|_| Ok(Some(text.as_bytes().into())) };
        let Some(format) = kinds.iter().find_map(|kind| kind.source.as_ref().filter(|_| file.is_of(kind))) else {
            return;
        };
        self.size = format.unit.count((format.counted)(text));
        let mut is_shown = |letter: char| {
            self.rare_letters
                .extend((!letter.is_ascii() && self.rare_letters.len() < MOST_RARE_LETTERS).then_some(letter));
            letter.is_ascii() || self.rare_letters.contains(&letter)
        };
        let shown: String =
            text.chars().map(|it| if is_shown(it) { it } else { char::REPLACEMENT_CHARACTER }).collect();
        self.editor.mirror(&shown, format.language, *caret);
    }

    pub fn set_presence(&mut self, presence: Presence) {
        self.saved.presence = presence;
        if presence == Presence::Removed {
            self.effect = None;
            self.waiting = self.saved.ran.clone();
        }
    }

    /// Only those who can be seen are asked for frames.
    pub fn advance(&mut self, seconds: f64, size: Size, spectrum: &Arc<Spectrum>) {
        self.picture_size = size;
        if let Some(effect) = &mut self.effect {
            effect.set_length(effect.timing.length);
            effect.resize(size);
            effect.set_spectrum(spectrum);
            effect.advance(seconds);
        }
    }

    /// Does what is due, and never waits. Returns the version that runs, if that has just changed.
    pub fn update(&mut self, launch: &Launch, clock: &Clock, log: &mut Log) -> Option<Running> {
        let may_start = self.started.as_ref().is_none_or(|(time, _)| clock.since(*time) >= BETWEEN_RUNS);
        // A version gets its chance to draw, but for the time limit, however soon the next one comes.
        let is_starting = self.effect.as_ref().is_some_and(LiveEffect::is_reloading);
        if let Some(code) = self.waiting.take_if(|_| may_start && !is_starting) {
            self.start(code, launch, clock);
        }
        let effect = self.effect.as_mut()?;
        effect.update(log);
        // The tiles are silent: the music is the DJ's.
        effect.sound.clear();
        let is_new = effect.take_good_drafts().is_some();
        if std::mem::replace(&mut self.seen_version, effect.version) == effect.version {
            return None;
        }
        let bytes = effect.runner()?.files_read.values().find_map(|contents| contents.as_ref().ok()?.as_ref())?;
        let code = Code { text: String::from_utf8_lossy(bytes).into(), ending: self.started?.1, caret: None };
        (self.saved.ran.replace(code.clone()).as_ref() != Some(&code)).then_some(Running { code, is_new })
    }

    fn start(&mut self, code: Code, launch: &Launch, clock: &Clock) {
        let path = self.path(&code);
        self.effect.take_if(|effect| effect.launch.spec.path.as_ref() != Some(&path));
        let effect = self.effect.get_or_insert_with(|| {
            self.seen_version = 0;
            let name = path.display().to_string();
            let spec =
                Spec { name, path: Some(path.clone()), kind_follows_text: true, is_guest: true, ..Spec::default() };
            let inputs = Inputs::unattended(0.0, FRAME.as_secs_f64(), self.picture_size, KnobValues::new());
            LiveEffect::new(Launch { spec, ..launch.clone() }, clock.clone(), inputs)
        });
        effect.run_draft(FileRequest::Script(path), code.text.as_bytes().into());
        self.started = Some((clock.now(), code.ending));
    }
}
