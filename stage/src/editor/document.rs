//! An editor's text, its file, and its versions. Nothing that was typed, or written by another program, is lost.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use adit_engine::error::Error;
use adit_engine::files::{Contents, FileRequest};

use super::Editor;
use super::backups::{Backups, Unsaved};
use super::disk_thread::{DiskEvent, DiskThread, Task};
use crate::disk::Disk;
use crate::encoding::{Form, decode};

const KEEP_EVERY: Duration = Duration::from_millis(250);
/// Merging takes time with the square of the lines that differ.
const MOST_LINES_MERGED: usize = 20_000;

#[derive(Debug)]
pub(crate) enum Status {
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
    other_path: Option<PathBuf>,
    backups: Backups,
    disk_thread: DiskThread,
    /// The revision that was last sent to be kept, if that still holds, and when.
    kept: (Option<u64>, Instant),
    pub backup_error: Option<String>,
    is_saving: bool,
    wants_save: bool,
    versions: Vec<Version>,
    /// The index of the version that was last stepped to.
    stepped: Option<usize>,
    /// The editor's revision right after that.
    stepped_revision: u64,
    pub statuses: Vec<Status>,
    _lock: Option<File>,
}

impl Document {
    /// A missing file starts as the template.
    pub fn open(
        path: &Path,
        template: &str,
        new_editor: impl FnOnce(String) -> Editor,
    ) -> Result<(Self, Editor), Error> {
        let in_file = |why: &dyn std::fmt::Display| Error::new(why).in_file(path.display());
        let disk = FileRequest::Script(path.into()).read(&Disk);
        let (base, form) = decode(disk.as_ref().map_err(|why| in_file(why))?.as_deref().unwrap_or(template.as_bytes()));
        let backups = Backups::of(path).map_err(|error| in_file(&error))?;
        let lock = match backups.lock() {
            Ok(None) => return Err(in_file(&"it is open in another adit live")),
            lock => lock.ok().flatten(),
        };
        let unsaved = backups.unsaved().map_err(|why| in_file(&why))?.filter(|unsaved| unsaved.text != base);
        let mut editor = new_editor(base.clone());
        let mut document = Self {
            path: path.into(),
            disk_thread: DiskThread::start(path.into(), disk.clone(), backups.clone()),
            versions: backups.version_numbers().into_iter().map(|number| Version { number, text: None }).collect(),
            disk,
            base,
            form,
            other_path: None,
            backups,
            kept: (None, Instant::now()),
            backup_error: None,
            is_saving: false,
            wants_save: false,
            stepped: None,
            stepped_revision: 0,
            statuses: Vec::new(),
            _lock: lock,
        };
        document.warn_if_damaged();
        if let Some(Unsaved { base, text, .. }) = unsaved {
            editor.set_text(&text);
            document.notice("your unsaved text is back; Ctrl+Z shows the file's");
            if document.disk != Ok(None) {
                let theirs = std::mem::replace(&mut document.base, base);
                document.merge_change(theirs, &mut editor);
            }
        }
        Ok((document, editor))
    }

    /// Whether an earlier editor has kept text for this file.
    pub fn has_unsaved(path: &Path) -> bool {
        Backups::of(path).is_ok_and(|backups| backups.unsaved().is_ok_and(|unsaved| unsaved.is_some()))
    }

    pub fn is_saved(&self, editor: &Editor) -> bool {
        matches!(self.disk, Ok(Some(_))) && editor.text() == self.base
    }

    pub fn save(&mut self, editor: &Editor) {
        // The next save must know what this one wrote.
        self.wants_save = std::mem::replace(&mut self.is_saving, true);
        if !self.wants_save {
            let (path, form) = if self.form.is_damaged {
                (self.other_path(), Form::default())
            } else {
                (self.path.clone(), self.form)
            };
            let bytes = form.encode(editor.text()).into();
            let expected = self.disk.clone();
            let text = editor.text().into();
            self.disk_thread.tasks.send(Task::Save { path, bytes, expected, text }).ok();
        }
    }

    fn other_path(&mut self) -> PathBuf {
        let ending = self.path.extension().unwrap_or_default().to_string_lossy();
        let mut names = (1..).map(|number| self.path.with_extension(format!("{number}.{ending}")));
        self.other_path
            .get_or_insert_with(|| names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default())
            .clone()
    }

    /// Does what is due, and never waits.
    pub fn update(&mut self, editor: &mut Editor) {
        while let Ok(event) = self.disk_thread.events.try_recv() {
            self.handle(event, editor);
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
        self.disk_thread.tasks.send(Task::Keep(unsaved)).ok();
        self.kept = (Some(editor.revision()), Instant::now());
    }

    /// Waits for the disk. If the text is then neither saved nor kept, it is returned.
    pub fn close(mut self, editor: &mut Editor) -> (Vec<Status>, Option<String>) {
        while self.is_saving
            && let Ok(event) = self.disk_thread.events.recv()
        {
            self.handle(event, editor);
            if self.wants_save && !self.is_saving {
                self.save(editor);
            }
        }
        self.keep(editor);
        let is_unsaved = self.needs_keeping(editor);
        let is_kept = self
            .disk_thread
            .finish()
            .iter()
            .rev()
            .find_map(|event| if let DiskEvent::Kept(kept) = event { Some(kept.is_ok()) } else { None });
        if is_unsaved && is_kept == Some(true) {
            self.statuses.push(Status::Notice(format!(
                "{} is not saved; adit live will bring your text back",
                self.path.display()
            )));
        }
        (self.statuses, (is_unsaved && is_kept != Some(true)).then(|| editor.text().into()))
    }

    fn handle(&mut self, event: DiskEvent, editor: &mut Editor) {
        match event {
            DiskEvent::Saved { path, .. } if path != self.path => {
                self.is_saving = false;
                self.warn(&format!("it does not decode cleanly, so your text is saved as {}", path.display()));
            }
            DiskEvent::Saved { bytes, text, .. } => {
                self.disk = Ok(Some(bytes));
                self.base = text;
                self.is_saving = false;
                self.kept.0 = None;
                self.statuses.push(Status::Notice(format!("saved {}", self.path.display())));
            }
            DiskEvent::NotSaved(why) => {
                self.is_saving = false;
                self.warn(&format!("not saved: {why}"));
            }
            DiskEvent::Changed(contents) => {
                self.disk = contents.clone();
                self.kept.0 = None;
                match contents {
                    Ok(Some(bytes)) => {
                        let (theirs, form) = decode(&bytes);
                        self.form = form;
                        self.warn_if_damaged();
                        self.merge_change(theirs, editor);
                    }
                    Ok(None) => self.warn("the file has gone; Ctrl+S writes it again"),
                    Err(why) => {
                        self.form.is_damaged = true;
                        self.warn(&why);
                    }
                }
            }
            DiskEvent::Kept(kept) => {
                if let (Err(why), None) = (&kept, &self.backup_error) {
                    self.warn(&format!("unsaved text cannot be kept in {}: {why}", self.backups.folder.display()));
                }
                self.backup_error = kept.err();
            }
            DiskEvent::Stored(number) => {
                self.versions
                    .iter_mut()
                    .rfind(|version| version.number == number)
                    .into_iter()
                    .for_each(|it| it.text = None);
            }
        }
    }

    fn merge_change(&mut self, theirs: String, editor: &mut Editor) {
        let base = std::mem::replace(&mut self.base, theirs.clone());
        let ours = editor.text().to_owned();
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
                self.warn("another program changed the same lines or those beside them; your text stays, and Ctrl+PageUp has theirs");
            }
        }
    }

    /// Adds a version, unless it is the latest, or the one that was stepped to.
    pub fn remember(&mut self, text: &str) {
        let latest = self.versions.len().checked_sub(1);
        if [self.stepped, latest].into_iter().flatten().all(|index| self.version(index).as_deref() != Some(text)) {
            let number = self.versions.last().map_or(1, |last| last.number + 1);
            let text = Arc::<str>::from(text);
            self.versions.push(Version { number, text: Some(text.clone()) });
            self.disk_thread.tasks.send(Task::Store { number, text }).ok();
        }
    }

    fn version(&self, index: usize) -> Option<Arc<str>> {
        let Version { number, text } = &self.versions[index];
        text.clone().or_else(|| Some(fs::read_to_string(self.backups.version(*number)).ok()?.into()))
    }

    /// The text that is stepped away from becomes the latest version, so that it can be stepped back to.
    pub fn step(&mut self, is_later: bool, editor: &mut Editor) {
        let stepped = self.stepped.take().filter(|&index| self.version(index).as_deref() == Some(editor.text()));
        if stepped.is_none() {
            self.remember(editor.text());
        }
        let from = stepped.unwrap_or(self.versions.len() - 1);
        let count = self.versions.len();
        let other =
            |index: usize| self.version(index).filter(|text| **text != *editor.text()).map(|text| (index, text));
        let found = if is_later { (from + 1..count).find_map(other) } else { (0..from).rev().find_map(other) };
        if let Some((_, text)) = &found {
            editor.set_text(text);
        }
        self.stepped = Some(found.map_or(from, |(index, _)| index));
        self.stepped_revision = editor.revision();
    }

    pub fn latest_version(&self) -> Option<Arc<str>> {
        self.version(self.versions.len().checked_sub(1)?)
    }

    /// The version that the text was stepped to, from 1, and how many there are. An edit ends that.
    pub fn stepped_to(&self, editor: &Editor) -> Option<(usize, usize)> {
        self.stepped
            .filter(|_| editor.revision() == self.stepped_revision)
            .map(|index| (index + 1, self.versions.len()))
    }

    fn warn_if_damaged(&mut self) {
        if self.form.is_damaged {
            self.warn("it is not clean UTF-8, or UTF-16 with a BOM, so it is never overwritten");
        }
    }

    fn notice(&mut self, text: &str) {
        self.statuses.push(Status::Notice(format!("{}: {text}", self.path.display())));
    }

    fn warn(&mut self, text: &str) {
        self.statuses.push(Status::Warning(format!("{}: {text}", self.path.display())));
    }
}
