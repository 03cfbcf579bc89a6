//! A plugin's tunnel.

use std::convert::Infallible;

use adit_engine::color::{Blend, Color};
use adit_engine::geometry::Point;
use adit_engine::tunnel::{Background, Design, Look, MAX_COUNT, Place, Tunnel, Vertex};
use adit_sdk::{abi, defaults};

use crate::catalog::NativeFormula;
use crate::foreign::{numbered, refuse};
use crate::surface::Surface;

pub(crate) fn draw(surface: &Surface, settings: &abi::Tunnel) {
    let layers = settings.layers as usize;
    let sides = settings.sides as usize;
    if layers > MAX_COUNT || !(1..=MAX_COUNT).contains(&sides) {
        refuse(format!("a tunnel is limited to {MAX_COUNT} layers, and 1 to {MAX_COUNT} sides"));
    }
    let tunnel = Tunnel {
        t: settings.t,
        layers,
        sides,
        arc: settings.arc,
        length: settings.length.try_into().ok().filter(|&length| length > 0),
        clip: settings.clip != 0,
        background: background(settings.background, settings.background_color),
    };
    surface.draw(&[tunnel.t, tunnel.arc], |_| {});
    surface.context.report_tunnel(&tunnel);
    let view = Tunnel::view(&surface.canvas());
    let Ok(scene) = tunnel.lay_out(&mut Foreign { surface, settings }, view);
    scene.draw(&mut surface.canvas());
}

struct Foreign<'a> {
    surface: &'a Surface,
    settings: &'a abi::Tunnel,
}

impl Design for Foreign<'_> {
    type Error = Infallible;

    fn look(&mut self, place: Place) -> Result<Look, Infallible> {
        let usual = Look::default();
        let mut theirs = abi::Look {
            size: size_of::<abi::Look>(),
            center: [usual.center.x, usual.center.y],
            roll: usual.roll,
            opacity: f64::from(defaults::OPACITY as f32),
            gate: usual.gate.into(),
            gate_width: usual.gate_width,
            bars: usual.bars,
            light_size: usual.light_size,
            light_glow: usual.light_glow.into(),
            color: usual.color.channels(),
            gate_color: usual.gate_color.channels(),
            light_color: usual.light_color.channels(),
            blend: 0,
        };
        if let Some(change) = self.settings.look {
            // SAFETY: the plugin gave this function and its data, for the length of the call.
            unsafe { change(self.settings.data, place.p, place.t, place.distance, &mut theirs) };
        }
        let look = Look {
            center: Point::new(theirs.center[0], theirs.center[1]),
            roll: theirs.roll,
            color: Color::new(theirs.color),
            opacity: Some(theirs.opacity as f32),
            blend: numbered(Blend::OF_TUNNELS, theirs.blend, "blend").1,
            gate: theirs.gate as f32,
            gate_color: Color::new(theirs.gate_color),
            gate_width: theirs.gate_width,
            bars: theirs.bars,
            light_color: Color::new(theirs.light_color),
            light_size: theirs.light_size,
            light_glow: theirs.light_glow as f32,
        };
        if !look.is_finite() {
            self.surface.warn_of_geometry();
        }
        Ok(look)
    }

    fn vertex(&mut self, j: usize, place: Place, angle: f64) -> Result<Vertex, Infallible> {
        Ok(vertex(self.surface, self.settings.data, [self.settings.shape, self.settings.lights], j, place, angle))
    }
}

pub(crate) fn background(number: u32, color: abi::Rgba) -> Background {
    numbered(
        [Background::Automatic, Background::Keep, Background::Color(Color::new(color))],
        number.into(),
        "background",
    )
}

pub(crate) fn vertex(
    surface: &Surface,
    data: abi::Data,
    [shape, lights]: [Option<abi::Formula>; 2],
    j: usize,
    place: Place,
    angle: f64,
) -> Vertex {
    let answer = |formula| NativeFormula { data, formula }.answer(j, place.p, place.t, angle);
    let radius = shape.map_or(1.0, answer);
    if !radius.is_finite() {
        surface.warn_of_geometry();
    }
    Vertex { radius, light: lights.map_or(0.0, answer) }
}
