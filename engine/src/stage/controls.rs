//! Shares the keyboard: function keys and Ctrl are the stage's, and the rest is the effect's.

use minifb::Key;

use crate::effect::Keys;

const SEEK_SECONDS: f64 = 5.0;
const FINE_SEEK_SECONDS: f64 = 1.0 / 60.0;

pub(super) const HELP: &str = "\
F1      this help
F2      frame rate and time
F3 F4   previous and next effect
F5      pause
F6 F7   back and forward 5 s; with Ctrl, one frame
F8      restart, with a fresh state
F11     fullscreen
F12     screenshot
Esc     quit; so does Ctrl+Q";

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
    Fullscreen,
    Screenshot,
    Quit,
}

#[derive(Default)]
pub(super) struct Controls {
    down: Vec<Key>,
    pressed: u64,
    pub commands: Vec<Command>,
}

impl Controls {
    /// A held key comes again and again.
    pub fn key(&mut self, key: Key, is_down: bool) {
        let is_repeat = self.down.contains(&key);
        self.down.retain(|&other| other != key);
        if !is_down {
            return;
        }
        self.down.push(key);
        match command(key, self.has_ctrl()) {
            Some(command) if !is_repeat || matches!(command, Command::Seek(_) | Command::Step) => {
                self.commands.push(command)
            }
            None if !is_repeat && !self.has_ctrl() => self.pressed |= bit(key),
            _ => {}
        }
    }

    pub fn release_all(&mut self) {
        self.down.clear();
    }

    pub fn take_keys(&mut self) -> Keys {
        let held = if self.has_ctrl() { 0 } else { self.down.iter().fold(0, |held, &key| held | bit(key)) };
        Keys { held, pressed: std::mem::take(&mut self.pressed) }
    }

    fn has_ctrl(&self) -> bool {
        self.down.iter().any(|key| matches!(key, Key::LeftCtrl | Key::RightCtrl))
    }
}

fn command(key: Key, ctrl: bool) -> Option<Command> {
    let step = if ctrl { FINE_SEEK_SECONDS } else { SEEK_SECONDS };
    Some(match key {
        Key::F1 => Command::Help,
        Key::F2 => Command::Meter,
        Key::F3 => Command::Previous,
        Key::F4 => Command::Next,
        Key::F5 => Command::Pause,
        Key::F6 => Command::Seek(-step),
        Key::F7 if ctrl => Command::Step,
        Key::F7 => Command::Seek(step),
        Key::F8 => Command::Restart,
        Key::F11 => Command::Fullscreen,
        Key::F12 => Command::Screenshot,
        Key::Escape => Command::Quit,
        Key::Q if ctrl => Command::Quit,
        _ => return None,
    })
}

/// minifb names its keys as we do, but for `Key0` and `NumPad0`.
fn bit(key: Key) -> u64 {
    Keys::bit(format!("{key:?}").trim_start_matches("Key").trim_start_matches("NumPad")).unwrap_or(0)
}
