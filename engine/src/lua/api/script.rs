//! A script's settings, modules and output.

use mlua::{MultiValue, Result, Value};

use super::call::{Call, expected, number, quoted, string};
use super::{Class, Declaration, Field, Section};
use crate::effect::{Note, suggest};
use crate::lua::chunks::Frame;

const LONGEST_PRINT: usize = 1 << 20;
const LONGEST_NAME: usize = 255;

pub(super) const SECTION: Section = Section {
    title: "The script",
    about: "",
    functions: &[
        Declaration {
            name: "demo",
            parameters: "settings: Demo",
            returns: "",
            help: "Carries the script's settings. Call it at the top.",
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
            help: "Writes a line to the terminal, and over the picture on the stage, where the most is 20 lines a frame.",
            call: print,
        },
    ],
};

pub(super) const DEMO: Class = Class {
    name: "Demo",
    fields: &[Field {
        name: "length",
        kind: "number",
        by_layer: false,
        default: "endless",
        help: "In seconds. On the stage `time` wraps there, and it is where a range ends without `--to`.",
    }],
};

fn demo(call: &Call) -> Result<MultiValue> {
    let seconds = |value: &Value| match number(value)? {
        seconds if seconds > 0.0 && seconds.is_finite() => Ok(seconds),
        _ => expected("a number of seconds above 0", value),
    };
    if let Some(length) = call.field(&call.settings(&DEMO)?, "length", seconds)? {
        (call.host.context.note)(Note::Length(length));
    }
    call.reply(())
}

/// Whether a name can be a part of a path without leaving its folder.
pub(super) fn is_plain_name(name: &str) -> bool {
    (1..=LONGEST_NAME).contains(&name.len()) && !name.starts_with('.') && !name.contains(['/', '\\', ':', '\0'])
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
        call.host.watchdog.excuse(print)
    }
    call.reply(())
}
