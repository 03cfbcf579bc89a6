//! Memory for pixels.

use std::io;
use std::path::Path;

use adit_system::{SharedMemory, View};

use crate::color::Pixel;

pub enum Store {
    Own(Vec<Pixel>),
    /// Another process reads it.
    Shared(SharedMemory, Option<View>),
}

impl Store {
    pub fn shared(path: &Path) -> io::Result<Self> {
        Ok(Self::Shared(SharedMemory::open(path)?, None))
    }

    /// Makes room for at least `count` pixels, and keeps those that are there.
    pub fn reserve(&mut self, count: usize) -> io::Result<()> {
        let is_short = count > self.pixels().len();
        match self {
            Self::Own(pixels) if is_short => pixels.resize(count, 0),
            Self::Shared(memory, view) if is_short => *view = Some(memory.view(count * size_of::<Pixel>())?),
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
