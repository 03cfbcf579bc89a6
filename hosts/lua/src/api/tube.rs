//! `tube { ... }`.

use adit_engine::color::Color;
use adit_engine::space::{CenterLine, Curve, CurveError, RingLook, Tube, TubeDesign};
use adit_engine::tunnel::{MAX_COUNT, Place, Vertex};
use glam::DVec3;
use mlua::{Error as LuaError, MultiValue, Result, Value};

use super::by_layer::{ByLayer, Setter};
use super::call::{Call, Parsed, count, number};
use super::center_lines::{Line, warn};
use super::formulas::{Formulas, wrong_result};
use super::{Class, Field};

pub(super) const SETTINGS: Class = Class {
    name: "Tube",
    fields: &[
        Field::whole("line", "CenterLine", "the z axis", "The curve that the tube follows."),
        Field::whole("s", "number", "0", "The viewer's place on the line. Formulas get `t = s / spacing`."),
        Field::whole("radius", "number", "1", "The distance from the line to the wall."),
        Field::whole(
            "spacing",
            "number",
            "half the radius",
            "Ring `p` is at `p * spacing`. A closed line gets a whole number of rings.",
        ),
        Field::whole(
            "rings",
            "number",
            "50",
            "How many rings are ahead, up to 1,024. A closed line stops after one lap.",
        ),
        Field::whole("behind", "number", "3", "How many rings are behind the viewer."),
        Field::whole("sides", "number", "24", "How many points a ring has, up to 1,024."),
        Field::whole("arc", "number", "`2*pi`", "The angle that the points span. 4.4 is the flat tunnel's arch."),
        Field::whole("spin", "number", "0", "Turns every ring clockwise."),
        Field::whole("twist", "number", "0", "Twists the tube by this angle for each unit of `s`."),
        Field::whole("shape", "Shape", "1", "A shapeshifter, as the tunnel's."),
        Field::whole("lights", "Lights", "none", "A switcher, as the tunnel's."),
        Field::whole(
            "panel",
            "Color|false|Panel",
            "none",
            "The colour of the walls. A function gives that of each panel, which lies after point `j` and ring `p`. \
             `false` and `nil` leave a hole.",
        ),
        Field::by_layer("ring", "Color|false", "cyan", "The colour of the ring's lines."),
        Field::by_layer("rail", "Color|false", "blue", "The colour of the lines to the next ring."),
        Field::by_layer("width", "number", "0.01", "The lines' width. 1 is the tube's radius."),
        Field::by_layer("glow", "number", "1", "The strength of the halo of lines and lights."),
        Field::by_layer("light_color", "Color", "pale blue", "The lights' colour."),
        Field::by_layer("light_size", "number", "0.04", "A light's diameter. 1 is the radius of the tunnel or tube."),
    ],
};

const SETTERS: [(&str, Setter<RingLook>); 6] = [
    ("ring", |call, look, value| color_or_hole(call, value).map(|color| look.ring = color)),
    ("rail", |call, look, value| color_or_hole(call, value).map(|color| look.rail = color)),
    ("width", |_, look, value| number(value).map(|width| look.width = width)),
    ("glow", |_, look, value| number(value).map(|glow| look.glow = glow as f32)),
    ("light_color", |call, look, value| call.ink(value).map(|ink| look.light_color = ink.color)),
    ("light_size", |_, look, value| number(value).map(|size| look.light_size = size)),
];

fn color_or_hole(call: &Call, value: &Value) -> Parsed<Color> {
    if matches!(value, Value::Nil | Value::Boolean(false)) { Ok(Color::CLEAR) } else { Ok(call.ink(value)?.color) }
}

pub(super) fn add(call: &Call) -> Result<MultiValue> {
    let settings = call.settings(&SETTINGS)?;
    let usual = Tube::default();
    let length = |name, usual| Ok::<_, LuaError>(call.field(&settings, name, number)?.unwrap_or(usual));
    let amount = |name, least, usual| {
        Ok::<_, LuaError>(call.field(&settings, name, |value| count(value, least, MAX_COUNT))?.unwrap_or(usual))
    };
    let radius = length("radius", usual.radius)?;
    let tube = Tube {
        s: length("s", usual.s)?,
        radius,
        spacing: length("spacing", usual.spacing * radius.abs().max(f64::MIN_POSITIVE))?,
        rings: amount("rings", 0, usual.rings)?,
        behind: amount("behind", 0, usual.behind)?,
        sides: amount("sides", 1, usual.sides)?,
        arc: length("arc", usual.arc)?,
        spin: length("spin", usual.spin)?,
        twist: length("twist", usual.twist)?,
    };
    tube.check().map_err(|why| call.error(why))?;
    call.field(
        &settings,
        "panel",
        |value| if value.is_function() { Ok(Color::CLEAR) } else { color_or_hole(call, value) },
    )?;
    let mut design = Scripted {
        call,
        formulas: Formulas::read(call, &settings)?,
        looks: ByLayer::read(call, &settings, &SETTERS)?,
        panel: settings.get("panel")?,
        warnings: Vec::new(),
    };
    let rings = match call.field(&settings, "line", Line::read)? {
        Some(line) => line.follow(call, |line| tube.lay_out(line, &mut design))??,
        None => tube.lay_out(CenterLine { curve: Curve(&|s| DVec3::Z * s), bishop: None }, &mut design)?,
    };
    design.warnings.into_iter().for_each(|warning| warn(call, warning));
    super::space::add(call, |space| rings.add_to(space))
}

struct Scripted<'a> {
    call: &'a Call<'a>,
    formulas: Formulas,
    looks: ByLayer<RingLook>,
    panel: Value,
    /// They wait, since an error in the line's function also makes it NaN.
    warnings: Vec<CurveError>,
}

impl TubeDesign for Scripted<'_> {
    type Error = LuaError;

    fn look(&mut self, place: Place) -> Result<RingLook> {
        self.looks.at(self.call, place)
    }

    fn vertex(&mut self, j: usize, place: Place, angle: f64) -> Result<Vertex> {
        self.formulas.vertex(self.call, j, place, angle)
    }

    fn panel(&mut self, j: usize, place: Place, angle: f64) -> Result<Color> {
        match &self.panel {
            Value::Function(function) => color_or_hole(self.call, &function.call((j, place.p, place.t, angle))?)
                .map_err(|why| wrong_result(self.call, function, "panel", &why)),
            constant => color_or_hole(self.call, constant).map_err(|why| self.call.error(why)),
        }
    }

    fn warn(&mut self, error: CurveError) {
        if !self.warnings.contains(&error) {
            self.warnings.push(error);
        }
    }
}
