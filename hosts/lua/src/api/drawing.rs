//! Shapes, and what moves and clips them.

use adit_engine::canvas::placement;
use adit_engine::color::Color;
use adit_engine::geometry::{Point, Size, Vec2, rectangle};
use mlua::{MultiValue, Result, Table, Value};

use super::call::{Call, count, function, number, pair, scale, string, table};
use super::{Class, Declaration, Field, Section};

const MAX_POINTS: usize = 1 << 16;

pub(super) const SECTION: Section = Section {
    title: "Drawing",
    about: "Units are pixels from the top left, and names and argument order follow TIC-80. The canvas starts black \
            and is kept between frames. A shape with a NaN or infinite number is skipped, with one warning.",
    functions: &[
        Declaration {
            name: "size",
            parameters: "w: integer, h: integer",
            returns: "",
            help: "Gives the canvas a fixed size, for a pixel look. Shapes then have hard edges, and the picture is \
                   scaled up without smoothing.",
            call: fix_size,
        },
        Declaration {
            name: "cls",
            parameters: "color?: Color",
            returns: "",
            help: "Fills the canvas, with black by default. A translucent colour fades it, which leaves trails.",
            call: |call| call.color_or(0, Color::BLACK).and_then(|color| call.draw(&[], |canvas| canvas.clear(color))),
        },
        Declaration {
            name: "pix",
            parameters: "x: number, y: number, color?: Color",
            returns: "color?: integer",
            help: "Sets a pixel, or with no colour reads it. It returns `0xRRGGBB`, or the nearest index if you have \
                   set a `palette`. Outside the canvas it returns 0.",
            call: pixel,
        },
        Declaration {
            name: "line",
            parameters: "x0: number, y0: number, x1: number, y1: number, color: Color, width?: number",
            returns: "",
            help: "A line, 1 pixel wide by default.",
            call: |call| {
                let [x0, y0, x1, y1] = call.numbers()?;
                let color = call.color(4)?;
                let width = width(call, 5)?;
                let ends = [Point::new(x0, y0), Point::new(x1, y1)];
                call.draw(&[x0, y0, x1, y1, width], |canvas| canvas.line(ends, width, color))
            },
        },
        Declaration {
            name: "rect",
            parameters: "x: number, y: number, w: number, h: number, color: Color",
            returns: "",
            help: "A filled rectangle.",
            call: |call| {
                let sides = call.numbers()?;
                let color = call.color(4)?;
                call.draw(&sides, |canvas| canvas.rect(rectangle(sides), color))
            },
        },
        Declaration {
            name: "rectb",
            parameters: "x: number, y: number, w: number, h: number, color: Color, width?: number",
            returns: "",
            help: "A rectangle's border, which lies inside it.",
            call: |call| {
                let [x, y, w, h] = call.numbers()?;
                let color = call.color(4)?;
                let width = width(call, 5)?;
                call.draw(&[x, y, w, h, width], |canvas| canvas.rect_border(rectangle([x, y, w, h]), width, color))
            },
        },
        Declaration {
            name: "circ",
            parameters: "x: number, y: number, radius: number, color: Color",
            returns: "",
            help: "A filled circle.",
            call: |call| call.numbers().and_then(|[x, y, r]| ellipse(call, [x, y, r, r], call.color(3)?, None)),
        },
        Declaration {
            name: "circb",
            parameters: "x: number, y: number, radius: number, color: Color, width?: number",
            returns: "",
            help: "A circle's border.",
            call: |call| {
                let [x, y, r] = call.numbers()?;
                ellipse(call, [x, y, r, r], call.color(3)?, Some(width(call, 4)?))
            },
        },
        Declaration {
            name: "elli",
            parameters: "x: number, y: number, a: number, b: number, color: Color",
            returns: "",
            help: "A filled ellipse, with radius `a` across and `b` down.",
            call: |call| ellipse(call, call.numbers()?, call.color(4)?, None),
        },
        Declaration {
            name: "ellib",
            parameters: "x: number, y: number, a: number, b: number, color: Color, width?: number",
            returns: "",
            help: "An ellipse's border.",
            call: |call| ellipse(call, call.numbers()?, call.color(4)?, Some(width(call, 5)?)),
        },
        Declaration {
            name: "tri",
            parameters: "x1: number, y1: number, x2: number, y2: number, x3: number, y3: number, color: Color",
            returns: "",
            help: "A filled triangle.",
            call: |call| polygon(call, &call.numbers::<6>()?, call.color(6)?, None),
        },
        Declaration {
            name: "trib",
            parameters: "x1: number, y1: number, x2: number, y2: number, x3: number, y3: number, color: Color, \
                         width?: number",
            returns: "",
            help: "A triangle's border.",
            call: |call| polygon(call, &call.numbers::<6>()?, call.color(6)?, Some(width(call, 7)?)),
        },
        Declaration {
            name: "poly",
            parameters: "points: number[]|Pair[], color: Color",
            returns: "",
            help: "A polygon of up to 65,536 points, filled by the nonzero rule: `{x1, y1, x2, y2, ...}` or `{{x, \
                   y}, ...}`.",
            call: |call| polygon(call, &coordinates(call, &call.argument(0, table)?)?, call.color(1)?, None),
        },
        Declaration {
            name: "polyb",
            parameters: "points: number[]|Pair[], color: Color, width?: number",
            returns: "",
            help: "A polygon's border.",
            call: |call| {
                polygon(call, &coordinates(call, &call.argument(0, table)?)?, call.color(1)?, Some(width(call, 2)?))
            },
        },
        Declaration {
            name: "transform",
            parameters: "settings: Transform, draw: function",
            returns: "",
            help: "Calls `draw`, in which shapes, text, `blit` and `tunnel` are scaled and turned about the point 0, 0, \
                   and then moved. Calls may be nested. `cls`, `clip`, `shade`, `space`, `blur` and `bloom` are not \
                   affected.",
            call: transform,
        },
        Declaration {
            name: "effect",
            parameters: "name: string",
            returns: "",
            help: "Draws a native effect: `\"dots\"`, `\"shattered\"`, or one from a `--plugin`. One with a fixed \
                   size is scaled to fit, and its black is transparent.",
            call: |call| {
                let drawn = call.host.plugins.draw(&call.argument(0, string)?, true);
                call.reply(drawn.map_err(|why| call.error(why))?)
            },
        },
        Declaration {
            name: "clip",
            parameters: "x?: number, y?: number, w?: number, h?: number",
            returns: "",
            help: "Keeps all drawing inside a rectangle, until `clip()` is called with nothing.",
            call: |call| match call.arguments.len() {
                0 => call.draw(&[], |canvas| canvas.set_clip(None)),
                _ => {
                    call.numbers().and_then(|sides| call.draw(&sides, |canvas| canvas.set_clip(Some(rectangle(sides)))))
                }
            },
        },
    ],
};

pub(super) const TRANSFORM: Class = Class {
    name: "Transform",
    fields: &[
        Field::whole("x", "number", "0", "Where the point 0, 0 goes, in pixels from the left."),
        Field::whole("y", "number", "0", "The same, in pixels from the top."),
        Field::whole("angle", "number", "0", "Turns clockwise."),
        Field::whole("scale", "number|Pair", "1", "Enlarges, and widens lines to match. A negative number mirrors."),
    ],
};

fn transform(call: &Call) -> Result<MultiValue> {
    let settings = call.settings(&TRANSFORM)?;
    let at = [call.number_or(&settings, "x", 0.0)?, call.number_or(&settings, "y", 0.0)?];
    let angle = call.number_or(&settings, "angle", 0.0)?;
    let scale = call.field(&settings, "scale", scale)?.unwrap_or([1.0; 2]);
    let draw = call.argument(1, function)?;
    let canvas = &call.host.context.canvas;
    let outer = canvas.borrow().transform;
    if !canvas.borrow_mut().add_transform(placement(at, angle, scale)) {
        call.warn_of_geometry();
        return call.reply(());
    }
    let drawn = draw.call::<()>(());
    canvas.borrow_mut().transform = outer;
    call.reply(drawn?)
}

fn width(call: &Call, index: usize) -> Result<f64> {
    Ok(call.optional(index, number)?.unwrap_or(1.0))
}

fn fix_size(call: &Call) -> Result<MultiValue> {
    let side = |index| call.argument(index, |value| count(value, 1, Size::MAX_SIDE));
    let size = Size::clamped(side(0)?, side(1)?);
    if !call.host.canvases.is_on_screen() {
        return Err(call.error("it fixes the screen's size, so it cannot be called in paint"));
    }
    call.host.canvases.limit_lua(call.lua, Some(size)).map_err(|why| call.error(why))?;
    let fixed = call.host.context.canvas.borrow_mut().fix_size(size);
    fixed.map_err(|error| call.error(error))?;
    call.reply(call.host.publish_size(call.lua)?)
}

fn pixel(call: &Call) -> Result<MultiValue> {
    let [x, y] = call.numbers()?;
    if call.arguments.len() > 2 {
        let color = call.color(2)?;
        return call.draw(&[x, y], |canvas| canvas.set_pixel(Point::new(x, y), color));
    }
    let pixel = call.host.context.canvas.borrow_mut().pixel(Point::new(x, y));
    call.reply(pixel.map_or(0, |pixel| super::colors::plain_number(call.host, pixel)))
}

fn ellipse(call: &Call, [x, y, a, b]: [f64; 4], color: Color, border: Option<f64>) -> Result<MultiValue> {
    let center = Point::new(x, y);
    let radii = Vec2::new(a, b);
    call.draw(&[x, y, a, b, border.unwrap_or(0.0)], |canvas| match border {
        Some(width) => canvas.ellipse_border(center, radii, width, color),
        None => canvas.ellipse(center, radii, color),
    })
}

fn polygon(call: &Call, coordinates: &[f64], color: Color, border: Option<f64>) -> Result<MultiValue> {
    let points: Vec<Point> = coordinates.as_chunks().0.iter().map(|&[x, y]| Point::new(x, y)).collect();
    call.draw(&[coordinates, border.as_slice()].concat(), |canvas| match border {
        Some(width) => canvas.polygon_border(&points, width, color),
        None => canvas.polygon(&points, color),
    })
}

fn coordinates(call: &Call, points: &Table) -> Result<Vec<f64>> {
    let mut coordinates = Vec::new();
    for index in 1..=points.raw_len() {
        let entry: Value = points.raw_get(index)?;
        let wrong = |why| call.error(format!("entry {index} of points {why}"));
        match entry {
            Value::Table(_) => coordinates.extend(pair(&entry).map_err(wrong)?),
            _ => coordinates.push(number(&entry).map_err(wrong)?),
        }
        if coordinates.len() > 2 * MAX_POINTS {
            return Err(call.error(format!("a polygon is limited to {MAX_POINTS} points")));
        }
    }
    if coordinates.len() % 2 == 1 { Err(call.error("the last point has no y")) } else { Ok(coordinates) }
}
