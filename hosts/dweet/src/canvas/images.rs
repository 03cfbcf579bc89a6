//! `drawImage`, patterns and image data.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use kurbo::{Affine, Rect};

use super::{Canvas, spanning};
use crate::raster::{Area, Bitmap, Blend, Draw, Edge, Image, Paint, Rgba, Shape};
use crate::record::{Arguments, listed};
use crate::shared::Mode;

fn hashed(value: impl std::hash::Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A part of a canvas, as it was when it was taken.
pub(crate) struct Piece {
    image: Image,
    /// Where it goes.
    target: Rect,
    arguments: [f64; 8],
}

impl Canvas {
    /// An image whose origin is the corner of `area`.
    pub fn snapshot(&mut self, area: Area) -> Image {
        let bitmap = match self.shared.mode {
            Mode::CallsOnly => Arc::default(),
            _ if area == self.surface.area => self.surface.bitmap().clone(),
            _ => self.surface.bitmap().cropped(area).into(),
        };
        let source = hashed((self.id, area.left, area.top, area.right, area.bottom));
        Image { bitmap, source, inverse: Affine::IDENTITY, edges: [Edge::Extend; 2], is_smooth: true, alpha: 255 }
    }

    /// What `drawImage` takes from this canvas, if anything.
    pub fn piece(&mut self, arguments: [f64; 8]) -> Option<Piece> {
        let [x, y, width, height, to @ ..] = arguments;
        let from = spanning([x, y, width, height]);
        let to = spanning(to);
        let seen = from.intersect(self.surface.area.rect());
        if seen.is_zero_area() || to.is_zero_area() {
            return None;
        }
        let stretch = Affine::scale_non_uniform(to.width() / from.width(), to.height() / from.height());
        let onto = stretch.pre_translate(-from.origin().to_vec2()).then_translate(to.origin().to_vec2());
        let area = self.surface.area.touched(seen.inflate(1.0, 1.0));
        let inverse = onto.inverse().then_translate(-area.rect().origin().to_vec2());
        Some(Piece {
            image: Image { inverse, ..self.snapshot(area) },
            target: onto.transform_rect_bbox(seen),
            arguments,
        })
    }

    pub fn draw_image(&mut self, Piece { image, target, arguments }: Piece) {
        let inverse = image.inverse * self.state.transform.inverse();
        let image = Image { inverse, is_smooth: self.state.is_smooth, alpha: self.state.alpha_level(), ..image };
        let shape = Shape::rect(target, self.state.transform).snapped();
        self.draw("drawImage", || Arguments::Other(listed(&arguments)), shape, Paint::Image(image.into()));
    }

    /// Straight RGBA, row by row.
    pub fn read(&mut self, [x, y]: [i32; 2], [width, height]: [usize; 2]) -> Vec<u8> {
        self.shared.has_read.set(true);
        let area = self.surface.area.touched(spanning([x.into(), y.into(), width as f64, height as f64]));
        let mut levels = vec![[0; 4]; width * height];
        if !area.is_empty() {
            let bitmap = self.surface.bitmap();
            let left = (area.left as i64 - i64::from(x)) as usize;
            for row in area.top..area.bottom {
                let target = levels[(row as i64 - i64::from(y)) as usize * width + left..].iter_mut();
                target
                    .zip(&bitmap.row(row)[area.left..area.right])
                    .for_each(|(to, &pixel)| *to = Rgba::of(pixel).bytes());
            }
        }
        levels.into_flattened()
    }

    /// Puts the `dirty` part of straight RGBA in place, whatever the state.
    pub fn write(&mut self, levels: &[u8], width: usize, [x, y]: [f64; 2], dirty: [f64; 4]) {
        let (levels, _) = levels.as_chunks::<4>();
        let seen = spanning(dirty).intersect(self.surface.area.rect() - kurbo::Vec2::new(x, y));
        let area = Area::sized(width, levels.len().checked_div(width).unwrap_or(0)).touched(seen);
        if area.is_empty() || seen.is_zero_area() {
            return;
        }
        let rows = (area.top..area.bottom).flat_map(|row| &levels[row * width..][area.left..area.right]);
        let pixels: Vec<_> = rows.map(|&bytes| Rgba::premultiplied(bytes)).collect();
        let source = if self.shared.mode == Mode::Drawing { 0 } else { hashed(&pixels) };
        let bitmap = Bitmap { width: area.width(), height: area.height(), pixels, ..Bitmap::default() }.into();
        let target = area.rect() + kurbo::Vec2::new(x, y);
        let inverse = Affine::translate(-target.origin().to_vec2());
        let paint = Paint::Image(
            Image { bitmap, source, inverse, edges: [Edge::Extend; 2], is_smooth: false, alpha: 255 }.into(),
        );
        let place = [target.x0, target.y0, target.width(), target.height()];
        self.submit("putImageData", || Arguments::Rect(place), Draw::plain(Shape::Rect(target), paint, Blend::Replace));
    }
}
