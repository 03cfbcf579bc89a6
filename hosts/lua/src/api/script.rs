//! A script's settings, modules and output.

use std::path::{Path, PathBuf};

use adit_engine::effect::Audio;
use adit_engine::error::{printable, suggest};
use adit_engine::files::{FileRequest, LONGEST_NAME, is_plain_name, path_inside};
use mlua::{MultiValue, Result, Value};

use super::call::{Call, Parsed, expected, number, quoted, string};
use super::{Class, Declaration, Field, Section};
use crate::chunks::Frame;
use crate::script::audio;

const LONGEST_PRINT: usize = 1 << 20;
const LONGEST_TITLE: usize = 200;

pub(super) const SECTION: Section = Section {
    title: "The script",
    about: "",
    functions: &[
        Declaration {
            name: "demo",
            parameters: "settings: Demo",
            returns: "",
            help: "Sets the script's title, length, music and tempo. Call it at the top of the script.",
            call: demo,
        },
        Declaration {
            name: "require",
            parameters: "name: string",
            returns: "module: any",
            help: "Runs a file under the script's folder once, and returns what it returned. `\"parts.intro\"` is \
                   `parts/intro.lua` or `parts/intro/init.lua`.",
            call: require,
        },
        Declaration {
            name: "print",
            parameters: "...: any",
            returns: "",
            help: "Writes a line to the terminal. In a window the line also shows over the picture, and the limit is \
                   20 lines a frame.",
            call: print,
        },
    ],
};

pub(super) const DEMO: Class = Class {
    name: "Demo",
    fields: &[
        Field::whole("title", "string", "the file's name", "The window's title."),
        Field::whole(
            "length",
            "number",
            "the music's, or endless",
            "The demo's length in seconds. In a window, `time` then starts again from 0, unless you give \
             `--once`. `render` stops there, unless you give `--to`.",
        ),
        Field::whole(
            "audio",
            "string|function",
            "none",
            "A WAV, MP3, FLAC or Ogg Vorbis file, or a MOD, XM, S3M or IT module, under the script's folder. Or a \
             function that gets seconds, and returns one sample, or left and right, from -1 to 1.",
        ),
        Field::whole("bpm", "number", "the module's, or 120", "Beats a minute."),
        Field::whole("offset", "number", "0", "The time of the first beat, and of row 0."),
        Field::whole(
            "rows_per_beat",
            "number",
            "4 in a module, or 8",
            "How many rows of a module or a Rocket track make one beat.",
        ),
        Field::whole(
            "tracks",
            "string",
            "sync",
            "Where the saved tracks are, under the script's folder. Name Rocket's XML file, or the start of the \
             files' names: `\"sync\"` finds `sync_*.track` and `sync.rocket`.",
        ),
    ],
};

fn demo(call: &Call) -> Result<MultiValue> {
    let settings = call.settings(&DEMO)?;
    let context = &call.host.context;
    let above = |name, least: f64, what| {
        call.field(&settings, name, |value| match number(value)? {
            number if number > least && number.is_finite() => Ok(number),
            _ => expected(what, value),
        })
    };
    let length = above("length", 0.0, "a number of seconds above 0")?;
    let offset = above("offset", f64::NEG_INFINITY, "a number of seconds")?;
    let bpm = above("bpm", 0.0, "above 0")?;
    let rows_per_beat = above("rows_per_beat", 0.0, "above 0")?;
    let title = call.field(&settings, "title", string)?.map(|title| printable(&title, LONGEST_TITLE));
    let tracks = call.field(&settings, "tracks", relative_path)?;
    let audio = call.field(&settings, "audio", |value| {
        match value {
            Value::Function(function) => {
                audio::set_function(call.lua, function.clone());
                return Ok(Audio::Function);
            }
            Value::String(_) => {}
            _ => return expected("a string or a function", value),
        }
        let folder = context.script_folder().unwrap_or(Path::new("")).into();
        let relative = relative_path(value)?;
        let wanted = FileRequest::Under { folder, relative };
        let found = if context.has_audio_flag() { Ok(PathBuf::new()) } else { wanted.locate(context.files) };
        let path = wanted.path(context.files);
        found.map(|_| Audio::File(path.clone())).map_err(|error| format!("cannot be {}: {error}", path.display()))
    })?;

    let demo = &mut *context.timeline.demo.borrow_mut();
    (demo.length, demo.offset) = (length.or(demo.length), offset.or(demo.offset));
    (demo.bpm, demo.rows_per_beat) = (bpm.or(demo.bpm), rows_per_beat.or(demo.rows_per_beat));
    (demo.tracks, demo.audio) = (tracks.or(demo.tracks.take()), audio.or(demo.audio.take()));
    demo.title = title.or(demo.title.take());
    Ok(MultiValue::new())
}

fn relative_path(value: &Value) -> Parsed<String> {
    path_inside(&string(value)?).map_or_else(|| expected("a path under the script's folder", value), Ok)
}

fn require(call: &Call) -> Result<MultiValue> {
    let name = call.argument(0, string)?;
    let path = name.strip_prefix("./").unwrap_or(&name).replace(['.', '\\'], "/");
    if path.len() > LONGEST_NAME || !path.split('/').all(is_plain_name) {
        return Err(call.error(format!("{} is not a name under the script's folder", quoted(&name))));
    }
    let known = |key: &str| call.host.modules.borrow().get(key).cloned();
    if let Some(Some(module)) = known(&path) {
        return call.reply(module);
    }
    let chunks = &call.host.chunks;
    let mut files = [".lua", "/init.lua"].into_iter().map(|ending| chunks.beside(call.lua, &format!("{path}{ending}")));
    let Some(chunk) = files.find_map(Result::transpose) else {
        let (folder, file) = path.rsplit_once('/').unwrap_or(("", &path));
        let hint = if file == "lua" { "; leave out .lua".into() } else { suggest(file, chunks.names_beside(folder)) };
        return Err(call.error(format!("there is no {path}.lua under the script's folder{hint}")));
    };
    // Several names can lead to one file.
    let chunk = chunk?;
    let file = format!(":{}", Frame::of(&chunk).chunk);
    let module = match known(&file) {
        Some(module) => module.ok_or_else(|| call.error(format!("{} requires itself, in a circle", quoted(&name))))?,
        None => {
            call.host.modules.borrow_mut().insert(file.clone(), None);
            let outcome = chunk.call::<Value>(name.as_str());
            call.host.modules.borrow_mut().remove(&file);
            Some(outcome?).filter(|module| !module.is_nil()).unwrap_or(Value::Boolean(true))
        }
    };
    call.host.modules.borrow_mut().extend([path, file].map(|key| (key, Some(module.clone()))));
    call.reply(module)
}

fn print(call: &Call) -> Result<MultiValue> {
    let mut line = Vec::new();
    for (index, value) in call.arguments.iter().enumerate() {
        let text = match call.lua.coerce_string(value.clone())? {
            Some(text) => text,
            None => call.lua.create_string(value.to_string()?)?,
        };
        line.extend((index > 0).then_some(b'\t'));
        line.extend(text.as_bytes().iter().take(LONGEST_PRINT.saturating_sub(line.len())));
    }
    let print = || call.host.context.print(&String::from_utf8_lossy(&line));
    if call.host.context.live {
        print()
    } else {
        call.host.watchdog.pause_during(print)
    }
    call.reply(())
}
