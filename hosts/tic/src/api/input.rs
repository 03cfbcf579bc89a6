//! The gamepad, the keys and the mouse.

use std::cell::RefCell;

use crate::lua::{Arguments, Outcome, Refusal, Returned};
use crate::machine::{Controls, KEY_COUNT, Machine, Repeat};

declare! {
    btn "(id?)" "Returns whether a button is down. 0 to 7 are up, down, left, right, Z, X, A and S.",
    btnp "(id?, hold?, period?)" "Returns whether a button has just gone down. After hold ticks, it repeats.",
    key "(code?)" "Returns whether a key is down. 1 to 26 are A to Z, 27 to 36 are 0 to 9, and 48 is Space.",
    keyp "(code?, hold?, period?)" "Returns whether a key has just gone down. After hold ticks, it repeats.",
    mouse "()" "Returns x, y, the left, middle and right buttons, and the scrolling across and down.",
}

fn repeat(arguments: &Arguments) -> Result<Repeat, Refusal> {
    match arguments.count() {
        0 | 1 => Ok(Repeat::NEVER),
        3 => Ok(Repeat { hold: arguments.whole(1), period: arguments.whole(2) }),
        _ => Err(Refusal::Count),
    }
}

/// With no button named, it is all their bits.
fn button_in(buttons: u32, arguments: &Arguments) -> Outcome {
    Ok(match arguments.count() {
        0 => Returned::Integer(buttons.into()),
        _ => Returned::Boolean(buttons >> (arguments.whole(0) & 31) & 1 == 1),
    })
}

/// Code 0 is any key.
fn key_in(keys: u128, arguments: &Arguments) -> Outcome {
    match usize::from(arguments.whole(0) as u8) {
        0 => Ok(Returned::Boolean(keys != 0)),
        code @ ..KEY_COUNT => Ok(Returned::Boolean(keys >> code & 1 == 1)),
        _ => Err(Refusal::Because("the code runs from 1 to 94")),
    }
}

fn btn(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    arguments.need(..=1)?;
    button_in(machine.borrow().held_buttons(), &arguments)
}

fn btnp(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    button_in(machine.borrow().pressed_buttons(repeat(&arguments)?), &arguments)
}

fn key(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    arguments.need(..=1)?;
    key_in(machine.borrow().held_keys(), &arguments)
}

fn keyp(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    key_in(machine.borrow().pressed_keys(repeat(&arguments)?), &arguments)
}

fn mouse(machine: &RefCell<Machine>, _: Arguments) -> Outcome {
    let Controls { pointer, mouse_buttons, scroll, .. } = machine.borrow().mouse();
    Ok(Returned::Mouse { at: pointer, buttons: mouse_buttons, scroll })
}
