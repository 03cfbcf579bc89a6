//! What the user does, in order.

pub use minifb::Key;

use crate::effect::Keys;

#[cfg_attr(target_os = "macos", allow(dead_code))]
pub(super) const FUNCTION_KEYS: [Key; 12] = {
    use Key::*;
    [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12]
};

/// The key of a small letter, a digit, a space, or a sign that has a key on the US keyboard.
pub(super) fn key_for(character: u8) -> Option<Key> {
    use Key::*;
    const LETTERS: [Key; 26] = [A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z];
    const DIGITS: [Key; 10] = [Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9];
    const SIGNS: [Key; 11] =
        [Minus, Equal, LeftBracket, RightBracket, Backslash, Semicolon, Apostrophe, Backquote, Comma, Period, Slash];
    match character {
        b'a'..=b'z' => Some(LETTERS[usize::from(character - b'a')]),
        b'0'..=b'9' => Some(DIGITS[usize::from(character - b'0')]),
        b' ' => Some(Space),
        _ => b"-=[]\\;'`,./".iter().position(|&sign| sign == character).map(|index| SIGNS[index]),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Press {
    pub key: Key,
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
    /// A held key comes again and again.
    pub is_repeat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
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

#[derive(Clone, Copy)]
pub(super) struct Modifiers {
    pub ctrl: bool,
    pub shift: bool,
}

#[derive(Default)]
pub(super) struct Keyboard {
    /// Each with its code, since a change of layout may rename a key while it is down.
    down: Vec<(u32, Key)>,
    pub inputs: Vec<Input>,
}

impl Keyboard {
    pub fn press(&mut self, code: u32, key: Key, Modifiers { ctrl, shift }: Modifiers) {
        let is_repeat = self.down.iter().any(|&(other, _)| other == code);
        self.release(code);
        self.down.push((code, key));
        self.inputs.push(Input::Press(Press {
            key,
            ctrl,
            shift,
            alt: self.has([Key::LeftAlt, Key::RightAlt]),
            is_repeat,
        }));
    }

    pub fn release(&mut self, code: u32) {
        self.down.retain(|&(other, _)| other != code);
    }

    pub fn type_character(&mut self, character: char) {
        if !character.is_control() {
            self.inputs.push(Input::Typed(character));
        }
    }

    pub fn release_all(&mut self) {
        self.down.clear();
    }

    /// The bits of the effect's keys that are down.
    pub fn held(&self) -> u64 {
        if self.modifiers().ctrl { 0 } else { self.down.iter().fold(0, |held, &(_, key)| held | bit(key)) }
    }

    /// On some systems AltGr, which types brackets, comes as Ctrl with Alt. A Mac's Cmd comes as Ctrl.
    pub fn modifiers(&self) -> Modifiers {
        Modifiers {
            ctrl: self.has([Key::LeftCtrl, Key::RightCtrl]) && !self.has([Key::LeftAlt, Key::RightAlt]),
            shift: self.has([Key::LeftShift, Key::RightShift]),
        }
    }

    fn has(&self, keys: [Key; 2]) -> bool {
        self.down.iter().any(|(_, key)| keys.contains(key))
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
    let name = match key {
        Key::LeftShift | Key::RightShift => "shift".into(),
        Key::LeftAlt | Key::RightAlt => "alt".into(),
        _ => format!("{key:?}"),
    };
    Keys::any_bit(name.trim_start_matches("Key").trim_start_matches("NumPad")).unwrap_or(0)
}
