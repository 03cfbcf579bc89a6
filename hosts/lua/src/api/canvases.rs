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
    about: "`screen` is a canvas too, so `blit(screen, { scale = 1.02, alpha = 0.9 })` is a whole zoomer. An off-screen \
            canvas counts towards the memory limit, and does not survive a reload.",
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
            help: "A canvas's colour over black, and its alpha, each 0 to 1. It is smooth between pixels, and repeats outside.",
            call: |call| {
                let (canvas, x, y) = (canvas(call)?, call.argument(1, number)?, call.argument(2, number)?);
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
        Field::whole("x", "number", "`W / 2`", "Where its middle goes, across."),
        Field::whole("y", "number", "`H / 2`", "And down."),
        Field::whole("scale", "number|Pair", "1", "Or one for each axis. A negative one mirrors."),
        Field::whole("angle", "number", "0", "Clockwise."),
        Field::whole("alpha", "number", "1", "Fades it."),
        Field::whole("color", "Color", "white", "Multiplies it."),
        Field::whole(
            "blend",
            "\"over\"|\"add\"|\"screen\"|\"multiply\"|\"copy\"",
            "over",
            "A copy replaces the whole target.",
        ),
        Field::whole("wrap", "\"none\"|\"clamp\"|\"repeat\"|\"mirror\"", "none", "What lies outside the canvas."),
        Field::whole("smooth", "boolean", "true, unless the size is fixed", "Whether pixels blend into each other."),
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
    let (middle, is_fixed) = (target.borrow().size().area().rect().center(), target.borrow().is_fixed());
    let (x, y, angle) = (number_or("x", middle.x)?, number_or("y", middle.y)?, number_or("angle", 0.0)?);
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
        let (mut canvas, mut copy) = (target.borrow_mut(), call.host.scratch.borrow_mut());
        canvas.copy_into(&mut copy);
        let size = canvas.size();
        canvas.blit(Sampler { pixels: &copy, size, wrap }, blit);
    } else if call.finite(&[x, y, angle, across, down]) {
        source.with(|source| target.borrow_mut().blit(source.sampler(wrap), blit));
    }
    call.reply(())
}
