//! Time, the terminal and the cart's own end, and the steps of a tick that `console.lua` takes.

use std::cell::RefCell;

use crate::lua::{Arguments, Outcome, Refusal, Returned};
use crate::machine::Machine;

const MOST_TRACES: usize = 4096;
const LONGEST_TRACE: usize = 4096;

declare! {
    time "()" "Returns the milliseconds since the cart started.",
    tstamp "()" "Returns the seconds since 1970.",
    trace text "(text, color?)" "Prints to the terminal, and over the picture.",
    exit "()" "Ends the cart, after this tick.",
    reset "()" "Starts the cart again, after this tick.",
    enter_overlay "()" "",
    leave_overlay "(bank)" "",
    end_tick "()" "",
    scan_rows "(first, last)" "",
}

fn change(machine: &RefCell<Machine>, change: impl FnOnce(&mut Machine)) -> Outcome {
    change(&mut machine.borrow_mut());
    Ok(Returned::Nothing)
}

fn time(machine: &RefCell<Machine>, _: Arguments) -> Outcome {
    Ok(Returned::Float(machine.borrow().frames as f64 * 1000.0 / 60.0))
}

fn tstamp(machine: &RefCell<Machine>, _: Arguments) -> Outcome {
    Ok(Returned::Float(machine.borrow().date as f64))
}

fn trace(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let text = arguments.string(0).ok_or(Refusal::Count)?;
    change(machine, |machine| {
        if machine.traces.len() < MOST_TRACES {
            machine.traces.push(String::from_utf8_lossy(&text[..text.len().min(LONGEST_TRACE)]).into());
        }
    })
}

fn exit(machine: &RefCell<Machine>, _: Arguments) -> Outcome {
    change(machine, |machine| machine.has_exited = true)
}

fn reset(machine: &RefCell<Machine>, _: Arguments) -> Outcome {
    change(machine, |machine| machine.must_boot = true)
}

/// Returns the bank to go back to.
fn enter_overlay(machine: &RefCell<Machine>, _: Arguments) -> Outcome {
    let machine = &mut *machine.borrow_mut();
    let before = machine.memory.selected_video_bank();
    machine.memory.select_video_bank(1);
    machine.clear(machine.ink(0));
    Ok(Returned::Integer(before as i64))
}

fn leave_overlay(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    change(machine, |machine| machine.memory.select_video_bank((arguments.whole(0) == 1).into()))
}

/// Returns whether the row callbacks are due, as they are not after `reset`.
fn end_tick(machine: &RefCell<Machine>, _: Arguments) -> Outcome {
    let machine = &mut *machine.borrow_mut();
    machine.end_tick();
    Ok(Returned::Boolean(!machine.must_boot))
}

fn scan_rows(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    change(machine, |machine| machine.scan_rows(arguments.whole(0) as usize, arguments.whole(1) as usize))
}
