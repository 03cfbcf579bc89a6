//! The knobs as sliders, at the top right.

use adit_engine::display::{Button, Glyphs, Input, Key, Press, TextStyle, WindowBuffer};
use adit_engine::effect::Knob;

use super::live_effect::LiveEffect;

const NAME_COLUMNS: usize = 14;
const BAR_COLUMNS: usize = 14;
const VALUE_COLUMNS: usize = 10;
const COLUMNS: usize = NAME_COLUMNS + BAR_COLUMNS + VALUE_COLUMNS + 4;
const MOST_ROWS: usize = 16;
const HINT: &str = "Ctrl+arrows turn, Ctrl+K saves";
const BAR: u32 = 0x41a6f6;

#[derive(Default)]
pub(super) struct KnobPanel {
    pub is_open: bool,
    chosen: usize,
    is_dragging: bool,
    /// As it was last drawn: its top left, its rows, a character's size, and the first knob in sight.
    origin: [usize; 2],
    rows: usize,
    cell: [usize; 2],
    first: usize,
}

impl KnobPanel {
    pub fn chosen<'a>(&self, effect: &'a LiveEffect) -> Option<&'a Knob> {
        effect.knobs().get(self.chosen).filter(|_| self.is_open)
    }

    /// Returns whether the input was the panel's.
    pub fn take(&mut self, input: Input, pointer: Option<[f64; 2]>, effect: &mut LiveEffect) -> bool {
        let last = effect.knobs().len().saturating_sub(1);
        match input {
            _ if !self.is_open => return false,
            Input::Press(Press { key, ctrl: true, shift, .. }) => match key {
                Key::Up => self.chosen = self.chosen.saturating_sub(1),
                Key::Down => self.chosen = last.min(self.chosen + 1),
                Key::Left | Key::Right => self.turn(effect, |knob, value| {
                    Some(knob.stepped(value, if key == Key::Left { -1.0 } else { 1.0 }, shift))
                }),
                Key::Home => self.turn(effect, |_, _| None),
                _ => return false,
            },
            Input::Click { button, at, .. } => {
                let is_hit = self.choose_at(at, effect);
                self.is_dragging = is_hit && button == Button::Left && (-0.05..1.05).contains(&self.part_at(at));
                if is_hit && button == Button::Right {
                    self.turn(effect, |_, _| None);
                }
                return self.take(Input::Drag(at), pointer, effect) || is_hit;
            }
            Input::Drag(at) if self.is_dragging => self.turn(effect, |knob, _| Some(knob.at_part(self.part_at(at)))),
            Input::Wheel { steps, shift, .. } if pointer.is_some_and(|at| self.choose_at(at, effect)) => {
                self.turn(effect, |knob, value| Some(knob.stepped(value, steps, shift)));
            }
            _ => return false,
        }
        true
    }

    /// With no new value, it goes back to its default.
    fn turn(&self, effect: &mut LiveEffect, new_value: impl FnOnce(&Knob, f64) -> Option<f64>) {
        if let Some(knob) = self.chosen(effect).cloned() {
            effect.turn(&knob, new_value(&knob, effect.value(&knob)));
        }
    }

    fn choose_at(&mut self, at: [f64; 2], effect: &LiveEffect) -> bool {
        let [column, row] = [0, 1].map(|axis| (at[axis] - self.origin[axis] as f64) / self.cell[axis] as f64);
        let is_hit =
            (0.0..COLUMNS as f64).contains(&column) && (0.0..effect.knobs().len().min(self.rows) as f64).contains(&row);
        if is_hit {
            self.chosen = self.first + row as usize;
        }
        is_hit
    }

    fn part_at(&self, [x, _]: [f64; 2]) -> f64 {
        ((x - self.origin[0] as f64) / self.cell[0] as f64 - (NAME_COLUMNS + 2) as f64) / BAR_COLUMNS as f64
    }

    pub fn width(&self, glyphs: &Glyphs) -> usize {
        usize::from(self.is_open) * (COLUMNS + 1) * glyphs.cell[0]
    }

    /// Returns the height that it takes. It stays above `floor`.
    pub fn draw(&mut self, target: &mut WindowBuffer, glyphs: &mut Glyphs, effect: &LiveEffect, floor: usize) -> usize {
        let knobs = effect.knobs();
        let [across, down] = glyphs.cell;
        let rows = knobs.len().min((floor.saturating_sub(3 * across) / down).saturating_sub(1).clamp(1, MOST_ROWS));
        self.rows = rows;
        if !self.is_open {
            return 0;
        }
        if rows > 0 {
            self.chosen = self.chosen.min(knobs.len() - 1);
            self.first = self.first.clamp((self.chosen + 1).saturating_sub(rows), self.chosen).min(knobs.len() - rows);
        }
        self.origin = [target.size.width().saturating_sub((COLUMNS + 1) * across), 2 * across];
        self.cell = glyphs.cell;
        let [left, top] = self.origin;
        let height = (rows + 1) * down + 2 * across;
        (0..2).for_each(|_| target.shade([left, across], [COLUMNS * across, height]));
        for (row, knob) in knobs.iter().skip(self.first).take(rows).enumerate() {
            let y = top + row * down;
            let value = effect.value(knob);
            let bar = left + (NAME_COLUMNS + 2) * across;
            let (ink, bar_ink) = if self.first + row == self.chosen {
                (TextStyle::Warning.ink(), TextStyle::Warning.ink())
            } else {
                (TextStyle::Plain.ink(), BAR)
            };
            let shown = knob.choices.get(value as usize).cloned().unwrap_or(value.to_string());
            let line =
                format!(" {:NAME_COLUMNS$.NAME_COLUMNS$} {:BAR_COLUMNS$} {shown:.VALUE_COLUMNS$}", knob.name, "");
            target.text(glyphs, [left, y], &line, ink);
            let filled = (knob.part(value) * (BAR_COLUMNS * across) as f64).round() as usize;
            target.veil([bar, y + down / 3], [BAR_COLUMNS * across, down / 3], TextStyle::Quiet.ink(), 0.3);
            target.veil([bar, y + down / 3], [filled, down / 3], bar_ink, 1.0);
        }
        let hint = if rows == 0 { "this effect has no param()" } else { HINT };
        target.text(glyphs, [left + across, top + rows * down], hint, TextStyle::Quiet.ink());
        across + height
    }
}
