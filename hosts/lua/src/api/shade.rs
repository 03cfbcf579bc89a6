//! `shade`: a function colours every pixel, compiled where it can be, and in plain Lua where not.

use adit_engine::canvas::Grid;
use adit_engine::color::{Pixel, opaque};
use adit_engine::geometry::Area;
use adit_shade::{Error as ShadeError, SingleResults};
use mlua::{Function, MultiValue, Result, Value};

use super::call::{Call, Parsed, expected, function, number};
use super::{Class, Declaration, Field, Section, colors, vectors};
use crate::chunks::Frame;
use crate::offscreen::Handle;
use crate::shading::bands::Run;
use crate::shading::{Compiled, compiled, on_grid};

/// With fewer than one pixel in this many left to Lua, nobody is told.
const NOTICEABLE: usize = 50;
const LEAST_SCALE: f64 = 0.01;
const ONE_NUMBER: &str = "one number is a colour, 0xRRGGBB, so return v, v, v for a grey";

pub(super) const SECTION: Section = Section {
    title: "Shading",
    about: "",
    functions: &[Declaration {
        name: "shade",
        parameters: "shader: Shader, settings?: ShadeSettings",
        returns: "",
        help: "Colours every pixel in the clip. The function gets whole `x` and `y`, and returns red, green and blue \
               from 0 to 1, or a `vec3` of those, or one colour. If the function only computes, and changes nothing \
               outside itself, adit compiles it and runs it on all cores.",
        call: shade,
    }],
};

pub(super) const SETTINGS: Class = Class {
    name: "ShadeSettings",
    fields: &[Field::whole(
        "scale",
        "number",
        "1",
        "The share of the columns, and of the rows, that the function is asked about: from 0.01 to 1. The other pixels \
         are blended from those.",
    )],
};

fn scale(value: &Value) -> Parsed<f64> {
    let scale = number(value)?;
    if (LEAST_SCALE..=1.0).contains(&scale) { Ok(scale) } else { expected(&format!("from {LEAST_SCALE} to 1"), value) }
}

fn shade(call: &Call) -> Result<MultiValue> {
    let shader = call.argument(0, function)?;
    // Before there were settings, a second argument was ignored.
    let settings =
        call.arguments.get(1).filter(|it| it.is_table()).map(|_| call.settings_at(1, &SETTINGS)).transpose()?;
    let scale = settings.map(|settings| call.field(&settings, "scale", scale)).transpose()?.flatten().unwrap_or(1.0);
    let canvas = &call.host.context.canvas;
    let size = canvas.borrow().size();
    let clip = canvas.borrow().clip_area();
    if clip.is_empty() {
        return call.reply(());
    }
    // On a grid, the area and its places count the grid's points.
    let grid = (scale < 1.0).then(|| Grid::new(clip, 1.0 / scale));
    let (area, stride, traced) = match &grid {
        Some(Grid { columns, rows }) => {
            let points = Area { left: 0, top: 0, right: columns.len(), bottom: rows.len() };
            (points, columns.len(), on_grid(call.lua, &shader, clip, 1.0 / scale)?)
        }
        None => (clip, size.width(), shader.clone()),
    };
    let compiled = compiled(call.lua, &traced, area)?;
    let rows = area.top * stride..area.bottom * stride;
    let is_unchanged = || canvas.borrow().size() == size && canvas.borrow().clip_area() == clip;
    let changed = || call.error("the function may not change the size or the clip");
    if !is_unchanged() {
        return Err(changed());
    }
    // A function that may read the canvas must see it as it was, so its picture waits here.
    let mut draft = call.host.scratch.take();
    let is_direct = grid.is_none()
        && compiled.as_ref().is_ok_and(|Compiled { program, canvases }| {
            !canvases.iter().any(Handle::is_active) && !program.fallbacks.iter().any(|doubt| doubt.is_untraced)
        });
    draft.resize(if is_direct { draft.len() } else { rows.len() }, 0);
    let run = compiled.as_ref().map(|compiled| match is_direct {
        true => compiled.run(&mut canvas.borrow_mut().pixels_to_draw(true)[rows.clone()], area),
        false => compiled.run(&mut draft, area),
    });
    let mut single_results = SingleResults::default();
    let (places, error): (Box<dyn Iterator<Item = [usize; 2]>>, _) = match run {
        Err(error) | Ok(Run { reason: Some(error @ ShadeError { is_untraced: true, .. }), .. }) => {
            (Box::new(all_of(area)), Some(error))
        }
        Ok(Run { left_out: places, reason: error, single_results: found }) => {
            single_results = found;
            let is_noticeable = places.len() * NOTICEABLE > area.rect().area() as usize;
            (Box::new(places.into_iter().map(|it| it.map(usize::from))), error.filter(|_| is_noticeable))
        }
    };
    // An error speaks for itself, so one pixel is tried before the notice.
    let mut notice = error;
    for [x, y] in places {
        let place = grid.as_ref().map_or([x, y], |grid| [grid.columns[x], grid.rows[y]]);
        let pixel = in_plain_lua(call, &shader, place, &mut single_results)?;
        if let Some(error) = notice.take() {
            warn_of_fallback(call, &shader, error);
        }
        if !is_direct {
            draft[(y - area.top) * stride + x] = pixel;
        } else if let Some(slot) = canvas.borrow_mut().pixels().get_mut(y * stride + x) {
            *slot = pixel;
        }
    }
    if !is_unchanged() {
        return Err(changed());
    } else if let Some(grid) = &grid {
        canvas.borrow_mut().spread(grid, &draft);
    } else if !is_direct {
        canvas.borrow_mut().paste(&draft);
    }
    call.host.scratch.replace(draft);
    if single_results == SingleResults::Fraction {
        call.host
            .warn_at([Frame::of(&shader)], format!("shade: this returns a fraction, which is black: {ONE_NUMBER}"));
    }
    call.reply(())
}

fn all_of(area: Area) -> impl Iterator<Item = [usize; 2]> {
    (area.top..area.bottom).flat_map(move |y| (area.left..area.right).map(move |x| [x, y]))
}

fn warn_of_fallback(call: &Call, shader: &Function, ShadeError { why, stack, .. }: &ShadeError) {
    let stack = stack.iter().map(|(chunk, line)| Frame { chunk: chunk.to_string(), line: Some(*line) });
    call.host
        .warn_at(stack.chain([Frame::of(shader)]), format!("shade: this runs slowly, in plain Lua, since it {why}"));
}

fn in_plain_lua(
    call: &Call,
    shader: &Function,
    [x, y]: [usize; 2],
    single_results: &mut SingleResults,
) -> Result<Pixel> {
    let (mut first, mut g, mut b): (Value, Value, Value) = shader.call((x, y))?;
    match vectors::parts(call.lua, &first).filter(|_| g.is_nil()).as_deref() {
        Some(&[red, green, blue]) => [first, g, b] = [red, green, blue].map(Value::Number),
        Some(_) => return Err(call.error(format!("at {x}, {y}, a colour must be a vec3, not a vec2"))),
        None => {}
    }
    let level = |name: &str, value: &Value| match number(value) {
        Ok(level) => Ok((level.clamp(0.0, 1.0) * 255.0).round_ties_even() as u32),
        Err(why) => Err(format!("{name} {why}")),
    };
    let hex = match g {
        Value::Nil => {
            let plain = colors::as_hex_number(call.host, &first);
            *single_results = plain.map(SingleResults::of).unwrap_or_default().max(*single_results);
            call.ink(&first).map(|ink| ink.color.to_hex()).map_err(|why| match first {
                Value::Number(-1.0..0.0) => format!("a single result {why}: {ONE_NUMBER}"),
                _ => format!("a single result {why}"),
            })
        }
        _ => level("red", &first).and_then(|r| Ok(r << 16 | level("green", &g)? << 8 | level("blue", &b)?)),
    };
    hex.map(opaque).map_err(|why| call.error(format!("at {x}, {y}, {why}")))
}
