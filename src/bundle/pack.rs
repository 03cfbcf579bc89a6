//! Writes a bundle. The same files always give the same bytes.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipWriter};

use super::mach_o::{ALIGNMENT, Layout};

/// The zip's comment, and so the last bytes of a program that holds a demo, but for a signature. An adit that can play
/// one has this text in it.
const MARK: &str = "A demo made with adit. Format 1.";

/// Each file's bytes, by its path in the zip.
pub type Entries = BTreeMap<String, Arc<[u8]>>;

/// A copy of adit to put a demo behind.
pub struct Runtime(Vec<u8>);

impl Runtime {
    /// Without a path, it is this program.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let path = path.map_or_else(std::env::current_exe, |path| Ok(path.into()))?;
        if !path.is_file() {
            bail!("{}: no such file", path.display());
        }
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        if holds_demo(&path) {
            bail!("{}: this is a demo already; name a plain adit", path.display());
        } else if memchr::memmem::find(&bytes, MARK.as_bytes()).is_none() {
            bail!("{}: this is not an adit that can carry a demo", path.display());
        }
        Ok(Self(bytes))
    }

    pub fn is_for_windows(&self) -> bool {
        self.0.starts_with(b"MZ")
    }

    /// Marks a program for Windows as one that has a window, for which no console is opened.
    fn forgo_console(&mut self) -> Option<()> {
        const PLACE_OF_HEADER: usize = 0x3c;
        const SUBSYSTEM: usize = 0x5c;
        const WINDOWED: u8 = 2;
        let place = self.0.get(PLACE_OF_HEADER..).filter(|_| self.is_for_windows())?.first_chunk()?;
        let place = u32::from_le_bytes(*place) as usize;
        let header = self.0.get_mut(place..).filter(|header| header.starts_with(b"PE\0\0"))?;
        *header.get_mut(SUBSYSTEM)? = WINDOWED;
        Some(())
    }
}

pub fn holds_demo(program: &Path) -> bool {
    /// Enough for any program's load commands.
    const START: u64 = 32 << 10;
    let last_bytes = || -> io::Result<Vec<u8>> {
        let mut file = File::open(program)?;
        let mut start = Vec::new();
        (&file).take(START).read_to_end(&mut start)?;
        let end = Layout::of(&start).map_or(file.metadata()?.len(), |layout| layout.signed_length as u64);
        let mut bytes = vec![0; MARK.len() + ALIGNMENT];
        file.seek(SeekFrom::Start(end.saturating_sub(bytes.len() as u64)))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    };
    last_bytes().is_ok_and(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches('\0').ends_with(MARK))
}

/// The entry that `program` names may be run, once it is unpacked.
pub fn write_zip(entries: &Entries, program: Option<&str>) -> io::Result<Vec<u8>> {
    append_zip(Vec::new(), entries, program)
}

pub fn write_program(mut runtime: Runtime, entries: &Entries) -> io::Result<Vec<u8>> {
    runtime.forgo_console();
    let Some(layout) = Layout::of(&runtime.0) else { return append_zip(runtime.0, entries, None) };
    runtime.0.truncate(layout.signed_length);
    layout.sign(append_zip(runtime.0, entries, None)?)
}

fn append_zip(before: Vec<u8>, entries: &Entries, program: Option<&str>) -> io::Result<Vec<u8>> {
    let mut target = Cursor::new(before);
    target.seek(SeekFrom::End(0))?;
    let mut zip = ZipWriter::new(target);
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated).compression_level(Some(9));
    let options = options.system(System::Unix);
    for (name, bytes) in entries {
        zip.start_file(name, options.unix_permissions(if program == Some(name) { 0o755 } else { 0o644 }))?;
        zip.write_all(bytes)?;
    }
    zip.set_comment(MARK)?;
    Ok(zip.finish()?.into_inner())
}
