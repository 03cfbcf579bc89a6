//! What the user does, in order.

pub(crate) use minifb::Key;

use crate::effect::Keys;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Press {
    pub key: Key,
    pub ctrl: bool,
    pub shift: bool,
    /// A held key comes again and again.
    pub is_repeat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Input {
    Press(Press),
    /// What the layout makes of a key.
    Typed(char),
    /// The same, with Ctrl held.
    Chord(char),
    Click {
        button: Button,
        at: [f64; 2],
        shift: bool,
    },
    /// The pointer has moved with the left button down.
    Drag([f64; 2]),
    /// Steps away from the user.
    Wheel {
        steps: f64,
        ctrl: bool,
        shift: bool,
    },
    Close,
}

#[derive(Default)]
pub(super) struct Keyboard {
    down: Vec<Key>,
    pub inputs: Vec<Input>,
}

impl Keyboard {
    pub fn key(&mut self, key: Key, is_down: bool) {
        let is_repeat = self.down.contains(&key);
        self.down.retain(|&other| other != key);
        if is_down {
            self.down.push(key);
            self.inputs.push(Input::Press(Press { key, ctrl: self.has_ctrl(), shift: self.has_shift(), is_repeat }));
        }
    }

    pub fn character(&mut self, character: char) {
        match self.has_ctrl() {
            true => self.inputs.push(Input::Chord(character)),
            false if character.is_control() => {}
            false => self.inputs.push(Input::Typed(character)),
        }
    }

    pub fn release_all(&mut self) {
        self.down.clear();
    }

    /// The bits of the effect's keys that are down.
    pub fn held(&self) -> u64 {
        if self.has_ctrl() { 0 } else { self.down.iter().fold(0, |held, &key| held | bit(key)) }
    }

    /// On some systems AltGr, which types brackets, comes as Ctrl with Alt.
    pub fn has_ctrl(&self) -> bool {
        self.has([Key::LeftCtrl, Key::RightCtrl]) && !self.has([Key::LeftAlt, Key::RightAlt])
    }

    pub fn has_shift(&self) -> bool {
        self.has([Key::LeftShift, Key::RightShift])
    }

    fn has(&self, keys: [Key; 2]) -> bool {
        self.down.iter().any(|key| keys.contains(key))
    }
}

impl Press {
    /// The bit that this sets among the effect's keys, or 0.
    pub fn bit(self) -> u64 {
        if self.ctrl || self.is_repeat { 0 } else { bit(self.key) }
    }
}

/// minifb names its keys as we do, but for `Key0` and `NumPad0`.
fn bit(key: Key) -> u64 {
    Keys::bit(format!("{key:?}").trim_start_matches("Key").trim_start_matches("NumPad")).unwrap_or(0)
}
