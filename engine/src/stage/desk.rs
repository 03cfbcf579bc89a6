//! The editor on the stage: who has the keyboard, when the text runs, and the lines at the foot of the window.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::act::Act;
use super::log::Log;
use super::overlay::wrap;
use super::vocabulary::vocabulary;
use super::weigher::{Weigh, Weigher};
use crate::display::{Glyphs, Input, Key, Press, Sheet, Tone};
use crate::editor::{Document, Editor, Language, Marks, Remark, Request};
use crate::effect::Problem;
use crate::effect::files::Wanted;

const PAUSE: Duration = Duration::from_millis(400);
const HURRY: Duration = Duration::from_secs(60);
const SMALLEST_TEXT: usize = 11;
const MOST_ROWS_A_LINE: usize = 2;

pub struct Editing {
    pub path: PathBuf,
    /// For a file that is missing.
    pub template: &'static str,
    /// In bytes, or for a dweet in characters.
    pub limit: Option<usize>,
    pub countdown: Option<Duration>,
    /// It runs only when asked.
    pub is_manual: bool,
    /// The built-in shapeshifters and switchers, with what they show.
    pub names: Vec<(String, String)>,
    /// The most bytes that an entry may have, and how to pack a text.
    pub packing: Option<(usize, Weigh)>,
}

pub(super) struct Desk {
    settings: Editing,
    language: Language,
    document: Document,
    editor: Editor,
    has_keyboard: bool,
    pub is_hidden: bool,
    /// The revision that was last seen, when it changed, and the one that was last run.
    seen: (u64, Instant),
    ran: Option<u64>,
    is_urgent: bool,
    /// The text's characters and bytes.
    length: [usize; 2],
    begun: Instant,
    /// For the foot, which follows the zoom.
    glyphs: Glyphs,
    weigher: Option<(usize, Weigher)>,
}

impl Desk {
    pub fn open(mut settings: Editing, is_dweet: bool) -> Result<Self, Problem> {
        let language = if is_dweet { Language::Js } else { Language::Lua };
        let new_editor = |text| Editor::new(text, language, vocabulary(language, &settings.names));
        let (document, editor) = Document::open(&settings.path, settings.template, new_editor)?;
        let (seen, begun) = ((u64::MAX, Instant::now()), Instant::now());
        Ok(Self {
            weigher: settings.packing.take().map(|(limit, weigh)| (limit, Weigher::start(weigh))),
            glyphs: Glyphs::default(),
            settings,
            language,
            document,
            editor,
            has_keyboard: true,
            is_hidden: false,
            seen,
            ran: None,
            is_urgent: true,
            length: [0; 2],
            begun,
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
            Key::T if ctrl => self.begun = Instant::now(),
            Key::S if ctrl && !self.has_keyboard => self.document.save(&self.editor),
            Key::R if ctrl => (self.ran, self.is_urgent) = (None, true),
            _ => return false,
        }
        true
    }

    pub fn take(&mut self, input: Input, log: &mut Log) {
        let request = self.editor.take(input);
        self.grant(request, log);
    }

    fn grant(&mut self, request: Option<Request>, log: &mut Log) {
        match request {
            Some(Request::Run) => {}
            Some(Request::Save) => self.document.save(&self.editor),
            Some(Request::Step { is_later }) => self.document.step(is_later, &mut self.editor),
            Some(Request::Warn(message)) => return log.warning(&Problem::new(message)),
            None => return,
        }
        self.is_urgent = true;
    }

    pub fn update(&mut self, act: &mut Act, log: &mut Log) {
        let request = self.editor.poll();
        self.grant(request, log);
        if let Some(text) = act.take_good_draft().as_deref().map(String::from_utf8_lossy) {
            self.document.remember(&text);
        }
        self.weigher.iter_mut().for_each(|(_, weigher)| weigher.update());
        let typed = self.revision();
        self.document.update(&mut self.editor);
        tell(std::mem::take(&mut self.document.remarks), log);

        let (revision, text) = (self.editor.revision(), self.editor.text());
        self.is_urgent |= revision != typed;
        if self.seen.0 != revision {
            let counted = if self.language == Language::Js { text.trim() } else { text };
            self.length = [counted.chars().count() - counted.matches("\r\n").count(), counted.len()];
            self.seen = (revision, Instant::now());
        }
        // A held key must not keep cutting the last version's start short.
        let has_paused = self.seen.1.elapsed() >= PAUSE;
        let is_due =
            if self.is_urgent { has_paused || !act.is_starting() } else { has_paused && !self.settings.is_manual };
        if is_due {
            if self.ran.replace(revision) != Some(revision) {
                act.run_draft(Wanted::Script(self.settings.path.clone()), text.as_bytes().into());
                self.weigher.iter().for_each(|(_, weigher)| weigher.ask(text));
            }
            self.is_urgent = false;
        }
    }

    /// Returns the text, if it could be neither saved nor kept.
    pub fn close(mut self, log: &mut Log) -> Option<String> {
        let (remarks, unkept) = self.document.close(&mut self.editor);
        tell(remarks, log);
        unkept
    }

    /// The parts of the status line, after those of the `clock`.
    pub fn status(&self, clock: String) -> Vec<(Tone, String)> {
        let name = self.settings.path.file_name().unwrap_or_default().to_string_lossy();
        let mark = if self.document.is_saved(&self.editor) { "" } else { "*" };
        let mut parts = vec![(Tone::Plain, format!("{name}{mark}")), (Tone::Quiet, clock)];
        for (count, unit, is_limited) in
            [(self.length[0], "chars", Language::Js), (self.length[1], "bytes", Language::Lua)]
        {
            parts.push(match self.settings.limit.filter(|_| self.language == is_limited) {
                Some(limit) => {
                    (if count > limit { Tone::Error } else { Tone::Plain }, format!("{count}/{limit} {unit}"))
                }
                None => (Tone::Quiet, format!("{count} {unit}")),
            });
        }
        if let Some((limit, Weigher { bytes: Some(bytes), .. })) = self.weigher {
            parts.push((if bytes > limit { Tone::Error } else { Tone::Plain }, format!("~{bytes}/{limit} packed")));
        }
        parts.extend(self.settings.countdown.map(|whole| {
            let left = whole.saturating_sub(self.begun.elapsed());
            let seconds = left.as_secs_f64().ceil() as u64;
            (if left < HURRY { Tone::Error } else { Tone::Warning }, format!("{}:{:02}", seconds / 60, seconds % 60))
        }));
        parts.extend(self.document.stepped_to().map(|(at, of)| (Tone::Warning, format!("version {at}/{of}"))));
        parts.extend(self.document.keeping_trouble.as_ref().map(|_| (Tone::Error, "no backup".into())));
        parts.push(if self.has_keyboard {
            (Tone::Quiet, "F1: keys".into())
        } else {
            (Tone::Warning, "Esc: back to the code".into())
        });
        parts
    }

    /// `margin` is kept free at the right.
    pub fn draw(&mut self, sheet: &mut Sheet, margin: usize, status: &[(Tone, String)], error: Option<&Problem>) {
        let (glyphs, width, height) = (&mut self.glyphs, sheet.size.width(), sheet.size.height());
        let fitting = width * 5 / 3 / status.iter().map(|(_, part)| part.chars().count() + 3).sum::<usize>().max(1);
        glyphs.set_size((self.editor.text_size(sheet.size) * 5 / 6).min(fitting).max(SMALLEST_TEXT));
        let [across, down] = glyphs.cell;
        let is_own = |problem: &&Problem| problem.file.as_deref() == self.settings.path.to_str();
        let error_line = error.filter(is_own).and_then(|problem| problem.line);
        let error = error.map(|problem| match error_line {
            Some(line) => (Tone::Error, format!("line {line}: {}", problem.message)),
            None => (Tone::Error, problem.to_string()),
        });
        let lines = error.into_iter().chain(self.editor.hint().filter(|_| self.has_keyboard));
        let wrapped = |(tone, line): (Tone, String)| {
            wrap(&line.replace('\n', " "), (width / across).saturating_sub(2))
                .take(MOST_ROWS_A_LINE)
                .map(move |row| (tone, row))
        };
        let rows: Vec<(Tone, String)> = lines.flat_map(wrapped).collect();

        let foot = (rows.len() + 1) * down + across;
        self.editor.draw(sheet, &Marks { error_line, has_keyboard: self.has_keyboard, foot, margin });
        let top = height.saturating_sub(foot);
        (0..2).for_each(|_| sheet.shade([0, top], [width, foot]));
        for (index, (tone, row)) in rows.iter().enumerate() {
            sheet.text(glyphs, [across, top + across / 2 + index * down], row, tone.ink());
        }
        let mut x = across;
        for (tone, part) in status {
            sheet.text(glyphs, [x, top + across / 2 + rows.len() * down], part, tone.ink());
            x += (part.chars().count() + 3) * across;
        }
    }
}

fn tell(remarks: Vec<Remark>, log: &mut Log) {
    for remark in remarks {
        match remark {
            Remark::Notice(text) => log.notice(text),
            Remark::Warning(text) => log.warning(&Problem::new(text)),
        }
    }
}
