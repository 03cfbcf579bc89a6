//! From the viewer's position and an effect's formulas to geometry in pixels.

use adit_sdk::defaults;
use vello_cpu::kurbo::Affine;

use super::scene::{Gate, Layer, Light, Scene};
use crate::canvas::{Canvas, growth};
use crate::color::{Blend, Color, unit};
use crate::geometry::{Point, sides};

/// The most layers, and the most sides.
pub const MAX_COUNT: usize = 1024;

/// The part of the visible layers over which the farthest ones fade in.
const FAR_FADE: f64 = 0.25;
const BAR_COUNT: i32 = 9;
/// Lengths are clamped here, far off screen, so that scaling them cannot overflow.
const HUGE: f64 = 1e9;
/// Beyond 2^52 a position has no fraction left to move by.
pub(crate) const FARTHEST: f64 = (1u64 << 52) as f64;

#[derive(Clone, Copy, Debug)]
pub enum Background {
    /// Near black, unless something has been drawn in this frame.
    Automatic,
    Keep,
    Color(Color),
}

impl Background {
    pub fn color(self, is_blank: bool) -> Option<Color> {
        match self {
            Self::Automatic => is_blank.then_some(Color::hex(defaults::BACKGROUND)),
            Self::Keep => None,
            Self::Color(color) => Some(color),
        }
    }
}

/// The angle of point `j`, clockwise from straight up.
pub(crate) fn angle_of(j: usize, sides: usize, arc: f64) -> f64 {
    (j as f64 + 0.5 - sides as f64 / 2.0) * arc / sides as f64
}

/// What holds for the whole tunnel.
#[derive(Clone, Copy, Debug)]
pub struct Tunnel {
    pub t: f64,
    pub layers: usize,
    pub sides: usize,
    pub arc: f64,
    pub length: Option<i64>,
    pub clip: bool,
    pub background: Background,
}

impl Default for Tunnel {
    fn default() -> Self {
        Self {
            t: 0.0,
            layers: defaults::LAYERS as usize,
            sides: defaults::SIDES as usize,
            arc: defaults::ARC,
            length: None,
            clip: true,
            background: Background::Automatic,
        }
    }
}

/// Layer `p`, seen from `t`, which is `distance` before it.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub p: i64,
    pub t: f64,
    pub distance: f64,
}

/// What can vary by layer. Lengths are in radii.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub center: Point,
    pub roll: f64,
    pub color: Color,
    /// `None` is a faint glow, or solid if the blend is `Over`.
    pub opacity: Option<f32>,
    pub blend: Blend,
    pub gate: f32,
    pub gate_color: Color,
    pub gate_width: f64,
    /// How far the gate's bars are down, from 0 to 1.
    pub bars: f64,
    pub light_color: Color,
    pub light_size: f64,
    pub light_glow: f32,
}

impl Look {
    pub fn is_finite(&self) -> bool {
        self.center.is_finite() && [self.roll, self.gate_width, self.light_size].iter().all(|length| length.is_finite())
    }
}

impl Default for Look {
    fn default() -> Self {
        Self {
            center: Point::ZERO,
            roll: 0.0,
            color: Color::hex(defaults::COLOR),
            opacity: None,
            blend: Blend::Add,
            gate: 0.0,
            gate_color: Color::hex(defaults::GATE_COLOR),
            gate_width: defaults::GATE_WIDTH,
            bars: 0.0,
            light_color: Color::hex(defaults::LIGHT_COLOR),
            light_size: defaults::LIGHT_SIZE,
            light_glow: defaults::LIGHT_GLOW as f32,
        }
    }
}

/// A point of a layer: the shapeshifter's and the switcher's answers.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub radius: f64,
    pub light: f64,
}

/// The formulas of an effect.
pub trait Design {
    type Error;

    fn look(&mut self, place: Place) -> Result<Look, Self::Error>;
    fn vertex(&mut self, j: usize, place: Place, angle: f64) -> Result<Vertex, Self::Error>;
}

impl Tunnel {
    /// Geometry that is not finite is left out. `view` is what [`Tunnel::view`] says of the canvas.
    pub fn lay_out<D: Design>(&self, design: &mut D, view: View) -> Result<Scene, D::Error> {
        let background = self.background.color(view.blank);
        let angle = |j| angle_of(j, self.sides, self.arc);
        let mut layers = Vec::with_capacity(self.layers);
        for place in self.places() {
            let look = design.look(place)?;
            let mut points = Vec::with_capacity(self.sides);
            for j in 0..self.sides {
                let Vertex { radius, light } = design.vertex(j, place, angle(j))?;
                if radius.is_finite() {
                    let (sin, cos) = angle(j).sin_cos();
                    let radius = radius.clamp(-HUGE, HUGE);
                    points.push((Point::new(radius * sin, -radius * cos), unit(light.abs() as f32)));
                }
            }
            // A layer with nothing left of it must not hide those behind it.
            if !points.is_empty() && look.center.is_finite() && look.roll.is_finite() && self.arc.is_finite() {
                layers.push(self.layer(place, &look, &points, view));
            }
        }
        Ok(Scene { background, clip: self.clip, layers })
    }

    /// Taken apart from [`Tunnel::lay_out`], since an effect's formulas may use the canvas too.
    pub fn view(canvas: &Canvas) -> View {
        let whole = canvas.size().area().rect();
        View { middle: whole.center(), height: whole.height(), blank: !canvas.is_drawn(), transform: canvas.transform }
    }

    fn places(&self) -> impl Iterator<Item = Place> {
        let t = self.length.map_or(self.t, |length| self.t.rem_euclid(length as f64)).clamp(-FARTHEST, FARTHEST);
        let count = if self.t.is_finite() { self.layers as i64 } else { 0 };
        (1..=count).map(move |step| {
            let p = t.floor() as i64 + step;
            Place { p: self.length.map_or(p, |length| p.rem_euclid(length)), t, distance: p as f64 - t }
        })
    }

    fn layer(&self, place: Place, look: &Look, points: &[(Point, f32)], view: View) -> Layer {
        let scale = view.height / place.distance.max(1.0 / HUGE);
        let center = (look.center.x.clamp(-HUGE, HUGE), look.center.y.clamp(-HUGE, HUGE));
        let to_pixels = Affine::rotate(look.roll).then_translate(center.into()).then_scale(scale);
        let to_pixels = to_pixels.then_translate(view.middle.to_vec2());
        let to_pixels = view.transform.map_or(to_pixels, |outer| outer * to_pixels);
        let scale = scale * view.transform.map_or(1.0, growth);
        let fade = self.fade(place.distance);

        let local: Vec<Point> = points.iter().map(|&(point, _)| point).collect();
        let gate = (look.gate > 0.0).then(|| Gate {
            segments: sides(&local)
                .chain(bars(&local, look.bars))
                .map(|ends| ends.map(|end| to_pixels * end))
                .collect(),
            width: look.gate_width * scale,
            color: look.gate_color.faded(look.gate.min(1.0) * fade),
        });
        let lights = points.iter().filter(|(_, brightness)| *brightness > 0.0).map(|&(point, brightness)| Light {
            at: to_pixels * point,
            radius: look.light_size * scale / 2.0,
            glow: look.light_glow,
            color: look.light_color.faded(brightness * fade),
        });
        let opacity = look.opacity.unwrap_or(if look.blend == Blend::Over { 1.0 } else { defaults::OPACITY as f32 });
        Layer {
            outline: local.iter().map(|&point| to_pixels * point).collect(),
            fill: look.color.faded(unit(opacity) * fade),
            blend: look.blend,
            gate,
            lights: lights.collect(),
        }
    }

    /// Zero where a layer appears and where it passes the viewer, so that nothing pops.
    fn fade(&self, distance: f64) -> f32 {
        let layers = self.layers as f64;
        let far = (layers - distance) / (layers * FAR_FADE).max(1.0);
        (distance.min(1.0) * far.min(1.0)) as f32
    }
}

#[derive(Clone, Copy)]
pub struct View {
    middle: Point,
    height: f64,
    blank: bool,
    transform: Option<Affine>,
}

/// Upright bars that hang from the outline, `lowered` of the way to its foot.
fn bars(outline: &[Point], lowered: f64) -> impl Iterator<Item = [Point; 2]> {
    let bounds = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
    const NOTHING: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);
    let (left, right) = outline.iter().map(|point| point.x).fold(NOTHING, bounds);
    let (roof, floor) = outline.iter().map(|point| point.y).fold(NOTHING, bounds);
    let tips = roof + (floor - roof) * lowered.min(1.0);
    (1..=BAR_COUNT).filter(move |_| lowered > 0.0).filter_map(move |bar| {
        let x = left + (right - left) * f64::from(bar) / f64::from(BAR_COUNT + 1);
        let crossings = sides(outline).filter(|[a, b]| (a.x <= x) != (b.x <= x));
        let (top, foot) = crossings.map(|[a, b]| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)).fold(NOTHING, bounds);
        (top < tips).then(|| [Point::new(x, top), Point::new(x, foot.min(tips))])
    })
}
