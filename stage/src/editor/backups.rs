//! The folder in which a file's unsaved text and its versions are kept.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

use adit_engine::files::FileSource;
use serde::{Deserialize, Serialize};

use crate::disk::{Disk, or_here};
use crate::saving::save;

const FORMAT: u32 = 1;
const UNSAVED: &str = "unsaved.toml";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Unsaved {
    version: u32,
    /// The file's text, from which the typing began.
    pub base: String,
    pub text: String,
}

impl Unsaved {
    pub fn new(base: &str, text: &str) -> Self {
        Self { version: FORMAT, base: base.into(), text: text.into() }
    }
}

#[derive(Clone)]
pub(super) struct Backups {
    pub folder: PathBuf,
}

/// A drive, or a server and its share, become plain folders.
fn folders_for(part: Component) -> Vec<OsString> {
    match part {
        Component::Normal(name) => vec![name.into()],
        Component::Prefix(prefix) => match prefix.kind() {
            Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => vec![char::from(letter).to_string().into()],
            Prefix::UNC(server, share) | Prefix::VerbatimUNC(server, share) => {
                vec!["UNC".into(), server.into(), share.into()]
            }
            Prefix::Verbatim(device) | Prefix::DeviceNS(device) => vec![device.into()],
        },
        _ => Vec::new(),
    }
}

impl Backups {
    /// Under the user's data folder, at the file's own whole path.
    pub fn of(file: &Path) -> io::Result<Self> {
        let absolute = std::path::absolute(file)?;
        let real = absolute
            .ancestors()
            .find_map(|known| Some(or_here(known).canonicalize().ok()?.join(absolute.strip_prefix(known).ok()?)));
        let real = real.unwrap_or(absolute);
        let parts = real.components().flat_map(folders_for);
        let data = dirs::data_local_dir().ok_or(io::Error::other("there is no home folder"))?;
        Ok(Self { folder: data.join("adit").join("live").join(parts.collect::<PathBuf>()) })
    }

    /// The lock lasts while the file is open. There is none if another editor has it.
    pub fn lock(&self) -> io::Result<Option<File>> {
        fs::create_dir_all(&self.folder)?;
        let file = File::create(self.folder.join("lock"))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            locked => locked.map(|()| Some(file)).map_err(io::Error::from),
        }
    }

    /// Text that cannot be read is an error, so that it is not overwritten.
    pub fn unsaved(&self) -> Result<Option<Unsaved>, String> {
        let path = self.folder.join(UNSAVED);
        let read = || match toml::from_str(&fs::read_to_string(&path).map_err(|error| error.to_string())?) {
            Ok(Unsaved { version, .. }) if version > FORMAT => Err("it needs a later adit".to_owned()),
            unsaved => unsaved.map_err(|error| error.message().to_owned()),
        };
        let unsaved = path.exists().then(read).transpose();
        unsaved.map_err(|why| format!("cannot read its unsaved text, so move {} away: {why}", path.display()))
    }

    pub fn set_unsaved(&self, unsaved: Option<&Unsaved>) -> io::Result<()> {
        match (unsaved, self.folder.join(UNSAVED)) {
            (Some(unsaved), path) => save(&path, toml::to_string(unsaved).map_err(io::Error::other)?.as_bytes()),
            (None, path) if path.exists() => fs::remove_file(path),
            _ => Ok(()),
        }
    }

    /// In order.
    pub fn version_numbers(&self) -> Vec<u64> {
        let number = |name: String| name.strip_suffix(".txt")?.parse::<u32>().ok().map(u64::from);
        let mut numbers: Vec<u64> = Disk.names_in(&self.folder).into_iter().filter_map(number).collect();
        numbers.sort();
        numbers
    }

    pub fn version(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number:06}.txt"))
    }
}
