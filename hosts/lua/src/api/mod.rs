//! The Lua API. Each function is declared once, as a [`Declaration`] with its help; the bindings,
//! the error messages and the `manual` all come from that.

mod by_layer;
mod call;
mod canvases;
mod center_lines;
mod class;
pub(crate) mod colors;
mod drawing;
mod formulas;
mod inputs;
mod js;
mod light;
mod meshes;
mod music;
mod quick;
mod scenes;
mod script;
mod shade;
mod space;
mod text;
mod tube;
mod tunnel;
pub(crate) mod vectors;
mod words;

use std::rc::Rc;

use mlua::{Lua, Result};

use super::host::Host;
use call::Call;
pub(crate) use call::{Declaration, Section};
pub(crate) use class::{Class, Field, typed_names};

pub(super) const SECTIONS: [Section; 16] = [
    tunnel::SECTION,
    drawing::SECTION,
    text::SECTION,
    colors::SECTION,
    canvases::SECTION,
    light::SECTION,
    shade::SECTION,
    words::SECTION,
    vectors::SECTION,
    space::SECTION,
    meshes::SECTION,
    center_lines::SECTION,
    inputs::SECTION,
    music::SECTION,
    scenes::SECTION,
    script::SECTION,
];

pub(super) const CLASSES: [Class; 10] = [
    tunnel::SETTINGS,
    drawing::TRANSFORM,
    canvases::SETTINGS,
    light::BLOOM,
    shade::SETTINGS,
    space::CAMERA,
    tube::SETTINGS,
    meshes::SOLID,
    center_lines::PLACEMENT,
    script::DEMO,
];

/// Each name, type and help.
pub(super) const VARIABLES: [(&str, &str, &str); 4] = [
    ("W", "integer", "The canvas's width in pixels."),
    ("H", "integer", "The canvas's height in pixels."),
    ("screen", "Canvas", "The canvas that is shown."),
    (
        "state",
        "table",
        "A table that survives a reload. It may hold numbers, strings, booleans, vectors and tables, up to 16 MiB.",
    ),
];

/// Each name, type and help.
pub(super) const ALIASES: [(&str, &str, &str); 17] = [
    ("Color", "number|string", "A colour: see [Colours](#colours)."),
    ("Canvas", "{w: integer, h: integer}", "A picture to draw on: `screen`, or what `canvas` or `image` returns."),
    (
        "Scene",
        "{[1]: number, [2]: function, fade: number?, name: string?}",
        "A start in seconds, and a function of `(time, dt, progress)`. For `fade` seconds from that start, the scene \
         before fades into it. The stage shows its `name`, or else that of the function or its file.",
    ),
    ("Font", "userdata", "What `font` returns."),
    (
        "Mesh",
        "{triangles: integer, min: number[], max: number[]}",
        "What `mesh` returns. `triangles` is their number, and `min` and `max` are the corners of a box round it.",
    ),
    ("Pair", "number[]|{x: number, y: number}", "Two numbers, as `{1, 2}` or `{x = 1, y = 2}`."),
    (
        "Vector",
        "number[]|{x: number, y: number, z: number}",
        "A point or a direction in 3D, as `{1, 2, 3}` or `{x = 1, y = 2, z = 3}`.",
    ),
    (
        "Vec",
        "{[integer]: number, [string]: any}",
        "What `vec2` or `vec3` returns. It also serves as a `Pair` or a `Vector`.",
    ),
    (
        "Pose",
        "{at: number[], right: number[], down: number[], forward: number[]}",
        "A place and a way of facing: what `pose` and `along` return.",
    ),
    ("Curve", "fun(s: number): number, number, number", "A function of `s` that returns `x, y, z`, or a vector."),
    ("CenterLine", "Curve|userdata", "A curve, or what `bishop` makes of one."),
    (
        "Panel",
        "fun(j: integer, p: integer, t: number, a: number): Color|false|nil",
        "A function of `(j, p, t, a)` that returns one colour for a piece of a tube's wall, or `false` or `nil` \
         for a hole.",
    ),
    (
        "Shader",
        "fun(x: integer, y: integer): Color|Vec, number?, number?",
        "A function of `(x, y)` that returns a pixel's colour.",
    ),
    (
        "Shapeshifter",
        "fun(j: integer, p: integer, t: number, a: number): number",
        "A function of `(j, p, t, a)` that returns a point's distance from the middle. It is asked about point `j` \
         of layer `p`, at the angle `a`, when the viewer is at `t`.",
    ),
    (
        "Switcher",
        "fun(j: integer, p: integer, t: number, a: number): boolean|number|nil",
        "A function of `(j, p, t, a)` that says whether a point's light is on, or how bright it is.",
    ),
    (
        "Shape",
        "Shapeshifter|string|number|{[integer]: Shape, every: integer?}",
        "A shapeshifter, the name of one, a number, or a list of those.",
    ),
    (
        "Lights",
        "Switcher|string|number|boolean|{[integer]: Lights, every: integer?}",
        "A switcher, the name of one, a number, a boolean, or a list of those.",
    ),
];

pub(super) fn install(lua: &Lua, host: &Rc<Host>) -> Result<()> {
    for declaration in SECTIONS.iter().flat_map(|section| section.functions) {
        let host = host.clone();
        let function =
            move |lua: &Lua, arguments| (declaration.call)(&Call { lua, host: &host, declaration, arguments });
        lua.globals().raw_set(declaration.name, lua.create_function(function)?)?;
    }
    quick::install(lua, host)?;
    vectors::install(lua)?;
    colors::install_shading(lua, host)
}
