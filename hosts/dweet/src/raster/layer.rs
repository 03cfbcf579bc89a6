//! A draw with a shadow, a filter or an unbounded mode is made apart first, and then drawn as an image.

use kurbo::{Affine, Vec2};

use super::bitmap::{Area, Bitmap};
use super::blend::Blend;
use super::draw::Draw;
use super::filter::{Filter, Shadow};
use super::paint::{Edge, Image, Paint};
use super::shape::Shape;

/// A wider blur is made at a smaller scale, where it is this wide.
const FINEST_SIGMA: f64 = 4.0;
/// A layer reaches at most this far beyond the canvas, in its own pixels.
const WIDEST_MARGIN: f64 = 1024.0;

pub(super) fn is_needed(draw: &Draw) -> bool {
    draw.effects.is_some() || draw.blend.is_unbounded()
}

/// The plain draws that it comes to. `render` draws on a layer.
pub(super) fn resolve(draw: &Draw, area: Area, render: fn(&mut Bitmap, &[Draw])) -> impl Iterator<Item = Draw> {
    let filters = draw.effects.as_ref().map_or(&[][..], |effects| &effects.filters);
    let shadow = draw.effects.as_ref().and_then(|effects| effects.shadow);
    let itself = match filters.is_empty() && !draw.blend.is_unbounded() {
        true => Draw { effects: None, ..draw.clone() },
        false => layer(draw, filters, None, area, render),
    };
    shadow.map(|shadow| layer(draw, filters, Some(shadow), area, render)).into_iter().chain([itself])
}

fn layer(
    draw: &Draw,
    filters: &[Filter],
    shadow: Option<Shadow>,
    area: Area,
    render: fn(&mut Bitmap, &[Draw]),
) -> Draw {
    let all = || filters.iter().copied().chain(shadow.map(|shadow| Filter::Blur(shadow.sigma)));
    let widest = all().filter(|filter| matches!(filter, Filter::Blur(_))).map(Filter::reach).fold(0.0, f64::max) / 3.0;
    let scale = 1.0 / (widest / FINEST_SIGMA).floor().max(1.0);
    let margin = (all().map(Filter::reach).sum::<f64>() * scale).min(WIDEST_MARGIN).ceil();
    let [right, down] = shadow.map_or([0.0; 2], |shadow| shadow.offset);
    let moved = Affine::translate((right, down)).then_scale(scale);

    let view = area.rect().scale_from_origin(scale).inflate(margin, margin);
    let place = moved.transform_rect_bbox(draw.shape.bounds()).inflate(margin, margin).intersect(view).expand();
    let mut bitmap = Bitmap::new(place.width() as usize, place.height() as usize);
    let origin: Vec2 = place.origin().to_vec2();
    let onto = moved.then_translate(-origin);
    render(&mut bitmap, &[Draw::plain(draw.shape.transformed(onto), draw.paint.transformed(onto), Blend::Over)]);
    Filter::apply_all(filters, &mut bitmap, scale);
    if let Some(shadow) = shadow {
        shadow.cast(&mut bitmap, scale);
    }

    let inverse = Affine::scale(scale).then_translate(-origin);
    let image =
        Image { bitmap: bitmap.into(), source: 0, inverse, edges: [Edge::Nothing; 2], is_smooth: true, alpha: 255 };
    let covered = if draw.blend.is_unbounded() { area.rect() } else { place.scale_from_origin(1.0 / scale) };
    Draw { shape: Shape::Rect(covered), paint: Paint::Image(image.into()), effects: None, ..draw.clone() }
}
