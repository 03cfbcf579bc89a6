//! What the mouse does.

use std::time::{Duration, Instant};

use adit_engine::display::{Button, Input};

use super::buffer::Selection;
use super::{Editor, Request};

const DOUBLE_CLICK: Duration = Duration::from_millis(400);
const ROWS_A_STEP: f64 = 3.0;

/// When and where the last click was, and how many came there in a row.
#[derive(Default)]
pub(super) struct Clicks(Option<(Instant, usize, usize)>);

impl Clicks {
    fn count(&mut self, place: usize) -> usize {
        let earlier = self.0.filter(|&(time, at, _)| at == place && time.elapsed() < DOUBLE_CLICK);
        self.0.insert((Instant::now(), place, earlier.map_or(1, |(.., count)| count + 1))).2
    }
}

impl Editor {
    pub(super) fn point(&mut self, input: Input) -> Option<Request> {
        self.refresh();
        let anchor = self.buffer.selection.anchor;
        let selection = match input {
            Input::Wheel { steps, ctrl: true, shift } => return self.nudge_by(steps, shift),
            Input::Wheel { steps, .. } => {
                self.top = ((self.top as f64 - steps * ROWS_A_STEP) as usize).min(self.layout.rows.len() - 1);
                return None;
            }
            Input::Click { button: Button::Left, at, shift: false } => {
                let place = self.place_at(at);
                match self.clicks.count(place) {
                    1 => Selection::at(place),
                    2 => Selection::of(self.buffer.word(place)),
                    _ => Selection::of(self.buffer.line(place).start..self.buffer.after(self.buffer.line(place).end)),
                }
            }
            // A hand that shakes in a double click keeps its word.
            Input::Drag(at)
                if self.clicks.0.is_some_and(|(_, _, count)| count > 1)
                    && self.selection().contains(&self.place_at(at)) =>
            {
                return None;
            }
            Input::Click { button: Button::Left, at, .. } | Input::Drag(at) => {
                Selection { anchor, cursor: self.place_at(at) }
            }
            _ => return None,
        };
        self.buffer.select(selection);
        self.goal = None;
        self.provisional = None;
        self.has_moved = matches!(input, Input::Drag(_));
        self.leave();
        None
    }
}
