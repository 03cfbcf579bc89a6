//! Shares the user's input: first the stage, then the knobs, and then the editor or the effect.

use std::time::Instant;

use super::{FRAME, Show};
use crate::display::{Input, Key, Press};
use crate::effect::{Keys, Mouse, Problem, write_knobs};
use crate::stage::commands::Command;
use crate::stage::desk::Desk;

impl Show {
    /// Returns whether the show goes on.
    pub(super) fn take_input(&mut self) -> Result<bool, Problem> {
        let (inputs, held, mut mouse) = self.window.take_input()?;
        let mut keys = Keys { held, pressed: 0 };
        for input in inputs {
            self.view.touches += 1;
            let command = match input {
                Input::Press(Press { key: Key::Escape, .. }) if self.view.shows_help => Some(Command::Help),
                Input::Press(press) if self.desk.as_mut().is_some_and(|desk| desk.take_first(press)) => {
                    self.show_pointer();
                    continue;
                }
                Input::Press(press) => Command::of(press),
                Input::Close => Some(Command::Quit),
                _ => None,
            };
            match (command, input, self.desk.as_mut().filter(|desk| desk.has_keyboard())) {
                (Some(Command::Quit), ..) => return Ok(false),
                (Some(command), ..) => self.obey(command),
                _ if self.knobs.take(input, mouse.at, &mut self.acts[self.current]) => mouse.scroll = [0.0; 2],
                (_, _, Some(desk)) => desk.take(input, &mut self.log),
                (_, Input::Press(press), _) => keys.pressed |= press.bit(),
                _ => {}
            }
        }
        if self.desk.as_ref().is_some_and(Desk::has_keyboard) {
            (keys.held, mouse) = (0, Mouse { at: mouse.at, ..Mouse::default() });
        }
        if !self.paused {
            self.acts[self.current].feel(keys, mouse);
        }
        Ok(true)
    }

    pub(super) fn obey(&mut self, command: Command) {
        let (count, act) = (self.acts.len(), &mut self.acts[self.current]);
        match command {
            Command::Help => self.view.shows_help ^= true,
            Command::Meter => self.view.shows_meter ^= true,
            Command::Previous => self.bring_on((self.current + count - 1) % count),
            Command::Next => self.bring_on((self.current + 1) % count),
            Command::Pause => self.paused ^= true,
            Command::Seek(seconds) => act.seek_to(act.time() + seconds),
            Command::Step => act.advance(FRAME.as_secs_f64()),
            Command::Restart => act.restart(FRAME.as_secs_f64(), &mut self.log),
            Command::Tap if act.picture().is_some() => {
                let tempo = self.taps.tap(Instant::now(), act.time(), act.timing.beats);
                act.set_tempo(tempo);
                self.log.notice(format!("{:.1} bpm", tempo.per_minute));
            }
            Command::Knobs => self.knobs.is_open ^= true,
            Command::SaveKnobs => {
                let (path, turns) = act.turns_to_save();
                self.errands.start(move || write_knobs(&path, &turns).map(|()| path.display().to_string()));
            }
            Command::Fullscreen => self.window.toggle_fullscreen().unwrap_or_else(|problem| self.log.warning(&problem)),
            Command::Screenshot => {
                act.picture().into_iter().for_each(|it| self.errands.screenshot(it, self.window.size()))
            }
            Command::Tap | Command::Quit => {}
        }
        self.show_pointer();
    }

    fn show_pointer(&mut self) {
        self.window.show_pointer(self.knobs.is_open || self.desk.as_ref().is_some_and(|desk| !desk.is_hidden));
    }
}
