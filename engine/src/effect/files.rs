//! Reads an effect's files, and records what each reading gave, so that a version can be watched
//! for changes and started again from memory.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::saving::or_here;

pub(crate) const MAX_SOURCE: u64 = 4 << 20;
const MAX_LIBRARY: u64 = 256 << 20;

/// The files of one version of an effect.
pub type Readings = BTreeMap<Wanted, Contents>;

/// A file's bytes, nothing if it is missing, or why it cannot be read.
pub type Contents = Result<Option<Arc<[u8]>>, String>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Wanted {
    Script(PathBuf),
    Library(PathBuf),
    /// A file that a script names. It is found in any letter case, and only under `folder`.
    Under {
        folder: PathBuf,
        relative: String,
    },
}

impl Wanted {
    /// Where the file is, or would be.
    pub(crate) fn path(&self) -> PathBuf {
        match self {
            Self::Script(path) | Self::Library(path) => path.clone(),
            Self::Under { folder, relative } => relative.split('/').fold(folder.clone(), entry_in_any_case),
        }
    }

    pub(crate) fn read(&self) -> Contents {
        match self.read_bytes() {
            Ok(bytes) => Ok(Some(bytes.into())),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    /// The file's real path, if it may be read.
    pub(crate) fn locate(&self) -> io::Result<PathBuf> {
        let path = self.path().canonicalize()?;
        if let Self::Under { folder, .. } = self
            && !path.starts_with(or_here(folder).canonicalize()?)
        {
            return Err(io::Error::other("it is a link to a file outside the script's folder"));
        }
        if path.is_file() { Ok(path) } else { Err(io::Error::other("it is not a file")) }
    }

    fn read_bytes(&self) -> io::Result<Vec<u8>> {
        let limit = if matches!(self, Self::Library(_)) { MAX_LIBRARY } else { MAX_SOURCE };
        let mut bytes = Vec::new();
        File::open(self.locate()?)?.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
        }
        Ok(bytes)
    }
}

/// The name and the text of a file under a script's folder.
pub fn read_beside(folder: &Path, relative: &str) -> Option<(String, String)> {
    let wanted = Wanted::Under { folder: folder.into(), relative: relative.into() };
    Some((wanted.path().display().to_string(), source_text(&wanted.read().ok()??).ok()?))
}

pub(crate) fn source_text(bytes: &[u8]) -> Result<String, String> {
    match encoding_rs::UTF_8.decode(bytes).0 {
        text if text.contains('\0') => {
            Err("this holds NUL bytes: it is binary, UTF-32, or UTF-16 with no BOM; save it as UTF-8".into())
        }
        text => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
    }
}

pub(crate) fn entry_in_any_case(folder: PathBuf, name: &str) -> PathBuf {
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let wanted = name.to_lowercase();
    entry_names(&folder).filter(|entry| entry.to_lowercase() == wanted).min().map_or(exact, |entry| folder.join(entry))
}

pub(crate) fn entry_names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(or_here(folder)).into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok())
}
