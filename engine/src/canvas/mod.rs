//! The canvas that effects draw on.
//!
//! A [`Canvas`] has two [`Store`]s and draws each frame in the one that does not hold the last,
//! so a frame that fails half way spoils nothing. `shapes` and `text` turn drawing calls into `marks`, or
//! polygons for vello_cpu, which the `painter` queues. Opaque rectangles become `slabs`. `transformed` moves those
//! shapes first. `blit` draws another canvas, or a [`Picture`], through a `sampler`. `light` blurs, on a `plane` of
//! finer levels. A `grid` of a few pixels is spread over all.

mod blit;
mod font;
mod glyph;
mod grid;
mod light;
mod marks;
mod painter;
mod picture;
mod plane;
mod sampler;
pub mod scale;
mod shapes;
mod slabs;
mod store;
#[cfg(test)]
mod tests;
mod text;
mod transformed;

use std::io;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::color::{Color, Pixel};
use crate::geometry::{Affine, Area, Point, Rect, Size};
pub use blit::Blit;
pub use font::Font;
pub use glyph::bitmap;
pub use grid::{Grid, enlarge};
pub use light::Bloom;
use marks::{Form, Mark};
use painter::Painter;
pub use picture::Picture;
pub use sampler::{Sampler, Wrap};
pub use store::Store;
pub use text::{Align, Text};
pub(crate) use transformed::growth;
pub use transformed::placement;

/// Where a finished frame is, and how to show it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Finished {
    pub store: usize,
    pub size: Size,
    pub fixed: bool,
}

/// What the current store still lacks. It is put there only if the frame does not cover it first.
#[derive(Clone, Copy, PartialEq)]
enum Backdrop {
    Nothing,
    Black,
    LastFrame(Size),
    /// The canvas's `picture`.
    Picture,
}

pub struct Canvas {
    stores: [Store; 2],
    current: usize,
    backdrop: Backdrop,
    picture: Option<Arc<Picture>>,
    size: Size,
    /// The effect chose the size, and gets hard pixels.
    fixed: bool,
    frame_open: bool,
    drawn: bool,
    clip: Option<Rect>,
    clip_area: Area,
    /// Moves shapes, text and blits.
    pub transform: Option<Affine>,
    painter: Painter,
}

impl Canvas {
    /// A black canvas.
    pub fn new(size: Size) -> Self {
        Self::open([Store::own(size.pixel_count()), Store::own(0)], size, Backdrop::Black)
    }

    pub fn transparent(size: Size, fixed: bool) -> Self {
        Self { backdrop: Backdrop::Nothing, fixed, ..Self::new(size) }
    }

    /// It shares the picture's pixels until it is drawn on.
    pub fn of_picture(picture: Arc<Picture>, fixed: bool) -> Self {
        let empty = Self::open([Store::own(0), Store::own(0)], picture.size(), Backdrop::Picture);
        Self { picture: Some(picture), fixed, ..empty }
    }

    /// Drops all that is drawn, and goes on as if this picture, or black, were the last frame.
    pub fn carry_on_from(&mut self, picture: Option<Arc<Picture>>) {
        self.forget();
        self.backdrop = if picture.is_some() { Backdrop::Picture } else { Backdrop::Black };
        self.picture = picture;
        self.drawn = false;
    }

    /// The picture that it carries on from, until it is drawn on.
    pub fn shared_picture(&self) -> Option<&Arc<Picture>> {
        let is_untouched = self.backdrop == Backdrop::Picture && self.painter.is_empty();
        self.picture.as_ref().filter(|picture| is_untouched && picture.size() == self.size)
    }

    /// What it holds now.
    pub fn to_picture(&mut self) -> Arc<Picture> {
        let shared = self.shared_picture().cloned();
        shared.unwrap_or_else(|| Picture::new(self.size, self.sampler(Wrap::None).pixels.to_vec()).into())
    }

    /// A canvas that carries on from the picture of size `last` in the second store, if there is one.
    pub fn in_stores(mut stores: [Store; 2], size: Size, last: Option<Size>) -> io::Result<Self> {
        stores[0].reserve(size.pixel_count())?;
        stores[1].reserve(last.map_or(0, Size::pixel_count))?;
        Ok(Self::open(stores, size, last.map_or(Backdrop::Black, Backdrop::LastFrame)))
    }

    fn open(stores: [Store; 2], size: Size, backdrop: Backdrop) -> Self {
        let painter = Painter::default();
        Self {
            stores,
            current: 0,
            backdrop,
            picture: None,
            size,
            fixed: false,
            frame_open: true,
            drawn: false,
            clip: None,
            clip_area: size.area(),
            transform: None,
            painter,
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn is_fixed(&self) -> bool {
        self.fixed
    }

    /// Whether anything has been drawn in this frame.
    pub fn is_drawn(&self) -> bool {
        self.drawn
    }

    pub fn begin_frame(&mut self, offered: Size) -> io::Result<()> {
        if !self.frame_open {
            self.current ^= 1;
            self.backdrop = Backdrop::LastFrame(self.size);
            self.frame_open = true;
        }
        self.drawn = false;
        self.transform = None;
        self.resize(if self.fixed { self.size } else { offered })
    }

    /// What `begin_frame` is to the screen.
    pub fn begin_painting(&mut self) {
        self.drawn = false;
    }

    /// A painter's queues can be far larger than a canvas, so canvases that take turns share one.
    pub fn hand_painter_to(&mut self, next: &mut Self) {
        if !self.painter.is_empty() {
            self.pixels();
        }
        next.painter = std::mem::take(&mut self.painter);
    }

    pub fn end_frame(&mut self) -> Finished {
        if self.backdrop == Backdrop::LastFrame(self.size) && self.painter.is_empty() {
            self.current ^= 1;
            self.backdrop = Backdrop::Nothing;
        }
        self.pixels();
        self.frame_open = false;
        Finished { store: self.current, size: self.size, fixed: self.fixed }
    }

    pub fn fix_size(&mut self, size: Size) -> io::Result<()> {
        if !self.fixed && !self.painter.is_empty() {
            self.pixels();
        }
        self.resize(size)?;
        self.fixed = true;
        Ok(())
    }

    pub fn resize(&mut self, size: Size) -> io::Result<()> {
        self.stores[self.current].reserve(size.pixel_count())?;
        let has_picture = self.backdrop == Backdrop::Nothing || !self.painter.is_empty();
        if size != self.size && has_picture {
            let old = self.pixels().to_vec();
            scale::stretch(&old, self.size, self.stores[self.current].pixels(), size);
        }
        self.size = size;
        self.set_clip(self.clip);
        Ok(())
    }

    /// The picture so far, row by row.
    pub fn pixels(&mut self) -> &mut [Pixel] {
        if self.picture.is_some() {
            self.take_picture();
        }
        let [first, second] = &mut self.stores;
        let (store, other) = if self.current == 0 { (first, second) } else { (second, first) };
        let pixels = &mut store.pixels()[..self.size.pixel_count()];
        match std::mem::replace(&mut self.backdrop, Backdrop::Nothing) {
            Backdrop::Nothing | Backdrop::Picture => {}
            Backdrop::Black => pixels.fill(Color::BLACK.to_pixel()),
            Backdrop::LastFrame(size) => scale::stretch(other.pixels(), size, pixels, self.size),
        }
        self.painter.flush(pixels, self.size, self.fixed);
        pixels
    }

    #[cold]
    fn take_picture(&mut self) {
        let store = &mut self.stores[self.current];
        // Only a canvas that was made of a picture is short of room, and its own memory cannot fail to grow.
        store.reserve(self.size.pixel_count()).ok();
        if let Some(picture) = self.picture.take().filter(|_| self.backdrop == Backdrop::Picture) {
            scale::stretch(picture.pixels(), picture.size(), store.pixels(), self.size);
        }
    }

    /// The picture so far. While that is the last frame's, it is read where it lies.
    pub fn sampler(&mut self, wrap: Wrap) -> Sampler<'_> {
        let size = self.size;
        let is_untouched = self.backdrop == Backdrop::LastFrame(size) && self.painter.is_empty();
        let pixels = if self.shared_picture().is_some() {
            self.picture.as_deref().map(Picture::pixels).unwrap_or_default()
        } else if is_untouched {
            &self.stores[self.current ^ 1].pixels()[..size.pixel_count()]
        } else {
            self.pixels()
        };
        Sampler::new(pixels, size, wrap)
    }

    pub fn copy_into(&mut self, copy: &mut Vec<Pixel>) {
        self.sampler(Wrap::None).pixels.clone_into(copy);
    }

    /// The pixels, to draw on. A caller that `covers` the clip area promises to set all of it.
    pub fn pixels_to_draw(&mut self, covers: bool) -> &mut [Pixel] {
        if covers && self.clip_area() == self.size.area() {
            self.forget();
        }
        self.drawn = true;
        self.pixels()
    }

    /// For a caller that is about to cover everything.
    fn forget(&mut self) {
        self.backdrop = Backdrop::Nothing;
        self.painter.discard();
    }

    pub fn set_clip(&mut self, clip: Option<Rect>) {
        let whole = self.size.area();
        (self.clip, self.clip_area) = (clip, clip.map_or(whole, |clip| whole.within(clip)));
    }

    pub fn clip(&self) -> Option<Rect> {
        self.clip
    }

    pub fn clip_area(&self) -> Area {
        self.clip_area
    }

    /// Sets a pixel, if nothing has to be drawn first. Returns whether it is done.
    #[inline(always)]
    pub fn put(&mut self, x: usize, y: usize, pixel: Pixel) -> bool {
        let Area { left, top, right, bottom } = self.clip_area;
        let is_ready = self.drawn
            && matches!(self.backdrop, Backdrop::Nothing)
            && self.painter.is_empty()
            && self.transform.is_none();
        if is_ready
            && (left..right).contains(&x)
            && (top..bottom).contains(&y)
            && let Some(slot) = self.stores[self.current & 1].pixels().get_mut(y * self.size.width() + x)
        {
            *slot = pixel;
        }
        is_ready
    }

    /// Sets the clip area from whole rows, which start at its top.
    pub fn paste(&mut self, rows: &[Pixel]) {
        let area = self.clip_area;
        let width = self.size.width();
        let target = self.pixels_to_draw(true)[area.top * width..area.bottom * width].par_chunks_exact_mut(width);
        let columns = area.left..area.right;
        target
            .zip(rows.par_chunks_exact(width))
            .for_each(|(to, from)| to[columns.clone()].copy_from_slice(&from[columns.clone()]));
    }

    /// Draws another canvas as large as fits, leaving out its black if this frame has drawn already.
    pub fn stamp(&mut self, other: &mut Canvas) {
        if !self.drawn {
            self.clear(Color::BLACK);
        }
        let size = self.size;
        let from = other.size;
        let clip = self.clip_area();
        scale::stamp(other.pixels(), from, self.pixels_to_draw(false), size, clip);
    }

    /// `as_polygon` draws the same, for when polygons are waiting.
    fn mark(&mut self, form: Form, color: Color, as_polygon: impl FnOnce(&mut Self)) {
        if let (streak, true) = (self.painter.streak, self.painter.has_polygons()) {
            as_polygon(self);
            self.painter.streak = streak + 1;
        } else {
            self.painter.marks.extend(Mark::new(form, self.clip_area, color));
        }
        self.drawn = true;
        if self.painter.is_full() {
            self.pixels();
        }
    }

    /// Fills the contours together, by the nonzero rule.
    fn fill(&mut self, contours: &[impl AsRef<[Point]>], color: Color) {
        self.drawn = true;
        // Clipping to bands of rows bounds the memory that a very long outline takes.
        let clip = self.clip_area();
        let bands = (painter::batches_for(contours, clip)).min(clip.bottom - clip.top);
        for band in 0..bands {
            let [top, bottom] = [band, band + 1].map(|band| clip.top + (clip.bottom - clip.top) * band / bands);
            self.painter.queue(contours, Area { top, bottom, ..clip }, color);
            if self.painter.is_full() {
                self.pixels();
            }
        }
    }
}
