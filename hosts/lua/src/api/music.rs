//! The spectrum, the beat and Rocket's tracks.

use adit_engine::effect::SpectrumValue;
use adit_engine::error::Error;
use mlua::{Error as LuaError, MultiValue, Result};

use super::call::{Call, number, string};
use super::{Declaration, Section};

pub(super) const SECTION: Section = Section {
    title: "Music",
    about: "The spectrum is that of the music, or of the input that `--listen` names. Without either, it is 0.",
    functions: &[
        Declaration {
            name: "fft",
            parameters: "bin: number, last?: number",
            returns: "level: number",
            help: "A bin of the spectrum, from 0 to 1, or the sum from `bin` up to `last`. A `last` below `bin` is ignored. There are 1,024, from 0, of 21.5 Hz each.",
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
            help: "The running integral of `fft` over the seconds: a time that speeds up with the music.",
            call: |call| spectrum(call, SpectrumValue::Integral),
        },
        Declaration {
            name: "beat",
            parameters: "",
            returns: "beats: number",
            help: "The beats so far, with the fraction. The tempo is 120, or that of `demo`, `--bpm` or tapping F9.",
            call: |call| call.reply(call.host.context.beat().map_err(|error| to_lua_error(call, error))?),
        },
        Declaration {
            name: "track",
            parameters: "name: string, time?: number",
            returns: "value: number",
            help: "A Rocket track's value, now or at another time. It follows a running editor, and else the saved tracks.",
            call: |call| {
                let (context, name) = (&call.host.context, call.argument(0, string)?);
                let time = call.optional(1, number)?.unwrap_or(context.inputs.borrow().time);
                let value = context.track(&name, time, |warning| call.host.warn(call.lua, warning));
                call.reply(value.map_err(|error| to_lua_error(call, error))?)
            },
        },
    ],
};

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
