//! Shares the user's input: first the stage, then the knobs, and then the editor or the effect.

use adit_engine::canvas::scale;
use adit_engine::display::{Input, Key, Press, UserInput};
use adit_engine::effect::{Keys, Mouse};
use adit_engine::error::Error;

use super::{FRAME, Show};
use crate::knob_file::write_knobs;
use crate::playing::commands::Command;
use crate::playing::editor_session::EditorSession;
use crate::playing::scene_bar::SceneBar;

impl Show {
    /// Returns whether the show goes on.
    pub(super) fn take_input(&mut self) -> Result<bool, Error> {
        let UserInput { events, held_keys, mut mouse } = self.display.take_input()?;
        let mut keys = Keys { held: held_keys, pressed: 0 };
        for input in events {
            self.view.input_count += 1;
            if self.is_bare {
                match input {
                    Input::Close => return Ok(false),
                    Input::Press(press) if matches!(Command::of(press), Some(Command::Quit)) => return Ok(false),
                    Input::Press(press) => keys.pressed |= press.bit(),
                    _ => {}
                }
                continue;
            }
            let command = match input {
                Input::Press(Press { key: Key::Escape, .. }) if self.view.shows_help => Some(Command::Help),
                Input::Press(press) if self.offer_to_editor(press) => {
                    self.show_pointer();
                    continue;
                }
                Input::Press(press) => Command::of(press),
                Input::Close => Some(Command::Quit),
                _ => None,
            };
            match (command, input, self.editor_session.as_mut().filter(|editor_session| editor_session.has_keyboard()))
            {
                (Some(Command::Quit), ..) => return Ok(false),
                (Some(command), ..) => self.run_command(command),
                _ if self.knobs.take(input, mouse.at, &mut self.effects[self.current]) => mouse.scroll = [0.0; 2],
                _ if self.scene_bar.take(input, &mut self.effects[self.current]) => {}
                (_, _, Some(editor_session)) => editor_session.take(input, &mut self.log),
                (_, Input::Press(press), _) => keys.pressed |= press.bit(),
                _ => {}
            }
        }
        self.update_scene_bar(mouse.at);
        if self.editor_session.as_ref().is_some_and(EditorSession::has_keyboard) {
            keys.held = 0;
            mouse = Mouse { at: mouse.at, ..Mouse::default() };
        }
        if let Some(size) = self.picture_size {
            let shown = scale::fitted(size, self.display.size()).rect();
            let scale = size.width() as f64 / shown.width();
            mouse.at = mouse.at.map(|[x, y]| [(x - shown.x0) * scale, (y - shown.y0) * scale]);
        }
        if !self.paused {
            self.effects[self.current].set_keys_and_mouse(keys, mouse);
        }
        Ok(true)
    }

    /// Returns whether it is one of the editor's keys that work whoever has the keyboard.
    fn offer_to_editor(&mut self, press: Press) -> bool {
        let effect = &self.effects[self.current];
        let error = effect.error().or(self.soundtrack.error());
        self.editor_session.as_mut().is_some_and(|session| session.take_first(press, effect, error, &mut self.log))
    }

    pub(super) fn run_command(&mut self, command: Command) {
        let count = self.effects.len();
        let effect = &mut self.effects[self.current];
        match command {
            Command::Help => self.view.shows_help ^= true,
            Command::Meter => self.view.shows_meter ^= true,
            Command::Previous => self.switch_to((self.current + count - 1) % count),
            Command::Next => self.switch_to((self.current + 1) % count),
            Command::Pause => self.paused ^= true,
            Command::Seek(seconds) => effect.seek_to(effect.time() + seconds),
            Command::Step => effect.advance(FRAME.as_secs_f64()),
            Command::Restart => effect.restart(FRAME.as_secs_f64(), &mut self.log),
            Command::Tap if effect.picture().is_some() => {
                let tempo = self.taps.tap(self.clock.now(), effect.time(), effect.timing.beats);
                effect.set_tempo(tempo);
                self.log.notice(format!("{:.1} bpm", tempo.per_minute));
            }
            Command::Knobs => self.knobs.is_open ^= true,
            Command::SaveKnobs => {
                let (path, knob_values) = effect.knob_values_to_save();
                let bindings = self.remote.bindings_to_save(effect.knobs());
                self.background_writes
                    .start(move || write_knobs(&path, &knob_values, &bindings).map(|()| path.display().to_string()));
            }
            Command::Fullscreen => self.display.toggle_fullscreen().unwrap_or_else(|error| self.log.warning(&error)),
            Command::Screenshot => {
                if let Some(picture) = effect.picture() {
                    self.background_writes.screenshot(picture, self.display.size());
                }
            }
            Command::Tap | Command::Quit => {}
        }
        self.show_pointer();
    }

    fn update_scene_bar(&mut self, pointer: Option<[f64; 2]>) {
        let was_shown = self.scene_bar.is_shown;
        // The editor's status line has that place.
        if self.is_bare || self.editor_session.as_ref().is_some_and(|session| !session.is_hidden) {
            self.scene_bar = SceneBar::default();
        } else {
            let height = self.display.size().height();
            self.scene_bar.update(
                &self.effects[self.current],
                self.view.shows_meter,
                pointer,
                height,
                self.clock.now(),
            );
        }
        if self.scene_bar.is_shown != was_shown {
            self.view.input_count += 1;
            self.show_pointer();
        }
    }

    fn show_pointer(&mut self) {
        self.display.show_pointer(
            self.knobs.is_open
                || self.scene_bar.is_shown
                || self.editor_session.as_ref().is_some_and(|editor_session| !editor_session.is_hidden),
        );
    }
}
