//! Pixels that two processes see.
//!
//! The stage makes two slots for each runner. The runner writes only between a request and its reply, and never to the
//! slot of its last frame. So before each request, a picture that is still in the other slot is copied out of it.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock, Weak};

use adit_engine::canvas::{Finished, scale};
use adit_engine::color::Pixel;
use adit_engine::geometry::Size;
use adit_system::{SharedMemory, View};

enum Storage {
    Shared(Arc<View>),
    Own(Vec<Pixel>),
}

impl Storage {
    fn pixels(&self) -> &[Pixel] {
        match self {
            Self::Shared(map) => bytemuck::cast_slice(map),
            Self::Own(pixels) => pixels,
        }
    }
}

/// A finished frame. It never changes, however long it is kept.
#[derive(Clone)]
pub struct Picture {
    storage: Arc<RwLock<Storage>>,
    size: Size,
    is_fixed: bool,
}

impl Picture {
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether the effect chose its size.
    pub(crate) fn is_fixed(&self) -> bool {
        self.is_fixed
    }

    /// The runner cannot be asked to draw over the pixels until `read` returns.
    pub fn with_pixels<T>(&self, read: impl FnOnce(&[Pixel]) -> T) -> T {
        let storage = self.storage.read().unwrap_or_else(PoisonError::into_inner);
        read(&storage.pixels()[..self.size.pixel_count()])
    }

    /// Scales it as large as fits, between black bars.
    pub(crate) fn fit_into(&self, target: &mut [Pixel], size: Size) {
        self.with_pixels(|pixels| scale::fit(pixels, self.size, target, size));
    }
}

#[derive(Clone)]
struct Slot {
    memory: Arc<SharedMemory>,
    map: Option<Arc<View>>,
    /// What all the pictures in this slot share.
    lent: Weak<RwLock<Storage>>,
}

impl Slot {
    fn new() -> io::Result<Self> {
        Ok(Self { memory: SharedMemory::new()?.into(), map: None, lent: Weak::new() })
    }

    fn picture(&mut self, Finished { size, fixed, .. }: Finished) -> io::Result<Picture> {
        let bytes = size.pixel_count() * size_of::<Pixel>();
        let map = match self.map.clone().filter(|map| map.len() >= bytes) {
            Some(map) => map,
            None => {
                self.release();
                self.map.insert(self.memory.view(bytes)?.into()).clone()
            }
        };
        // A frame that draws nothing stays in the slot of the last.
        let storage = self.lent.upgrade().unwrap_or_else(|| Arc::new(RwLock::new(Storage::Shared(map))));
        self.lent = Arc::downgrade(&storage);
        Ok(Picture { storage, size, is_fixed: fixed })
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self.map.as_mut().and_then(Arc::get_mut).and_then(|map| map.get_mut(..bytes.len())) {
            Some(mapped) => mapped.copy_from_slice(bytes),
            None => self.memory.view(bytes.len())?.copy_from_slice(bytes),
        }
        Ok(())
    }

    /// Gives the pictures in this slot their own copy. Usually none is left.
    fn release(&mut self) {
        if let Some(storage) = std::mem::take(&mut self.lent).upgrade() {
            let mut storage = storage.write().unwrap_or_else(PoisonError::into_inner);
            *storage = Storage::Own(storage.pixels().into());
        }
    }
}

/// The stage's end. The runner's is a canvas's two stores.
#[derive(Clone)]
pub(crate) struct Slots {
    slots: [Slot; 2],
    /// The one that holds the last frame.
    shown: usize,
}

impl Slots {
    /// The picture to carry on from goes in the second. No runner may still draw in those that are `used`.
    pub fn new(picture: Option<&Picture>, used: Option<Self>) -> io::Result<Self> {
        let mut slots = match used {
            Some(used) => used.slots,
            None => [Slot::new()?, Slot::new()?],
        };
        slots.iter_mut().for_each(Slot::release);
        if let Some(picture) = picture {
            picture.with_pixels(|pixels| slots[1].write(bytemuck::cast_slice(pixels)))?;
        }
        Ok(Self { slots, shown: 1 })
    }

    pub fn paths(&self) -> [PathBuf; 2] {
        self.slots.each_ref().map(|slot| slot.memory.name().into())
    }

    pub fn picture(&mut self, finished: Finished) -> io::Result<Picture> {
        self.shown = finished.store & 1;
        self.slots[self.shown].picture(finished)
    }

    /// Call it before each request.
    pub fn release_spare(&mut self) {
        self.slots[self.shown ^ 1].release();
    }
}

#[cfg(test)]
mod tests {
    use adit_engine::canvas::{Canvas, Store};
    use adit_engine::color::Color;

    use super::*;

    #[test]
    fn a_picture_that_is_kept_outlives_the_frames_that_reuse_its_slot() {
        let mut slots = Slots::new(None, None).unwrap();
        let stores = slots.paths().map(|path| Store::shared(&path).unwrap());
        let mut canvas = Canvas::in_stores(stores, Size::clamped(4, 4), None).unwrap();
        // A frame with no colour draws nothing.
        let frames = [(4, Some(1)), (4, Some(2)), (4, None), (4, Some(3)), (64, Some(4)), (2, Some(5)), (2, Some(6))];
        let pictures = frames.map(|(side, color)| {
            slots.release_spare();
            canvas.begin_frame(Size::clamped(side, side)).unwrap();
            if let Some(color) = color {
                canvas.clear(Color::hex(color));
            }
            slots.picture(canvas.end_frame()).unwrap()
        });
        drop(Slots::new(pictures.first(), Some(slots)).unwrap());
        for (picture, color) in pictures.iter().zip([1, 2, 2, 3, 4, 5, 6]) {
            let expected = vec![Color::hex(color).to_pixel(); picture.size().pixel_count()];
            assert_eq!(picture.with_pixels(<[_]>::to_vec), expected);
        }
    }
}
