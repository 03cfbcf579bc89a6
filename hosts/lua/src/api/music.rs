//! The spectrum, the beat and Rocket's tracks.

use adit_engine::effect::{RowPosition, SpectrumValue};
use adit_engine::error::Error;
use mlua::{Error as LuaError, MultiValue, Result};

use super::call::{Call, number, string};
use super::{Declaration, Section};
use crate::script::audio::sample_time;

pub(super) const SECTION: Section = Section {
    title: "Music",
    about: "`fft` and its kin hear the music, or the input that `--listen` names. Without either, they return 0.",
    functions: &[
        Declaration {
            name: "fft",
            parameters: "bin: number, last?: number",
            returns: "level: number",
            help: "How loud a band of pitches is, from 0 to 1. The bands are called bins: bin 0 is the deepest, bin \
                   1023 the highest, and each is 21.5 Hz wide. With `last`, it returns the sum from `bin` to `last`. \
                   A `last` below `bin` is ignored.",
            call: |call| spectrum(call, SpectrumValue::Now),
        },
        Declaration {
            name: "ffts",
            parameters: "bin: number, last?: number",
            returns: "level: number",
            help: "As `fft`, but smoothed over a few frames.",
            call: |call| spectrum(call, SpectrumValue::Smooth),
        },
        Declaration {
            name: "ffti",
            parameters: "bin: number, last?: number",
            returns: "total: number",
            help: "Adds up `fft` over time. Use it in place of `time` for motion that speeds up when the music is \
                   loud.",
            call: |call| spectrum(call, SpectrumValue::Integral),
        },
        Declaration {
            name: "beat",
            parameters: "",
            returns: "beats: number",
            help: "How many beats have passed, with the fraction. A module has a beat every 4 rows, and other music \
                   120 beats a minute, unless `demo`, `--bpm` or tapping F9 sets another tempo.",
            call: |call| call.reply(call.host.context.beat_at(now(call)).map_err(|error| to_lua_error(call, error))?),
        },
        Declaration {
            name: "row",
            parameters: "",
            returns: "order: integer, row: number, pattern: integer",
            help: "Where a module is: the place in its list of patterns, the row with its fraction, and the \
                   pattern's number. All count from 0. With other music it counts the rows of `track`, 64 to an order.",
            call: |call| {
                let position = call.host.context.row_at(now(call));
                let RowPosition { order, row, pattern } = position.map_err(|error| to_lua_error(call, error))?;
                call.reply((order, row, pattern))
            },
        },
        Declaration {
            name: "track",
            parameters: "name: string, time?: number",
            returns: "value: number",
            help: "The value of a track, now or at another time. A track is a curve that you draw in the sync editor \
                   Rocket. If no editor is running, the saved tracks are used.",
            call: |call| {
                let context = &call.host.context;
                let name = call.argument(0, string)?;
                let time = call.optional(1, number)?.unwrap_or_else(|| now(call));
                let value = context.track(&name, time, |warning| call.host.warn(call.lua, warning));
                call.reply(value.map_err(|error| to_lua_error(call, error))?)
            },
        },
    ],
};

/// The frame's time, or in an audio function the sample's.
fn now(call: &Call) -> f64 {
    sample_time(call.lua).unwrap_or_else(|| call.host.context.inputs.borrow().time)
}

fn spectrum(call: &Call, reading: SpectrumValue) -> Result<MultiValue> {
    let first = call.argument(0, number)?;
    let last = call.optional(1, number)?.unwrap_or(first);
    let level = call.host.context.inputs.borrow().spectrum.read(reading, first, last);
    call.reply(level)
}

/// An error in a tracks' file is told at its place there.
fn to_lua_error(call: &Call, error: Error) -> LuaError {
    if error.file.is_some() { LuaError::external(error) } else { call.error(error) }
}
