//! The file system, as a source of files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use adit_engine::files::{EntryType, FileSource};

pub struct Disk;

impl FileSource for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn entry_type(&self, path: &Path) -> Option<EntryType> {
        Some(match or_here(path).metadata().ok()? {
            entry if entry.is_file() => EntryType::File,
            entry if entry.is_dir() => EntryType::Folder,
            _ => EntryType::Other,
        })
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(or_here(folder)).into_iter().flatten();
        entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        or_here(path).canonicalize()
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }
}

/// The parent of a bare file name is the empty path, which the system does not take.
pub(crate) fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}
