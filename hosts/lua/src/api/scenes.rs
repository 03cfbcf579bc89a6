//! `scenes`, which makes one frame function of several.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;

use adit_engine::color::Pixel;
use adit_engine::error::{Error, printable, suggest};
use adit_engine::scenes::{MAX_SCENES, Scene, Scenes};
use mlua::{Function, MultiValue, Result, Table, Value};

use super::call::{Call, function, number, quoted, string, table};
use super::{Declaration, Section};
use crate::chunks::Frame;
use crate::offscreen::Reserved;

const FIELDS: [&str; 2] = ["fade", "name"];
const LONGEST_NAME: usize = 40;

pub(super) const SECTION: Section = Section {
    title: "Scenes",
    about: "",
    functions: &[Declaration {
        name: "scenes",
        parameters: "list: Scene[]",
        returns: "frame: function",
        help: "Makes a `frame` function that plays scenes in turn: `frame = scenes { { 0, intro }, { 9.6, ride, fade \
               = 1 } }`. Each scene starts on black, so a `fade` on the first brings it in from black. \
               A scene gets `time` from its own start, `dt`, and `progress`, which runs from 0 to 1 until the next scene starts or the demo ends.",
        call: scenes,
    }],
};

fn scenes(call: &Call) -> Result<MultiValue> {
    let entries = call.argument(0, table)?;
    let mut list = Vec::new();
    // The functions stay in a Lua table, where the collector can see them.
    let functions = call.lua.create_table()?;
    for number in 1..=entries.raw_len().min(MAX_SCENES + 1) {
        let (scene, function) = scene(call, number, &entries.raw_get(number)?)?;
        list.push(scene);
        functions.raw_push(function)?;
    }
    let scenes = Scenes::new(list).map_err(|why| call.error(why))?;
    let context = Rc::clone(&call.host.context);
    let canvases = Rc::clone(&call.host.canvases);
    let fade_memory = Cell::new(None::<Reserved>);
    let frame = call.lua.create_function(move |lua, (functions, time, dt): (Table, Option<f64>, Option<f64>)| {
        let time = time.unwrap_or(context.inputs.borrow().time);
        let dt = dt.unwrap_or(context.inputs.borrow().dt);
        let bytes = 2 * context.canvas.borrow().size().pixel_count() * size_of::<Pixel>();
        let kept = fade_memory.take().filter(|reserved| reserved.bytes == bytes);
        let reserved = scenes.faded_in(time).map(|_| kept.map_or_else(|| canvases.reserve(lua, bytes), Ok));
        let reserved = reserved.transpose().map_err(|why| mlua::Error::runtime(format!("scenes: a fade {why}")))?;
        let drawn = context.draw_scenes(
            &scenes,
            || context.canvas.borrow_mut(),
            time,
            |cue| functions.raw_get::<Function>(cue.index + 1)?.call((cue.time, dt, cue.progress())),
        );
        fade_memory.set(reserved);
        drawn
    })?;
    call.reply(frame.bind(functions)?)
}

fn scene(call: &Call, position: usize, entry: &Value) -> Result<(Scene, Function)> {
    let wrong = |what: &str, why: String| call.error(format!("{what}scene {position} {why}"));
    let entry = table(entry).map_err(|why| wrong("", format!("{why}; write {{ start, function }}")))?;
    entry.for_each(|key: Value, _: Value| match (key.as_integer(), string(&key)) {
        (Some(1 | 2), _) => Ok(()),
        (_, Ok(key)) if FIELDS.contains(&key.as_str()) => Ok(()),
        (_, Ok(key)) => Err(wrong("", format!("has no field {}{}", quoted(&key), suggest(&key, FIELDS)))),
        _ => Err(wrong("", "holds more than a start and a function; write a fade as fade = 1".into())),
    })?;
    let start = number(&entry.raw_get(1)?).map_err(|why| wrong("the start of ", why))?;
    let draw: Value = entry.raw_get(2)?;
    let hint = if draw == Value::Boolean(true) { "; a file that is required must return its function" } else { "" };
    let draw = function(&draw).map_err(|why| wrong("the second value of ", why + hint))?;
    let name = call.field(&entry, "name", string)?.or_else(|| name_of(call, &draw)).unwrap_or(position.to_string());
    Ok((Scene { name: printable(&name, LONGEST_NAME), start, fade: call.number_or(&entry, "fade", 0.0)? }, draw))
}

/// The name that a function is declared with, or else that of a file which returns it.
fn name_of(call: &Call, function: &Function) -> Option<String> {
    let Error { file, source_line, .. } = call.host.chunks.locate(Error::new(""), [Frame::of(function)]);
    let (before, after) = source_line.as_deref()?.split_once("function")?;
    let declared = after.split('(').next()?.trim();
    let assigned = before.trim_end().strip_suffix('=').and_then(|left| left.split_whitespace().next_back());
    match (declared, assigned) {
        ("", None) if before.trim() == "return" => Some(Path::new(&file?).file_stem()?.to_string_lossy().into()),
        ("", assigned) => assigned.map(String::from),
        (declared, _) => Some(declared.into()),
    }
}
