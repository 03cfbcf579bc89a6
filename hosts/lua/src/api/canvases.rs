//! Off-screen canvases, and feedback.

use adit_engine::canvas::{Blit, Sampler, Wrap, placement};
use adit_engine::color::{Blend, Color};
use adit_engine::geometry::{Rect, Size, rectangle};
use mlua::{MultiValue, Result, Value};

use super::call::{Call, Parsed, boolean, choice, count, expected, function, number, scale, string};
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
            name: "image",
            parameters: "path: string",
            returns: "canvas: Canvas",
            help: "Reads a PNG, JPEG or GIF under the script's folder, as a canvas. A photo is turned upright. Of an \
                   animation, you get the first frame.",
            call: |call| {
                let path = call.argument(0, string)?;
                let canvases = &call.host.canvases;
                let picture = canvases.load_asset(call.lua, |assets, supply| assets.picture(&path, supply));
                call.reply(
                    picture
                        .and_then(|picture| canvases.of_picture(call.lua, picture))
                        .map_err(|why| call.error(why))?,
                )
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
            "from",
            "number[]",
            "all of it",
            "The part of the canvas to draw, as `{x, y, w, h}`. The other fields then treat it as the whole.",
        ),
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

pub(super) fn handle(value: &Value) -> Parsed<Handle> {
    let handle = value.as_userdata().and_then(|data| data.borrow::<Handle>().ok());
    handle.map_or_else(|| expected("screen, or what canvas() or image() returns", value), |handle| Ok(handle.clone()))
}

/// The first argument.
fn canvas(call: &Call) -> Result<Handle> {
    let handle = call.argument(0, handle)?;
    handle.refresh(call.lua).map_err(|why| call.error(why))?;
    Ok(handle)
}

fn paint(call: &Call) -> Result<MultiValue> {
    let canvas = call.argument(0, handle)?;
    let draw = call.argument(1, function)?;
    canvas.prepare_to_paint(call.lua).map_err(|why| call.error(why))?;
    let drawn = canvas.paint(|| call.host.publish_size(call.lua).and_then(|()| draw.call::<()>(())));
    call.host.publish_size(call.lua)?;
    call.reply(drawn?)
}

/// `{x, y, w, h}`, by place or by name.
fn part(value: &Value) -> Parsed<Rect> {
    let side = |index: usize, name: &str| {
        let table = value.as_table()?;
        number(&table.raw_get(index).ok()?).or(number(&table.raw_get(name).ok()?)).ok()
    };
    match [(1, "x"), (2, "y"), (3, "w"), (4, "h")].map(|(index, name)| side(index, name)) {
        [Some(x), Some(y), Some(w), Some(h)] => Ok(rectangle([x, y, w, h])),
        _ if value.is_table() => Err("must hold four numbers, {x, y, w, h}".into()),
        _ => expected("{x, y, w, h}", value),
    }
}

fn blit(call: &Call) -> Result<MultiValue> {
    let source = canvas(call)?;
    let settings = call.settings_at(1, &SETTINGS)?;
    let target = &call.host.context.canvas;
    let middle = target.borrow().size().area().rect().center();
    let is_fixed = target.borrow().is_fixed();
    let at = [call.number_or(&settings, "x", middle.x)?, call.number_or(&settings, "y", middle.y)?];
    let angle = call.number_or(&settings, "angle", 0.0)?;
    let scale = call.field(&settings, "scale", scale)?.unwrap_or([1.0; 2]);
    let color = call.field(&settings, "color", |value| call.ink(value))?.map_or(Color::WHITE, |ink| ink.color);
    let wrap = call.field(&settings, "wrap", |value| choice(value, &Wrap::NAMED))?.unwrap_or(Wrap::None);
    let blit = Blit {
        from: call.field(&settings, "from", part)?,
        transform: placement(at, angle, scale),
        tint: color.faded(call.number_or(&settings, "alpha", 1.0)? as f32),
        blend: call.field(&settings, "blend", |value| choice(value, &Blend::NAMED))?.unwrap_or(Blend::Over),
        is_smooth: call.field(&settings, "smooth", boolean)?.unwrap_or(!is_fixed),
    };
    if !blit.is_finite() {
        call.warn_of_geometry();
    } else if source.is_active() {
        let mut canvas = target.borrow_mut();
        let mut copy = call.host.scratch.borrow_mut();
        canvas.copy_into(&mut copy);
        let size = canvas.size();
        canvas.blit(Sampler::new(&copy, size, wrap), blit);
    } else {
        source.with(|source| match source.shared_picture() {
            Some(picture) => target.borrow_mut().blit_picture(picture, wrap, blit),
            None => target.borrow_mut().blit(source.sampler(wrap), blit),
        });
    }
    call.reply(())
}
