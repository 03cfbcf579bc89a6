//! Draws the wall.

use std::time::{Duration, Instant};

use adit_engine::display::{Glyphs, TextStyle, WindowBuffer};
use adit_engine::error::{Error, printable};

use super::coder::Coder;
use super::keys::HELP;
use super::layout::{Place, Tile, header_height};
use super::{Party, Wall};
use crate::editor::Marks;
use crate::playing::meter::Meter;
use crate::playing::overlay::{Corner, Panel, clock_face};

const GROUND: u32 = 0x07080f;
const LABEL: u32 = 0x1a1c2c;
const CHOSEN: u32 = 0x3b5dc9;
const WRONG: u32 = 0xb13e53;
/// The audience need not see the host's choice for longer.
const CHOICE_SHOWN_FOR: Duration = Duration::from_secs(4);

#[derive(Default)]
struct Fonts {
    title: Glyphs,
    countdown: Glyphs,
    label: Glyphs,
    small: Glyphs,
    panels: Glyphs,
}

pub(super) struct View {
    pub shows_help: bool,
    pub shows_meter: bool,
    pub chosen_at: Option<Instant>,
    fonts: Fonts,
    /// A part of the window, while it is drawn.
    scratch: Vec<u32>,
    frames: u64,
    meter: Meter,
}

impl View {
    pub fn new(now: Instant) -> Self {
        Self {
            shows_help: false,
            shows_meter: false,
            chosen_at: None,
            fonts: Fonts::default(),
            scratch: Vec::new(),
            frames: 0,
            meter: Meter::new(0, Duration::ZERO, now),
        }
    }

    pub fn shows_choice(&self, now: Instant) -> bool {
        self.chosen_at.is_some_and(|time| now < time + CHOICE_SHOWN_FOR)
    }

    fn draw_header(&mut self, target: &mut WindowBuffer, wall: &Wall, now: Instant) {
        let height = header_height(target.size);
        let margin = height / 4;
        let mut right = target.size.width().saturating_sub(margin);
        if let Some(countdown) = wall.countdown {
            let (style, face) = clock_face(countdown.left(now));
            let glyphs = &mut self.fonts.countdown;
            glyphs.set_size((height * 19 / 20).max(1));
            right = right.saturating_sub(face.len() * glyphs.cell[0]);
            target.text(glyphs, [right, 0], &face, if countdown.is_running() { style } else { TextStyle::Quiet }.ink());
        }
        if let Some(title) = &wall.title {
            let fitting = right.saturating_sub(2 * margin) * 8 / 5 / title.chars().count();
            self.fonts.title.set_size((height / 2).min(fitting).max(1));
            let y = height.saturating_sub(self.fonts.title.cell[1]) / 2 + height / 20;
            target.text(&mut self.fonts.title, [margin, y], title, TextStyle::Plain.ink());
        }
    }

    fn draw_label(
        &mut self,
        target: &mut WindowBuffer,
        place: Place,
        coder: &Coder,
        limit: Option<usize>,
        is_chosen: bool,
    ) {
        let glyphs = &mut self.fonts.label;
        glyphs.set_size((place.sides[1] * 7 / 10).max(1));
        let [across, down] = glyphs.cell;
        let [left, y] = [place.at[0] + across / 2, place.at[1] + place.sides[1].saturating_sub(down) / 2];
        let mut size = limit.map_or(coder.size.to_string(), |limit| format!("{}/{limit}", coder.size));
        if self.shows_meter {
            size = format!("{:.0} fps  {size}", coder.meter.rate);
        }
        let size_width = (size.len() + 1) * across;
        let size_left = (place.at[0] + place.sides[0]).saturating_sub(size_width).max(place.at[0]);
        target.veil(place.at, place.sides, if is_chosen { CHOSEN } else { LABEL }, 1.0);
        let nick: String = coder.saved.nick.chars().take(size_left.saturating_sub(left) / across).collect();
        target.text(glyphs, [left, y], &nick, TextStyle::Plain.ink());
        let is_over = limit.is_some_and(|limit| coder.size > limit);
        if is_over {
            target.veil([size_left, place.at[1]], [size_width, place.sides[1]], WRONG, 1.0);
        }
        target.text(
            glyphs,
            [size_left + across / 2, y],
            &size,
            if is_over { TextStyle::Plain } else { TextStyle::Quiet }.ink(),
        );
    }

    fn draw_work(&mut self, target: &mut WindowBuffer, tile: Tile, coder: &mut Coder, shows_code: bool) {
        let effect = coder.effect.as_ref();
        if let Some(picture) = effect.and_then(|effect| effect.picture()) {
            self.inside(target, tile.picture, false, |part| {
                picture.with_pixels(|pixels| part.fit(pixels, picture.size()))
            });
        }
        let error = effect.and_then(|effect| effect.error());
        if shows_code {
            let marks =
                Marks { error_line: error.and_then(|error| error.line), has_keyboard: true, foot: 0, margin: 0 };
            coder.editor.fixed_text_size = Some(tile.text_size);
            self.inside(target, tile.code, true, |part| coder.editor.draw(part, &marks));
        }
        if let Some(error) = error.filter(|_| shows_code) {
            let glyphs = &mut self.fonts.small;
            glyphs.set_size(tile.text_size);
            let [across, down] = glyphs.cell;
            let place = error.line.map(|line| format!("line {line}: ")).unwrap_or_default();
            let words = place + &error.message.replace(['\n', '\t'], " ");
            let words = printable(&words, (tile.picture.sides[0] / across).saturating_sub(2));
            target.veil(tile.picture.at, [tile.picture.sides[0], down], WRONG, 0.9);
            target.text(glyphs, [tile.picture.at[0] + across / 2, tile.picture.at[1]], &words, TextStyle::Plain.ink());
        }
    }

    /// Nothing that `draw` does can leave the place.
    fn inside(
        &mut self,
        target: &mut WindowBuffer,
        place: Place,
        draws_over: bool,
        draw: impl FnOnce(&mut WindowBuffer),
    ) {
        let ([left, top], [width, height]) = (place.at, place.sides);
        if width == 0 || height == 0 || left + width > target.size.width() || top + height > target.size.height() {
            return;
        }
        let stride = target.size.width();
        self.scratch.resize(self.scratch.len().max(width * height), 0);
        let part = &mut self.scratch[..width * height];
        let rows = (top..top + height).map(|y| y * stride + left..y * stride + left + width);
        if draws_over {
            part.chunks_mut(width).zip(rows.clone()).for_each(|(own, row)| own.copy_from_slice(&target.pixels[row]));
        }
        draw(&mut WindowBuffer { pixels: part, size: place.size() });
        part.chunks(width).zip(rows).for_each(|(own, row)| target.pixels[row].copy_from_slice(own));
    }
}

impl Party {
    fn panels(&self, is_empty: bool) -> Vec<Panel> {
        let mut middle = Vec::new();
        if self.view.shows_help {
            middle.extend(HELP.lines().map(|line| (TextStyle::Plain, line.into())));
        } else if is_empty {
            middle.push((TextStyle::Plain, format!("Waiting for code at {}", self.place)));
        }
        let mut corner = self.log.recent();
        corner.retain(|_| self.link.is_ok());
        let challenger = self.wall.challenger.and_then(|index| self.coders.get(index));
        corner.extend(
            challenger.map(|it| (TextStyle::Plain, format!("{} against whom? Choose, and press B", it.saved.nick))),
        );
        corner.extend(self.link.as_ref().err().map(|why| (TextStyle::Error, format!("{}: {why}", self.place))));
        corner.extend(self.view.shows_meter.then(|| (TextStyle::Plain, format!("{:.0} fps", self.view.meter.rate))));
        vec![Panel { corner: Corner::Bottom, lines: corner }, Panel { corner: Corner::Middle, lines: middle }]
    }

    pub(super) fn present(&mut self) -> Result<(), Error> {
        let now = self.clock.now();
        let tiles = self.tiles();
        let panels = self.panels(tiles.is_empty());
        let Self { display, view, wall, coders, .. } = self;
        view.frames += 1;
        view.meter.read(view.frames, Duration::ZERO, now);
        let chosen = Some(wall.chosen).filter(|_| view.shows_choice(now) && tiles.len() > 1);
        display.present(&mut |target| {
            target.pixels.fill(GROUND);
            view.draw_header(target, wall, now);
            for &(index, tile) in &tiles {
                let coder = &mut coders[index];
                coder.meter.read(coder.effect.as_ref().map_or(0, |effect| effect.frames), Duration::ZERO, now);
                view.draw_label(
                    target,
                    tile.label,
                    coder,
                    wall.size_limit,
                    [chosen, wall.challenger].contains(&Some(index)),
                );
                view.draw_work(target, tile, coder, wall.shows_code);
            }
            view.fonts.panels.set_size((target.size.height() / 40).max(11));
            panels.iter().for_each(|panel| panel.draw(target, &mut view.fonts.panels, target.size.height(), &mut 0));
        })
    }
}
