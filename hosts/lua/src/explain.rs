//! Turns Lua's errors into ours: a place, a plain message, and the names that were nearly right.

use adit_engine::error::{Error, suggest};
use adit_engine::syntax::with_lua_hint;
use mlua::{Error as LuaError, Lua, Table, Value};

use crate::host::Host;
use crate::new_names;

const TRACEBACK: &str = "\nstack traceback:";
const OWN_CHUNKS: [&str; 2] = ["sandbox:", "vectors:"];
const FORBIDDEN: [&str; 6] = ["io", "os", "debug", "package", "dofile", "loadfile"];
const LIBRARIES: [&str; 5] = ["math", "string", "table", "utf8", "coroutine"];
const CART_FUNCTIONS: &str = "btn btnp elli ellib exit fget fset map memcpy memset mget mset music paint peek peek1 \
                              peek2 peek4 pmem poke poke1 poke2 poke4 reset sfx spr sync textri time trace tstamp ttri vbank";
/// What to write for a function of GLSL.
const FROM_GLSL: [(&str, &str); 8] = [
    ("mod", "write a % b"),
    ("mat2 mat3 mat4", "there are no matrices: to turn p, write vec2(c * p.x - s * p.y, s * p.x + c * p.y)"),
    ("vec4", "there are only vec2 and vec3"),
    ("reflect", "write ray - 2 * dot(normal, ray) * normal"),
    ("distance", "write length(a - b)"),
    ("round", "write floor(x + 0.5)"),
    ("radians", "write rad"),
    ("iResolution", "the size is W by H"),
];
const MOST_NAMES_SEARCHED: usize = 10_000;

/// The error has no file if the error holds no trace of one.
pub(crate) fn explain(lua_error: &LuaError, lua: &Lua, host: &Host) -> Error {
    let mut cause = lua_error;
    let mut tracebacks = Vec::new();
    while let LuaError::CallbackError { traceback, cause: inner } = cause {
        tracebacks.push(traceback.as_str());
        cause = inner;
    }
    if let Some(error) = cause.downcast_ref::<Error>() {
        return error.clone();
    }
    let out_of_memory = host.context.limits.out_of_memory();
    let text = match cause {
        LuaError::MemoryError(_) => &out_of_memory,
        LuaError::RuntimeError(text) | LuaError::SyntaxError { message: text, .. } => text,
        other => &other.to_string(),
    };
    let (mut message, traceback) = text.split_once(TRACEBACK).unwrap_or((text, ""));
    tracebacks.push(traceback);

    // An error that left a coroutine has a position in front for each, the innermost last.
    let mut place = None;
    while let Some((frame, span)) = host.chunks.first_position(message).filter(|(_, span)| span.start == 0) {
        place = Some(frame);
        message = message[span.end..].trim_start();
    }
    if let Some((_line, rest)) = OWN_CHUNKS.iter().find_map(|chunk| message.strip_prefix(chunk)?.split_once(": ")) {
        message = rest;
    }
    let place = place.or_else(|| tracebacks.iter().rev().find_map(|text| Some(host.chunks.first_position(text)?.0)));
    let error = Error::new(match message {
        "not enough memory" => out_of_memory.clone(),
        _ => reword(message, lua),
    });
    if place.is_some() { with_lua_hint(host.chunks.locate(error, place)) } else { error }
}

/// For a limit of Lua's compiler.
pub(crate) fn reword_limit(message: &str) -> &str {
    match message.split_once(TRACEBACK).map_or(message, |(message, _)| message) {
        "C stack overflow" => "brackets, blocks or operators are nested too deeply: Lua's limit is about 200 levels",
        other => other,
    }
}

fn reword(message: &str, lua: &Lua) -> String {
    let missing = |kind: &str| message.split_once(&format!("a nil value ({kind} '"))?.1.strip_suffix("')");
    let guess = |name: &str, choices: Vec<String>| Some(suggest(name, choices)).filter(|hint| hint.ends_with('?'));
    let hint = match (missing("global"), missing("field")) {
        (Some(name), _) if FORBIDDEN.contains(&name) => {
            return format!("'{name}' is not available: a script cannot reach files, processes or the system");
        }
        _ if let Some(why) = called_variable(message).and_then(|name| new_names::why_withheld(lua, name)) => Some(why),
        (Some(name), _) if message.starts_with("attempt to call") && CART_FUNCTIONS.split(' ').any(|it| it == name) => {
            Some(format!("; only carts have it: {}", how_to_make_a_cart(lua)))
        }
        (Some(name), _)
            if let Some((_, hint)) = FROM_GLSL.iter().find(|(all, _)| all.split(' ').any(|it| it == name)) =>
        {
            Some(format!("; {hint}"))
        }
        (Some(name), _) => {
            let known = names_in(&lua.globals()).into_iter().chain(new_names::all(lua).into_iter().map(String::from));
            guess(name, known.filter(|known| known != name).collect())
        }
        (_, Some(name)) if message.starts_with("attempt to call") => {
            let libraries = LIBRARIES.iter().filter_map(|&library| lua.globals().raw_get(library).ok());
            guess(name, libraries.flat_map(|library| names_in(&library)).filter(|known| known != name).collect())
        }
        _ if message.strip_prefix("table: ").is_some_and(is_address) => {
            return "error() was given a table in place of a message".into();
        }
        _ if message.starts_with("malformed number") => {
            Some("; only in a TIC-80 cart may a letter follow a number".into())
        }
        _ if message == "attempt to call a number value (local 'time')" => {
            Some("; a script's time is a number of seconds, and not TIC-80's function".into())
        }
        _ => None,
    };
    format!("{message}{}", hint.unwrap_or_default())
}

pub(crate) fn how_to_make_a_cart(lua: &Lua) -> &'static str {
    match lua.globals().raw_get("TIC") {
        Ok(Value::Function(_)) => "if this is a TIC-80 cart, add --tic",
        _ => "for a TIC-80 cart, name the function TIC in place of frame",
    }
}

/// As C prints a pointer, which is without `0x` on Windows.
fn is_address(text: &str) -> bool {
    u64::from_str_radix(text.trim_start_matches("0x"), 16).is_ok()
}

/// The global that could not be called, or a local that may be a copy of one.
fn called_variable(message: &str) -> Option<&str> {
    let (value, variable) = message.strip_prefix("attempt to call a ")?.split_once(" value (")?;
    let (kind, name) = variable.strip_suffix("')")?.split_once(" '")?;
    (kind == "global" || value == "nil" && matches!(kind, "local" | "upvalue")).then_some(name)
}

pub(crate) fn names_in(table: &Table) -> Vec<String> {
    let keys = table.pairs::<Value, Value>().take(MOST_NAMES_SEARCHED).flatten();
    keys.filter_map(|(key, _)| Some(key.as_string()?.to_string_lossy())).collect()
}
