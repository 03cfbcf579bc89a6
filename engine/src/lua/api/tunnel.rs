//! `tunnel { ... }`.

use mlua::{Error, MultiValue, Result, Table, Value};

use super::call::{Call, Reading, boolean, choice, count, number, pair};
use super::formulas::{Formula, SHAPESHIFTER, SWITCHER, level, wrong_result};
use super::{Class, Declaration, Field, Section};
use crate::color::Blend;
use crate::geometry::Point;
use crate::tunnel::{Background, Design, Look, MAX_COUNT, Place, Tunnel, Vertex};

const LAYERS_A_SECOND: f64 = 3.6;
const BLENDS: [(&str, Blend); 3] = [("add", Blend::Add), ("over", Blend::Over), ("screen", Blend::Screen)];

pub(super) const SECTION: Section = Section {
    title: "The tunnel",
    about: "",
    functions: &[
        Declaration {
            name: "tunnel",
            parameters: "settings?: Tunnel",
            returns: "",
            help: "Draws the layers ahead of the viewer. Each one clips all that lies behind it.",
            call: draw,
        },
        Declaration {
            name: "js",
            parameters: "formula: string",
            returns: "formula: function",
            help: "A [JavaScript formula](golf.md#formulas) such as `js\"j%14>9\"`, as a function of `(j, p, t, a)`. A field that \
               varies by layer gives it `p` and `t`.",
            call: super::js::compile,
        },
    ],
};

const fn whole(name: &'static str, kind: &'static str, default: &'static str, help: &'static str) -> Field {
    Field { name, kind, by_layer: false, default, help }
}

const fn by_layer(name: &'static str, kind: &'static str, default: &'static str, help: &'static str) -> Field {
    Field { by_layer: true, ..whole(name, kind, default, help) }
}

pub(super) const SETTINGS: Class = Class {
    name: "Tunnel",
    fields: &[
        whole("t", "number", "`time * 3.6`", "The viewer's position, in layers."),
        whole("shape", "Shape", "1", "A shapeshifter: each point's radius. A list changes `every` 32 layers."),
        whole("lights", "Lights", "none", "A switcher: each point's brightness. A list changes `every` 16 layers."),
        whole("layers", "number", "24", "How many layers are in sight, up to 1,024."),
        whole("sides", "number", "24", "How many points a layer has, up to 1,024."),
        whole("arc", "number", "4.4", "The angle that the points span: an arch with a floor, or `2*pi` for a ring."),
        whole("length", "number", "endless", "`p` and `t` wrap here."),
        whole("clip", "boolean", "true", "Whether a layer hides what lies outside it."),
        whole(
            "background",
            "Color|false",
            "near black",
            "What lies behind. With `false`, or by default if this frame has drawn already, it is the canvas.",
        ),
        by_layer(
            "center",
            "Pair",
            "`{0, 0}`",
            "The layer's middle, in radii, with y down. A function may return `x, y`.",
        ),
        by_layer("roll", "number", "0", "Turns the layer clockwise."),
        by_layer("color", "Color", "cyan", "The fill."),
        by_layer(
            "opacity",
            "number",
            "0.06",
            "The fill's strength. The default is 1 for `\"over\"`, or if the colour has an alpha.",
        ),
        by_layer("blend", "\"add\"|\"over\"|\"screen\"", "`\"add\"`", "How the fill meets the nearer ones."),
        by_layer("gate", "boolean|number", "false", "Strokes the layer's sides, this brightly."),
        by_layer("gate_color", "Color", "pale blue", "The gate's colour."),
        by_layer("gate_width", "number", "1/60", "The gate's stroke, in radii."),
        by_layer("bars", "boolean|number", "0", "How far the gate's bars are down, from 0 to 1."),
        by_layer("light_color", "Color", "pale blue", "The lights' colour."),
        by_layer("light_size", "number", "1/40", "A light's diameter, in radii."),
        by_layer("light_glow", "number", "1", "The strength of a light's halo."),
    ],
};

type Setter = fn(&Call, &mut Look, &Value) -> Reading<()>;

/// `color` comes before `opacity`, whose default it sets.
const SETTERS: [(&str, Setter); 12] = [
    ("center", |_, look, value| pair(value).map(|[x, y]| look.center = Point::new(x, y))),
    ("roll", |_, look, value| number(value).map(|roll| look.roll = roll)),
    ("color", |call, look, value| {
        let ink = call.ink(value)?;
        look.color = ink.color;
        look.opacity = look.opacity.or(ink.alpha_stated.then_some(1.0));
        Ok(())
    }),
    ("opacity", |_, look, value| number(value).map(|opacity| look.opacity = Some(opacity as f32))),
    ("blend", |_, look, value| choice(value, &BLENDS).map(|blend| look.blend = blend)),
    ("gate", |_, look, value| level(value).map(|gate| look.gate = gate as f32)),
    ("gate_color", |call, look, value| call.ink(value).map(|ink| look.gate_color = ink.color)),
    ("gate_width", |_, look, value| number(value).map(|width| look.gate_width = width)),
    ("bars", |_, look, value| number(value).or_else(|_| level(value)).map(|bars| look.bars = bars)),
    ("light_color", |call, look, value| call.ink(value).map(|ink| look.light_color = ink.color)),
    ("light_size", |_, look, value| number(value).map(|size| look.light_size = size)),
    ("light_glow", |_, look, value| number(value).map(|glow| look.light_glow = glow as f32)),
];

fn draw(call: &Call) -> Result<MultiValue> {
    let settings = call.settings(&SETTINGS)?;
    let tunnel = read_tunnel(call, &settings)?;
    let mut design = Scripted::read(call, &settings)?;
    call.finite(&[tunnel.t, tunnel.arc]);
    call.host.context.note_tunnel(&tunnel);
    let view = Tunnel::view(&call.host.context.canvas.borrow());
    let scene = tunnel.lay_out(&mut design, view)?;
    call.draw(&[], |canvas| scene.draw(canvas))
}

fn read_tunnel(call: &Call, settings: &Table) -> Result<Tunnel> {
    let (usual, time) = (Tunnel::default(), call.host.context.inputs.borrow().time);
    let background = |value: &Value| match value {
        Value::Boolean(false) => Ok(Background::Keep),
        _ => Ok(Background::Color(call.ink(value)?.color)),
    };
    let length = call.field(settings, "length", |value| count(value, 1, usize::MAX))?;
    Ok(Tunnel {
        t: call.field(settings, "t", number)?.unwrap_or(time * LAYERS_A_SECOND),
        layers: call.field(settings, "layers", |value| count(value, 0, MAX_COUNT))?.unwrap_or(usual.layers),
        sides: call.field(settings, "sides", |value| count(value, 1, MAX_COUNT))?.unwrap_or(usual.sides),
        arc: call.field(settings, "arc", number)?.unwrap_or(usual.arc),
        length: length.and_then(|length| length.try_into().ok()),
        clip: call.field(settings, "clip", boolean)?.unwrap_or(usual.clip),
        background: call.field(settings, "background", background)?.unwrap_or(usual.background),
    })
}

struct Scripted<'a> {
    call: &'a Call<'a>,
    shape: Formula,
    lights: Formula,
    /// The look from the fields that are values.
    constant: Look,
    /// Each field that is a function, and whether `js` made it.
    varying: Vec<(&'static str, Setter, mlua::Function, bool)>,
}

impl<'a> Scripted<'a> {
    fn read(call: &'a Call, settings: &Table) -> Result<Self> {
        let (mut constant, mut varying) = (Look::default(), Vec::new());
        for (name, set) in SETTERS {
            call.field(settings, name, |value| match value {
                Value::Function(function) => {
                    let is_js = call.host.js.borrow().values().any(|made| made == function);
                    varying.push((name, set, function.clone(), is_js));
                    Ok(())
                }
                _ => set(call, &mut constant, value),
            })?;
        }
        let (shape, lights) =
            (Formula::read(call, &SHAPESHIFTER, settings)?, Formula::read(call, &SWITCHER, settings)?);
        Ok(Self { call, shape, lights, constant, varying })
    }
}

impl Design for Scripted<'_> {
    type Error = Error;

    fn look(&mut self, place: Place) -> Result<Look> {
        let mut look = self.constant;
        for (name, set, function, is_js) in &self.varying {
            let Place { p, t, distance } = place;
            let value =
                match if *is_js { function.call((Value::Nil, p, t))? } else { function.call((p, t, distance))? } {
                    (x, y @ (Value::Integer(_) | Value::Number(_))) if *name == "center" => {
                        Value::Table(self.call.lua.create_sequence_from([x, y])?)
                    }
                    (value, _) => value,
                };
            set(self.call, &mut look, &value).map_err(|why| wrong_result(self.call, function, name, &why))?;
        }
        if !look.is_finite() {
            let message =
                "tunnel: geometry is skipped, since a center, roll, gate_width or light_size is NaN or infinite";
            self.call.host.warn(self.call.lua, message);
        }
        Ok(look)
    }

    fn vertex(&mut self, j: usize, place: Place, angle: f64) -> Result<Vertex> {
        Ok(Vertex {
            radius: self.shape.answer(self.call, &SHAPESHIFTER, j, place, angle)?,
            light: self.lights.answer(self.call, &SWITCHER, j, place, angle)?,
        })
    }
}
