//! Memory that two processes see.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

pub use memmap2::MmapMut as View;

use super::flavour::{Removal, scratch_file};

pub struct SharedMemory {
    file: File,
    name: PathBuf,
    _removal: Option<Removal>,
}

impl SharedMemory {
    pub fn new() -> io::Result<Self> {
        let (file, name, removal) = scratch_file()?;
        Ok(Self { file, name, _removal: Some(removal) })
    }

    pub fn open(name: &Path) -> io::Result<Self> {
        Ok(Self { file: File::options().read(true).write(true).open(name)?, name: name.into(), _removal: None })
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Its first bytes, which are zeros where it has to grow. The two processes must take turns to write.
    pub fn view(&self, bytes: usize) -> io::Result<View> {
        if self.file.metadata()?.len() < bytes as u64 {
            self.file.set_len(bytes as u64)?;
        }
        // SAFETY: the file never shrinks, and any bytes are valid in it.
        unsafe { memmap2::MmapOptions::new().len(bytes).map_mut(&self.file) }
    }
}
