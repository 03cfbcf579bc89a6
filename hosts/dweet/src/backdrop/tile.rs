//! Where a layer's gradient lies on the canvas, in CSS pixels.

use std::f64::consts::{SQRT_2, TAU};

use kurbo::{Circle, Point, Vec2};

use super::ramp::Ramp;
use crate::css::{Direction, Extent, Form, Layer, Repeat};
use crate::raster::{Pixel, Spread};

/// A radius of nothing is drawn as a very small one.
const LEAST_RADIUS: f64 = 1e-6;

pub(super) struct Tile {
    corner: [f64; 2],
    size: [f64; 2],
    repeat: [Repeat; 2],
    spread: Spread,
    /// Heights are multiplied by this, which makes an ellipse a circle.
    stretch: f64,
    ramp: Ramp,
}

impl Tile {
    /// Nothing, if it has no area.
    pub fn new(layer: &Layer, canvas: [f64; 2]) -> Option<Self> {
        let size = [0, 1].map(|axis| {
            let side = layer.size[axis].map_or(canvas[axis], |side| side.of(canvas[axis]));
            if layer.repeat[axis] == Repeat::Round {
                canvas[axis] / (canvas[axis] / side).round().max(1.0)
            } else {
                side
            }
        });
        let corner = [0, 1].map(|axis| layer.position[axis].of(canvas[axis] - size[axis]));
        let (spread, stretch, length) = match layer.gradient.form {
            Form::Linear(direction) => {
                let line = line(direction, size);
                let middle = Point::new(size[0] / 2.0, size[1] / 2.0);
                (Spread::Linear(middle - line / 2.0, middle + line / 2.0), 1.0, line.hypot())
            }
            Form::Radial { center, is_circle, extent } => {
                let center = [0, 1].map(|axis| center[axis].of(size[axis]));
                let [across, down] = radii(extent, is_circle, center, size).map(|radius| radius.max(LEAST_RADIUS));
                let center = Point::new(center[0], center[1] * across / down);
                (Spread::Radial(Circle::new(center, 0.0), Circle::new(center, across)), across / down, across)
            }
            Form::Conic { center, start } => {
                let center = Point::new(center[0].of(size[0]), center[1].of(size[1]));
                (Spread::Conic(center, (start - 0.25) * TAU), 1.0, 1.0)
            }
        };
        let has_area = size.iter().all(|&side| side > 0.0);
        has_area.then(|| Self {
            corner,
            size,
            repeat: layer.repeat,
            spread,
            stretch,
            ramp: Ramp::new(layer.gradient, length),
        })
    }

    pub fn color(&self, place: [f64; 2]) -> Pixel {
        let inside = |axis: usize| {
            let offset = place[axis] - self.corner[axis];
            let side = self.size[axis];
            if (0.0..side).contains(&offset) {
                return Some(offset);
            }
            (self.repeat[axis] != Repeat::Never).then(|| offset - (offset / side).floor() * side)
        };
        let Some((x, y)) = inside(0).zip(inside(1)) else { return 0 };
        self.ramp.color(self.spread.place(Point::new(x, y * self.stretch)).unwrap_or(0.0))
    }
}

/// From the start of a linear gradient to its end. The corners are level with those.
fn line(direction: Direction, [width, height]: [f64; 2]) -> Vec2 {
    let unit = match direction {
        Direction::Turns(turns) => Vec2::from_angle((turns - 0.25) * TAU),
        Direction::Towards([across, down]) => Vec2::new(across * height, down * width).normalize(),
    };
    unit * ((unit.x * width).abs() + (unit.y * height).abs())
}

fn radii(extent: Extent, is_circle: bool, center: [f64; 2], size: [f64; 2]) -> [f64; 2] {
    let (is_farthest, is_corner) = match extent {
        Extent::Radii(radii) => return [0, 1].map(|axis| radii[axis].of(size[axis])),
        Extent::Reaching { is_farthest, is_corner } => (is_farthest, is_corner),
    };
    let choose = if is_farthest { f64::max } else { f64::min };
    let [across, down] = [0, 1].map(|axis| choose(center[axis].abs(), (size[axis] - center[axis]).abs()));
    match (is_circle, is_corner) {
        (true, true) => [across.hypot(down); 2],
        (true, false) => [choose(across, down); 2],
        (false, true) => [across * SQRT_2, down * SQRT_2],
        (false, false) => [across, down],
    }
}
