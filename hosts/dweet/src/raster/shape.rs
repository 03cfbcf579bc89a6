//! What a draw covers, in the canvas's pixels.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point, Rect, Shape as _};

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
