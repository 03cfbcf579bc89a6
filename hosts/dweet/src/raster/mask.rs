//! A clip, as a level for each pixel.

use super::bitmap::Area;
use super::cover::Cells;
use super::outline::Outline;
use super::pixel::times;
use super::shape::Shape;
use crate::memory::{Charge, MemoryCounter};

/// How much of each pixel a clip lets through.
pub(crate) struct Mask {
    pub area: Area,
    levels: Vec<u8>,
    /// The same for clips of the same shapes, to compare them without their pixels.
    pub signature: u64,
    _charge: Charge,
}

impl Mask {
    /// What both a shape and an earlier mask let through, within an area.
    pub fn new(shape: &Shape, earlier: Option<&Self>, within: Area, signature: u64, memory: &MemoryCounter) -> Self {
        let within = earlier.map_or(within, |earlier| earlier.area);
        let outline = Outline::of(shape, within);
        let area = if outline.area.is_empty() { Area::default() } else { outline.area };
        let mut levels = vec![0; area.width() * area.height()];
        Cells::default().cover(&outline, area, &mut |y, left, right, level| {
            let run = &mut levels[(y - area.top) * area.width()..][left - area.left..right - area.left];
            match earlier {
                None => run.fill(level),
                Some(earlier) => {
                    let both = |before: &u8| times((*before).into(), level.into()) as u8;
                    run.iter_mut().zip(earlier.run(y, left, right)).for_each(|(to, before)| *to = both(before));
                }
            }
        });
        Self { area, signature, _charge: memory.charge(levels.len()), levels }
    }

    /// The run must lie within its area.
    pub(super) fn run(&self, y: usize, left: usize, right: usize) -> &[u8] {
        &self.levels[(y - self.area.top) * self.area.width()..][left - self.area.left..right - self.area.left]
    }
}
