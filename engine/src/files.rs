//! Finds and reads an effect's files, wherever they are kept.
//!
//! A [`FileRequest`] says which file is wanted, and a [`FileSource`] has the bytes. What each request gave is recorded,
//! so that a version can be watched for changes and started again from memory.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

pub const MAX_SOURCE: u64 = 4 << 20;
pub const LONGEST_NAME: usize = 255;
const MAX_ASSET: u64 = 64 << 20;
const MAX_LIBRARY: u64 = 256 << 20;

/// The files of one version of an effect.
pub type FilesRead = BTreeMap<FileRequest, Contents>;

/// A file's bytes, nothing if it is missing, or why it cannot be read.
pub type Contents = Result<Option<Arc<[u8]>>, String>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EntryType {
    File,
    Folder,
    /// Such as a pipe, which could block its reader.
    Other,
}

/// Where files are kept. The empty path is the current folder.
pub trait FileSource: Sync {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// Nothing, if nothing is there.
    fn entry_type(&self, path: &Path) -> Option<EntryType>;

    /// Empty, if it is no folder.
    fn names_in(&self, folder: &Path) -> Vec<String>;

    /// With every link followed. It fails if nothing is there.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    fn is_link(&self, path: &Path) -> bool;

    /// In bytes, where that is known without reading it.
    fn length(&self, _path: &Path) -> Option<u64> {
        None
    }

    fn is_file(&self, path: &Path) -> bool {
        self.entry_type(path) == Some(EntryType::File)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.entry_type(path) == Some(EntryType::Folder)
    }

    /// The path of `relative` under `folder`, with each part in the letter case in which it is found.
    fn find_in_any_case(&self, folder: &Path, relative: &str) -> PathBuf {
        let mut path = folder.to_owned();
        for name in relative.split('/') {
            // A disk that ignores case has the file by both spellings. Only its list then tells the real one.
            let other_case = if name.to_uppercase() == name { name.to_lowercase() } else { name.to_uppercase() };
            let exists = |name: &str| self.entry_type(&path.join(name)).is_some();
            if exists(name) && !exists(&other_case) {
                path.push(name);
                continue;
            }
            // A Mac may write an accent apart from its letter.
            let folded = |name: &str| name.to_lowercase().nfd().collect::<String>();
            let wanted = folded(name);
            let alike = self.names_in(&path).into_iter().filter(|entry| folded(entry) == wanted);
            path.push(alike.min_by_key(|entry| (entry != name, entry.clone())).as_deref().unwrap_or(name));
        }
        path
    }
}

pub struct NoFiles;

impl FileSource for NoFiles {
    fn open(&self, _: &Path) -> io::Result<Box<dyn Read + '_>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn entry_type(&self, _: &Path) -> Option<EntryType> {
        None
    }

    fn names_in(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }

    fn real_path(&self, _: &Path) -> io::Result<PathBuf> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FileRequest {
    Script(PathBuf),
    Library(PathBuf),
    /// A file that a script names. It is found in any letter case, and only under `folder`.
    Under {
        folder: PathBuf,
        relative: String,
    },
    /// As `Under`, for a picture, a font or a mesh, which may be larger.
    Asset {
        folder: PathBuf,
        relative: String,
    },
}

impl FileRequest {
    /// Where the file is, or would be.
    pub fn path(&self, files: &dyn FileSource) -> PathBuf {
        match self {
            Self::Script(path) | Self::Library(path) => path.clone(),
            Self::Under { folder, relative } | Self::Asset { folder, relative } => {
                files.find_in_any_case(folder, relative)
            }
        }
    }

    /// Whether it is small enough to read again and again.
    pub fn is_source(&self) -> bool {
        matches!(self, Self::Script(_) | Self::Under { .. })
    }

    pub fn read(&self, files: &dyn FileSource) -> Contents {
        match self.read_bytes(files) {
            Ok(bytes) => Ok(Some(bytes.into())),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    /// The file's real path, if it may be read.
    pub fn locate(&self, files: &dyn FileSource) -> io::Result<PathBuf> {
        let path = files.real_path(&self.path(files))?;
        if let Self::Under { folder, .. } | Self::Asset { folder, .. } = self
            && !path.starts_with(files.real_path(folder)?)
        {
            return Err(io::Error::other("it is a link to a file outside the script's folder"));
        }
        if files.is_file(&path) { Ok(path) } else { Err(io::Error::other("it is not a file")) }
    }

    fn read_bytes(&self, files: &dyn FileSource) -> io::Result<Vec<u8>> {
        let limit = match self {
            Self::Library(_) => MAX_LIBRARY,
            Self::Asset { .. } => MAX_ASSET,
            _ => MAX_SOURCE,
        };
        let path = self.locate(files)?;
        let mut bytes = Vec::new();
        let stated = files.length(&path).unwrap_or(0);
        if stated > limit || files.open(&path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
        }
        Ok(bytes)
    }
}

/// Whether a name can be a part of a path without leaving its folder.
pub fn is_plain_name(name: &str) -> bool {
    (1..=LONGEST_NAME).contains(&name.len())
        && !name.starts_with('.')
        && !name.contains(['/', '\\', ':', '\0'])
        && !adit_system::is_reserved(name)
}

/// A path as an effect wrote it, with plain slashes, unless it could lead out of the effect's folder.
pub fn path_inside(written: &str) -> Option<String> {
    let path = written.replace('\\', "/");
    let path = path.strip_prefix("./").unwrap_or(&path).trim_end_matches('/');
    (path.len() <= LONGEST_NAME && path.split('/').all(is_plain_name)).then(|| path.into())
}

pub fn source_text(bytes: &[u8]) -> Result<String, String> {
    match encoding_rs::UTF_8.decode(bytes).0 {
        text if text.contains('\0') => {
            Err("this holds NUL bytes: it is binary, UTF-32, or UTF-16 with no BOM; save it as UTF-8".into())
        }
        text => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
    }
}

/// In any letter case.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}
