//! A file for readers that seek, whether it is on the disk or was in a zip.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

/// As with a `File`, a shared reference reads it.
pub(crate) enum Opened {
    OnDisk(File),
    Unpacked(Mutex<Cursor<Vec<u8>>>),
}

impl Opened {
    pub fn length(&self) -> io::Result<u64> {
        match self {
            Self::OnDisk(file) => Ok(file.metadata()?.len()),
            Self::Unpacked(bytes) => Ok(bytes.lock().unwrap_or_else(PoisonError::into_inner).get_ref().len() as u64),
        }
    }
}

impl Read for &Opened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Opened::OnDisk(file) => (&*file).read(buffer),
            Opened::Unpacked(bytes) => bytes.lock().unwrap_or_else(PoisonError::into_inner).read(buffer),
        }
    }
}

impl Seek for &Opened {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        match self {
            Opened::OnDisk(file) => (&*file).seek(place),
            Opened::Unpacked(bytes) => bytes.lock().unwrap_or_else(PoisonError::into_inner).seek(place),
        }
    }
}
