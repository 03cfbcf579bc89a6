//! The keyboard, the mouse, and the gamepads that keys stand in for.

use super::Machine;
use super::memory::{BUTTON_KEYS, GAMEPADS, KEYBOARD, MOUSE, Memory};

pub const KEY_COUNT: usize = 95;
/// The mouse's place is stored from the corner of the border.
const BORDER: [i32; 2] = [8, 4];
/// The arrows, Z, X, A and S.
const FIRST_GAMEPAD: [u8; 8] = [58, 59, 60, 61, 26, 24, 1, 19];

#[derive(Clone, Copy, Default)]
pub(crate) struct Controls {
    /// The codes of those that are down, or 0.
    pub keys: [u8; 4],
    pub pointer: [i32; 2],
    /// Left, middle and right.
    pub mouse_buttons: [bool; 3],
    pub scroll: [i32; 2],
}

/// After so many ticks, a key that is held counts as pressed once in each period.
#[derive(Clone, Copy)]
pub(crate) struct Repeat {
    pub hold: i32,
    pub period: i32,
}

impl Repeat {
    pub const NEVER: Self = Self { hold: -1, period: -1 };

    fn is_due(self, held_for: i32) -> bool {
        self.hold >= 0 && self.period >= 0 && held_for >= self.hold && (self.period == 0 || held_for % self.period == 0)
    }
}

/// A bit for each key or button that is down.
struct Switches {
    now: u128,
    before: u128,
    held_for: [i32; KEY_COUNT],
}

impl Switches {
    const UP: Self = Self { now: 0, before: 0, held_for: [0; _] };

    fn set(&mut self, now: u128) {
        self.now = now;
        for (bit, ticks) in self.held_for.iter_mut().enumerate() {
            *ticks = if (now & self.before) >> bit & 1 == 1 { ticks.saturating_add(1) } else { 0 };
        }
    }

    /// Of those that are `down`, the new ones and those that repeat.
    fn pressed(&self, down: u128, repeat: Repeat) -> u128 {
        let repeating = (0..KEY_COUNT).filter(|&bit| repeat.is_due(self.held_for[bit]));
        down & repeating.fold(!self.before, |bits, bit| bits | 1 << bit)
    }
}

pub(crate) struct Input {
    keys: Switches,
    buttons: Switches,
}

fn keys_in(memory: &Memory) -> u128 {
    let codes = memory.array::<4>(KEYBOARD).into_iter().filter(|&code| (1..KEY_COUNT).contains(&code.into()));
    codes.fold(0, |bits, code| bits | 1 << code)
}

impl Input {
    pub(super) fn new(memory: &mut Memory) -> Self {
        memory.write(BUTTON_KEYS, &FIRST_GAMEPAD);
        Self { keys: Switches::UP, buttons: Switches::UP }
    }

    pub(super) fn begin_tick(
        &mut self,
        memory: &mut Memory,
        Controls { keys, pointer, mouse_buttons, scroll }: Controls,
    ) {
        memory.write(KEYBOARD, &keys);
        let is_down = |&button: &usize| keys.iter().any(|&key| key != 0 && key == memory.byte(BUTTON_KEYS + button));
        let buttons = (0..32).filter(is_down).fold(0u32, |bits, button| bits | 1 << button);
        memory.write(GAMEPADS, &buttons.to_le_bytes());
        self.keys.set(keys_in(memory));
        self.buttons.set(buttons.into());

        let [left, middle, right] = mouse_buttons.map(u16::from);
        let [across, away] = scroll.map(|steps| (steps.clamp(-32, 31) & 63) as u16);
        memory.write(MOUSE, &[0, 1].map(|axis| (pointer[axis] + BORDER[axis]) as u8));
        memory.write(MOUSE + 2, &(left | middle << 1 | right << 2 | across << 3 | away << 9).to_le_bytes());
    }

    pub(super) fn end_tick(&mut self) {
        self.keys.before = self.keys.now;
        self.buttons.before = self.buttons.now;
    }
}

/// All of these read memory, which a cart may have poked.
impl Machine {
    pub fn held_keys(&self) -> u128 {
        keys_in(&self.memory)
    }

    pub fn pressed_keys(&self, repeat: Repeat) -> u128 {
        self.input.keys.pressed(self.held_keys(), repeat)
    }

    pub fn held_buttons(&self) -> u32 {
        u32::from_le_bytes(self.memory.array(GAMEPADS))
    }

    pub fn pressed_buttons(&self, repeat: Repeat) -> u32 {
        self.input.buttons.pressed(self.held_buttons().into(), repeat) as u32
    }

    /// With no keys.
    pub fn mouse(&self) -> Controls {
        let [x, y, low, high] = self.memory.array(MOUSE);
        let bits = i16::from_le_bytes([low, high]);
        Controls {
            keys: [0; 4],
            pointer: [i32::from(x) - BORDER[0], i32::from(y) - BORDER[1]],
            mouse_buttons: [1, 2, 4].map(|bit| bits & bit != 0),
            scroll: [bits << 7 >> 10, bits << 1 >> 10].map(i32::from),
        }
    }
}
