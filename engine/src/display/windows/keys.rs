//! Keys by their virtual codes, which follow the layout. minifb names them by their place on a US keyboard.

use windows_sys::Win32::Foundation::{LPARAM, WPARAM};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::{WM_CHAR, WM_KEYDOWN, WM_KEYUP, WM_SYSKEYDOWN, WM_SYSKEYUP};

use crate::display::input::{FUNCTION_KEYS, Keyboard, Modifiers, key_for};
use crate::display::{Input, Key};

/// Left and right are not told apart.
const NAMED: [(VIRTUAL_KEY, Key); 28] = [
    (VK_CONTROL, Key::LeftCtrl),
    (VK_SHIFT, Key::LeftShift),
    (VK_MENU, Key::LeftAlt),
    (VK_LEFT, Key::Left),
    (VK_RIGHT, Key::Right),
    (VK_UP, Key::Up),
    (VK_DOWN, Key::Down),
    (VK_HOME, Key::Home),
    (VK_END, Key::End),
    (VK_PRIOR, Key::PageUp),
    (VK_NEXT, Key::PageDown),
    (VK_INSERT, Key::Insert),
    (VK_DELETE, Key::Delete),
    (VK_RETURN, Key::Enter),
    (VK_TAB, Key::Tab),
    (VK_BACK, Key::Backspace),
    (VK_ESCAPE, Key::Escape),
    (VK_OEM_MINUS, Key::Minus),
    (VK_OEM_PLUS, Key::Equal),
    (VK_OEM_4, Key::LeftBracket),
    (VK_OEM_6, Key::RightBracket),
    (VK_OEM_5, Key::Backslash),
    (VK_OEM_1, Key::Semicolon),
    (VK_OEM_7, Key::Apostrophe),
    (VK_OEM_3, Key::Backquote),
    (VK_OEM_COMMA, Key::Comma),
    (VK_OEM_PERIOD, Key::Period),
    (VK_OEM_2, Key::Slash),
];

pub(super) enum KeyEvent {
    /// With Ctrl, it has the character that it would type without.
    Down(VIRTUAL_KEY, Modifiers, Option<char>),
    Up(VIRTUAL_KEY),
    /// A unit of UTF-16.
    Typed(u16),
}

impl KeyEvent {
    /// Call it while the message is being handled, since the modifiers are those of that moment.
    pub fn of(message: u32, word: WPARAM, long: LPARAM) -> Option<Self> {
        let code = word as u16;
        // SAFETY: this touches none of our memory.
        let is_down = |key: VIRTUAL_KEY| unsafe { GetKeyState(key.into()) } < 0;
        // AltGr, which types brackets, comes as Ctrl with Alt.
        let modifiers = || Modifiers { ctrl: is_down(VK_CONTROL) && !is_down(VK_MENU), shift: is_down(VK_SHIFT) };
        match message {
            WM_KEYDOWN | WM_SYSKEYDOWN => {
                let Modifiers { ctrl, shift } = modifiers();
                let chord = ctrl.then(|| character(code, (long >> 16) as u8, shift)).flatten();
                Some(Self::Down(code, modifiers(), chord))
            }
            WM_KEYUP | WM_SYSKEYUP => Some(Self::Up(code)),
            WM_CHAR if !modifiers().ctrl => Some(Self::Typed(code)),
            _ => None,
        }
    }
}

fn character(code: VIRTUAL_KEY, scan_code: u8, shift: bool) -> Option<char> {
    /// Leaves a dead key that is waiting as it is.
    const LOOK_ONLY: u32 = 1 << 2;
    let mut state = [0; 256];
    state[usize::from(VK_SHIFT)] = u8::from(shift) << 7;
    let mut unit = [0; 2];
    // SAFETY: the state has 256 bytes, and there is room for so many units.
    let count = unsafe { ToUnicode(code.into(), scan_code.into(), state.as_ptr(), unit.as_mut_ptr(), 2, LOOK_ONLY) };
    char::from_u32(unit[0].into()).filter(|character| count == 1 && character.is_ascii_graphic())
}

fn key(code: VIRTUAL_KEY) -> Option<Key> {
    match code {
        VK_F1..=VK_F12 => Some(FUNCTION_KEYS[usize::from(code - VK_F1)]),
        VK_NUMPAD0..=VK_NUMPAD9 => key_for(b'0' + (code - VK_NUMPAD0) as u8),
        // These codes are ASCII's.
        VK_SPACE | VK_0..=VK_9 | VK_A..=VK_Z => key_for((code as u8).to_ascii_lowercase()),
        _ => NAMED.iter().find(|(named, _)| *named == code).map(|&(_, key)| key),
    }
}

#[derive(Default)]
pub(super) struct KeyReader {
    /// The first of two units of one character.
    half: Option<u16>,
}

impl KeyReader {
    pub fn pass_on(&mut self, event: KeyEvent, keyboard: &mut Keyboard) {
        match event {
            KeyEvent::Down(code, modifiers, chord) => {
                if let Some(key) = key(code) {
                    keyboard.press(code.into(), key, modifiers);
                }
                keyboard.inputs.extend(chord.map(Input::Chord));
            }
            KeyEvent::Up(code) => keyboard.release(code.into()),
            KeyEvent::Typed(unit @ 0xd800..0xdc00) => self.half = Some(unit),
            KeyEvent::Typed(unit) => {
                let characters = char::decode_utf16(self.half.take().into_iter().chain([unit]));
                characters.flatten().for_each(|character| keyboard.type_character(character));
            }
        }
    }
}
