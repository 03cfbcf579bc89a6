//! Pixels that two processes see.
//!
//! The stage makes two slots for each runner. The runner draws in the one that is not being shown,
//! and only between a request and its reply. A slot grows but never shrinks, so a map stays valid.
#![allow(unsafe_code)]

use std::io::{self, Write};
use std::sync::Arc;

use memmap2::Mmap;

use crate::canvas::scale;
use crate::color::Pixel;
use crate::geometry::Size;
use crate::memory_file::MemoryFile;

/// A finished frame. It stays whole until its runner is asked for the frame after next.
#[derive(Clone)]
pub struct Picture {
    map: Arc<Mmap>,
    size: Size,
}

impl Picture {
    pub fn size(&self) -> Size {
        self.size
    }

    pub fn pixels(&self) -> &[Pixel] {
        bytemuck::cast_slice(&self.map[..self.size.pixel_count() * size_of::<Pixel>()])
    }

    /// Scales it as large as fits, between black bars.
    pub(crate) fn fit_into(&self, target: &mut [Pixel], size: Size) {
        scale::fit(self.pixels(), self.size, target, size);
    }
}

/// The stage's end. The runner's is a canvas's store.
pub(super) struct Slot {
    pub memory: MemoryFile,
    map: Option<Arc<Mmap>>,
}

impl Slot {
    pub fn holding(picture: Option<&Picture>) -> io::Result<Self> {
        let mut memory = MemoryFile::new()?;
        memory.file.write_all(picture.map_or(&[], |picture| bytemuck::cast_slice(picture.pixels())))?;
        Ok(Self { memory, map: None })
    }

    pub fn picture(&mut self, size: Size) -> io::Result<Picture> {
        let fits = |map: &Arc<Mmap>| map.len() >= size.pixel_count() * size_of::<Pixel>();
        if !self.map.as_ref().is_some_and(fits) {
            // SAFETY: the file never shrinks, and any bytes are valid pixels.
            self.map = Some(Arc::new(unsafe { Mmap::map(&self.memory.file) }?));
        }
        let map = self.map.clone().filter(fits).ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(Picture { map, size })
    }
}
