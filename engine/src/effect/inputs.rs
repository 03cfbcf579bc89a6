//! All that a frame may depend on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::knobs::KnobValues;
use super::score::Score;
use super::spectrum::Spectrum;
use super::timing::Tempo;
use super::tracks::Tracks;
use crate::geometry::Size;

/// The keys that belong to the effect. A key's place here is its bit, which plugins rely on.
pub const KEY_NAMES: [&str; 41] = [
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z", "up", "down", "left", "right", "space",
];

/// Those that only carts get. Their bits follow.
const MORE_KEY_NAMES: [&str; 22] = [
    "minus",
    "equal",
    "leftbracket",
    "rightbracket",
    "backslash",
    "semicolon",
    "apostrophe",
    "backquote",
    "comma",
    "period",
    "slash",
    "tab",
    "enter",
    "backspace",
    "delete",
    "insert",
    "pageup",
    "pagedown",
    "home",
    "end",
    "shift",
    "alt",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inputs {
    pub time: f64,
    pub dt: f64,
    /// The canvas's size, unless the effect fixes its own.
    pub size: Size,
    pub knob_values: KnobValues,
    pub keys: Keys,
    pub mouse: Mouse,
    pub spectrum: Arc<Spectrum>,
    /// If the music is a module.
    pub score: Option<Arc<Score>>,
    /// In seconds: the demo's, or else the music's.
    pub length: Option<f64>,
    pub tapped: Option<Tempo>,
    /// In seconds since 1970, on the stage.
    pub date: Option<u64>,
    /// Those of a Rocket editor, which stand in for the saved ones.
    pub edited_tracks: Arc<Tracks>,
    /// A host whose own state holds its picture need not show a frame that nobody looks at.
    pub is_seen: bool,
}

impl Inputs {
    /// With nobody at the keys.
    pub fn unattended(time: f64, dt: f64, size: Size, knob_values: KnobValues) -> Self {
        Self {
            time,
            dt,
            size,
            knob_values,
            keys: Keys::default(),
            mouse: Mouse::default(),
            spectrum: Arc::default(),
            score: None,
            length: None,
            tapped: None,
            date: None,
            edited_tracks: Arc::default(),
            is_seen: true,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Keys {
    pub held: u64,
    /// Those that went down since the last frame.
    pub pressed: u64,
}

impl Keys {
    /// The bits of [`KEY_NAMES`].
    pub const NAMED: u64 = (1 << KEY_NAMES.len()) - 1;

    pub fn bit(name: &str) -> Option<u64> {
        Self::any_bit(name).filter(|bit| bit & Self::NAMED != 0)
    }

    pub fn any_bit(name: &str) -> Option<u64> {
        KEY_NAMES.iter().chain(&MORE_KEY_NAMES).position(|key| key.eq_ignore_ascii_case(name)).map(|index| 1 << index)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Mouse {
    /// In pixels of [`Inputs::size`], once the pointer has been seen.
    pub at: Option<[f64; 2]>,
    /// Left, middle and right.
    pub buttons: [bool; 3],
    pub scroll: [f64; 2],
}
