//! `vec2`, `vec3` and their functions. `vectors.lua` has the operators. The compiler of `shade` knows all of them.

use mlua::{Function, Lua, MultiValue, Result, Table, Value};

use super::call::{Call, Parsed, expected, number};
use super::colors::{MADE, Numeric};
use super::{Declaration, Section, quick};

const METATABLE: &str = "vector";
const NO_COLOR: &str = "a colour is no number: make a vector of it, as in vec3(hsl(h, s, l))";
/// These functions of `math` work on each part of a vector.
pub(crate) const FOR_EACH_PART: &str =
    "abs acos asin atan ceil cos cosh exp floor log max min pow sin sinh sqrt tan tanh";

pub(super) const SECTION: Section = Section {
    title: "Vectors",
    about: "As in GLSL, the operators, the small words and most of `math` work on each part of a vector. \
            [Shading](shading.md#vectors) has the rules.",
    functions: &[
        Declaration {
            name: "vec2",
            parameters: "x: number|Vec, y?: number",
            returns: "vector: Vec",
            help: "A vector with the parts `.x` and `.y`. One number fills both.",
            call: |call| make(call, 2),
        },
        Declaration {
            name: "vec3",
            parameters: "x: number|Vec|Color, y?: number|Vec, z?: number",
            returns: "vector: Vec",
            help: "A vector with the parts `.x`, `.y` and `.z`. One number fills all three, and a `vec2` fills two. \
                   A colour from `rgb`, `hsl` or `pal` gives its red, green and blue.",
            call: |call| make(call, 3),
        },
        Declaration {
            name: "dot",
            parameters: "a: Vec, b: Vec",
            returns: "product: number",
            help: "The sum of the products of their parts.",
            call: |call| {
                let a = call.argument(0, |value| vector(call.lua, value))?;
                call.reply(dot(&a, &call.argument(1, |value| of_size(call.lua, value, a.len()))?))
            },
        },
        Declaration {
            name: "cross",
            parameters: "a: Vec, b: Vec",
            returns: "product: Vec",
            help: "The `vec3` at right angles to two others.",
            call: |call| {
                let a = call.argument(0, |value| of_size(call.lua, value, 3))?;
                let b = call.argument(1, |value| of_size(call.lua, value, 3))?;
                call.reply(new(call.lua, [[1, 2], [2, 0], [0, 1]].map(|[i, j]| a[i] * b[j] - a[j] * b[i]))?)
            },
        },
        Declaration {
            name: "length",
            parameters: "v: Vec",
            returns: "length: number",
            help: "How long a vector is.",
            call: |call| call.reply(length(&call.argument(0, |value| vector(call.lua, value))?)),
        },
        Declaration {
            name: "normalize",
            parameters: "v: Vec",
            returns: "unit: Vec",
            help: "A vector of length 1 that points the same way. One of length 0 gives NaN.",
            call: |call| {
                let parts = call.argument(0, |value| vector(call.lua, value))?;
                let factor = 1.0 / length(&parts);
                call.reply(new(call.lua, parts.iter().map(|part| part * factor))?)
            },
        },
    ],
};

pub(super) fn install(lua: &Lua) -> Result<()> {
    let metatable: Table =
        lua.load(include_str!("vectors.lua")).set_name("=vectors").call((MADE.start, MADE.end, NO_COLOR))?;
    lua.set_named_registry_value(METATABLE, &metatable)?;
    let math: Table = lua.globals().raw_get("math")?;
    for (number, name) in FOR_EACH_PART.split(' ').enumerate() {
        let plain: Function = math.raw_get(name)?;
        let for_numbers = plain.clone();
        let for_vectors = lua.create_function(move |lua, arguments: MultiValue| {
            let refuse = |why| mlua::Error::runtime(format!("{name}: {why}"));
            for_each_part(lua, &arguments, refuse, |parts| for_numbers.call(parts))
        })?;
        let either = quick::by_metatable(lua, number, &metatable, [for_vectors, plain])?;
        math.raw_set(name, &either)?;
        lua.globals().raw_set(name, either)?;
    }
    Ok(())
}

pub(crate) fn metatable(lua: &Lua) -> Result<Table> {
    lua.named_registry_value(METATABLE)
}

pub(crate) fn is_vector(lua: &Lua, table: &Table) -> bool {
    table.metatable().is_some_and(|own| metatable(lua).is_ok_and(|ours| own == ours))
}

pub(super) fn parts(lua: &Lua, value: &Value) -> Option<Vec<f64>> {
    let table = value.as_table().filter(|table| is_vector(lua, table))?;
    let parts = table.sequence_values().map(|part| number(&part.ok()?).ok()).collect::<Option<Vec<f64>>>();
    parts.filter(|parts| matches!(parts.len(), 2 | 3))
}

/// Makes a vector of what `work` gives for each part of the vectors among the arguments. A number is in every part.
pub(super) fn for_each_part(
    lua: &Lua,
    arguments: &MultiValue,
    refuse: impl Fn(String) -> mlua::Error,
    work: impl Fn(MultiValue) -> Result<f64>,
) -> Result<Table> {
    let vectors: Vec<_> = arguments.iter().map(|argument| parts(lua, argument)).collect();
    let size = vectors.iter().flatten().map(Vec::len).max().unwrap_or(3);
    for (index, (argument, vector)) in arguments.iter().zip(&vectors).enumerate() {
        if vector.as_ref().map_or(number(argument).is_err(), |parts| parts.len() != size) {
            let why = unwanted::<()>(lua, &format!("a number or a vec{size}"), argument).err().unwrap_or_default();
            return Err(refuse(format!("argument {} {why}", index + 1)));
        }
    }
    if arguments.iter().any(|argument| as_color(argument).is_some()) {
        return Err(refuse(NO_COLOR.into()));
    }
    let result = |index: usize| {
        let part = |(argument, vector): (&Value, &Option<Vec<f64>>)| {
            vector.as_ref().map_or_else(|| argument.clone(), |parts| Value::Number(parts[index]))
        };
        work(arguments.iter().zip(&vectors).map(part).collect())
    };
    new(lua, (0..size).map(result).collect::<Result<Vec<f64>>>()?)
}

/// Red, green and blue.
fn as_color(value: &Value) -> Option<[f64; 3]> {
    let bits = value.as_integer().filter(|&bits| Numeric::Int(bits).is_made())?;
    Some([16, 8, 0].map(|shift| f64::from((bits >> shift) as u8) / 255.0))
}

fn new(lua: &Lua, parts: impl IntoIterator<Item = f64>) -> Result<Table> {
    let table = lua.create_sequence_from(parts)?;
    table.set_metatable(Some(metatable(lua)?))?;
    Ok(table)
}

fn unwanted<T>(lua: &Lua, what: &str, value: &Value) -> Parsed<T> {
    parts(lua, value)
        .map_or_else(|| expected(what, value), |parts| Err(format!("must be {what}, not a vec{}", parts.len())))
}

fn vector(lua: &Lua, value: &Value) -> Parsed<Vec<f64>> {
    parts(lua, value).map_or_else(|| expected("a vec2 or a vec3", value), Ok)
}

fn of_size(lua: &Lua, value: &Value, size: usize) -> Parsed<Vec<f64>> {
    let parts = parts(lua, value).filter(|parts| parts.len() == size);
    parts.map_or_else(|| unwanted(lua, &format!("a vec{size}"), value), Ok)
}

fn make(call: &Call, size: usize) -> Result<MultiValue> {
    let mut all = Vec::with_capacity(size);
    for (index, argument) in call.arguments.iter().enumerate() {
        match parts(call.lua, argument) {
            Some(parts) => all.extend(parts),
            None if let Some(channels) = as_color(argument) => all.extend(channels),
            None => all.push(number(argument).map_err(|why| call.error(format!("argument {} {why}", index + 1)))?),
        }
    }
    if all.len() != size && all.len() != 1 {
        return Err(call.error(format!("it takes {size} parts, or one number for all, and got {}", all.len())));
    }
    call.reply(new(call.lua, (0..size).map(|index| all[index % all.len()]))?)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn length(parts: &[f64]) -> f64 {
    dot(parts, parts).sqrt()
}
