//! The editor on the stage: who has the keyboard, when the text runs, and the lines at the foot of the window.

use std::time::{Duration, Instant};

use adit_engine::display::{Glyphs, Input, Key, Press, TextStyle, WindowBuffer};
use adit_engine::effect::SizeUnit;
use adit_engine::error::Error;
use adit_engine::files::FileRequest;

use super::live_effect::LiveEffect;
use super::log::Log;
use super::options::Editing;
use super::overlay::wrap;
use super::size_estimator::SizeEstimator;
use crate::clock::Clock;
use crate::editor::{Document, Editor, Marks, Request, Status};

const PAUSE: Duration = Duration::from_millis(400);
const LAST_MINUTE: Duration = Duration::from_secs(60);
const SMALLEST_TEXT: usize = 11;
const MOST_ROWS_A_LINE: usize = 2;

pub(super) struct EditorSession {
    settings: Editing,
    clock: Clock,
    document: Document,
    editor: Editor,
    has_keyboard: bool,
    pub is_hidden: bool,
    seen_revision: Option<u64>,
    changed_at: Instant,
    run_revision: Option<u64>,
    /// The text is to run without waiting for a pause in typing.
    is_urgent: bool,
    has_tried_kept_version: bool,
    /// The kept version is starting, and the text must not cut that short.
    waits_for_picture: bool,
    characters: usize,
    bytes: usize,
    countdown_start: Instant,
    /// For the foot, which follows the zoom.
    glyphs: Glyphs,
    size_estimator: Option<SizeEstimator>,
}

impl EditorSession {
    pub fn open(mut settings: Editing, clock: Clock) -> Result<Self, Error> {
        let words = std::mem::take(&mut settings.words);
        let new_editor = |text| Editor::new(text, settings.format.language, words);
        let (document, editor) = Document::open(&settings.path, settings.format.template, new_editor)?;
        Ok(Self {
            size_estimator: settings.packing.take().map(|(limit, estimate)| SizeEstimator::start(limit, estimate)),
            glyphs: Glyphs::default(),
            settings,
            document,
            editor,
            has_keyboard: true,
            is_hidden: false,
            seen_revision: None,
            changed_at: clock.now(),
            run_revision: None,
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

    pub fn revision(&self) -> u64 {
        self.editor.revision()
    }

    /// Takes the keys that work whoever has the keyboard, and returns whether this was one.
    pub fn take_first(&mut self, Press { key, ctrl, is_repeat, .. }: Press) -> bool {
        match key {
            Key::Escape if is_repeat || self.editor.leave() => {}
            Key::Escape => (self.has_keyboard, self.is_hidden) = (!self.has_keyboard, false),
            Key::H if ctrl => (self.has_keyboard, self.is_hidden) = (self.is_hidden, !self.is_hidden),
            Key::T if ctrl => self.countdown_start = self.clock.now(),
            Key::S if ctrl && !self.has_keyboard => self.document.save(&self.editor),
            Key::R if ctrl => {
                self.run_revision = None;
                self.is_urgent = true;
            }
            _ => return false,
        }
        true
    }

    pub fn take(&mut self, input: Input, log: &mut Log) {
        let request = self.editor.take(input);
        self.handle_request(request, log);
    }

    fn handle_request(&mut self, request: Option<Request>, log: &mut Log) {
        match request {
            Some(Request::Run) => {}
            Some(Request::Save) => self.document.save(&self.editor),
            Some(Request::Step { is_later }) => self.document.step(is_later, &mut self.editor),
            Some(Request::Warn(message)) => return log.warning(&Error::new(message)),
            None => return,
        }
        self.is_urgent = true;
    }

    pub fn update(&mut self, effect: &mut LiveEffect, log: &mut Log) {
        let request = self.editor.poll();
        self.handle_request(request, log);
        if let Some(text) = effect.take_good_draft().as_deref().map(String::from_utf8_lossy) {
            self.document.remember(&text);
        }
        if let Some(estimator) = &mut self.size_estimator {
            estimator.update();
        }
        self.fall_back_on_kept_version(effect);
        let typed = self.revision();
        self.document.update(&mut self.editor);
        log_statuses(std::mem::take(&mut self.document.statuses), log);

        let revision = self.editor.revision();
        let text = self.editor.text();
        self.is_urgent |= revision != typed;
        if self.seen_revision.replace(revision) != Some(revision) {
            let counted = (self.settings.format.counted)(text);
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
            if self.run_revision.replace(revision) != Some(revision) {
                effect.run_draft(FileRequest::Script(self.settings.path.clone()), text.as_bytes().into());
                if let Some(estimator) = &self.size_estimator {
                    estimator.ask(text);
                }
            }
            self.is_urgent = false;
        }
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
        if let Some(text) = self.document.latest_version() {
            effect.run_draft(FileRequest::Script(self.settings.path.clone()), text.as_bytes().into());
            self.run_revision = None;
            self.is_urgent = true;
            self.waits_for_picture = true;
        }
    }

    /// Returns the text, if it could be neither saved nor kept.
    pub fn close(mut self, log: &mut Log) -> Option<String> {
        let (statuses, unkept) = self.document.close(&mut self.editor);
        log_statuses(statuses, log);
        unkept
    }

    /// The parts of the status line, after those of the `clock`.
    pub fn status(&self, clock: String) -> Vec<(TextStyle, String)> {
        let name = self.settings.path.file_name().unwrap_or_default().to_string_lossy();
        let mark = if self.document.is_saved(&self.editor) { "" } else { "*" };
        let mut parts = vec![(TextStyle::Plain, format!("{name}{mark}")), (TextStyle::Quiet, clock)];
        for (count, label, unit) in
            [(self.characters, "chars", SizeUnit::Characters), (self.bytes, "bytes", self.byte_unit())]
        {
            parts.push(match self.settings.limit.filter(|_| self.settings.format.unit == unit) {
                Some(limit) => (
                    if count > limit { TextStyle::Error } else { TextStyle::Plain },
                    format!("{count}/{limit} {label}"),
                ),
                None => (TextStyle::Quiet, format!("{count} {label}")),
            });
        }
        if let Some(SizeEstimator { limit, bytes: Some(bytes), .. }) = self.size_estimator {
            parts.push((
                if bytes > limit { TextStyle::Error } else { TextStyle::Plain },
                format!("~{bytes}/{limit} packed"),
            ));
        }
        parts.extend(self.settings.countdown.map(|whole| {
            let left = whole.saturating_sub(self.clock.since(self.countdown_start));
            let seconds = left.as_secs_f64().ceil() as u64;
            (
                if left < LAST_MINUTE { TextStyle::Error } else { TextStyle::Warning },
                format!("{}:{:02}", seconds / 60, seconds % 60),
            )
        }));
        parts.extend(self.document.stepped_to().map(|(at, of)| (TextStyle::Warning, format!("version {at}/{of}"))));
        parts.extend(self.document.backup_error.as_ref().map(|_| (TextStyle::Error, "no backup".into())));
        parts.push(if self.has_keyboard {
            (TextStyle::Quiet, "F1: keys".into())
        } else {
            (TextStyle::Warning, "Esc: back to the code".into())
        });
        parts
    }

    /// `margin` is kept free at the right.
    pub fn draw(
        &mut self,
        target: &mut WindowBuffer,
        margin: usize,
        status: &[(TextStyle, String)],
        error: Option<&Error>,
    ) {
        let glyphs = &mut self.glyphs;
        let width = target.size.width();
        let height = target.size.height();
        let fitting = width * 5 / 3 / status.iter().map(|(_, part)| part.chars().count() + 3).sum::<usize>().max(1);
        glyphs.set_size((self.editor.text_size(target.size) * 5 / 6).min(fitting).max(SMALLEST_TEXT));
        let [across, down] = glyphs.cell;
        let is_own = |error: &&Error| error.file.as_deref() == self.settings.path.to_str();
        let error_line = error.filter(is_own).and_then(|error| error.line);
        let error = error.map(|error| match error_line {
            Some(line) => (TextStyle::Error, format!("line {line}: {}", error.message)),
            None => (TextStyle::Error, error.to_string()),
        });
        let lines = error.into_iter().chain(self.editor.hint().filter(|_| self.has_keyboard));
        let wrapped = |(style, line): (TextStyle, String)| {
            wrap(&line.replace('\n', " "), (width / across).saturating_sub(2))
                .take(MOST_ROWS_A_LINE)
                .map(move |row| (style, row))
        };
        let rows: Vec<(TextStyle, String)> = lines.flat_map(wrapped).collect();

        let foot = (rows.len() + 1) * down + across;
        self.editor.draw(target, &Marks { error_line, has_keyboard: self.has_keyboard, foot, margin });
        let top = height.saturating_sub(foot);
        (0..2).for_each(|_| target.shade([0, top], [width, foot]));
        for (index, (style, row)) in rows.iter().enumerate() {
            target.text(glyphs, [across, top + across / 2 + index * down], row, style.ink());
        }
        let mut x = across;
        for (style, part) in status {
            target.text(glyphs, [x, top + across / 2 + rows.len() * down], part, style.ink());
            x += (part.chars().count() + 3) * across;
        }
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
