//! Memory, and its banks.

use std::cell::RefCell;

use crate::cart::BANK_COUNT;
use crate::lua::{Arguments, Outcome, Refusal, Returned};
use crate::machine::Machine;
use crate::machine::memory::PERSISTENT;

declare! {
    peek "(address, bits?)" "Reads a byte, or a piece of 1, 2 or 4 bits. The screen is at 0, and the palette at 0x3FC0.",
    peek1 "(address)" "Reads a bit. The address counts bits.",
    peek2 "(address)" "Reads 2 bits. The address counts pairs of bits.",
    peek4 "(address)" "Reads 4 bits, such as the pixel at y * 240 + x.",
    poke "(address, value, bits?)" "Writes a byte. The palette is at 0x3FC0, the border at 0x3FF8, the sound at 0xFF9C.",
    poke1 "(address, value)" "Writes a bit. The address counts bits.",
    poke2 "(address, value)" "Writes 2 bits. The address counts pairs of bits.",
    poke4 "(address, value)" "Writes 4 bits, such as the pixel at y * 240 + x.",
    memcpy "(to, from, length)" "Copies bytes. The screen has 16,320, at 120 to a row.",
    memset "(to, value, length)" "Fills bytes.",
    pmem "(index, value?)" "Returns one of 256 numbers that outlast a reload, and may set it.",
    vbank "(bank?)" "Selects video bank 0, or 1, which lies over it. Returns the one before.",
    sync "(mask?, bank?, tocart?)" "Loads sections from one of the cart's 8 banks, or stores them there.",
}

#[inline(always)]
fn read(machine: &RefCell<Machine>, [address]: [i32; 1], bits: i32) -> Outcome {
    Ok(Returned::Integer(machine.borrow().memory.peek(address, bits).into()))
}

#[inline(always)]
fn write(machine: &RefCell<Machine>, [address, value]: [i32; 2], bits: i32) -> Outcome {
    machine.borrow_mut().memory.poke(address, bits, value as u8);
    Ok(Returned::Nothing)
}

fn peek(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    match arguments.count() {
        0 => Err(Refusal::Count),
        2 => read(machine, arguments.wholes(0), arguments.whole(1)),
        _ => read(machine, arguments.wholes(0), 8),
    }
}

fn peek1(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    read(machine, arguments.exactly()?, 1)
}

fn peek2(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    read(machine, arguments.exactly()?, 2)
}

fn peek4(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    read(machine, arguments.exactly()?, 4)
}

fn poke(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    match arguments.count() {
        0 | 1 => Err(Refusal::Count),
        3 => write(machine, arguments.wholes(0), arguments.whole(2)),
        _ => write(machine, arguments.wholes(0), 8),
    }
}

fn poke1(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    write(machine, arguments.exactly()?, 1)
}

fn poke2(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    write(machine, arguments.exactly()?, 2)
}

fn poke4(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    write(machine, arguments.exactly()?, 4)
}

fn memcpy(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [to, from, length] = arguments.exactly()?;
    machine.borrow_mut().memory.copy(to, from, length);
    Ok(Returned::Nothing)
}

fn memset(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [to, value, length] = arguments.exactly()?;
    machine.borrow_mut().memory.fill(to, value as u8, length);
    Ok(Returned::Nothing)
}

fn pmem(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    arguments.need(1..)?;
    let index = u8::try_from(arguments.whole(0)).map_err(|_| Refusal::Because("the index runs from 0 to 255"))?;
    let address = PERSISTENT + 4 * usize::from(index);
    let memory = &mut machine.borrow_mut().memory;
    let old = u32::from_le_bytes(memory.array(address));
    if arguments.count() > 1 {
        memory.write(address, &(arguments.exact(1) as u32).to_le_bytes());
    }
    Ok(Returned::Integer(old.into()))
}

fn vbank(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let memory = &mut machine.borrow_mut().memory;
    let before = memory.selected_video_bank();
    if let Ok([bank @ (0 | 1)]) = arguments.exactly() {
        memory.select_video_bank(bank as usize);
    }
    Ok(Returned::Integer(before as i64))
}

fn sync(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [mask, bank] = arguments.wholes(0);
    if !(0..BANK_COUNT as i32).contains(&bank) {
        return Err(Refusal::Because("the bank runs from 0 to 7"));
    }
    machine.borrow_mut().sync(if mask == 0 { u8::MAX } else { mask as u8 }, bank as usize, arguments.is_true(2));
    Ok(Returned::Nothing)
}
