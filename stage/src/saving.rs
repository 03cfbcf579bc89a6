//! Replaces users' files, whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::disk::or_here;

/// The file that writing to `name` replaces, if it may.
pub(crate) fn destination(name: &Path) -> io::Result<PathBuf> {
    if name.file_name().is_some_and(|name| adit_system::is_reserved(&name.to_string_lossy())) {
        return Err(io::Error::other("Windows allows no file of that name"));
    }
    match fs::metadata(name) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(name.into()),
        Err(error) => Err(error),
        Ok(old) if old.is_dir() => Err(io::Error::other("a folder has that name")),
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("the file is read-only")),
        Ok(_) => name.canonicalize(),
    }
}

/// Keeps a link and the permissions, and waits for the disk.
pub(crate) fn save(name: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = destination(name)?;
    let folder = path.parent().map_or(Path::new("."), or_here);
    fs::create_dir_all(folder)?;
    // tempfile's own messages name the hidden file, which the user never asked for.
    let draft = tempfile::Builder::new().prefix(".adit-").make_in(folder, |path| File::create_new(path));
    let draft = draft.map_err(|error| error.kind())?;
    let mut file = draft.as_file();
    if let Ok(old) = path.metadata() {
        file.set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    draft.persist(path).map(drop).map_err(|failed| failed.error)
}
