//! Which key a key code is, in the layout that is active.
//!
//! A letter is the one that the layout puts there. A layout with no Latin letters borrows those of the first one
//! that has them, or else of the US keyboard.

use std::ops::RangeInclusive;

use x11_dl::keysym::*;
use x11_dl::xlib::{Mod5Mask, ShiftMask};

use crate::display::Key::{self, *};
use crate::display::input::{FUNCTION_KEYS, key_for};

const MODIFIERS: [(u32, Key); 6] = [
    (XK_Control_L, LeftCtrl),
    (XK_Control_R, RightCtrl),
    (XK_Shift_L, LeftShift),
    (XK_Shift_R, RightShift),
    (XK_Alt_L, LeftAlt),
    (XK_Alt_R, RightAlt),
];
/// Each with its twin on the keypad.
const EDITING_KEYS: [(&[u32], Key); 14] = [
    (&[XK_Left, XK_KP_Left], Left),
    (&[XK_Right, XK_KP_Right], Right),
    (&[XK_Up, XK_KP_Up], Up),
    (&[XK_Down, XK_KP_Down], Down),
    (&[XK_Home, XK_KP_Home], Home),
    (&[XK_End, XK_KP_End], End),
    (&[XK_Page_Up, XK_KP_Page_Up], PageUp),
    (&[XK_Page_Down, XK_KP_Page_Down], PageDown),
    (&[XK_Insert, XK_KP_Insert], Insert),
    (&[XK_Delete, XK_KP_Delete], Delete),
    (&[XK_Return, XK_KP_Enter], Enter),
    (&[XK_Tab, XK_KP_Tab, XK_ISO_Left_Tab], Tab),
    (&[XK_BackSpace], Backspace),
    (&[XK_Escape], Escape),
];

/// Each row's first key code, and its keys.
const US_ROWS: [(u8, &str); 5] =
    [(10, "1234567890-="), (24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm,./"), (65, " ")];
const HOME_ROW: RangeInclusive<u8> = 38..=46;
/// The bits of an event's state that number the active layout, and their values.
const LAYOUT_BITS: u32 = 3 << 13;
const LAYOUTS: [u32; 4] = [0, 1 << 13, 2 << 13, 3 << 13];
/// Plain, with Shift, and with AltGr.
const LEVELS: [u32; 3] = [0, ShiftMask, Mod5Mask];

#[derive(Clone, Copy)]
pub(super) enum Name {
    Modifier(Key),
    /// An arrow, F1, and so on.
    Function(Key),
    /// A small letter, a digit or a sign of ASCII.
    Character(u8),
}

impl Name {
    /// `symbol` gives the keysym of a key code in a state.
    pub fn of(code: u8, state: u32, symbol: impl Fn(u8, u32) -> u32) -> Option<Self> {
        let layout = state & LAYOUT_BITS;
        let active = symbol(code, state);
        if let Some(&(_, key)) = MODIFIERS.iter().find(|(modifier, _)| *modifier == symbol(code, layout)) {
            return Some(Self::Modifier(key));
        }
        if let Some(&(_, key)) = EDITING_KEYS.iter().find(|(symbols, _)| symbols.contains(&active)) {
            return Some(Self::Function(key));
        }
        if (XK_F1..=XK_F12).contains(&active) {
            return Some(Self::Function(FUNCTION_KEYS[(active - XK_F1) as usize]));
        }
        if (XK_KP_0..=XK_KP_9).contains(&active) {
            return Some(Self::Character(b'0' + (active - XK_KP_0) as u8));
        }

        // The keysyms of ASCII are its codes.
        let ascii = |code, state| u8::try_from(symbol(code, state)).ok().filter(|it| (b' '..=b'~').contains(it));
        let is_latin =
            |&layout: &u32| HOME_ROW.filter_map(|code| ascii(code, layout)).any(|it| it.is_ascii_lowercase());
        let Some(latin) = [layout].into_iter().chain(LAYOUTS).find(is_latin) else {
            return on_us_keyboard(code).map(Self::Character);
        };
        let character = match ascii(code, latin) {
            // With AltGr, a letter's key may be a sign's.
            Some(letter @ b'a'..=b'z') => {
                ascii(code, state).filter(|sign| latin == layout && !sign.is_ascii_alphabetic()).or(Some(letter))
            }
            // AZERTY has its digits above signs.
            sign => LEVELS.iter().filter_map(|level| ascii(code, latin | level)).find(u8::is_ascii_digit).or(sign),
        };
        character.map(Self::Character)
    }

    pub fn key(self) -> Option<Key> {
        match self {
            Self::Modifier(key) | Self::Function(key) => Some(key),
            Self::Character(character) => key_for(character),
        }
    }
}

/// The character of a shortcut: that which Xlib gives as `text`, unless it is foreign or the key has a shortcut's name.
pub(super) fn chord(name: Option<Name>, text: &str) -> Option<char> {
    let own = text.chars().next().filter(char::is_ascii);
    match name {
        Some(Name::Character(name)) if own.is_none() || name.is_ascii_lowercase() || name == b'/' => Some(name.into()),
        _ => own,
    }
}

fn on_us_keyboard(code: u8) -> Option<u8> {
    US_ROWS.iter().find_map(|(first, keys)| keys.as_bytes().get(usize::from(code.checked_sub(*first)?)).copied())
}
