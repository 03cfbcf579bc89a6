//! Memory for pixels.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::path::Path;

use memmap2::MmapMut;

use crate::color::Pixel;

pub enum Store {
    Own(Vec<Pixel>),
    /// A file that another process reads, and never shrinks.
    Shared(File, Option<MmapMut>),
}

impl Store {
    pub fn shared(path: &Path) -> io::Result<Self> {
        Ok(Self::Shared(File::options().read(true).write(true).open(path)?, None))
    }

    /// Makes room for at least `count` pixels, and keeps those that are there.
    pub fn reserve(&mut self, count: usize) -> io::Result<()> {
        let is_short = count > self.pixels().len();
        match self {
            Self::Own(pixels) if is_short => pixels.resize(count, 0),
            Self::Shared(file, map) if is_short => {
                file.set_len(file.metadata()?.len().max((count * size_of::<Pixel>()) as u64))?;
                // SAFETY: the file never shrinks, and only this process writes to it from here on.
                *map = Some(unsafe { MmapMut::map_mut(&*file) }?);
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    pub fn pixels(&mut self) -> &mut [Pixel] {
        match self {
            Self::Own(pixels) => pixels,
            Self::Shared(_, map) => {
                map.as_deref_mut().and_then(|bytes| bytemuck::try_cast_slice_mut(bytes).ok()).unwrap_or_default()
            }
        }
    }
}
