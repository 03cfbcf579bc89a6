//! Builds an effect's crates on a thread, and again whenever their source changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::watch::{Stamp, stamp};
use crate::effect::{Problem, Spec};
use crate::plugin::cargo::build_crates;

const POLL: Duration = Duration::from_millis(40);

pub(super) enum Build {
    Begun,
    Ended(Result<Spec, Problem>),
}

/// The thread lasts as long as the stage.
pub(super) fn keep_building(spec: Spec) -> Receiver<Build> {
    let (sender, builds) = mpsc::channel();
    thread::spawn(move || {
        let look = || spec.libraries().filter(|path| path.is_dir()).flat_map(|folder| sources(folder, false)).collect();
        let (mut built, mut last_seen): (Option<Vec<_>>, Vec<_>) = (None, look());
        loop {
            let seen = look();
            // Two equal looks in a row mean that the save is over.
            if seen == last_seen && built.as_ref() != Some(&seen) {
                built = Some(seen.clone());
                if sender.send(Build::Begun).is_err() || sender.send(Build::Ended(build_crates(&spec))).is_err() {
                    return;
                }
            }
            last_seen = seen;
            thread::sleep(POLL);
        }
    });
    builds
}

/// Rust files and manifests, and whatever else is under `src`.
fn sources(folder: &Path, in_src: bool) -> Vec<(PathBuf, Stamp)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if name.starts_with(['.', '#']) || name.ends_with('~') || name == "target" && !in_src {
            continue;
        }
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(sources(&path, in_src || name == "src"));
        } else if in_src || name.ends_with(".rs") || name.ends_with(".toml") {
            found.push((path.clone(), stamp(&path)));
        }
    }
    found.sort();
    found
}
