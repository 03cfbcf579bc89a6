//! The stage's own keys.

use adit_engine::display::{Key, Press};

const SEEK_SECONDS: f64 = 5.0;
const FINE_SEEK_SECONDS: f64 = 1.0 / 60.0;

pub(super) const HELP: &str = "\
F1            this help
F2            frame rate, time and the bar of scenes
F3 F4         previous and next effect
F5            pause
F6 F7         back and forward 5 s; with Ctrl, one frame
F8            restart, with a fresh state
F9            tap the beat
F10  Ctrl+K   show the knobs; save them
F11           fullscreen
F12           screenshot
Ctrl+Q        quit";

#[derive(Clone, Copy)]
pub(super) enum Command {
    Help,
    Meter,
    Previous,
    Next,
    Pause,
    Seek(f64),
    /// One frame forward, in which time passes.
    Step,
    Restart,
    Tap,
    Knobs,
    SaveKnobs,
    Fullscreen,
    Screenshot,
    Quit,
}

impl Command {
    pub fn of(Press { key, ctrl, is_repeat, .. }: Press) -> Option<Self> {
        let step = if ctrl { FINE_SEEK_SECONDS } else { SEEK_SECONDS };
        Some(match key {
            Key::F6 => Self::Seek(-step),
            Key::F7 if ctrl => Self::Step,
            Key::F7 => Self::Seek(step),
            _ if is_repeat => return None,
            Key::F1 => Self::Help,
            Key::F2 => Self::Meter,
            Key::F3 => Self::Previous,
            Key::F4 => Self::Next,
            Key::F5 => Self::Pause,
            Key::F8 => Self::Restart,
            Key::F9 => Self::Tap,
            Key::F10 => Self::Knobs,
            Key::F11 => Self::Fullscreen,
            Key::F12 => Self::Screenshot,
            Key::Escape => Self::Quit,
            Key::K if ctrl => Self::SaveKnobs,
            Key::Q if ctrl => Self::Quit,
            _ => return None,
        })
    }
}
