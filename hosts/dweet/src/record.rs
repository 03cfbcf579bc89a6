//! A frame's calls, as what they draw and not as they are spelt.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use kurbo::{Affine, BezPath, PathEl, Point};

use crate::css::serialize;
use crate::page::Page;
use crate::raster::{Area, Blend, Draw, Paint, Pen, Rgba, Rule, Shape};

/// Coordinates this close, in pixels, are the same: a quarter of the finest step that shows.
const NEAR: f64 = 1e-3;
const ELEMENTS_SHOWN: usize = 4;

pub struct Record {
    pub(crate) calls: Vec<Call>,
    pub(crate) page: Page,
    /// Whether a throw ended the frame, or a handler, early.
    pub has_thrown: bool,
}

pub struct Call {
    pub(crate) name: &'static str,
    pub(crate) arguments: Arguments,
    pub(crate) canvas: u64,
    pub(crate) area: Area,
    pub(crate) draw: Draw,
}

pub(crate) enum Arguments {
    None,
    Rect([f64; 4]),
    Other(String),
}

impl Record {
    /// The calls that can be seen.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    pub fn has_style_of(&self, other: &Self) -> bool {
        self.page == other.page
    }

    /// The place of the first call that differs, or that only one of them makes.
    pub fn first_difference(&self, other: &Self) -> Option<usize> {
        let same = self.calls.iter().zip(&other.calls).take_while(|(a, b)| a.draws_as(b)).count();
        (same < self.calls.len().max(other.calls.len())).then_some(same)
    }

    pub fn agrees(&self, other: &Self) -> bool {
        self.has_style_of(other) && self.first_difference(other).is_none()
    }
}

impl Call {
    fn draws_as(&self, other: &Self) -> bool {
        let a = &self.draw;
        let b = &other.draw;
        let [clip, other_clip] = [a, b].map(|draw| draw.clip.as_ref().map(|mask| mask.signature));
        (self.canvas, self.area, a.blend, clip, &a.effects)
            == (other.canvas, other.area, b.blend, other_clip, &b.effects)
            && same_paint(&a.paint, &b.paint)
            && match (&a.shape, &b.shape) {
                (Shape::Rect(rect), Shape::Rect(other)) => {
                    let seen =
                        |rect: &kurbo::Rect| if a.effects.is_none() { rect.intersect(self.area.rect()) } else { *rect };
                    let [a, b] = [rect, other].map(seen).map(|rect| [rect.x0, rect.y0, rect.x1, rect.y1]);
                    all_near(&a, &b)
                }
                (Shape::Fill(a, rule), Shape::Fill(b, other_rule)) => rule == other_rule && same_path(a, b),
                (Shape::Stroke(a, pen), Shape::Stroke(b, other_pen)) => same_pen(pen, other_pen) && same_path(a, b),
                _ => false,
            }
    }
}

fn all_near(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= NEAR || a.total_cmp(b).is_eq())
}

/// Whether two transforms put all of a large canvas in the same place.
fn same_transform(a: Affine, b: Affine) -> bool {
    let [a, b] = [a, b].map(|transform| (transform * Affine::scale(2048.0)).as_coeffs());
    all_near(&a, &b)
}

fn same_paint(a: &Paint, b: &Paint) -> bool {
    match (a, b) {
        (Paint::Solid(a), Paint::Solid(b)) => a == b,
        (Paint::Gradient(a), Paint::Gradient(b)) => {
            (a.spread, a.alpha, &a.ramp) == (b.spread, b.alpha, &b.ramp) && same_transform(a.inverse, b.inverse)
        }
        (Paint::Image(a), Paint::Image(b)) => {
            (a.source, a.edges, a.is_smooth, a.alpha) == (b.source, b.edges, b.is_smooth, b.alpha)
                && same_transform(a.inverse, b.inverse)
        }
        _ => false,
    }
}

fn same_pen(a: &Pen, b: &Pen) -> bool {
    let numbers = |pen: &Pen| {
        let [a, b, c, d, ..] = pen.transform.as_coeffs().map(|factor| factor * pen.width);
        [a, b, c, d, pen.width, pen.miter_limit, if pen.dashes.is_empty() { 0.0 } else { pen.dash_offset }]
    };
    (a.cap, a.join, &a.dashes) == (b.cap, b.join, &b.dashes) && all_near(&numbers(a), &numbers(b))
}

fn coordinates(element: PathEl) -> [f64; 6] {
    let [a, b, c] = match element {
        PathEl::MoveTo(a) | PathEl::LineTo(a) => [a; 3],
        PathEl::QuadTo(a, b) => [a, b, b],
        PathEl::CurveTo(a, b, c) => [a, b, c],
        PathEl::ClosePath => [Point::ZERO; 3],
    };
    [a.x, a.y, b.x, b.y, c.x, c.y]
}

fn same_path(a: &BezPath, b: &BezPath) -> bool {
    let same =
        |(a, b): (PathEl, PathEl)| discriminant(&a) == discriminant(&b) && all_near(&coordinates(a), &coordinates(b));
    a.elements().len() == b.elements().len() && a.iter().zip(b.iter()).all(same)
}

/// A number for a clip, from its path and that of the clip before.
pub(crate) fn signature(path: &BezPath, rule: Rule, earlier: u64) -> u64 {
    let mut hasher = DefaultHasher::new();
    (earlier, rule == Rule::EvenOdd).hash(&mut hasher);
    path.iter().for_each(|element| {
        (discriminant(&element), coordinates(element).map(|value| (value / NEAR).round() as i64)).hash(&mut hasher)
    });
    hasher.finish()
}

/// To three decimals, with no needless zeros.
pub(crate) fn listed(numbers: &[f64]) -> String {
    let short = |number: &f64| {
        if number.abs() < 1e15 { ((number * 1e3).round() / 1e3 + 0.0).to_string() } else { format!("{number:.3e}") }
    };
    numbers.iter().map(short).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.name;
        let Draw { shape, paint, blend, clip, effects } = &self.draw;
        match (&self.arguments, shape) {
            (Arguments::Rect(rect), _) => write!(f, "{name}({})", listed(rect))?,
            (Arguments::Other(text), _) => write!(f, "{name}({text})")?,
            (Arguments::None, Shape::Rect(rect)) => {
                write!(f, "{name}() of rect({})", listed(&[rect.x0, rect.y0, rect.width(), rect.height()]))?
            }
            (Arguments::None, Shape::Fill(path, _) | Shape::Stroke(path, _)) => {
                let ends: Vec<String> = path
                    .iter()
                    .filter_map(|element| element.end_point())
                    .map(|end| format!("({})", listed(&[end.x, end.y])))
                    .collect();
                let last = &ends[ends.len().saturating_sub(ELEMENTS_SHOWN)..];
                write!(f, "{name}() of a path of {} points that ends {}", ends.len(), last.join(" "))?;
            }
        }
        if let Shape::Stroke(_, pen) = shape {
            write!(f, ", {} wide", listed(&[pen.width]))?;
        }
        match (paint, blend) {
            (_, Blend::Clear) | (Paint::Image(_), _) => {}
            (Paint::Solid(pixel), _) => write!(f, " in {}", serialize(Rgba::of(*pixel)))?,
            (Paint::Gradient(_), _) => write!(f, " in a gradient")?,
        }
        if let (Arguments::Rect([x, y, width, height]), bounds) = (&self.arguments, shape.bounds())
            && matches!(shape, Shape::Rect(_) | Shape::Fill(..))
            && *blend != Blend::Clear
            && !all_near(
                &[x.min(x + width), y.min(y + height), width.abs(), height.abs()],
                &[bounds.x0, bounds.y0, bounds.width(), bounds.height()],
            )
        {
            write!(
                f,
                ", transformed to within ({})",
                listed(&[bounds.x0, bounds.y0, bounds.width(), bounds.height()])
            )?;
        }
        let mode =
            Blend::NAMES.iter().find(|(_, known)| known == blend && !matches!(blend, Blend::Over | Blend::Clear));
        let notes = [
            mode.map(|(name, _)| *name),
            clip.as_ref().map(|_| "clipped"),
            effects.as_ref().map(|_| "with a shadow or filter"),
        ];
        notes.into_iter().flatten().try_for_each(|note| write!(f, ", {note}"))
    }
}
