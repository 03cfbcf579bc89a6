//! The small words of shader languages.
//!
//! They are native, though `words.lua` spells them in Lua for `shade` and formulas. A Lua function could not name the
//! line of an error: `return mix(a, b, t)` is a tail call, which leaves no trace of its caller. `quick` takes
//! the calls with plain numbers.

use mlua::{MultiValue, Result, Value};

use super::call::{Call, number};
use super::colors::{self, Numeric};
use super::{Declaration, Section, vectors};

pub(super) const SECTION: Section = Section {
    title: "Small words",
    about: "All but `noise` are GLSL's. They work in `shade`, and in the formulas that `adit golf` and `adit export` \
            read.",
    functions: &[
        Declaration {
            name: "mix",
            parameters: "a: number|Color, b: number|Color, t: number",
            returns: "mixed: number",
            help: "Goes from `a` to `b` as `t` goes from 0 to 1. If either is a CSS string or comes from `rgb`, `hsl` \
                   or `pal`, the result is a colour, and stops at the ends. Two plain numbers mix as numbers, even if \
                   they are written as `0xRRGGBB`.",
            call: mix_anything,
        },
        Declaration {
            name: "clamp",
            parameters: "x: number, low: number, high: number",
            returns: "clamped: number",
            help: "`x`, but at least `low` and at most `high`.",
            call: |call| general(call, 3, clamp),
        },
        Declaration {
            name: "step",
            parameters: "edge: number, x: number",
            returns: "level: integer",
            help: "0 if `x` is below `edge`, or else 1.",
            call: |call| general(call, 2, step),
        },
        Declaration {
            name: "smoothstep",
            parameters: "from: number, to: number, x: number",
            returns: "level: number",
            help: "Eases from 0 to 1 as `x` goes from `from` to `to`. `from` may be the larger.",
            call: |call| general(call, 3, smoothstep),
        },
        Declaration {
            name: "fract",
            parameters: "x: number",
            returns: "fraction: number",
            help: "`x - floor(x)`, which is never negative.",
            call: |call| general(call, 1, fract),
        },
        Declaration {
            name: "sign",
            parameters: "x: number",
            returns: "sign: integer",
            help: "-1, 0 or 1, as `x` is below, at or above 0.",
            call: |call| general(call, 1, sign),
        },
        Declaration {
            name: "noise",
            parameters: "x: number|Vec, y?: number, z?: number",
            returns: "level: number",
            help: "Smooth noise from -1 to 1, with about one hill or valley to a unit. It is the same in every run, on \
                   every machine. One, two and three arguments each give a pattern of their own. A vector stands \
                   for its parts.",
            call: noise_anywhere,
        },
    ],
};

/// The first three arguments, each `None` if it is nil.
pub(super) type Numbers = [Option<Numeric>; 3];

/// Of numbers, or of each part of vectors.
fn general(call: &Call, count: usize, word: fn(Numbers) -> Option<Numeric>) -> Result<MultiValue> {
    if call.arguments.iter().any(|argument| vectors::parts(call.lua, argument).is_some()) {
        let of_parts = |arguments| (call.declaration.call)(&Call { arguments, ..*call });
        let as_number = |results: MultiValue| results.front().and_then(Numeric::of).map_or(0.0, Numeric::number);
        let work = |parts| of_parts(parts).map(as_number);
        return call.reply(vectors::for_each_part(call.lua, &call.arguments, |why| call.error(why), work)?);
    }
    of_numbers(call, count, word)
}

/// Says which of the first `count` arguments is no number.
fn of_numbers(call: &Call, count: usize, word: fn(Numbers) -> Option<Numeric>) -> Result<MultiValue> {
    let mut numbers = [None; 3];
    for (index, slot) in numbers.iter_mut().enumerate().take(count) {
        *slot = call.argument(index, |value| number(value).map(|_| Numeric::of(value)))?;
    }
    call.reply(word(numbers).map(to_value))
}

fn noise_anywhere(call: &Call) -> Result<MultiValue> {
    if let Some(parts) = call.arguments.front().and_then(|first| vectors::parts(call.lua, first)) {
        return call.reply(noise([0, 1, 2].map(|index| parts.get(index).copied().map(Numeric::Float))).map(to_value));
    }
    let last = call.arguments.iter().take(3).rposition(|argument| !argument.is_nil()).unwrap_or(0);
    of_numbers(call, last + 1, noise)
}

fn mix_anything(call: &Call) -> Result<MultiValue> {
    let is_color = |value: &Value| value.is_string() || Numeric::of(value).is_some_and(Numeric::is_made);
    if !call.arguments.iter().take(2).any(is_color) {
        return general(call, 3, mix);
    }
    let color = |index| call.argument(index, |value| call.ink(value)).map(colors::encode);
    call.reply(colors::mixed([color(0)?, color(1)?], call.argument(2, number)?))
}

pub(super) fn mix([a, b, t]: Numbers) -> Option<Numeric> {
    let plain = |end: Option<Numeric>| end.filter(|end| !end.is_made()).map(Numeric::number);
    Some(Numeric::Float(adit_sdk::mix(plain(a)?, plain(b)?, t?.number())))
}

/// It gives one of its arguments, so that an integer stays one.
pub(super) fn clamp([x, low, high]: Numbers) -> Option<Numeric> {
    let raised = if is_below(x?, low?) { low? } else { x? };
    if is_below(high?, raised) { high } else { Some(raised) }
}

pub(super) fn step([edge, x, _]: Numbers) -> Option<Numeric> {
    Some(Numeric::Int(i64::from(!is_below(x?, edge?))))
}

pub(super) fn smoothstep([from, to, x]: Numbers) -> Option<Numeric> {
    Some(Numeric::Float(adit_sdk::smoothstep(from?.number(), to?.number(), x?.number())))
}

pub(super) fn fract([x, ..]: Numbers) -> Option<Numeric> {
    Some(match x? {
        Numeric::Int(_) => Numeric::Int(0),
        Numeric::Float(number) => Numeric::Float(adit_sdk::fract(number)),
    })
}

pub(super) fn sign([x, ..]: Numbers) -> Option<Numeric> {
    Some(Numeric::Int(adit_sdk::sign(x?.number()) as i64))
}

pub(super) fn noise([x, y, z]: Numbers) -> Option<Numeric> {
    Some(Numeric::Float(match (x?.number(), y, z) {
        (x, None, None) => adit_sdk::noise(x),
        (x, Some(y), None) => adit_sdk::noise2(x, y.number()),
        (x, y, Some(z)) => adit_sdk::noise3(x, y?.number(), z.number()),
    }))
}

fn is_below(a: Numeric, b: Numeric) -> bool {
    match (a, b) {
        (Numeric::Int(a), Numeric::Int(b)) => a < b,
        _ => a.number() < b.number(),
    }
}

fn to_value(number: Numeric) -> Value {
    match number {
        Numeric::Int(whole) => Value::Integer(whole),
        Numeric::Float(number) => Value::Number(number),
    }
}
