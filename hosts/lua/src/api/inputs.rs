//! Knobs, keys and the mouse.

use adit_engine::effect::{KEY_NAMES, Keys, Knob, Mouse};
use adit_engine::error::suggest;
use mlua::{MultiValue, Result};

use super::call::{Call, number, quoted, string};
use super::{Declaration, Section};

pub(super) const SECTION: Section = Section {
    title: "Inputs",
    about: "In `render` no key is down, and the mouse rests in the middle.",
    functions: &[
        Declaration {
            name: "param",
            parameters: "name: string, default: number, min?: number, max?: number",
            returns: "value: number",
            help: "A knob: a number that you can change while the effect plays, or with `--param NAME=VALUE`. If you \
                   change its default in the script, the value that you set before is ignored.",
            call: param,
        },
        Declaration {
            name: "key",
            parameters: "name?: string",
            returns: "down: boolean",
            help: "Whether a key is down: `\"a\"` to `\"z\"`, `\"0\"` to `\"9\"`, `\"up\"`, `\"down\"`, `\"left\"`, \
                   `\"right\"` or `\"space\"`. With no name, whether any is.",
            call: |call| key(call, |keys| keys.held),
        },
        Declaration {
            name: "keyp",
            parameters: "name?: string",
            returns: "pressed: boolean",
            help: "Whether a key went down since the last frame.",
            call: |call| key(call, |keys| keys.pressed),
        },
        Declaration {
            name: "mouse",
            parameters: "",
            returns: "x: integer, y: integer, left: boolean, middle: boolean, right: boolean, scroll_x: number, \
                      scroll_y: number",
            help: "The pointer in the canvas's pixels, its buttons, and how far the wheel turned since the last frame.",
            call: |call| {
                let size = call.host.context.canvas.borrow().size();
                let at = call.host.context.pointer(size).floor();
                let Mouse { buttons: [left, middle, right], scroll, .. } = call.host.context.inputs.borrow().mouse;
                call.reply((at.x as i64, at.y as i64, left, middle, right, scroll[0], scroll[1]))
            },
        },
    ],
};

fn param(call: &Call) -> Result<MultiValue> {
    let knob = Knob {
        name: call.argument(0, string)?,
        default: call.argument(1, number)?,
        min: call.optional(2, number)?.unwrap_or(f64::NEG_INFINITY),
        max: call.optional(3, number)?.unwrap_or(f64::INFINITY),
        choices: Vec::new(),
    };
    let value = call.host.context.knob(knob).map_err(|why| call.error(why))?;
    // A whole value keeps the type of a whole default, so that it prints as the script wrote it.
    let whole = call.arguments[1].is_integer() && value == value as i64 as f64;
    if whole { call.reply(value as i64) } else { call.reply(value) }
}

fn key(call: &Call, set: fn(Keys) -> u64) -> Result<MultiValue> {
    let bits = match call.optional(0, string)? {
        Some(name) => Keys::bit(&name)
            .ok_or_else(|| call.error(format!("there is no key {}{}", quoted(&name), suggest(&name, KEY_NAMES))))?,
        None => Keys::NAMED,
    };
    let keys = call.host.context.inputs.borrow().keys;
    call.reply(set(keys) & bits != 0)
}
