//! The spectrum, the beat and Rocket's tracks.

use mlua::{Error, MultiValue, Result};

use super::call::{Call, number, string};
use super::{Declaration, Section};
use crate::effect::Problem;
use crate::sound::Reading;

pub(super) const SECTION: Section = Section {
    title: "Music",
    about: "The spectrum is that of the music, or of the input that `--listen` names. Without either, it is 0.",
    functions: &[
        Declaration {
            name: "fft",
            parameters: "bin: number, last?: number",
            returns: "level: number",
            help: "A bin of the spectrum, from 0 to 1, or the sum from `bin` up to `last`. A `last` below `bin` is ignored. There are 1,024, from 0, of 21.5 Hz each.",
            call: |call| spectrum(call, Reading::Now),
        },
        Declaration {
            name: "ffts",
            parameters: "bin: number, last?: number",
            returns: "level: number",
            help: "As `fft`, but smoothed over a few frames.",
            call: |call| spectrum(call, Reading::Smooth),
        },
        Declaration {
            name: "ffti",
            parameters: "bin: number, last?: number",
            returns: "total: number",
            help: "The running integral of `fft` over the seconds: a time that speeds up with the music.",
            call: |call| spectrum(call, Reading::Integral),
        },
        Declaration {
            name: "beat",
            parameters: "",
            returns: "beats: number",
            help: "The beats so far, with the fraction. The tempo is 120, or that of `demo`, `--bpm` or tapping F9.",
            call: |call| call.reply(call.host.context.beat().map_err(|problem| refusal(call, problem))?),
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
                call.reply(value.map_err(|problem| refusal(call, problem))?)
            },
        },
    ],
};

fn spectrum(call: &Call, reading: Reading) -> Result<MultiValue> {
    let first = call.argument(0, number)?;
    let last = call.optional(1, number)?.unwrap_or(first);
    let level = call.host.context.inputs.borrow().spectrum.read(reading, first, last);
    call.reply(level)
}

/// A problem in a tracks' file is told at its place there.
fn refusal(call: &Call, problem: Problem) -> Error {
    if problem.file.is_some() { Error::external(problem) } else { call.error(problem) }
}
