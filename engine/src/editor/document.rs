//! An editor's text, its file, and its versions. Nothing that was typed, or written by another program, is lost.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Editor;
use super::journal::{Journal, Unsaved};
use super::keeper::{Keeper, News, Task};
use crate::effect::Problem;
use crate::effect::files::{Contents, Wanted};
use crate::encoding::{Form, decode};

const KEEP_EVERY: Duration = Duration::from_millis(250);
/// Merging takes time with the square of the lines that differ.
const MOST_LINES_MERGED: usize = 20_000;

#[derive(Debug)]
pub(crate) enum Remark {
    Notice(String),
    Warning(String),
}

struct Version {
    number: u64,
    /// Until it is on the disk.
    text: Option<Arc<str>>,
}

pub(crate) struct Document {
    pub path: PathBuf,
    /// What the file held when it was last seen, and that as text.
    disk: Contents,
    base: String,
    form: Form,
    /// Where a damaged file's text is saved.
    stand_in: Option<PathBuf>,
    journal: Journal,
    keeper: Keeper,
    /// The revision that was last sent to be kept, if that still holds, and when.
    kept: (Option<u64>, Instant),
    pub keeping_trouble: Option<String>,
    is_saving: bool,
    wants_save: bool,
    versions: Vec<Version>,
    /// The index of the version that was last stepped to.
    stepped: Option<usize>,
    pub remarks: Vec<Remark>,
    _lock: Option<File>,
}

impl Document {
    /// A missing file starts as the template.
    pub fn open(
        path: &Path,
        template: &str,
        new_editor: impl FnOnce(String) -> Editor,
    ) -> Result<(Self, Editor), Problem> {
        let problem = |why: &dyn std::fmt::Display| Problem::new(why).in_file(path.display());
        let disk = Wanted::Script(path.into()).read();
        let (base, form) = decode(disk.as_ref().map_err(|why| problem(why))?.as_deref().unwrap_or(template.as_bytes()));
        let journal = Journal::of(path).map_err(|error| problem(&error))?;
        let lock = match journal.lock() {
            Ok(None) => return Err(problem(&"it is open in another adit live")),
            lock => lock.ok().flatten(),
        };
        let unsaved = journal.unsaved().map_err(|why| problem(&why))?.filter(|unsaved| unsaved.text != base);
        let mut editor = new_editor(base.clone());
        let mut document = Self {
            path: path.into(),
            keeper: Keeper::start(path.into(), disk.clone(), journal.clone()),
            versions: journal.version_numbers().into_iter().map(|number| Version { number, text: None }).collect(),
            disk,
            base,
            form,
            stand_in: None,
            journal,
            kept: (None, Instant::now()),
            keeping_trouble: None,
            is_saving: false,
            wants_save: false,
            stepped: None,
            remarks: Vec::new(),
            _lock: lock,
        };
        document.warn_if_damaged();
        if let Some(Unsaved { base, text, .. }) = unsaved {
            editor.set_text(&text);
            document.notice("your unsaved text is back; Ctrl+Z shows the file's");
            if document.disk != Ok(None) {
                let theirs = std::mem::replace(&mut document.base, base);
                document.take_in(theirs, &mut editor);
            }
        }
        Ok((document, editor))
    }

    pub fn is_saved(&self, editor: &Editor) -> bool {
        matches!(self.disk, Ok(Some(_))) && editor.text() == self.base
    }

    pub fn save(&mut self, editor: &Editor) {
        // The next save must know what this one wrote.
        self.wants_save = std::mem::replace(&mut self.is_saving, true);
        if !self.wants_save {
            let (path, form) =
                if self.form.is_damaged { (self.stand_in(), Form::default()) } else { (self.path.clone(), self.form) };
            let (bytes, expected, text) = (form.encode(editor.text()).into(), self.disk.clone(), editor.text().into());
            self.keeper.tasks.send(Task::Save { path, bytes, expected, text }).ok();
        }
    }

    fn stand_in(&mut self) -> PathBuf {
        let ending = self.path.extension().unwrap_or_default().to_string_lossy();
        let mut names = (1..).map(|number| self.path.with_extension(format!("{number}.{ending}")));
        self.stand_in
            .get_or_insert_with(|| names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default())
            .clone()
    }

    /// Does what is due, and never waits.
    pub fn update(&mut self, editor: &mut Editor) {
        while let Ok(news) = self.keeper.news.try_recv() {
            self.hear(news, editor);
        }
        if self.wants_save && !self.is_saving {
            self.save(editor);
        }
        if self.kept.0 != Some(editor.revision()) && self.kept.1.elapsed() >= KEEP_EVERY {
            self.keep(editor);
        }
    }

    fn needs_keeping(&self, editor: &Editor) -> bool {
        let has_lost_its_file = self.disk == Ok(None) && editor.revision() > 0;
        editor.text() != self.base || has_lost_its_file
    }

    fn keep(&mut self, editor: &Editor) {
        let unsaved = self.needs_keeping(editor).then(|| Unsaved::new(&self.base, editor.text()));
        self.keeper.tasks.send(Task::Keep(unsaved)).ok();
        self.kept = (Some(editor.revision()), Instant::now());
    }

    /// Waits for the disk. If the text is then neither saved nor kept, it is returned.
    pub fn close(mut self, editor: &mut Editor) -> (Vec<Remark>, Option<String>) {
        while self.is_saving
            && let Ok(news) = self.keeper.news.recv()
        {
            self.hear(news, editor);
            if self.wants_save && !self.is_saving {
                self.save(editor);
            }
        }
        self.keep(editor);
        let is_unsaved = self.needs_keeping(editor);
        let is_kept = self
            .keeper
            .finish()
            .iter()
            .rev()
            .find_map(|news| if let News::Kept(kept) = news { Some(kept.is_ok()) } else { None });
        if is_unsaved && is_kept == Some(true) {
            self.remarks.push(Remark::Notice(format!(
                "{} is not saved; adit live will bring your text back",
                self.path.display()
            )));
        }
        (self.remarks, (is_unsaved && is_kept != Some(true)).then(|| editor.text().into()))
    }

    fn hear(&mut self, news: News, editor: &mut Editor) {
        match news {
            News::Saved { path, .. } if path != self.path => {
                self.is_saving = false;
                self.warn(&format!("it does not decode cleanly, so your text is saved as {}", path.display()));
            }
            News::Saved { bytes, text, .. } => {
                (self.disk, self.base, self.is_saving, self.kept.0) = (Ok(Some(bytes)), text, false, None);
                self.remarks.push(Remark::Notice(format!("saved {}", self.path.display())));
            }
            News::NotSaved(why) => {
                self.is_saving = false;
                self.warn(&format!("not saved: {why}"));
            }
            News::Changed(contents) => {
                (self.disk, self.kept.0) = (contents.clone(), None);
                match contents {
                    Ok(Some(bytes)) => {
                        let (theirs, form) = decode(&bytes);
                        self.form = form;
                        self.warn_if_damaged();
                        self.take_in(theirs, editor);
                    }
                    Ok(None) => self.warn("the file has gone; Ctrl+S writes it again"),
                    Err(why) => {
                        self.form.is_damaged = true;
                        self.warn(&why);
                    }
                }
            }
            News::Kept(kept) => {
                if let (Err(why), None) = (&kept, &self.keeping_trouble) {
                    self.warn(&format!("unsaved text cannot be kept in {}: {why}", self.journal.folder.display()));
                }
                self.keeping_trouble = kept.err();
            }
            News::Stored(number) => {
                self.versions
                    .iter_mut()
                    .rfind(|version| version.number == number)
                    .into_iter()
                    .for_each(|it| it.text = None);
            }
        }
    }

    fn take_in(&mut self, theirs: String, editor: &mut Editor) {
        let (base, ours) = (std::mem::replace(&mut self.base, theirs.clone()), editor.text().to_owned());
        if theirs == base || theirs == ours {
            return;
        }
        self.remember(&ours);
        let is_small = [&base, &ours, &theirs].iter().all(|text| text.lines().count() <= MOST_LINES_MERGED);
        let merged = if ours == base {
            Some(theirs.clone())
        } else {
            is_small.then(|| diffy::merge(&base, &ours, &theirs).ok()).flatten()
        };
        match merged {
            Some(merged) => {
                editor.set_text(&merged);
                self.notice("took in another program's change");
            }
            None => {
                self.remember(&theirs);
                self.warn("another program changed the same lines; your text stays, and Ctrl+PageUp has theirs");
            }
        }
    }

    /// Adds a version, unless it is the latest, or the one that was stepped to.
    pub fn remember(&mut self, text: &str) {
        let latest = self.versions.len().checked_sub(1);
        if [self.stepped, latest].into_iter().flatten().all(|index| self.version(index).as_deref() != Some(text)) {
            let (number, text) = (self.versions.last().map_or(1, |last| last.number + 1), Arc::<str>::from(text));
            self.versions.push(Version { number, text: Some(text.clone()) });
            self.keeper.tasks.send(Task::Store { number, text }).ok();
        }
    }

    fn version(&self, index: usize) -> Option<Arc<str>> {
        let Version { number, text } = &self.versions[index];
        text.clone().or_else(|| Some(fs::read_to_string(self.journal.version(*number)).ok()?.into()))
    }

    /// The text that is stepped away from becomes the latest version, so that it can be stepped back to.
    pub fn step(&mut self, is_later: bool, editor: &mut Editor) {
        let stepped = self.stepped.take().filter(|&index| self.version(index).as_deref() == Some(editor.text()));
        if stepped.is_none() {
            self.remember(editor.text());
        }
        let (from, count) = (stepped.unwrap_or(self.versions.len() - 1), self.versions.len());
        let other =
            |index: usize| self.version(index).filter(|text| **text != *editor.text()).map(|text| (index, text));
        let found = if is_later { (from + 1..count).find_map(other) } else { (0..from).rev().find_map(other) };
        found.iter().for_each(|(_, text)| editor.set_text(text));
        self.stepped = Some(found.map_or(from, |(index, _)| index));
    }

    /// The version that the text was stepped to, from 1, and how many there are.
    pub fn stepped_to(&self) -> Option<(usize, usize)> {
        self.stepped.map(|index| (index + 1, self.versions.len()))
    }

    fn warn_if_damaged(&mut self) {
        if self.form.is_damaged {
            self.warn("it is not clean UTF-8, or UTF-16 with a BOM, so it is never overwritten");
        }
    }

    fn notice(&mut self, text: &str) {
        self.remarks.push(Remark::Notice(format!("{}: {text}", self.path.display())));
    }

    fn warn(&mut self, text: &str) {
        self.remarks.push(Remark::Warning(format!("{}: {text}", self.path.display())));
    }
}
