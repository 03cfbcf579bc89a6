//! Copies of plugins. Windows loads a library only from a closed file, and keeps that until the process has ended.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use libloading::Library;

/// By then a copy has been loaded, and so cannot be removed unless its process has gone.
const STALE: Duration = Duration::from_secs(60);

fn folder() -> PathBuf {
    std::env::temp_dir().join("adit-plugins")
}

/// # Safety
/// The library's constructors run.
pub unsafe fn load_library(bytes: &[u8]) -> Result<Library, String> {
    let copy = || {
        fs::create_dir_all(folder())?;
        let name = format!("{}-", std::process::id());
        let path =
            tempfile::Builder::new().prefix(&name).suffix(".dll").tempfile_in(folder())?.into_temp_path().keep()?;
        fs::write(&path, bytes).map(|()| path)
    };
    let path = copy().map_err(|error| format!("cannot copy it: {error}"))?;
    // SAFETY: the caller allows it.
    unsafe { Library::new(&path) }.map_err(|error| crate::explain(&error, &path))
}

/// Removes the copies of a process that has ended, and any that a killed stage has left.
pub(super) fn remove_copies(process: u32) {
    for entry in fs::read_dir(folder()).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
        if age > Some(STALE) || entry.file_name().to_string_lossy().starts_with(&format!("{process}-")) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

pub(super) fn has_copies() -> bool {
    fs::read_dir(folder()).is_ok_and(|mut entries| entries.next().is_some())
}
