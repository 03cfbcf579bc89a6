//! A drawing call with all that it depends on, in the canvas's pixels.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point, Rect, Shape as _};

use super::bitmap::Area;
use super::blend::Blend;
use super::cover::Cells;
use super::filter::Filter;
use super::outline::Outline;
use super::paint::Paint;
use super::pixel::{Pixel, times};
use crate::ledger::{Charge, Ledger};

#[derive(Clone)]
pub(crate) struct Draw {
    pub shape: Shape,
    pub paint: Paint,
    pub blend: Blend,
    pub clip: Option<Arc<Mask>>,
    pub effects: Option<Arc<Effects>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    NonZero,
    EvenOdd,
}

#[derive(Clone)]
pub(crate) enum Shape {
    Rect(Rect),
    Fill(Arc<BezPath>, Rule),
    Stroke(Arc<BezPath>, Arc<Pen>),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Pen {
    pub width: f64,
    pub cap: Cap,
    pub join: Join,
    pub miter_limit: f64,
    pub dashes: Arc<[f64]>,
    pub dash_offset: f64,
    /// From the space in which the pen is round to the canvas.
    pub transform: Affine,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shadow {
    pub offset: [f64; 2],
    /// The blur's standard deviation.
    pub sigma: f64,
    pub color: Pixel,
}

#[derive(PartialEq)]
pub(crate) struct Effects {
    pub filters: Arc<[Filter]>,
    pub shadow: Option<Shadow>,
}

/// How much of each pixel a clip lets through.
pub(crate) struct Mask {
    pub area: Area,
    levels: Vec<u8>,
    /// The same for clips of the same shapes, to compare them without their pixels.
    pub signature: u64,
    _charge: Charge,
}

impl Shape {
    /// A path's inside, known as a rectangle if it is one.
    pub fn filling(path: Arc<BezPath>, rule: Rule) -> Self {
        as_rect(path.elements()).map_or(Self::Fill(path, rule), Self::Rect)
    }

    /// A rectangle that holds all of it.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Rect(rect) => *rect,
            Self::Fill(path, _) => path.control_box(),
            Self::Stroke(path, pen) => {
                let corner = if pen.join == Join::Miter { pen.miter_limit.max(1.5) } else { 1.5 };
                let reach = pen.width / 2.0 * corner * pen.transform.spectral_norm() + 1.0;
                path.control_box().inflate(reach, reach)
            }
        }
    }

    /// Chromium does not smooth the edges of what it clears, nor those of an upright image.
    pub fn snapped(self) -> Self {
        let Self::Rect(Rect { x0, y0, x1, y1 }) = self else { return self };
        let [x0, y0, x1, y1] = [x0, y0, x1, y1].map(|edge| (edge + 0.5).floor());
        Self::Rect(Rect { x0, y0, x1, y1 })
    }

    pub fn transformed(&self, transform: Affine) -> Self {
        match self {
            Self::Rect(rect) => Self::rect(*rect, transform),
            Self::Fill(path, rule) => Self::Fill(Arc::new(transform * &**path), *rule),
            Self::Stroke(path, pen) => {
                let pen = Pen { transform: transform * pen.transform, ..Pen::clone(pen) };
                Self::Stroke(Arc::new(transform * &**path), Arc::new(pen))
            }
        }
    }

    #[inline]
    pub fn rect(rect: Rect, transform: Affine) -> Self {
        match transform.as_coeffs() {
            [_, 0.0, 0.0, ..] | [0.0, _, _, 0.0, ..] => {
                Self::Rect(Rect::from_points(transform * rect.origin(), transform * Point::new(rect.x1, rect.y1)))
            }
            _ => Self::Fill(
                Arc::new(rect.path_elements(0.0).map(|element| transform * element).collect()),
                Rule::NonZero,
            ),
        }
    }
}

fn as_rect(elements: &[PathEl]) -> Option<Rect> {
    let [PathEl::MoveTo(a), PathEl::LineTo(b), PathEl::LineTo(c), PathEl::LineTo(d), ref rest @ ..] = *elements else {
        return None;
    };
    let is_upright =
        [b, d] == [(c.x, a.y).into(), (a.x, c.y).into()] || [d, b] == [(c.x, a.y).into(), (a.x, c.y).into()];
    let ends = rest.iter().all(|element| element.end_point().is_none_or(|end| end == a)) && rest.len() < 3;
    (is_upright && ends).then(|| Rect::from_points(a, c))
}

impl Draw {
    pub fn plain(shape: Shape, paint: Paint, blend: Blend) -> Self {
        Self { shape, paint, blend, clip: None, effects: None }
    }

    /// Whether it is sure to change nothing in this area.
    pub fn is_unseen(&self, area: Area) -> bool {
        let is_faint = matches!(self.paint, Paint::Solid(0)) && self.blend != Blend::Clear;
        let is_flat = match &self.shape {
            Shape::Rect(rect) => rect.is_zero_area(),
            Shape::Fill(path, _) | Shape::Stroke(path, _) => path.elements().len() < 2,
        };
        let is_outside = || self.effects.is_none() && area.touched(self.shape.bounds()).is_empty();
        !self.blend.is_unbounded() && (is_faint || is_flat || is_outside())
    }

    /// Whether nothing drawn earlier in this area shows after it.
    pub fn hides(&self, area: Area) -> bool {
        let is_opaque = match self.blend {
            Blend::Over => matches!(self.paint, Paint::Solid(pixel) if pixel >> 24 == 255),
            blend => matches!(blend, Blend::Clear | Blend::Copy | Blend::Replace),
        };
        let covers = matches!(self.shape, Shape::Rect(rect) if rect.contains_rect(area.rect()));
        covers && is_opaque && self.clip.is_none() && self.effects.is_none()
    }
}

impl Mask {
    /// What both a shape and an earlier mask let through, within an area.
    pub fn new(shape: &Shape, earlier: Option<&Self>, within: Area, signature: u64, ledger: &Ledger) -> Self {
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
        Self { area, signature, _charge: ledger.charge(levels.len()), levels }
    }

    /// The run must lie within its area.
    pub(super) fn run(&self, y: usize, left: usize, right: usize) -> &[u8] {
        &self.levels[(y - self.area.top) * self.area.width()..][left - self.area.left..right - self.area.left]
    }
}
