//! Where frames go. They are written in a hidden folder beside their place, and moved there once
//! all are whole.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use adit_engine::error::Error;
use tempfile::TempDir;

use super::animation::Loop;
use super::video::{Container, USUAL_QUALITY};
use crate::disk::or_here;
use crate::saving::destination;

/// Global, so that a signal's handler can remove it.
static STAGED: Mutex<Option<TempDir>> = Mutex::new(None);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Format {
    Single,
    Loop(Loop),
    /// With a quality from 1 to 100.
    Video(Container, u8),
    Numbered {
        before: String,
        digits: usize,
        after: String,
    },
}

pub struct Output {
    path: PathBuf,
    pub(super) format: Format,
}

impl Output {
    pub fn new(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let pattern = path.file_name().and_then(|name| numbered(name.to_str()?));
        let format = match extension.as_str() {
            "png" => pattern.unwrap_or(Format::Single),
            "gif" if pattern.is_none() => Format::Loop(Loop::Gif),
            "apng" if pattern.is_none() => Format::Loop(Loop::Png),
            "webp" if pattern.is_none() => Format::Loop(Loop::WebP),
            "mp4" if pattern.is_none() => Format::Video(Container::Mp4, USUAL_QUALITY),
            "webm" if pattern.is_none() => Format::Video(Container::WebM, USUAL_QUALITY),
            _ => {
                let message =
                    "an output ends in .png, .gif, .apng, .webp, .mp4 or .webm, or is a pattern like frames/%05d.png";
                return Err(Error::new(message).in_file(path.display()));
            }
        };
        Ok(Self { path: path.into(), format })
    }

    /// From 1 to 100. A WebP becomes lossy.
    pub fn with_quality(self, quality: u8) -> Result<Self, Error> {
        let container = match self.format {
            Format::Video(container, _) => container,
            Format::Loop(Loop::WebP) => Container::WebP,
            _ => return Err(Error::new("only .mp4, .webm and .webp have a quality").in_file(self.path.display())),
        };
        Ok(Self { format: Format::Video(container, quality), ..self })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_still(&self) -> bool {
        self.format == Format::Single
    }

    pub fn is_gif(&self) -> bool {
        self.format == Format::Loop(Loop::Gif)
    }

    pub(super) fn write_error(&self, error: io::Error) -> Error {
        Error::new(format!("cannot write: {error}")).in_file(self.path.display())
    }

    /// Fails if the file of one of these frames is among the inputs.
    pub(super) fn spare(&self, inputs: impl Iterator<Item = PathBuf>, frames: Range<u64>) -> Result<(), Error> {
        let inputs: HashSet<PathBuf> = inputs.filter_map(|path| path.canonicalize().ok()).collect();
        let count = if matches!(self.format, Format::Numbered { .. }) { usize::MAX } else { 1 };
        let mut files = frames.take(count).map(|frame| self.file(frame));
        match files.find(|file| file.canonicalize().is_ok_and(|real| inputs.contains(&real))) {
            Some(file) => {
                Err(Error::new("the effect reads this file; give the output another name").in_file(file.display()))
            }
            None => Ok(()),
        }
    }

    fn file(&self, frame: u64) -> PathBuf {
        match &self.format {
            Format::Numbered { before, digits, after } => {
                self.path.with_file_name(format!("{before}{frame:0digits$}{after}"))
            }
            _ => self.path.clone(),
        }
    }
}

/// A name that holds `%d`, or `%05d` and the like.
fn numbered(name: &str) -> Option<Format> {
    name.match_indices('%').find_map(|(start, _)| {
        let (digits, after) = name[start + 1..].split_once('d')?;
        let digits = if digits.is_empty() { 0 } else { digits.strip_prefix('0')?.parse::<u8>().ok()?.into() };
        Some(Format::Numbered { before: name[..start].into(), digits, after: after.into() })
    })
}

pub(super) struct Staging<'a> {
    output: &'a Output,
    /// Each staged file, and the name that it will have.
    files: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Staging<'a> {
    /// Fails at once if the output could not be written. Only a pattern may name a new folder.
    pub fn new(output: &'a Output) -> io::Result<Self> {
        let first = destination(&output.file(0))?;
        let mut folders = first.ancestors().skip(1).map(or_here);
        let folder = match output.format {
            Format::Numbered { .. } => folders.find(|folder| folder.exists()),
            _ => folders.next(),
        };
        let folder = folder.filter(|folder| folder.is_dir()).ok_or(io::Error::other("there is no such folder"))?;
        // tempfile's own message names the hidden folder, which the user never asked for.
        *staged() = Some(TempDir::with_prefix_in(".adit-", folder).map_err(|error| error.kind())?);
        Ok(Self { output, files: Vec::new() })
    }

    /// Returns its path too.
    pub fn create(&mut self, frame: u64) -> io::Result<(File, PathBuf)> {
        let name = self.output.file(frame);
        let staged = staged();
        destination(&name)?;
        let path = staged.as_ref().ok_or(io::ErrorKind::Interrupted)?.path().join(frame.to_string());
        let file = File::create(&path)?;
        self.files.push((path.clone(), name));
        Ok((file, path))
    }

    pub fn commit(self) -> io::Result<Vec<PathBuf>> {
        let _no_interruption = staged();
        fs::create_dir_all(self.output.path.parent().map_or(Path::new("."), or_here))?;
        for (path, name) in &self.files {
            fs::rename(path, destination(name)?)?;
        }
        Ok(self.files.iter().map(|(_, name)| name.clone()).collect())
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        staged().take();
    }
}

/// Any one file, which appears whole or not at all.
pub fn write_whole(path: &Path, write: impl FnOnce(File) -> io::Result<()>) -> Result<(), Error> {
    let output = Output { path: path.into(), format: Format::Single };
    let written = Staging::new(&output)
        .and_then(|mut staging| staging.create(0).and_then(|(file, _)| write(file)).and_then(|()| staging.commit()));
    written.map(drop).map_err(|error| output.write_error(error))
}

/// Removes what has been written so far, then ends the process with `exit`.
pub fn abandon_output(exit: fn() -> !) -> ! {
    let mut staged = staged();
    staged.take();
    exit()
}

fn staged() -> MutexGuard<'static, Option<TempDir>> {
    STAGED.lock().unwrap_or_else(PoisonError::into_inner)
}
