//! The API's reference page, and its definitions for lua-language-server.

use adit_engine::effect::{Word, WordPlace};

use crate::api::{ALIASES, CLASSES, Class, Declaration, Field, SECTIONS, VARIABLES, typed_names};
use crate::{explain, sandbox};

const FRAME_HELP: &str = "Draws one frame. `time` is in seconds, and `dt` is the time since the last frame.";

const INTRODUCTION: &str = "\
Use this page to look up a function or a field. If you are new, start with [Writing a script](scripts.md), and keep
the [glossary](glossary.md) at hand. A script defines the function `frame`, which adit calls for each picture:

```lua
function frame(time)
  tunnel { lights = \"top\" }
  text(\"hello\", W / 2, H / 2, \"white\", H / 8, \"center\")
end
```

Below, `?` marks an argument that you may leave out, and `->` what a function returns. Angles are in radians. The
names of types, such as `Pair`, are explained [at the end](#types).

A script is Lua 5.4, with the libraries `string`, `table`, `math`, `utf8` and `coroutine`. You may write `sin` for
`math.sin`, and so for all of `math` except `math.type`. There is no `io`, `os`, `debug` or `package`, and `load` takes
text only. Every run is the same: `math.random` starts from one seed, and `pairs` visits strings and numbers in one
order.";

pub fn reference() -> String {
    let mut page = format!("# Lua reference\n\n<!-- Written by `adit api`. -->\n\n{INTRODUCTION}\n\n");
    page += &format!("- `function frame(time, dt)`, which the script defines. {FRAME_HELP}\n");
    for (name, _, help) in VARIABLES {
        page += &format!("- `{name}`. {help}\n");
    }
    for section in &SECTIONS {
        page += &format!("\n## {}\n\n", section.title);
        if !section.about.is_empty() {
            page += &format!("{}\n\n", section.about);
        }
        for function in section.functions {
            page += &format!("- `{}`. {}\n", signature(function), function.help);
        }
        for function in section.functions {
            let takes = |class: &&Class| typed_names(function.parameters).any(|(_, kind)| kind == class.name);
            page.extend(CLASSES.iter().filter(takes).map(|class| field_tables(function, class)));
        }
    }
    page += "\n## Types\n\nThe tables above, and `adit api --definitions`, use these names.\n\n";
    for (name, _, help) in ALIASES {
        page += &format!("- `{name}`. {help}\n");
    }
    page
}

/// For the editor.
pub(crate) fn words() -> Vec<Word> {
    let global = |signature: &str, help: &str| Word::new(signature, help, WordPlace::Anywhere);
    let mut words = vec![global("frame(time, dt)", FRAME_HELP)];
    for function in SECTIONS.iter().flat_map(|section| section.functions) {
        words.push(global(&signature(function), function.help));
        let takes = |class: &&Class| typed_names(function.parameters).any(|(_, kind)| kind == class.name);
        for Field { name, default, help, by_layer, .. } in CLASSES.iter().filter(takes).flat_map(|class| class.fields) {
            let function_too = if *by_layer { " Or a function of (p, t, distance)." } else { "" };
            let help = format!("{help}{function_too} Default: {default}.");
            words.push(Word::new(name, &help, WordPlace::FieldOf(function.name)));
        }
    }
    words.extend(VARIABLES.map(|(name, _, help)| global(name, help)));
    words.extend(math_globals().iter().map(|name| global(name, &format!("Lua's math.{name}."))));
    words
}

fn signature(function: &Declaration) -> String {
    let names = |list| typed_names(list).map(|(name, _)| name).collect::<Vec<_>>().join(", ");
    let call = format!("{}({})", function.name, names(function.parameters));
    if function.returns.is_empty() { call } else { format!("{call} -> {}", names(function.returns)) }
}

fn field_tables(function: &Declaration, class: &Class) -> String {
    let table = |by_layer: bool, lead: &str| {
        let row = |Field { name, kind, default, help, .. }: &Field| {
            format!("| `{name}` | {} | {default} | {help} |\n", kind.replace('|', " or "))
        };
        let rows: String = class.fields.iter().filter(|field| field.by_layer == by_layer).map(row).collect();
        if rows.is_empty() {
            rows
        } else {
            format!("\n{lead}\n\n| field | type | default | |\n|---|---|---|---|\n{rows}")
        }
    };
    table(false, &format!("The fields of `{}`, all optional:", function.name))
        + &table(
            true,
            "These fields take one value, or a function of `(p, t, distance)` that returns the value for layer or \
             ring `p`:",
        )
}

pub fn definitions() -> String {
    let mut file =
        String::from("---@meta\n-- adit's Lua API, for lua-language-server. Written by `adit api --definitions`.\n\n");
    for (name, kind, _) in ALIASES {
        file += &format!("---@alias {name} {kind}\n");
    }
    for class in &CLASSES {
        file += &format!("\n---@class (exact) {}\n", class.name);
        for Field { name, kind, by_layer, default, help } in class.fields {
            let second = if *name == "center" { "|number, number?" } else { "" };
            let function = format!("|(fun(p: integer, t: number, distance: number): {kind}{second})");
            let function = if *by_layer { &function } else { "" };
            file += &format!("---@field {name}? {kind}{function} # {help} Default: {default}.\n");
        }
    }
    file += &format!("\n---{FRAME_HELP}\n---@type fun(time: number, dt: number)\nframe = nil\n");
    for (name, kind, help) in VARIABLES {
        file += &format!("\n---{help}\n---@type {kind}\n{name} = nil\n");
    }
    file.extend(SECTIONS.iter().flat_map(|section| section.functions).map(definition));
    file + "\n---@diagnostic disable: deprecated\n"
        + &math_globals().iter().map(|name| format!("{name} = math.{name}\n")).collect::<String>()
}

fn definition(function: &Declaration) -> String {
    let mut text = format!("\n---{}\n", function.help);
    text.extend(typed_names(function.parameters).map(|(name, kind)| format!("---@param {name} {kind}\n")));
    text.extend(typed_names(function.returns).map(|(name, kind)| match name.strip_suffix('?') {
        Some(name) => format!("---@return {kind}? {name}\n"),
        None => format!("---@return {kind} {name}\n"),
    }));
    let names: Vec<&str> = typed_names(function.parameters).map(|(name, _)| name.trim_end_matches('?')).collect();
    text + &format!("function {}({}) end\n", function.name, names.join(", "))
}

fn math_globals() -> Vec<String> {
    let names = sandbox::standard_libraries().and_then(|lua| Ok(explain::names_in(&lua.globals().get("math")?)));
    let mut names = names.unwrap_or_default();
    names.retain(|name| name != "type");
    names.sort();
    names
}
