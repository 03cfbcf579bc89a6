//! Off-screen canvases, and feedback.

use adit_engine::canvas::{Blit, Sampler, Wrap};
use adit_engine::color::{Blend, Color};
use adit_engine::geometry::{Affine, Size};
use mlua::{MultiValue, Result, Table, Value};

use super::call::{Call, Parsed, boolean, choice, count, expected, number, pair};
use super::{Class, Declaration, Field, Section};
use crate::offscreen::Handle;

pub(super) const SECTION: Section = Section {
    title: "Canvases",
    about: "`screen` is a canvas too, so `blit(screen, { scale = 1.02, alpha = 0.9 })` is a whole zoomer. An \
            off-screen canvas counts towards the memory limit, and does not survive a reload.",
    functions: &[
        Declaration {
            name: "canvas",
            parameters: "w?: integer, h?: integer",
            returns: "canvas: Canvas",
            help: "A transparent off-screen canvas, with the fields `w` and `h`. With no size it follows the screen's.",
            call: |call| {
                let side = |index| call.argument(index, |value| count(value, 1, Size::MAX_SIDE));
                let size = if call.arguments.is_empty() { None } else { Some(Size::clamped(side(0)?, side(1)?)) };
                call.reply(call.host.canvases.create(call.lua, size).map_err(|why| call.error(why))?)
            },
        },
        Declaration {
            name: "paint",
            parameters: "canvas: Canvas, draw: function",
            returns: "",
            help: "Calls `draw`, in which all drawing goes to the canvas, and `W` and `H` are its size.",
            call: paint,
        },
        Declaration {
            name: "erase",
            parameters: "",
            returns: "",
            help: "Makes the canvas transparent, inside the clip.",
            call: |call| call.draw(&[], |canvas| canvas.erase()),
        },
        Declaration {
            name: "sample",
            parameters: "canvas: Canvas, x: number, y: number",
            returns: "r: number, g: number, b: number, a: number",
            help: "Reads a canvas at a point. It returns the colour as it looks over black, and the alpha, each from \
                   0 to 1. It smooths between pixels, and the canvas repeats beyond its edges.",
            call: |call| {
                let canvas = canvas(call)?;
                let x = call.argument(1, number)?;
                let y = call.argument(2, number)?;
                let pixel = canvas.with(|canvas| canvas.sampler(Wrap::Repeat).at(x, y));
                let [r, g, b, a] = pixel.to_ne_bytes().map(|level| f64::from(level) / 255.0);
                call.reply((r, g, b, a))
            },
        },
        Declaration {
            name: "blit",
            parameters: "canvas: Canvas, settings?: Blit",
            returns: "",
            help: "Draws a canvas, scaled and turned about its middle.",
            call: blit,
        },
    ],
};

pub(super) const SETTINGS: Class = Class {
    name: "Blit",
    fields: &[
        Field::whole("x", "number", "`W / 2`", "Where the canvas's middle goes, in pixels from the left."),
        Field::whole("y", "number", "`H / 2`", "The same, in pixels from the top."),
        Field::whole(
            "scale",
            "number|Pair",
            "1",
            "How much to enlarge the canvas. A pair scales x and y separately. A negative number mirrors.",
        ),
        Field::whole("angle", "number", "0", "Turns the canvas clockwise."),
        Field::whole("alpha", "number", "1", "How opaque the canvas is, from 0 to 1."),
        Field::whole("color", "Color", "white", "Tints the canvas: each pixel is multiplied by this colour."),
        Field::whole(
            "blend",
            "\"over\"|\"add\"|\"screen\"|\"multiply\"|\"copy\"",
            "over",
            "How the canvas is mixed with what is under it. `\"copy\"` replaces the whole target.",
        ),
        Field::whole(
            "wrap",
            "\"none\"|\"clamp\"|\"repeat\"|\"mirror\"",
            "none",
            "What is drawn beyond the canvas's edges: nothing, its edge pixels, copies of it, or mirrored copies.",
        ),
        Field::whole("smooth", "boolean", "true, unless the size is fixed", "Whether to smooth between pixels."),
    ],
};

const WRAPS: [(&str, Wrap); 4] =
    [("none", Wrap::None), ("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror)];

/// The first argument.
fn canvas(call: &Call) -> Result<Handle> {
    let read = |value: &Value| -> Parsed<Handle> {
        let handle = value.as_userdata().and_then(|data| data.borrow::<Handle>().ok());
        handle.map_or_else(|| expected("screen, or what canvas() returns", value), |handle| Ok(handle.clone()))
    };
    let handle = call.argument(0, read)?;
    handle.refresh(call.lua).map_err(|why| call.error(why))?;
    Ok(handle)
}

fn paint(call: &Call) -> Result<MultiValue> {
    let canvas = canvas(call)?;
    let draw =
        call.argument(1, |value| value.as_function().cloned().map_or_else(|| expected("a function", value), Ok))?;
    let drawn = canvas.paint(|| call.host.publish_size(call.lua).and_then(|()| draw.call::<()>(())));
    call.host.publish_size(call.lua)?;
    call.reply(drawn?)
}

fn blit(call: &Call) -> Result<MultiValue> {
    let (source, settings): (_, Table) = (canvas(call)?, call.settings_at(1, &SETTINGS)?);
    let number_or = |name, default: f64| Ok::<_, mlua::Error>(call.field(&settings, name, number)?.unwrap_or(default));
    let target = &call.host.context.canvas;
    let middle = target.borrow().size().area().rect().center();
    let is_fixed = target.borrow().is_fixed();
    let x = number_or("x", middle.x)?;
    let y = number_or("y", middle.y)?;
    let angle = number_or("angle", 0.0)?;
    let scale = |value: &Value| if value.is_table() { pair(value) } else { number(value).map(|scale| [scale; 2]) };
    let [across, down] = call.field(&settings, "scale", scale)?.unwrap_or([1.0; 2]);
    let color = call.field(&settings, "color", |value| call.ink(value))?.map_or(Color::WHITE, |ink| ink.color);
    let wrap = call.field(&settings, "wrap", |value| choice(value, &WRAPS))?.unwrap_or(Wrap::None);
    let centered = Affine::translate(-source.size().area().rect().center().to_vec2());
    let blit = Blit {
        transform: centered.then_scale_non_uniform(across, down).then_rotate(angle).then_translate((x, y).into()),
        tint: color.faded(number_or("alpha", 1.0)? as f32),
        blend: call.field(&settings, "blend", |value| choice(value, &Blend::NAMED))?.unwrap_or(Blend::Over),
        is_smooth: call.field(&settings, "smooth", boolean)?.unwrap_or(!is_fixed),
    };
    if call.finite(&[x, y, angle, across, down]) && source.is_active() {
        let mut canvas = target.borrow_mut();
        let mut copy = call.host.scratch.borrow_mut();
        canvas.copy_into(&mut copy);
        let size = canvas.size();
        canvas.blit(Sampler { pixels: &copy, size, wrap }, blit);
    } else if call.finite(&[x, y, angle, across, down]) {
        source.with(|source| target.borrow_mut().blit(source.sampler(wrap), blit));
    }
    call.reply(())
}
