//! The editor on the stage: who has the keyboard, and when the text runs.
//!
//! It has open `files`, of which the first is the effect's own. That one is `sending` to a party, and a key
//! starts `shrinking` it. The `foot` is the lines under the text.

mod files;
mod foot;
mod sending;
mod shrinking;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use adit_engine::display::{Glyphs, Input, Key, Press};
use adit_engine::effect::SizeUnit;
use adit_engine::error::Error;
use adit_engine::files::FileRequest;

use super::live_effect::LiveEffect;
use super::log::Log;
use super::options::Editing;
use super::size_estimator::SizeEstimator;
use crate::clock::Clock;
use crate::editor::{Request, Status};
use files::OpenFile;
pub(super) use foot::Remarks;
use sending::Sending;
pub use shrinking::Shrinker;
use shrinking::Shrinking;

const PAUSE: Duration = Duration::from_millis(400);

pub(super) struct EditorSession {
    settings: Editing,
    clock: Clock,
    files: Vec<OpenFile>,
    /// The one in sight.
    current: usize,
    /// The effect's files that have been looked at for unsaved text.
    looked_at: BTreeSet<FileRequest>,
    has_keyboard: bool,
    pub is_hidden: bool,
    seen_revision: Option<u64>,
    changed_at: Instant,
    /// The text is to run without waiting for a pause in typing.
    is_urgent: bool,
    has_tried_kept_version: bool,
    /// The kept version is starting, and the text must not cut that short.
    waits_for_picture: bool,
    /// Of the first file.
    characters: usize,
    bytes: usize,
    countdown_start: Instant,
    /// For the foot, which follows the zoom.
    glyphs: Glyphs,
    size_estimator: Option<SizeEstimator>,
    sending: Sending,
    shrinking: Option<Shrinking>,
}

impl EditorSession {
    pub fn open(mut settings: Editing, clock: Clock) -> Result<Self, Error> {
        let main = OpenFile::open(FileRequest::Script(settings.path.clone()), &settings)?;
        Ok(Self {
            size_estimator: settings.packing.take().map(|(limit, estimate)| SizeEstimator::start(limit, estimate)),
            sending: Sending::start(&settings),
            shrinking: None,
            glyphs: Glyphs::default(),
            settings,
            files: vec![OpenFile { run_revision: None, ..main }],
            current: 0,
            looked_at: BTreeSet::new(),
            has_keyboard: true,
            is_hidden: false,
            seen_revision: None,
            changed_at: clock.now(),
            is_urgent: true,
            has_tried_kept_version: false,
            waits_for_picture: false,
            characters: 0,
            bytes: 0,
            countdown_start: clock.now(),
            clock,
        })
    }

    pub fn has_keyboard(&self) -> bool {
        self.has_keyboard
    }

    /// Rises with every edit of any file.
    pub fn revision(&self) -> u64 {
        self.files.iter().map(|file| file.editor.revision()).sum()
    }

    /// Takes the keys that work whoever has the keyboard, and returns whether this was one.
    pub fn take_first(&mut self, press: Press, effect: &LiveEffect, error: Option<&Error>, log: &mut Log) -> bool {
        let Press { key, ctrl, is_repeat, .. } = press;
        let editor = &mut self.files[self.current].editor;
        match key {
            Key::Escape if is_repeat || editor.leave() => {}
            Key::Escape => (self.has_keyboard, self.is_hidden) = (!self.has_keyboard, false),
            Key::H if ctrl => (self.has_keyboard, self.is_hidden) = (self.is_hidden, !self.is_hidden),
            Key::T if ctrl => self.countdown_start = self.clock.now(),
            Key::S if ctrl && !self.has_keyboard => self.save_all(),
            Key::R if ctrl => self.run_again(),
            Key::M if ctrl && !is_repeat => self.start_shrinking(),
            Key::O if ctrl => self.go_to_next_file(effect).unwrap_or_else(|error| log.warning(&error)),
            Key::E if ctrl => self.go_to_error(effect, error).unwrap_or_else(|error| log.warning(&error)),
            _ => return false,
        }
        true
    }

    fn run_again(&mut self) {
        self.files[0].run_revision = None;
        self.is_urgent = true;
    }

    pub fn take(&mut self, input: Input, log: &mut Log) {
        let request = self.files[self.current].editor.take(input);
        self.handle_request(request, log);
    }

    fn handle_request(&mut self, request: Option<Request>, log: &mut Log) {
        let OpenFile { document, editor, .. } = &mut self.files[self.current];
        match request {
            Some(Request::Run) => {}
            Some(Request::Save) => self.save_all(),
            Some(Request::Step { is_later }) => document.step(is_later, editor),
            Some(Request::Warn(message)) => return log.warning(&Error::new(message)),
            None => return,
        }
        self.is_urgent = true;
    }

    pub fn update(&mut self, effect: &mut LiveEffect, log: &mut Log) {
        let request = self.files[self.current].editor.poll();
        self.handle_request(request, log);
        let good_drafts = effect.take_good_drafts().unwrap_or_default();
        if let Some(estimator) = &mut self.size_estimator {
            estimator.update();
        }
        self.fall_back_on_kept_version(effect);
        self.finish_shrinking(log);
        let typed = self.revision();
        self.open_files_with_unsaved_text(effect, log);
        for (index, OpenFile { request, document, editor, .. }) in self.files.iter_mut().enumerate() {
            if let Some(Ok(Some(bytes))) = good_drafts.get(request) {
                let text = String::from_utf8_lossy(bytes);
                document.remember(&text);
                if index == 0 {
                    self.sending.ran(&text, editor);
                }
            }
            document.update(editor);
            log_statuses(std::mem::take(&mut document.statuses), log);
        }
        self.sending.update(&self.files[0].editor, log);

        let revision = self.revision();
        self.is_urgent |= revision != typed;
        if self.seen_revision.replace(revision) != Some(revision) {
            let counted = (self.settings.format.counted)(self.files[0].editor.text());
            self.characters = SizeUnit::Characters.count(counted);
            self.bytes = self.byte_unit().count(counted);
            self.changed_at = self.clock.now();
        }
        // A held key must not keep cutting the last version's start short.
        let has_paused = self.clock.since(self.changed_at) >= PAUSE;
        let is_due =
            if self.is_urgent { has_paused || !effect.is_starting() } else { has_paused && !self.settings.is_manual };
        self.waits_for_picture &= effect.is_reloading();
        if is_due && !self.waits_for_picture {
            self.run_edits(effect);
        }
    }

    fn run_edits(&mut self, effect: &mut LiveEffect) {
        for (index, OpenFile { request, editor, run_revision, .. }) in self.files.iter_mut().enumerate() {
            if run_revision.replace(editor.revision()) != Some(editor.revision()) {
                effect.run_draft(request.clone(), editor.text().as_bytes().into());
                if let Some(estimator) = self.size_estimator.as_ref().filter(|_| index == 0) {
                    estimator.ask(editor.text());
                }
            }
        }
        self.is_urgent = false;
    }

    fn byte_unit(&self) -> SizeUnit {
        Some(self.settings.format.unit).filter(|&unit| unit != SizeUnit::Characters).unwrap_or(SizeUnit::Bytes)
    }

    /// If the text is broken when the editor opens, the last version that ran gives the picture. The text then runs
    /// again, so that its error shows.
    fn fall_back_on_kept_version(&mut self, effect: &mut LiveEffect) {
        if effect.picture().is_some() || effect.error().is_none() || self.has_tried_kept_version {
            return;
        }
        self.has_tried_kept_version = true;
        if let Some(text) = self.files[0].document.latest_version() {
            effect.run_draft(self.files[0].request.clone(), text.as_bytes().into());
            self.run_again();
            self.waits_for_picture = true;
        }
    }

    /// Returns the texts that could be neither saved nor kept.
    pub fn close(self, log: &mut Log) -> Vec<String> {
        let close = |OpenFile { document, mut editor, .. }| {
            let (statuses, unkept) = document.close(&mut editor);
            log_statuses(statuses, log);
            unkept
        };
        self.files.into_iter().filter_map(close).collect()
    }
}

fn log_statuses(statuses: Vec<Status>, log: &mut Log) {
    for status in statuses {
        match status {
            Status::Notice(text) => log.notice(text),
            Status::Warning(text) => log.warning(&Error::new(text)),
        }
    }
}
