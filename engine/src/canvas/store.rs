//! Memory for pixels.

use std::io;
use std::path::Path;

use adit_system::{SharedMemory, View};

use crate::color::Pixel;
use crate::simd::LANES;

/// A vector that straddles two of the cache's lines is slower to write.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Line([Pixel; LANES]);

pub enum Store {
    Own(Vec<Line>),
    /// Another process reads it.
    Shared(SharedMemory, Option<View>),
}

impl Store {
    pub fn own(count: usize) -> Self {
        Self::Own(vec![Line::default(); count.div_ceil(LANES)])
    }

    pub fn shared(path: &Path) -> io::Result<Self> {
        Ok(Self::Shared(SharedMemory::open(path)?, None))
    }

    /// Makes room for at least `count` pixels, and keeps those that are there.
    pub fn reserve(&mut self, count: usize) -> io::Result<()> {
        let is_short = count > self.pixels().len();
        match self {
            Self::Own(lines) if is_short => lines.resize(count.div_ceil(LANES), Line::default()),
            Self::Shared(memory, view) if is_short => *view = Some(memory.view(count * size_of::<Pixel>())?),
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    pub fn pixels(&mut self) -> &mut [Pixel] {
        match self {
            Self::Own(lines) => bytemuck::cast_slice_mut(lines),
            Self::Shared(_, map) => {
                map.as_deref_mut().and_then(|bytes| bytemuck::try_cast_slice_mut(bytes).ok()).unwrap_or_default()
            }
        }
    }
}
