//! `tunnel { ... }`.

use adit_engine::color::Blend;
use adit_engine::geometry::Point;
use adit_engine::tunnel::{Design, Look, MAX_COUNT, Place, Tunnel, Vertex};
use adit_sdk::defaults;
use mlua::{Error as LuaError, MultiValue, Result, Table};

use super::by_layer::{ByLayer, Setter};
use super::call::{Call, boolean, choice, count, number, pair};
use super::formulas::{Formulas, level};
use super::{Class, Declaration, Field, Section};

pub(super) const SECTION: Section = Section {
    title: "The tunnel",
    about: "",
    functions: &[
        Declaration {
            name: "tunnel",
            parameters: "settings?: Tunnel",
            returns: "",
            help: "Draws a tunnel: a row of polygons, called layers, ahead of the viewer. Farther layers show only \
                   through the nearer ones.",
            call: draw,
        },
        Declaration {
            name: "js",
            parameters: "formula: string",
            returns: "formula: function",
            help: "A [JavaScript formula](golf.md#formulas) such as `js\"j%14>9\"`, as a function of `(j, p, t, a)`. \
                   A field that varies by layer gives it `p` and `t`.",
            call: super::js::compile,
        },
    ],
};

pub(super) const SETTINGS: Class = Class {
    name: "Tunnel",
    fields: &[
        Field::whole("t", "number", "`time * 3.6`", "How far the viewer has travelled, in layers."),
        Field::whole(
            "shape",
            "Shape",
            "1",
            "A shapeshifter, which gives each point's distance from the middle. A list moves to its next entry \
             `every` 32 layers.",
        ),
        Field::whole(
            "lights",
            "Lights",
            "none",
            "A switcher, which gives the brightness of the light at each point. A list moves to its next entry \
             `every` 16 layers.",
        ),
        Field::whole("layers", "number", "24", "How many layers are in sight, up to 1,024."),
        Field::whole("sides", "number", "24", "How many points a layer has, up to 1,024."),
        Field::whole(
            "arc",
            "number",
            "4.4",
            "The angle that the points span. The default makes an arch with a floor, and `2*pi` makes a ring.",
        ),
        Field::whole(
            "length",
            "number",
            "endless",
            "The tunnel repeats after this many layers: `p` and `t` start again from 0.",
        ),
        Field::whole("clip", "boolean", "true", "Whether a layer hides what lies outside it."),
        Field::whole(
            "background",
            "Color|false",
            "near black",
            "The colour behind the tunnel. `false` draws the tunnel over what is already there. That is also the \
             default after other drawing in the same frame.",
        ),
        Field::by_layer(
            "center",
            "Pair",
            "`{0, 0}`",
            "Moves the layer's middle right and down. 1 is the tunnel's radius. A function may return `x, y`.",
        ),
        Field::by_layer("roll", "number", "0", "Turns the layer clockwise."),
        Field::by_layer("color", "Color", "cyan", "The colour that fills the layer."),
        Field::by_layer(
            "opacity",
            "number",
            "0.06",
            "How strong the fill is, from 0 to 1. The default is 1 if `blend` is `\"over\"`, or if the colour has an \
             alpha.",
        ),
        Field::by_layer(
            "blend",
            "\"add\"|\"over\"|\"screen\"",
            "`\"add\"`",
            "How the fill is mixed with those of the nearer layers.",
        ),
        Field::by_layer(
            "gate",
            "boolean|number",
            "false",
            "Draws the layer's outline, which is called a gate. A number is its brightness, from 0 to 1.",
        ),
        Field::by_layer("gate_color", "Color", "pale blue", "The gate's colour."),
        Field::by_layer("gate_width", "number", "1/60", "The width of the gate's lines. 1 is the tunnel's radius."),
        Field::by_layer("bars", "boolean|number", "0", "How far the gate's bars are down, from 0 to 1."),
        Field::by_layer("light_color", "Color", "pale blue", "The lights' colour."),
        Field::by_layer("light_size", "number", "1/40", "A light's diameter. 1 is the radius of the tunnel or tube."),
        Field::by_layer("light_glow", "number", "1", "The strength of a light's halo."),
    ],
};

/// `color` comes before `opacity`, whose default it sets.
const SETTERS: [(&str, Setter<Look>); 12] = [
    ("center", |_, look, value| pair(value).map(|[x, y]| look.center = Point::new(x, y))),
    ("roll", |_, look, value| number(value).map(|roll| look.roll = roll)),
    ("color", |call, look, value| {
        let ink = call.ink(value)?;
        look.color = ink.color;
        look.opacity = look.opacity.or(ink.alpha_stated.then_some(1.0));
        Ok(())
    }),
    ("opacity", |_, look, value| number(value).map(|opacity| look.opacity = Some(opacity as f32))),
    ("blend", |_, look, value| choice(value, &Blend::OF_TUNNELS).map(|blend| look.blend = blend)),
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
    let looks = ByLayer::read(call, &settings, &SETTERS)?;
    let mut design = Scripted { call, looks, formulas: Formulas::read(call, &settings)? };
    call.finite(&[tunnel.t, tunnel.arc]);
    call.host.context.report_tunnel(&tunnel);
    let view = Tunnel::view(&call.host.context.canvas.borrow());
    let scene = tunnel.lay_out(&mut design, view)?;
    call.draw(&[], |canvas| scene.draw(canvas))
}

fn read_tunnel(call: &Call, settings: &Table) -> Result<Tunnel> {
    let usual = Tunnel::default();
    let time = call.host.context.inputs.borrow().time;
    let length = call.field(settings, "length", |value| count(value, 1, usize::MAX))?;
    Ok(Tunnel {
        t: call.field(settings, "t", number)?.unwrap_or(time * defaults::LAYERS_A_SECOND),
        layers: call.field(settings, "layers", |value| count(value, 0, MAX_COUNT))?.unwrap_or(usual.layers),
        sides: call.field(settings, "sides", |value| count(value, 1, MAX_COUNT))?.unwrap_or(usual.sides),
        arc: call.field(settings, "arc", number)?.unwrap_or(usual.arc),
        length: length.and_then(|length| length.try_into().ok()),
        clip: call.field(settings, "clip", boolean)?.unwrap_or(usual.clip),
        background: call.background(settings)?,
    })
}

struct Scripted<'a> {
    call: &'a Call<'a>,
    formulas: Formulas,
    looks: ByLayer<Look>,
}

impl Design for Scripted<'_> {
    type Error = LuaError;

    fn look(&mut self, place: Place) -> Result<Look> {
        let look = self.looks.at(self.call, place)?;
        if !look.is_finite() {
            let message =
                "tunnel: geometry is skipped, since a center, roll, gate_width or light_size is NaN or infinite";
            self.call.host.warn(self.call.lua, message);
        }
        Ok(look)
    }

    fn vertex(&mut self, j: usize, place: Place, angle: f64) -> Result<Vertex> {
        self.formulas.vertex(self.call, j, place, angle)
    }
}
