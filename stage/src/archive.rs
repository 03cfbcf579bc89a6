//! A zip, read as a folder. An exported program is one too, since a zip may follow anything.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::ops::Bound;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use adit_engine::files::EntryType;
use zip::ZipArchive;
use zip::result::ZipError;

const MOST_ENTRIES: usize = 65_535;
const MOST_UNPACKED: u64 = 2 << 30;

pub(crate) struct Archive {
    zip: Mutex<ZipArchive<BufReader<File>>>,
    /// Each file's index and length, by its path.
    files: BTreeMap<String, (usize, u64)>,
}

impl Archive {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut zip = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(explain)?;
        let too_large = || {
            io::Error::other(format!(
                "a zip is limited to {MOST_ENTRIES} files, and {} GiB unpacked",
                MOST_UNPACKED >> 30
            ))
        };
        if zip.len() > MOST_ENTRIES {
            return Err(too_large());
        }
        let mut files = BTreeMap::new();
        let mut unpacked: u64 = 0;
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(explain)?;
            unpacked = unpacked.saturating_add(entry.size());
            if entry.is_file() {
                // Some of Windows' tools write backslashes.
                let name = entry.name().map_err(explain)?.replace('\\', "/");
                files.insert(name.trim_start_matches("./").to_owned(), (index, entry.size()));
            }
        }
        if unpacked > MOST_UNPACKED { Err(too_large()) } else { Ok(Self { zip: zip.into(), files }) }
    }

    /// The empty name is the top folder.
    pub fn entry_type(&self, name: &str) -> Option<EntryType> {
        match self.files.get(name) {
            Some(_) => Some(EntryType::File),
            None => self.paths_under(name).next().map(|_| EntryType::Folder),
        }
    }

    pub fn length(&self, name: &str) -> Option<u64> {
        self.files.get(name).map(|&(_, length)| length)
    }

    /// Of all files, at any depth, from that folder.
    pub fn paths_under(&self, folder: &str) -> impl Iterator<Item = &str> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let onwards = self.files.range::<String, _>((Bound::Included(&prefix), Bound::Unbounded));
        onwards.map_while(move |(path, _)| path.strip_prefix(&prefix))
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> =
            self.paths_under(folder).filter_map(|path| path.split('/').next()).map(String::from).collect();
        names.dedup();
        names
    }

    /// It writes no more than the zip says that the file holds.
    pub fn unpack(&self, name: &str, target: &mut impl Write) -> io::Result<()> {
        let &(index, length) = self.files.get(name).ok_or(io::ErrorKind::NotFound)?;
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_index(index).map_err(explain)?;
        match io::copy(&mut entry.take(length + 1), target) {
            Ok(copied) if copied == length => Ok(()),
            _ => Err(io::Error::other("it is damaged in the zip")),
        }
    }
}

fn explain(error: ZipError) -> io::Error {
    io::Error::other(match error {
        ZipError::UnsupportedArchive(_) | ZipError::InvalidPassword | ZipError::CompressionMethodNotSupported(_) => {
            "the zip is encrypted, or packed by another method than deflate"
        }
        _ => "this is not a zip, or is cut off",
    })
}
