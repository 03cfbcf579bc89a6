//! A centre line, and the settings of a tube along it.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU64, Ordering};

use crate::abi::{self, Data};
use crate::color::Color;
use crate::guard::guard;
use crate::tunnel::Formula;

type Panel<'a> = Box<dyn FnMut(i64, i64, f64, f64) -> Color + 'a>;
type Stylist<'a> = Box<dyn FnMut(i64, f64, f64, &mut RingLook) + 'a>;

static NEXT_LINE: AtomicU64 = AtomicU64::new(1);

/// A function of `s` that gives x, y and z.
pub struct CenterLine<'a> {
    curve: Box<dyn Fn(f64) -> [f64; 3] + 'a>,
    bishop: u64,
    period: f64,
}

impl<'a> CenterLine<'a> {
    /// Its axes come from yaw and pitch, so they are level, and flip where it runs straight up.
    pub fn level(curve: impl Fn(f64) -> [f64; 3] + 'a) -> Self {
        Self { curve: Box::new(curve), bishop: 0, period: 0.0 }
    }

    /// Its axes never flip. With a `period` it is closed. It remembers its way, so keep it from frame to frame.
    pub fn bishop(curve: impl Fn(f64) -> [f64; 3] + 'a, period: Option<f64>) -> Self {
        Self { bishop: NEXT_LINE.fetch_add(1, Ordering::Relaxed), period: period.unwrap_or(0.0), ..Self::level(curve) }
    }

    /// Valid while `self` stays where it is.
    pub(crate) fn for_host(&self) -> abi::CenterLine {
        let (size, data) = (size_of::<abi::CenterLine>(), (&raw const *self).cast_mut().cast());
        abi::CenterLine { size, data, point: Some(point), bishop: self.bishop, period: self.period }
    }
}

/// What can vary by ring. Lengths are in radii.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RingLook {
    /// The ring's lines.
    pub ring: Color,
    /// The lines to the next ring.
    pub rail: Color,
    /// The lines' width.
    pub width: f64,
    /// The strength of the halo of lines and lights.
    pub glow: f64,
    /// The lights' colour.
    pub light_color: Color,
    /// A light's diameter.
    pub light_size: f64,
}

/// A tube to draw, with the settings and defaults of Lua's `tube`.
pub struct Tube<'a> {
    settings: abi::Tube,
    shape: Formula<'a>,
    lights: Formula<'a>,
    panel: Panel<'a>,
    look: Stylist<'a>,
}

impl<'a> Tube<'a> {
    /// A wireframe around a viewer at `s`, with ring `p` at `p * spacing`.
    pub fn at(s: f64, radius: f64, spacing: f64) -> Self {
        let settings = abi::Tube {
            size: size_of::<abi::Tube>(),
            s,
            radius,
            spacing,
            arc: std::f64::consts::TAU,
            spin: 0.0,
            twist: 0.0,
            rings: 50,
            behind: 3,
            sides: 24,
            data: std::ptr::null_mut(),
            shape: Some(shape),
            lights: Some(lights),
            panel: Some(panel),
            look: Some(look),
        };
        let (shape, lights, panel) = (|_, _, _, _| 1.0, |_, _, _, _| 0.0, |_, _, _, _| Color::CLEAR);
        let look: Stylist = Box::new(|_, _, _, _| {});
        Self { settings, shape: Box::new(shape), lights: Box::new(lights), panel: Box::new(panel), look }
    }

    /// A shapeshifter, as the tunnel's.
    pub fn shape(self, radius: impl FnMut(i64, i64, f64, f64) -> f64 + 'a) -> Self {
        Self { shape: Box::new(radius), ..self }
    }

    /// A switcher, as the tunnel's.
    pub fn lights<L: Into<f64>>(self, mut light: impl FnMut(i64, i64, f64, f64) -> L + 'a) -> Self {
        Self { lights: Box::new(move |j, p, t, a| light(j, p, t, a).into()), ..self }
    }

    /// A function of `(j, p, t, a)` that gives each panel's colour. [`Color::CLEAR`] is a hole.
    pub fn panel(self, color: impl FnMut(i64, i64, f64, f64) -> Color + 'a) -> Self {
        Self { panel: Box::new(color), ..self }
    }

    /// A function of `(p, t, distance, look)` that changes each ring's look.
    pub fn look(self, change: impl FnMut(i64, f64, f64, &mut RingLook) + 'a) -> Self {
        Self { look: Box::new(change), ..self }
    }

    /// How many rings are ahead and behind, up to 1,024 each.
    pub fn rings(self, rings: u32, behind: u32) -> Self {
        Self { settings: abi::Tube { rings, behind, ..self.settings }, ..self }
    }

    /// How many points a ring has, up to 1,024, and the angle that they span.
    pub fn sides(self, sides: u32, arc: f64) -> Self {
        Self { settings: abi::Tube { sides, arc, ..self.settings }, ..self }
    }

    /// Turns each ring clockwise, by `spin + twist * s`.
    pub fn turn(self, spin: f64, twist: f64) -> Self {
        Self { settings: abi::Tube { spin, twist, ..self.settings }, ..self }
    }

    /// Valid while `self` stays where it is.
    pub(crate) fn for_host(&mut self) -> abi::Tube {
        abi::Tube { data: (&raw mut *self).cast(), ..self.settings }
    }
}

unsafe extern "C" fn point(data: Data, s: f64, point: &mut abi::Vector) {
    // SAFETY: the host hands back the pointer from `CenterLine::for_host`.
    *point = guard(|| unsafe { ((*data.cast::<CenterLine>()).curve)(s) });
}

unsafe extern "C" fn shape(data: Data, j: i64, p: i64, t: f64, a: f64) -> f64 {
    // SAFETY: the host hands back the pointer from `Tube::for_host`, for one call at a time.
    guard(|| unsafe { ((*data.cast::<Tube>()).shape)(j, p, t, a) })
}

unsafe extern "C" fn lights(data: Data, j: i64, p: i64, t: f64, a: f64) -> f64 {
    // SAFETY: as in `shape`.
    guard(|| unsafe { ((*data.cast::<Tube>()).lights)(j, p, t, a) })
}

unsafe extern "C" fn panel(data: Data, j: i64, p: i64, t: f64, a: f64, color: &mut abi::Rgba) {
    // SAFETY: as in `shape`.
    *color = guard(|| unsafe { ((*data.cast::<Tube>()).panel)(j, p, t, a) }).0;
}

unsafe extern "C" fn look(data: Data, p: i64, t: f64, distance: f64, theirs: &mut abi::RingLook) {
    let abi::RingLook { size, width, glow, light_size, .. } = *theirs;
    let [ring, rail, light_color] = [theirs.ring, theirs.rail, theirs.light_color].map(Color);
    let mut look = RingLook { ring, rail, width, glow, light_color, light_size };
    // SAFETY: as in `shape`.
    guard(|| unsafe { ((*data.cast::<Tube>()).look)(p, t, distance, &mut look) });
    let RingLook { ring: Color(ring), rail: Color(rail), width, glow, light_color: Color(light_color), light_size } =
        look;
    *theirs = abi::RingLook { size, width, glow, light_size, ring, rail, light_color };
}
