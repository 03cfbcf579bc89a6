//! The Lua API. Each function is declared once, as a [`Declaration`] with its help; the bindings,
//! the error messages and the `manual` all come from that.

mod by_layer;
mod call;
mod canvases;
mod center_lines;
mod colors;
mod drawing;
mod formulas;
mod inputs;
mod js;
mod music;
mod quick;
mod script;
mod shade;
mod space;
mod tube;
mod tunnel;

use std::rc::Rc;

use mlua::{Lua, MultiValue, Result};

use super::host::Host;
use call::Call;

pub(super) struct Section {
    pub title: &'static str,
    pub about: &'static str,
    pub functions: &'static [Declaration],
}

pub(super) struct Declaration {
    pub name: &'static str,
    /// `name: type`, joined by commas. An optional one's name ends in `?`.
    pub parameters: &'static str,
    /// As `parameters`.
    pub returns: &'static str,
    pub help: &'static str,
    call: fn(&Call) -> Result<MultiValue>,
}

/// A table of settings that a function takes.
pub(super) struct Class {
    pub name: &'static str,
    pub fields: &'static [Field],
}

pub(super) struct Field {
    pub name: &'static str,
    pub kind: &'static str,
    /// It also takes a function of the layer.
    pub by_layer: bool,
    pub default: &'static str,
    pub help: &'static str,
}

impl Field {
    const fn whole(name: &'static str, kind: &'static str, default: &'static str, help: &'static str) -> Self {
        Self { name, kind, by_layer: false, default, help }
    }

    const fn by_layer(name: &'static str, kind: &'static str, default: &'static str, help: &'static str) -> Self {
        Self { by_layer: true, ..Self::whole(name, kind, default, help) }
    }
}

pub(super) const SECTIONS: [Section; 10] = [
    tunnel::SECTION,
    drawing::SECTION,
    colors::SECTION,
    canvases::SECTION,
    shade::SECTION,
    space::SECTION,
    center_lines::SECTION,
    inputs::SECTION,
    music::SECTION,
    script::SECTION,
];

pub(super) const CLASSES: [Class; 6] =
    [tunnel::SETTINGS, canvases::SETTINGS, space::CAMERA, tube::SETTINGS, center_lines::PLACEMENT, script::DEMO];

/// Each name, type and help.
pub(super) const VARIABLES: [(&str, &str, &str); 4] = [
    ("W", "integer", "The canvas's width in pixels."),
    ("H", "integer", "The canvas's height in pixels."),
    ("screen", "Canvas", "The canvas that is shown."),
    ("state", "table", "Survives a reload, as plain data: numbers, strings, booleans and tables, up to 16 MiB."),
];

/// Each name and type, for the language server.
pub(super) const ALIASES: [(&str, &str); 13] = [
    ("Color", "number|string"),
    ("Canvas", "{w: integer, h: integer}"),
    ("Pair", "number[]|{x: number, y: number}"),
    ("Vector", "number[]|{x: number, y: number, z: number}"),
    ("Pose", "{at: number[], right: number[], down: number[], forward: number[]}"),
    ("Curve", "fun(s: number): number, number, number"),
    ("CenterLine", "Curve|userdata"),
    ("Panel", "fun(j: integer, p: integer, t: number, a: number): Color|false|nil"),
    ("Shader", "fun(x: integer, y: integer): Color, number?, number?"),
    ("Shapeshifter", "fun(j: integer, p: integer, t: number, a: number): number"),
    ("Switcher", "fun(j: integer, p: integer, t: number, a: number): boolean|number|nil"),
    ("Shape", "Shapeshifter|string|number|{[integer]: Shape, every: integer?}"),
    ("Lights", "Switcher|string|number|boolean|{[integer]: Lights, every: integer?}"),
];

/// Splits a declaration's parameters or returns into names and types.
pub(super) fn typed_names(list: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    list.split(", ").filter_map(|item| item.split_once(": "))
}

pub(super) fn install(lua: &Lua, host: &Rc<Host>) -> Result<()> {
    for declaration in SECTIONS.iter().flat_map(|section| section.functions) {
        let host = host.clone();
        let function =
            move |lua: &Lua, arguments| (declaration.call)(&Call { lua, host: &host, declaration, arguments });
        lua.globals().raw_set(declaration.name, lua.create_function(function)?)?;
    }
    quick::install(lua, host)?;
    colors::install_shading(lua, host)
}
