//! The file system, as a source of files. A path may lead on through a zip, or through this program if it holds one.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use adit_engine::effect::Limits;
use adit_engine::files::{EntryType, FileSource, has_ending};

use crate::archive::Archive;
use crate::opened::Opened;

pub struct Disk;

/// A path that leads into a zip.
struct Inside {
    archive: Arc<Archive>,
    zip: PathBuf,
    name: String,
}

impl Disk {
    /// The paths of all files in a zip.
    pub fn paths_in_zip(&self, zip: &Path) -> io::Result<Vec<String>> {
        Ok(archive(zip)?.paths_under("").map(String::from).collect())
    }

    /// For a reader that seeks. A file in a zip is unpacked into memory, which `limits` must allow.
    pub(crate) fn open_file(&self, path: &Path, limits: &Limits) -> io::Result<Opened> {
        let Some(Inside { archive, name, .. }) = inside(path).filter(|it| !it.name.is_empty()) else {
            return File::open(path).map(Opened::OnDisk);
        };
        if archive.length(&name) > Some(limits.memory as u64) {
            return Err(io::Error::other(format!("unpacked, it has {}", limits.out_of_memory())));
        }
        let mut bytes = Vec::new();
        archive.unpack(&name, &mut bytes)?;
        Ok(Opened::Unpacked(Cursor::new(bytes).into()))
    }
}

impl FileSource for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        File::open(path).map(|file| Box::new(file) as _).or_else(|error| {
            let Inside { archive, name, .. } = inside(path).ok_or(error)?;
            let mut bytes = Vec::new();
            archive.unpack(&name, &mut bytes)?;
            Ok(Box::new(Cursor::new(bytes)) as _)
        })
    }

    fn entry_type(&self, path: &Path) -> Option<EntryType> {
        Some(match or_here(path).metadata() {
            Ok(entry) if entry.is_file() => EntryType::File,
            Ok(entry) if entry.is_dir() => EntryType::Folder,
            Ok(_) => EntryType::Other,
            Err(_) => return inside(path).and_then(|it| it.archive.entry_type(&it.name)),
        })
    }

    fn length(&self, path: &Path) -> Option<u64> {
        path.metadata()
            .ok()
            .map(|entry| entry.len())
            .or_else(|| inside(path).and_then(|it| it.archive.length(&it.name)))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        match fs::read_dir(or_here(folder)) {
            Ok(entries) => entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect(),
            Err(_) => inside(folder).map(|it| it.archive.names_in(&it.name)).unwrap_or_default(),
        }
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        or_here(path).canonicalize().or_else(|error| {
            let Inside { archive, zip, name } = inside(path).ok_or(error)?;
            archive.entry_type(&name).map(|_| zip.join(name)).ok_or(io::ErrorKind::NotFound.into())
        })
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }
}

fn inside(path: &Path) -> Option<Inside> {
    let file = path.ancestors().find(|ancestor| ancestor.exists()).filter(|found| found.is_file())?;
    let zip = file.canonicalize().ok()?;
    let is_this_program = || std::env::current_exe().and_then(fs::canonicalize).is_ok_and(|program| program == zip);
    if !has_ending(file, "zip") && !is_this_program() {
        return None;
    }
    let parts = path.strip_prefix(file).ok()?.components().map(|part| match part {
        Component::Normal(name) => name.to_str(),
        _ => None,
    });
    let name = parts.collect::<Option<Vec<_>>>()?.join("/");
    Some(Inside { archive: archive(&zip).ok()?, zip, name })
}

/// Its list of files is read again only when it has changed.
fn archive(zip: &Path) -> io::Result<Arc<Archive>> {
    type Version = (Option<SystemTime>, u64);
    static OPENED: Mutex<BTreeMap<PathBuf, (Version, Arc<Archive>)>> = Mutex::new(BTreeMap::new());
    let version = zip.metadata().map(|entry| (entry.modified().ok(), entry.len()))?;
    let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, archive)) = opened.get(zip).filter(|(known, _)| *known == version) {
        return Ok(archive.clone());
    }
    let archive = Arc::new(Archive::open(zip)?);
    opened.insert(zip.into(), (version, archive.clone()));
    Ok(archive)
}

/// The parent of a bare file name is the empty path, which the system does not take.
pub(crate) fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}
