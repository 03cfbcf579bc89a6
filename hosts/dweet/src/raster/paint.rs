//! What a shape is filled with.

use std::f64::consts::TAU;
use std::sync::Arc;

use kurbo::{Affine, Circle, Point, Vec2};

use super::bitmap::Bitmap;
use super::pixel::{Pixel, Rgba, mix, times};

const RAMP: usize = 1024;

#[derive(Clone)]
pub(crate) enum Paint {
    Solid(Pixel),
    Gradient(Arc<Gradient>),
    Image(Arc<Image>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spread {
    Linear(Point, Point),
    Radial(Circle, Circle),
    Conic(Point, f64),
}

#[derive(Clone)]
pub(crate) struct Gradient {
    pub spread: Spread,
    pub ramp: Arc<[Pixel]>,
    /// From the canvas to the gradient's space.
    pub inverse: Affine,
    pub alpha: u8,
}

/// What lies beyond an image's border.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Edge {
    Extend,
    Repeat,
    Nothing,
}

#[derive(Clone)]
pub(crate) struct Image {
    pub bitmap: Arc<Bitmap>,
    /// Tells one source from another, to compare draws without their pixels.
    pub source: u64,
    /// From the canvas to the bitmap.
    pub inverse: Affine,
    pub edges: [Edge; 2],
    pub is_smooth: bool,
    pub alpha: u8,
}

impl Paint {
    /// The same paint on a canvas that has been moved so.
    pub fn transformed(&self, transform: Affine) -> Self {
        match self {
            Self::Solid(_) => self.clone(),
            Self::Gradient(gradient) => Self::Gradient(
                Gradient { inverse: gradient.inverse * transform.inverse(), ..Gradient::clone(gradient) }.into(),
            ),
            Self::Image(image) => {
                Self::Image(Image { inverse: image.inverse * transform.inverse(), ..Image::clone(image) }.into())
            }
        }
    }

    /// The colours of a run that starts at this pixel.
    pub(super) fn shade(&self, x: usize, y: usize, run: &mut [Pixel]) {
        let along = |inverse: Affine| {
            let [a, b, ..] = inverse.as_coeffs();
            (inverse * Point::new(x as f64 + 0.5, y as f64 + 0.5), Vec2::new(a, b))
        };
        let alpha = match self {
            Self::Solid(pixel) => return run.fill(*pixel),
            Self::Gradient(gradient) => {
                let (start, step) = along(gradient.inverse);
                for (index, pixel) in run.iter_mut().enumerate() {
                    let place = gradient.spread.place(start + step * index as f64);
                    *pixel = place.map_or(0, |place| gradient.ramp[((place * RAMP as f64) as usize).min(RAMP - 1)]);
                }
                gradient.alpha
            }
            Self::Image(image) => {
                let (start, step) = along(image.inverse);
                image.sample(start, step, run);
                image.alpha
            }
        };
        if alpha < 255 {
            run.iter_mut().for_each(|pixel| *pixel = times(*pixel, alpha.into()));
        }
    }
}

impl Gradient {
    /// Stops are in order.
    pub fn ramp(stops: &[(f32, Rgba)]) -> Arc<[Pixel]> {
        let color = |index: usize| {
            let place = index as f32 / (RAMP - 1) as f32;
            let next = stops.partition_point(|(offset, _)| *offset <= place && index > 0);
            match (stops.get(next.wrapping_sub(1)), stops.get(next)) {
                (Some((start, from)), Some((end, to))) => {
                    let part = (place - start) / (end - start);
                    Rgba([0, 1, 2, 3].map(|i| from.0[i] + (to.0[i] - from.0[i]) * part)).pixel()
                }
                (before, after) => before.or(after).map_or(0, |(_, color)| color.pixel()),
            }
        };
        (0..RAMP).map(color).collect()
    }
}

impl Spread {
    /// How far along the gradient a point is.
    pub fn place(self, point: Point) -> Option<f64> {
        match self {
            Self::Linear(from, to) => (from != to).then(|| (point - from).dot(to - from) / (to - from).hypot2()),
            Self::Conic(center, angle) => Some((((point - center).atan2() - angle) / TAU).rem_euclid(1.0)),
            Self::Radial(from, to) => {
                // The largest place whose circle goes through the point, and has a radius.
                let shift = to.center - from.center;
                let growth = to.radius - from.radius;
                let offset = point - from.center;
                let a = shift.hypot2() - growth * growth;
                let b = offset.dot(shift) + from.radius * growth;
                let c = offset.hypot2() - from.radius * from.radius;
                let root = (b * b - a * c).sqrt() * a.signum();
                let places = if a == 0.0 { [c / (2.0 * b); 2] } else { [(b + root) / a, (b - root) / a] };
                places.into_iter().find(|place| place.is_finite() && from.radius + place * growth >= 0.0)
            }
        }
    }
}

impl Image {
    fn sample(&self, start: Point, step: Vec2, run: &mut [Pixel]) {
        let Bitmap { width, height, ref pixels, .. } = *self.bitmap;
        if pixels.is_empty() {
            return run.fill(0);
        }
        // With 32 bits of fraction.
        let fixed = |value: f64| (value * 4_294_967_296.0) as i64;
        let half = if self.is_smooth { 0.5 } else { 1e-6 };
        let [mut x, mut y] = [start.x - half, start.y - half].map(fixed);
        let [dx, dy] = [step.x, step.y].map(fixed);
        let weight = |value: i64| if self.is_smooth { (value >> 24) as u32 & 0xff } else { 0 };
        let is_inside = |x: i64, y: i64, across: usize, down: usize| {
            x >= 0 && y >= 0 && x as usize + across <= width && y as usize + down <= height
        };
        if (dx, dy, weight(x), weight(y)) == (1 << 32, 0, 0, 0) && is_inside(x >> 32, y >> 32, run.len(), 1) {
            return run.copy_from_slice(&self.bitmap.row((y >> 32) as usize)[(x >> 32) as usize..][..run.len()]);
        }
        for pixel in run {
            let column = x >> 32;
            let row = y >> 32;
            let [a, b, c, d] = if is_inside(column, row, 2, 2) {
                let square = &pixels[row as usize * width + column as usize..][..width + 2];
                [square[0], square[1], square[width], square[width + 1]]
            } else {
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| self.beyond(column + right, row + down))
            };
            *pixel = mix(mix(a, b, weight(x)), mix(c, d, weight(x)), weight(y));
            x = x.wrapping_add(dx);
            y = y.wrapping_add(dy);
        }
    }

    fn beyond(&self, x: i64, y: i64) -> Pixel {
        let inside = |place: i64, size: usize, edge: Edge| match edge {
            Edge::Extend => Some(place.clamp(0, size as i64 - 1) as usize),
            Edge::Repeat => Some(place.rem_euclid(size as i64) as usize),
            Edge::Nothing => usize::try_from(place).ok().filter(|&place| place < size),
        };
        let place = inside(x, self.bitmap.width, self.edges[0]).zip(inside(y, self.bitmap.height, self.edges[1]));
        place.map_or(0, |(x, y)| self.bitmap.row(y)[x])
    }
}
