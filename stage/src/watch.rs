//! Sees when files no longer hold what was read from them.
//!
//! Editors save by renaming, or by truncating and writing, on any kind of file system. So this
//! polls: file times tell when to look, and only different contents count.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use adit_engine::files::{Contents, FileRequest};

use crate::disk::{Disk, or_here};

/// An effect's file is read once it has been still for this long.
const QUIET: Duration = Duration::from_millis(3);
/// A missing or empty file is most often half way through a save.
const QUIET_IF_EMPTY: Duration = Duration::from_millis(150);
/// For file systems with coarse times.
const REREAD_SCRIPTS: Duration = Duration::from_millis(500);

/// The time and length of a file, or if it is missing those of its folder: it may appear in another letter case.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stamp {
    exists: bool,
    modified: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let own = path.metadata().ok();
        let exists = own.is_some();
        let found = own.or_else(|| path.ancestors().skip(1).find_map(|folder| or_here(folder).metadata().ok()));
        let modified = found.as_ref().and_then(|found| found.modified().ok());
        Self { exists, modified, length: found.map_or(0, |found| found.len()) }
    }
}

/// Waits for a save to be over.
pub(crate) struct Debounce<T> {
    quiet: Duration,
    seen: Option<T>,
    due: Option<Instant>,
}

impl<T: PartialEq> Debounce<T> {
    pub fn new(quiet: Duration) -> Self {
        Self { quiet, seen: None, due: None }
    }

    /// True once for each new value, when it has stayed the same for the quiet time. The first value is new.
    pub fn has_settled(&mut self, value: T, now: Instant) -> bool {
        if self.seen.as_ref() != Some(&value) {
            self.seen = Some(value);
            self.due = Some(now + self.quiet);
        }
        self.due.take_if(|due| now >= *due).is_some()
    }
}

pub(crate) struct WatchedFile {
    request: FileRequest,
    path: PathBuf,
    /// What the file is known to hold.
    pub contents: Contents,
    stamp: Debounce<Stamp>,
    has_read_empty: bool,
    was_saved: bool,
}

impl WatchedFile {
    pub fn new(request: FileRequest, contents: Contents, quiet: Duration) -> Self {
        let path = request.path(&Disk);
        Self { request, path, contents, stamp: Debounce::new(quiet), has_read_empty: false, was_saved: false }
    }

    /// With `any_save`, saving the same bytes counts too.
    pub fn has_changed(&mut self, now: Instant, any_save: bool) -> bool {
        let stamp = Stamp::of(&self.path);
        if let Some(old) = self.stamp.seen.filter(|old| *old != stamp) {
            self.was_saved |= old.exists;
            self.has_read_empty = false;
        }
        if !self.stamp.has_settled(stamp, now) {
            return false;
        }
        self.path = self.request.path(&Disk);
        self.stamp.due = self.request.is_source().then(|| now + REREAD_SCRIPTS);
        let contents = self.request.read(&Disk);
        let was_saved = std::mem::take(&mut self.was_saved);
        if contents == self.contents && !(was_saved && any_save) {
            return false;
        }
        let is_empty = contents.as_ref().is_ok_and(|bytes| bytes.as_ref().is_none_or(|bytes| bytes.is_empty()));
        if is_empty && !self.has_read_empty {
            self.has_read_empty = true;
            self.stamp.due = Some(now + QUIET_IF_EMPTY);
            return false;
        }
        self.contents = contents;
        true
    }
}

/// All the files of an effect.
#[derive(Default)]
pub(crate) struct Watch {
    files: BTreeMap<FileRequest, WatchedFile>,
}

impl Watch {
    /// Adds the files that are new. An effect may read one at any frame.
    pub fn extend<'a>(&mut self, files_read: impl Iterator<Item = (&'a FileRequest, &'a Contents)>) {
        for (request, contents) in files_read {
            if !self.files.contains_key(request) {
                self.files.insert(request.clone(), WatchedFile::new(request.clone(), contents.clone(), QUIET));
            }
        }
    }

    pub fn found(&self) -> impl Iterator<Item = &FileRequest> {
        self.files.iter().filter(|(_, file)| matches!(file.contents, Ok(Some(_)))).map(|(request, _)| request)
    }

    /// With `any_save`, saving the same bytes counts too.
    pub fn sees_change(&mut self, now: Instant, any_save: bool) -> bool {
        self.files.values_mut().fold(false, |seen, file| file.has_changed(now, any_save) | seen)
    }
}
