//! The settings of a tunnel.
#![allow(unsafe_code)]

use crate::abi::{self, Data};
use crate::color::Color;
use crate::defaults;
use crate::guard::guard;

pub(crate) type Formula<'a> = Box<dyn FnMut(i64, i64, f64, f64) -> f64 + 'a>;
type Stylist<'a> = Box<dyn FnMut(i64, f64, f64, &mut Look) + 'a>;

/// A tunnel to draw, with the settings and defaults of Lua's `tunnel`.
pub struct Tunnel<'a> {
    settings: abi::Tunnel,
    shape: Formula<'a>,
    lights: Formula<'a>,
    look: Stylist<'a>,
}

/// How a layer's fill meets the nearer ones.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Blend {
    Add = 0,
    Over = 1,
    Screen = 2,
}

/// What can vary by layer. Lengths are in radii.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// The layer's middle, with y down.
    pub center: [f64; 2],
    /// Turns the layer clockwise.
    pub roll: f64,
    /// The fill.
    pub color: Color,
    /// The fill's strength, which starts at 0.06.
    pub opacity: f64,
    /// How the fill meets the nearer ones.
    pub blend: Blend,
    /// How brightly the sides are stroked, from 0 to 1.
    pub gate: f64,
    /// The gate's colour.
    pub gate_color: Color,
    /// The gate's stroke.
    pub gate_width: f64,
    /// How far the gate's bars are down, from 0 to 1.
    pub bars: f64,
    /// The lights' colour.
    pub light_color: Color,
    /// A light's diameter.
    pub light_size: f64,
    /// The strength of a light's halo.
    pub light_glow: f64,
}

impl<'a> Tunnel<'a> {
    /// A plain tunnel, seen from `t` layers along it.
    pub fn at(t: f64) -> Self {
        let settings = abi::Tunnel {
            size: size_of::<abi::Tunnel>(),
            t,
            arc: defaults::ARC,
            length: 0,
            layers: defaults::LAYERS,
            sides: defaults::SIDES,
            clip: 1,
            background: 0,
            background_color: Color::BLACK.0,
            data: std::ptr::null_mut(),
            shape: Some(shape),
            lights: Some(lights),
            look: Some(look),
        };
        Self {
            settings,
            shape: Box::new(|_, _, _, _| 1.0),
            lights: Box::new(|_, _, _, _| 0.0),
            look: Box::new(|_, _, _, _| {}),
        }
    }

    /// A function of `(j, p, t, a)` that gives each point's radius.
    pub fn shape(self, radius: impl FnMut(i64, i64, f64, f64) -> f64 + 'a) -> Self {
        Self { shape: Box::new(radius), ..self }
    }

    /// A function of `(j, p, t, a)` that gives each light's brightness, as a `bool` or a number.
    pub fn lights<L: Into<f64>>(self, mut light: impl FnMut(i64, i64, f64, f64) -> L + 'a) -> Self {
        Self { lights: Box::new(move |j, p, t, a| light(j, p, t, a).into()), ..self }
    }

    /// A function of `(p, t, distance, look)` that changes each layer's look.
    pub fn look(self, change: impl FnMut(i64, f64, f64, &mut Look) + 'a) -> Self {
        Self { look: Box::new(change), ..self }
    }

    /// How many layers are in sight, up to 1,024.
    pub fn layers(mut self, layers: u32) -> Self {
        self.settings.layers = layers;
        self
    }

    /// How many points a layer has, up to 1,024.
    pub fn sides(mut self, sides: u32) -> Self {
        self.settings.sides = sides;
        self
    }

    /// The angle that the points span.
    pub fn arc(mut self, radians: f64) -> Self {
        self.settings.arc = radians;
        self
    }

    /// Where `p` and `t` wrap.
    pub fn length(mut self, layers: u64) -> Self {
        self.settings.length = layers;
        self
    }

    /// Whether a layer hides what lies outside it.
    pub fn clip(mut self, clip: bool) -> Self {
        self.settings.clip = clip.into();
        self
    }

    /// What lies behind: a colour, or with `None` the canvas.
    pub fn background(mut self, color: Option<Color>) -> Self {
        self.settings.background = if color.is_some() { 2 } else { 1 };
        self.settings.background_color = color.unwrap_or(Color::BLACK).0;
        self
    }

    /// Valid while `self` stays where it is.
    pub(crate) fn for_host(&mut self) -> abi::Tunnel {
        abi::Tunnel { data: (&raw mut *self).cast(), ..self.settings }
    }
}

unsafe extern "C" fn shape(data: Data, j: i64, p: i64, t: f64, a: f64) -> f64 {
    // SAFETY: the host hands back the pointer from `for_host`, for one call at a time.
    guard(|| unsafe { ((*data.cast::<Tunnel>()).shape)(j, p, t, a) })
}

unsafe extern "C" fn lights(data: Data, j: i64, p: i64, t: f64, a: f64) -> f64 {
    // SAFETY: as in `shape`.
    guard(|| unsafe { ((*data.cast::<Tunnel>()).lights)(j, p, t, a) })
}

unsafe extern "C" fn look(data: Data, p: i64, t: f64, distance: f64, theirs: &mut abi::Look) {
    let abi::Look { size, center, roll, opacity, gate, gate_width, bars, light_size, light_glow, .. } = *theirs;
    let [color, gate_color, light_color] = [theirs.color, theirs.gate_color, theirs.light_color].map(Color);
    let blend = Blend::Add;
    let mut look = Look {
        center,
        roll,
        color,
        opacity,
        blend,
        gate,
        gate_color,
        gate_width,
        bars,
        light_color,
        light_size,
        light_glow,
    };
    // SAFETY: as in `shape`.
    guard(|| unsafe { ((*data.cast::<Tunnel>()).look)(p, t, distance, &mut look) });
    let Look { center, roll, opacity, gate, gate_width, bars, light_size, light_glow, .. } = look;
    let [color, gate_color, light_color] = [look.color.0, look.gate_color.0, look.light_color.0];
    let blend = look.blend as u64;
    *theirs = abi::Look {
        size,
        center,
        roll,
        opacity,
        gate,
        gate_width,
        bars,
        light_size,
        light_glow,
        color,
        gate_color,
        light_color,
        blend,
    };
}
