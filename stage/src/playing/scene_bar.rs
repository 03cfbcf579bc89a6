//! A bar along the bottom, which shows the scenes and the time. A click or a drag on it seeks.

use std::time::{Duration, Instant};

use adit_engine::display::{Button, Glyphs, Input, TextStyle, WindowBuffer};
use adit_engine::scenes::Scene;

use super::live_effect::LiveEffect;

/// It stays for so long after the pointer has last moved near it.
const LINGER: Duration = Duration::from_secs(2);
/// The pointer calls it up within this part of the height from the bottom.
const REACH: f64 = 0.125;
/// The seconds that stand for the last scene of an endless demo.
const ENDLESS_SCENE: f64 = 10.0;
const COLORS: [u32; 2] = [0x29366f, 0x333c57];
const CURRENT: u32 = 0x3b5dc9;

#[derive(Default)]
pub(super) struct SceneBar {
    pub is_shown: bool,
    /// The pointer would call it up, so a click in its place counts even before it shows.
    can_be_called: bool,
    pointer: Option<[f64; 2]>,
    called_up: Option<Instant>,
    is_dragging: bool,
    /// Its place, in pixels.
    left: f64,
    top: f64,
    width: f64,
    /// The seconds that its width stands for.
    seconds: f64,
}

impl SceneBar {
    /// It shows if it is asked for and the effect has an end or scenes. With scenes, the pointer calls it up too.
    pub fn update(
        &mut self,
        effect: &LiveEffect,
        is_asked_for: bool,
        pointer: Option<[f64; 2]>,
        height: usize,
        now: Instant,
    ) {
        let has_moved = std::mem::replace(&mut self.pointer, pointer) != pointer;
        if has_moved && pointer.is_some_and(|[_, y]| y > height as f64 * (1.0 - REACH)) {
            self.called_up = Some(now);
        }
        let is_called_up = self.called_up.is_some_and(|time| now < time + LINGER);
        let has_scenes = !effect.scenes().is_empty();
        self.can_be_called = has_scenes;
        self.is_shown = is_asked_for && effect.length.is_some() || (is_asked_for || is_called_up) && has_scenes;
    }

    /// Returns whether the input was the bar's.
    pub fn take(&mut self, input: Input, effect: &mut LiveEffect) -> bool {
        let x = match input {
            Input::Click { button, at: [x, y], .. } => {
                self.is_dragging = (self.is_shown || self.can_be_called)
                    && self.width >= 2.0
                    && button == Button::Left
                    && y >= self.top;
                x
            }
            Input::Drag([x, _]) => x,
            _ => return false,
        };
        if self.is_dragging {
            // It counts as a move.
            self.pointer = None;
            // The very end would be the start again.
            effect.seek_to((x - self.left).clamp(0.0, self.width - 1.0) / self.width * self.seconds);
        }
        self.is_dragging
    }

    /// Returns the height that it takes.
    pub fn draw(&mut self, target: &mut WindowBuffer, glyphs: &mut Glyphs, effect: &LiveEffect) -> usize {
        let [margin, line] = glyphs.cell;
        let clock = format!("{}:{:04.1}", (effect.time() / 60.0) as u64, (effect.time() % 60.0 * 10.0).floor() / 10.0);
        let left = (clock.len() + 2) * margin;
        let width = target.size.width().saturating_sub(left + margin);
        let height = line + 2 * margin;
        let top = target.size.height().saturating_sub(height);
        let scenes = effect.scenes();
        let last_start = scenes.last().map_or(0.0, |scene| scene.start.max(0.0));
        self.seconds = effect.length.unwrap_or(last_start + ENDLESS_SCENE);
        [self.left, self.top, self.width] = [left, top, width].map(|pixels| pixels as f64);
        if !self.is_shown || width < 2 {
            return 0;
        }
        let column = |time: f64| left + ((time / self.seconds).clamp(0.0, 1.0) * width as f64) as usize;

        target.shade([0, top], [target.size.width(), height]);
        target.text(glyphs, [margin, top + margin], &clock, TextStyle::Plain.ink());
        let y = top + margin / 2;
        let tall = line + margin;
        target.veil([left, y], [width, tall], COLORS[1], 0.5);
        let current = scenes.partition_point(|scene| scene.start <= effect.time());
        for (index, Scene { name, start, fade }) in scenes.iter().enumerate() {
            let from = column(*start);
            let room = column(scenes.get(index + 1).map_or(f64::INFINITY, |next| next.start)) - from;
            let color = if index + 1 == current { CURRENT } else { COLORS[index % 2] };
            target.veil([from, y], [room.saturating_sub(1), tall], color, 1.0);
            // A wedge stands for the fade.
            let fading = column(start + fade) - from;
            for step in 0..fading {
                target.veil([from + step, y], [1, tall * (fading - step) / fading], 0, 0.45);
            }
            let name: String = name.chars().take((room / margin).saturating_sub(1)).collect();
            target.text(glyphs, [from + margin / 2, top + margin], &name, TextStyle::Plain.ink());
        }
        target.veil([column(effect.time()) - 1, top], [2 + line / 16, height], TextStyle::Warning.ink(), 1.0);
        height
    }
}
