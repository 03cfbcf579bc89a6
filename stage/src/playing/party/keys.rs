//! The host's keys. No input reaches a coder's effect.

use adit_engine::display::{Button, Input, Key, Press};
use adit_engine::error::Error;

use super::coder::Presence;
use super::{Countdown, MOST_ON_WALL, Party, Showing};

pub(super) const HELP: &str = "\
Arrows, click  choose a coder
Enter          that one alone, or all again
B              a battle: press it on each of the two
T              take turns
Esc            all
C              hide the code, or show it
H  Delete      hide the coder; remove them
U              bring all back
Space  Ctrl+T  stop or start the countdown; restart it
F2  F11        frame rates; fullscreen
Ctrl+Q         quit";

impl Party {
    /// Returns whether the party goes on.
    pub(super) fn take_input(&mut self) -> Result<bool, Error> {
        for input in self.display.take_input()?.events {
            match input {
                Input::Close | Input::Press(Press { key: Key::Q, ctrl: true, .. }) => return Ok(false),
                Input::Press(press) => self.press(press),
                Input::Click { button: Button::Left, at, .. } => {
                    let clicked = self.tiles().into_iter().find(|(_, tile)| tile.whole.holds(at));
                    self.wall.chosen = clicked.map_or(self.wall.chosen, |(index, _)| index);
                    self.view.chosen_at = Some(self.clock.now());
                }
                _ => continue,
            }
            self.is_unsaved = true;
        }
        Ok(true)
    }

    fn press(&mut self, Press { key, ctrl, is_repeat, .. }: Press) {
        let now = self.clock.now();
        let shown = self.shown_coders();
        let tiles = self.tiles();
        let across = tiles.iter().filter(|(_, tile)| tile.whole.at[1] == tiles[0].1.whole.at[1]).count() as isize;
        let wall = &mut self.wall;
        let toggled = |showing| if wall.showing == showing { Showing::All } else { showing };
        match key {
            Key::Left | Key::Right | Key::Up | Key::Down => {
                let steps = if matches!(key, Key::Left | Key::Right) { 1 } else { across };
                wall.choose(if matches!(key, Key::Left | Key::Up) { -steps } else { steps }, &shown);
                self.view.chosen_at = Some(now);
            }
            _ if is_repeat => {}
            Key::Enter | Key::NumPadEnter => wall.showing = toggled(Showing::One),
            Key::T if ctrl => wall.countdown = wall.countdown.map(|it| Countdown::start(it.whole, now)),
            Key::T => (wall.showing, wall.turn_age) = (toggled(Showing::Turns), 0.0),
            Key::B => match wall.challenger.take() {
                Some(first) if first != wall.chosen => wall.showing = Showing::Battle([first, wall.chosen]),
                Some(_) => {}
                None => (wall.showing, wall.challenger) = (Showing::All, Some(wall.chosen)),
            },
            Key::Escape if self.view.shows_help => self.view.shows_help = false,
            Key::Escape => (wall.showing, wall.challenger) = (Showing::All, None),
            Key::C => wall.shows_code ^= true,
            // The host first sees whom it would hit.
            Key::H | Key::Delete if tiles.len() > 1 && !self.view.shows_choice(now) => self.view.chosen_at = Some(now),
            Key::H | Key::Delete if shown.contains(&wall.chosen) => {
                let coder = &mut self.coders[wall.chosen];
                let (presence, word) =
                    if key == Key::H { (Presence::Hidden, "hidden") } else { (Presence::Removed, "removed") };
                coder.set_presence(presence);
                self.log.notice(format!("{} is {word}; U brings all back", coder.saved.nick));
                wall.choose(1, &shown);
                self.view.chosen_at = None;
            }
            Key::U => self.bring_back(),
            Key::Space => wall.countdown = wall.countdown.map(|countdown| countdown.toggled(now)),
            Key::F1 => self.view.shows_help ^= true,
            Key::F2 => self.view.shows_meter ^= true,
            Key::F11 => {
                self.display.toggle_fullscreen().unwrap_or_else(|error| self.log.warning(&error));
                self.display.show_pointer(false);
            }
            _ => {}
        }
    }

    fn bring_back(&mut self) {
        for index in 0..self.coders.len() {
            if self.coders[index].saved.presence == Presence::Hidden || self.present_count() < MOST_ON_WALL {
                self.coders[index].set_presence(Presence::Shown);
            }
        }
    }
}
