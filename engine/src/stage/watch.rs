//! Sees when an effect's files no longer hold what it read.
//!
//! Editors save by renaming, or by truncating and writing, on any kind of file system. So this
//! polls: file times tell when to look, and only different contents count.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::effect::files::{Contents, Wanted};
use crate::saving::or_here;

/// A file is read once it has been still for this long.
const SETTLE: Duration = Duration::from_millis(3);
/// A missing or empty file is most often half way through a save.
const SETTLE_EMPTY: Duration = Duration::from_millis(150);
/// For file systems with coarse times.
const REREAD_SCRIPTS: Duration = Duration::from_millis(500);

/// The times and lengths of a file and its folder.
pub(super) type Stamp = [Option<(SystemTime, u64)>; 2];

struct Watched {
    contents: Contents,
    path: PathBuf,
    stamp: Option<Stamp>,
    read_at: Option<Instant>,
    read_empty: bool,
    was_saved: bool,
}

#[derive(Default)]
pub(super) struct Watch {
    files: BTreeMap<Wanted, Watched>,
}

impl Watch {
    /// Adds the files that are new. An effect may read one at any frame.
    pub fn extend<'a>(&mut self, readings: impl Iterator<Item = (&'a Wanted, &'a Contents)>) {
        for (wanted, contents) in readings {
            if !self.files.contains_key(wanted) {
                let (contents, path) = (contents.clone(), wanted.path());
                self.files.insert(
                    wanted.clone(),
                    Watched { contents, path, stamp: None, read_at: None, read_empty: false, was_saved: false },
                );
            }
        }
    }

    /// With `any_save`, saving the same bytes counts too.
    pub fn sees_change(&mut self, any_save: bool) -> bool {
        let now = Instant::now();
        self.files.iter_mut().fold(false, |seen, (wanted, file)| file.has_changed(wanted, now, any_save) | seen)
    }
}

impl Watched {
    fn has_changed(&mut self, wanted: &Wanted, now: Instant, any_save: bool) -> bool {
        let stamp = Some(stamp(&self.path));
        if self.stamp != stamp {
            self.was_saved |= self.stamp.is_some_and(|[old, _]| old.is_some());
            (self.stamp, self.read_at, self.read_empty) = (stamp, Some(now + SETTLE), false);
        }
        if self.read_at.is_none_or(|time| now < time) {
            return false;
        }
        self.path = wanted.path();
        self.read_at = (!matches!(wanted, Wanted::Library(_))).then(|| now + REREAD_SCRIPTS);
        let contents = wanted.read();
        if !(std::mem::take(&mut self.was_saved) && any_save) && contents == self.contents {
            return false;
        }
        let is_empty = contents.as_ref().is_ok_and(|bytes| bytes.as_ref().is_none_or(|bytes| bytes.is_empty()));
        if is_empty && !self.read_empty {
            (self.read_at, self.read_empty) = (Some(now + SETTLE_EMPTY), true);
            return false;
        }
        self.contents = contents;
        true
    }
}

pub(super) fn stamp(path: &Path) -> Stamp {
    let of = |path: &Path| path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
    let own = of(path);
    // A missing file may appear in another letter case, which only its folder's time tells.
    [own, own.map_or_else(|| path.ancestors().skip(1).map(or_here).find_map(of), |_| None)]
}
