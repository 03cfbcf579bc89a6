//! `space(camera, draw)`, and the shapes that `draw` may add.

use adit_engine::color::Color;
use adit_engine::space::{Camera, MAX_CORNERS, Pen, Pose, Projection, Sort, Space};
use glam::DVec3;
use mlua::{MultiValue, Result, Value};

use super::call::{Call, choice, function, number, table};
use super::center_lines::{pose, vector};
use super::{Class, Declaration, Field, Section};

const PROJECTIONS: [(&str, Projection); 2] = [("pinhole", Projection::Pinhole), ("angular", Projection::Angular)];
const SORTS: [(&str, Sort); 2] = [("depth", Sort::Depth), ("painter", Sort::Painter)];

pub(super) const SECTION: Section = Section {
    title: "Space",
    about: "x is to the right, y is down and z is ahead, in any unit. A vector is `{x, y, z}`. All but `space` itself \
            are called from its `draw`. A width of 0, the default, is a hairline at any distance.",
    functions: &[
        Declaration {
            name: "space",
            parameters: "camera: Camera, draw: function",
            returns: "",
            help: "Calls `draw`, and then draws the shapes that it added, as the camera sees them.",
            call: space,
        },
        Declaration {
            name: "point3",
            parameters: "at: Vector, color: Color, width?: number, glow?: number",
            returns: "",
            help: "A round point. `glow` is the strength of its halo: 0 by default, and 1 for the usual.",
            call: |call| {
                let at = call.argument(0, vector)?;
                let pen = pen(call, 1)?;
                add(call, |space| space.line([at; 2], pen))
            },
        },
        Declaration {
            name: "line3",
            parameters: "from: Vector, to: Vector, color: Color, width?: number, glow?: number",
            returns: "",
            help: "A line.",
            call: |call| {
                let ends = [call.argument(0, vector)?, call.argument(1, vector)?];
                let pen = pen(call, 2)?;
                add(call, |space| space.line(ends, pen))
            },
        },
        Declaration {
            name: "poly3",
            parameters: "corners: Vector[], color: Color|false, outline?: Color, width?: number, glow?: number",
            returns: "",
            help: "A flat polygon of up to 1,024 corners, filled by the even-odd rule. Four corners need not be flat.",
            call: polygon,
        },
        Declaration {
            name: "tube",
            parameters: "settings?: Tube",
            returns: "",
            help: "A tunnel in 3D: rings along a centre line, near the viewer. Lines called rails join the rings, \
                   and panels make the walls.",
            call: super::tube::add,
        },
        Declaration {
            name: "place",
            parameters: "pose?: Pose",
            returns: "",
            help: "Moves and turns the shapes that you add after it, as if `pose` were the origin. `place()` goes \
                   back to the world's origin.",
            call: |call| {
                let place = call.optional(0, pose)?.unwrap_or(Pose::ORIGIN);
                add(call, |space| space.place = place)
            },
        },
        Declaration {
            name: "project",
            parameters: "at: Vector",
            returns: "x?: number, y?: number, depth?: number",
            help: "Where a point shows on the canvas, or nothing if it is before the near plane.",
            call: |call| {
                let at = call.argument(0, vector)?;
                let mut shown = None;
                add(call, |space| shown = space.project(at))?;
                shown.map_or(Ok(MultiValue::new()), |(pixel, depth)| call.reply((pixel.x, pixel.y, depth)))
            },
        },
    ],
};

pub(super) const CAMERA: Class = Class {
    name: "Camera",
    fields: &[
        Field::whole("pose", "Pose", "the origin", "Where the camera is, and which way it faces."),
        Field::whole(
            "projection",
            "\"pinhole\"|\"angular\"",
            "`\"pinhole\"`",
            "A pinhole keeps straight lines straight. With `\"angular\"`, equal angles take equal room in the \
             picture, as through a fisheye lens.",
        ),
        Field::whole(
            "fov",
            "number",
            "see text",
            "The angle across the width, up to `pi`. By default the pinhole's focal length is `0.8 * max(W, H)`, and \
             angular has `pi / 2`.",
        ),
        Field::whole("near", "number", "0.05", "Shapes are cut off before this depth."),
        Field::whole(
            "fog",
            "number",
            "none",
            "The distance at which shapes have faded to the `background` colour. Over earlier drawing, they \
             fade to black.",
        ),
        Field::whole(
            "sort",
            "\"depth\"|\"painter\"",
            "`\"depth\"`",
            "How near shapes hide far ones. `\"depth\"` decides for each pixel, and `\"painter\"` draws whole shapes \
             from far to near.",
        ),
        Field::whole("sun", "Vector", "none", "The direction towards a light that shades the polygons and the solids."),
        Field::whole(
            "background",
            "Color|false",
            "near black",
            "The colour behind the shapes. It works as the tunnel's does.",
        ),
    ],
};

fn space(call: &Call) -> Result<MultiValue> {
    let settings = call.settings(&CAMERA)?;
    let usual = Camera::default();
    let camera = Camera {
        pose: call.field(&settings, "pose", pose)?.unwrap_or(usual.pose),
        projection: call
            .field(&settings, "projection", |value| choice(value, &PROJECTIONS))?
            .unwrap_or(usual.projection),
        fov: call.field(&settings, "fov", number)?,
        near: call.field(&settings, "near", number)?.unwrap_or(usual.near),
        fog: call.field(&settings, "fog", number)?.unwrap_or(usual.fog),
        sort: call.field(&settings, "sort", |value| choice(value, &SORTS))?.unwrap_or(usual.sort),
        sun: call.field(&settings, "sun", vector)?,
        background: call.background(&settings)?,
    };
    camera.check().map_err(|why| call.error(why))?;
    let draw = call.argument(1, function)?;
    if call.host.space.borrow().is_some() {
        return Err(call.error("one space cannot be inside another"));
    }
    call.host.space.replace(Some(Space::new(camera, &call.host.context.canvas.borrow())));
    let drawn = draw.call::<()>(());
    let space = call.host.space.take();
    call.host.textures.take();
    drawn?;
    call.draw(&[], |canvas| space.into_iter().for_each(|space| space.draw(canvas)))
}

/// Works on the space that is open.
pub(super) fn add(call: &Call, work: impl FnOnce(&mut Space)) -> Result<MultiValue> {
    let report = call.host.space.borrow_mut().as_mut().map(|space| {
        work(space);
        space.report()
    });
    let outside = || Err("this belongs inside `space(camera, function() ... end)`".into());
    if report.unwrap_or_else(outside).map_err(|why| call.error(why))? {
        call.warn_of_geometry();
    }
    Ok(MultiValue::new())
}

/// From a colour, a width and a glow.
fn pen(call: &Call, first: usize) -> Result<Pen> {
    let color = call.color(first)?;
    let width = call.optional(first + 1, number)?;
    let glow = call.optional(first + 2, number)?;
    Ok(Pen { color, width: width.unwrap_or(0.0), glow: glow.unwrap_or(0.0) as f32 })
}

fn polygon(call: &Call) -> Result<MultiValue> {
    let list = call.argument(0, table)?;
    if list.raw_len() > MAX_CORNERS {
        return Err(call.error(format!("a polygon is limited to {MAX_CORNERS} corners")));
    }
    let corner =
        |index| vector(&list.raw_get(index)?).map_err(|why| call.error(format!("entry {index} of corners {why}")));
    let corners = (1..=list.raw_len()).map(corner).collect::<Result<Vec<DVec3>>>()?;
    let is_hollow = call.arguments.get(1) == Some(&Value::Boolean(false));
    let fill = if is_hollow { Color::CLEAR } else { call.color(1)? };
    let outline = call.optional(2, |_| Ok(()))?.map(|()| pen(call, 2)).transpose()?;
    add(call, |space| space.polygon(&corners, fill, outline))
}
